//! `check`: a verdict for each property, and then the review.

use super::context::Context;
use super::program::Program;
use super::results::{Decided, Reporter, internal_errors};
use super::{Request, second_look};
use crate::report::{Diagnostic, FileId, Job, Note, NoteKind, Progress, Report, Stage, Verdict};
use crate::review;
use crate::sat::{MILLISECOND, Work};
use crate::scan::Event;
use crate::source::codes::job::{DEAD_END, IMPOSSIBLE_ASSUMPTIONS};
use crate::source::words::counted;
use crate::verify::{DeadEnd, Outcome, Prover};

const EFFORT_FOR_A_DOUBT: Work = 150 * MILLISECOND;
const EFFORT_FOR_ALL_DOUBTS: Work = 600 * MILLISECOND;

/// Proves or refutes each property of `request.props`, and those that are always checked.
///
/// Input that is refused gives a report too, with the verdict `error`.
pub fn check(request: &Request, progress: &mut dyn FnMut(Progress)) -> Report {
    progress(Progress::Stage { stage: Stage::Reading });
    let mut context = Context::new(request);
    run(&mut context, progress).unwrap_or_else(|| context.refusal(Job::Check))
}

fn run(context: &mut Context, progress: &mut dyn FnMut(Progress)) -> Option<Report> {
    let project = context.read(FileId::Program)?;
    let program = context.lower(&project)?;
    let chosen = context.choose(&program.claims)?;
    let mut report = context.open(Job::Check, &program.lowered);

    progress(Progress::Stage { stage: Stage::Verifying });
    let (targets, first_doubts) = targets(&program, &chosen);
    let mut prover = Prover::new(&program.lowered.body, targets, context.settings());
    let dead_end = context.require_a_first_scan(&prover)?;
    let reporter = Reporter::new(context, &program.lowered, &program.claims);
    let mut decided = reporter.decide(&mut prover, &chosen, &report, progress);

    progress(Progress::Stage { stage: Stage::Reviewing });
    let (reviewing, statistics) = (context.seconds(), prover.statistics.clone());
    let mut findings = Vec::from_iter(note_limits(&reporter, &mut prover, &dead_end, &mut decided));
    if context.options.review && !context.settings().deadline.has_passed() {
        note_vacuity(&reporter, &mut prover, &first_doubts, &mut decided);
        drop(prover);
        findings.extend(second_look::review(&reporter, &project, &mut decided));
    }
    report.statistics.absorb(statistics);
    report.statistics.stages.insert("review".into(), context.seconds() - reviewing);
    context.diagnostics.extend(internal_errors(&decided));
    report.properties = decided.into_iter().map(|it| it.result).collect();
    Some(context.close(report, findings))
}

/// Each claim's event, then the doubts of the chosen claims. Also where each claim's doubts start.
fn targets(program: &Program, chosen: &[usize]) -> (Vec<Event>, Vec<usize>) {
    let mut targets: Vec<Event> = program.claims.iter().map(|claim| claim.event).collect();
    let mut first_doubts = vec![0; targets.len()];
    for &index in chosen {
        first_doubts[index] = targets.len();
        targets.extend(program.claims[index].doubts.flags.iter().map(|&(flag, _)| Event::Flag(flag)));
    }
    (targets, first_doubts)
}

impl Context {
    /// None, with an error, if no run at all meets the assumptions.
    pub fn require_a_first_scan(&mut self, prover: &Prover) -> Option<DeadEnd> {
        let dead_end = prover.dead_end(self.settings());
        if dead_end == DeadEnd::AtPowerUp {
            let mut error = IMPOSSIBLE_ASSUMPTIONS
                .unplaced("No first scan meets the assumptions, so every property would hold for want of a run.");
            error.span = self.properties.assume.first().map(|it| it.expr.span);
            self.diagnostics
                .push(error.hint("Look for assumptions that contradict each other, or the initial values."));
            return None;
        }
        Some(dead_end)
    }
}

/// Says beside each proof which runs it leaves out. Gives a warning with the run to a dead end, if there is one.
pub fn note_limits(
    reporter: &Reporter,
    prover: &mut Prover,
    dead_end: &DeadEnd,
    decided: &mut [Decided],
) -> Option<Diagnostic> {
    let is_proved = |outcome: &Outcome| matches!(outcome, Outcome::Unreachable(_));
    let enders = (0..reporter.claims.len()).filter(|&index| reporter.claims[index].ends_run());
    let (asked, unasked): (Vec<_>, Vec<_>) = enders.partition(|&index| decided.iter().any(|it| it.index == index));
    let aside = prover.decide_quietly(unasked, reporter.context.settings().aside(EFFORT_FOR_A_DOUBT));
    let outcomes = || decided.iter().filter(|it| asked.contains(&it.index)).map(|it| &it.outcome).chain(&aside);
    let ending = match outcomes().any(|it| matches!(it, Outcome::Reached(_))) {
        true => Some("Some scan hangs or faults."),
        false => (!outcomes().all(is_proved)).then_some("A scan may hang or fault."),
    };
    for Decided { index, result, .. } in decided.iter_mut().filter(|it| is_proved(&it.outcome)) {
        if let Some(ending) = ending.filter(|_| !reporter.claims[*index].ends_run()) {
            result.notes.push(Note {
                kind: NoteKind::CompletedScansOnly,
                text: format!("{ending} This proof covers the scans that complete."),
            });
        }
        if let (DeadEnd::After(run), false) = (dead_end, result.built_in) {
            let text = format!(
                "After a run of {} the assumptions leave no input possible. The proof says nothing of what follows.",
                counted(run.scans, "scan")
            );
            result.notes.push(Note { kind: NoteKind::DeadEnd, text });
        }
    }
    let DeadEnd::After(run) = dead_end else { return None };
    let (body, context) = (&reporter.lowered.body, reporter.context);
    let mut warning =
        DEAD_END.unplaced(format!("After a run of {} no input meets the assumptions.", counted(run.scans, "scan")));
    warning.span = context.properties.assume.first().map(|it| it.expr.span);
    let read = body.assumptions.iter().flat_map(|it| reporter.influence().upon(&[], it.origin));
    let relevant = Vec::from_iter(read.collect::<indexmap::IndexSet<_>>());
    Some(Diagnostic {
        trace: Some(review::trace((body, reporter.fresh()), run, &relevant, &[])),
        ..context.publish(&warning)
    })
}

fn note_vacuity(reporter: &Reporter, prover: &mut Prover, first_doubts: &[usize], decided: &mut [Decided]) {
    let proved: Vec<&mut Decided> = decided.iter_mut().filter(|it| it.result.verdict == Verdict::Safe).collect();
    let targets_of =
        |index: usize| first_doubts[index]..first_doubts[index] + reporter.claims[index].doubts.flags.len();
    let targets: Vec<usize> = proved.iter().flat_map(|it| targets_of(it.index)).collect();
    let effort = EFFORT_FOR_A_DOUBT.min(EFFORT_FOR_ALL_DOUBTS / targets.len().max(1) as Work);
    let mut outcomes = prover.decide_quietly(targets, reporter.context.settings().aside(effort)).into_iter();
    for Decided { index, result, .. } in proved {
        let doubts = &reporter.claims[*index].doubts;
        let impossible = doubts
            .flags
            .iter()
            .zip(outcomes.by_ref())
            .filter(|(_, outcome)| matches!(outcome, Outcome::Unreachable(_)));
        let reasons: Vec<&str> = impossible.map(|((_, reason), _)| &**reason).collect();
        if reasons.len() > doubts.tolerated {
            let shown =
                if result.kind == "mutual_exclusion" { &reasons[..reasons.len().min(6)] } else { &reasons[..1] };
            result.vacuous = true;
            result.notes.insert(
                0,
                Note { kind: NoteKind::Vacuous, text: format!("The proof is vacuous: {}.", shown.join(", and ")) },
            );
        }
    }
}
