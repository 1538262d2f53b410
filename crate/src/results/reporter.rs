//! Puts the prover's outcomes into the words and data of a report.

use super::abstracted::Parts;
use super::{Question, pose};
use crate::engine::Method;
use crate::load::{Context, Program};
use crate::lower::{InputReason, Lowered};
use crate::property::{Claim, ClaimKind};
use crate::report::*;
use crate::review::{self, Certainty, Places, Run, Story};
use crate::scan::{Influence, Machine, Role, ScanBody, Stimulus, Storage, VarId};
use crate::source::Diagnostic as Problem;
use crate::source::codes::general::INTERNAL;
use crate::source::words::{counted, grouped, listed, scan_time};
use crate::verify::{self, Obstacle, Outcome, Prover, Settings, Share, TargetId, Targets, Update, Witness};
use rustc_hash::FxHashMap;
use std::cell::{Cell, OnceCell};
use std::ops::ControlFlow;

/// A property may name a whole array.
const MAX_VARIABLES: usize = 64;
/// Finding what is hard takes a pass over the program, after the time is up.
const MAX_ADVISED: usize = 20;

pub fn verdict(claim: &Claim, outcome: &Outcome) -> Verdict {
    match (outcome, claim.is_cover) {
        (Outcome::Reached(_), false) | (Outcome::Unreachable(_), true) => Verdict::Violated,
        (Outcome::Reached(_), true) | (Outcome::Unreachable(_), false) => Verdict::Safe,
        (Outcome::Bounded { .. }, _) => Verdict::Bounded,
        (Outcome::Unknown { .. }, _) => Verdict::Unknown,
    }
}

/// The verdict of each claim, with no evidence.
pub fn verdicts(program: &Program, settings: Settings) -> Vec<Verdict> {
    let settings = Settings { is_shown: false, ..settings };
    let mut targets = Targets::default();
    let all = Vec::from_iter(pose(&program.claims, &mut targets).iter().map(|question| question.target));
    let outcomes = Prover::new(&program.lowered.body, targets, settings).decide_quietly(&all, settings);
    let (body, certainty) = (&program.lowered.body, Certainty::new(&program.lowered));
    let tools = (!certainty.sources().is_empty()).then(|| (Influence::of(body), Machine::lean(body)));
    let judge = |(claim, outcome): (&Claim, &Outcome)| match (outcome, &tools) {
        (Outcome::Reached(Witness { sequel: Some(_), .. }), Some((influence, _))) => {
            if certainty.parts_behind(influence, claim.event).is_empty() { Verdict::Violated } else { Verdict::Unknown }
        }
        (Outcome::Reached(witness), Some((influence, fresh)))
            if certainty.certain_run((influence, fresh), claim.event, witness, settings).is_none() =>
        {
            Verdict::Unknown
        }
        _ => verdict(claim, outcome),
    };
    program.claims.iter().zip(&outcomes).map(judge).collect()
}

pub struct Reporter<'a> {
    pub context: &'a Context,
    pub lowered: &'a Lowered,
    pub questions: &'a [Question<'a>],
    by_target: FxHashMap<TargetId, Question<'a>>,
    /// In a comparison, each variable of the new version with its twin in the old.
    pub twins: &'a [(VarId, VarId)],
    pub places: Places<'a>,
    pub(super) certainty: Certainty<'a>,
    pub(super) parts: Parts,
    influence: OnceCell<Influence>,
    fresh: OnceCell<Machine>,
    advised: Cell<usize>,
}

type Observer<'a> = &'a mut dyn FnMut(Update) -> ControlFlow<()>;

/// What became of one claim.
pub struct Decided<'a> {
    pub question: Question<'a>,
    pub outcome: Outcome,
    pub result: PropertyResult,
}

impl<'a> Reporter<'a> {
    pub fn new(context: &'a Context, lowered: &'a Lowered, questions: &'a [Question<'a>]) -> Self {
        Self {
            context,
            lowered,
            questions,
            by_target: questions.iter().map(|&question| (question.target, question)).collect(),
            twins: &[],
            places: Places::new(&lowered.body, &context.files),
            certainty: Certainty::new(lowered),
            parts: Parts::of(context, lowered),
            influence: OnceCell::new(),
            fresh: OnceCell::new(),
            advised: Cell::new(0),
        }
    }

    pub fn influence(&self) -> &Influence {
        self.influence.get_or_init(|| Influence::of(&self.lowered.body))
    }

    /// The interpreter at power-up.
    pub fn fresh(&self) -> &Machine {
        self.fresh.get_or_init(|| Machine::lean(&self.lowered.body))
    }

    /// Tells of the report so far, in which the chosen claims are still open.
    pub fn announce(&self, chosen: &[Question], report: &Report, progress: &mut dyn FnMut(Progress)) {
        let properties = chosen.iter().map(|question| self.open(question.claim)).collect();
        progress(Progress::Started { report: Box::new(Report { properties, ..report.clone() }) });
    }

    /// Decides the chosen claims, and tells of each verdict as it lands.
    pub fn decide(
        &self,
        prover: &mut Prover,
        chosen: &[Question],
        progress: &mut dyn FnMut(Progress),
    ) -> Vec<Decided<'a>> {
        let targets: Vec<TargetId> = chosen.iter().map(|question| question.target).collect();
        self.follow(progress, &mut |observe| _ = prover.decide(&targets, self.context.settings(), observe))
    }

    /// The same for shares of them.
    pub fn decide_shares(
        &self,
        prover: &mut Prover,
        shares: &[Share],
        progress: &mut dyn FnMut(Progress),
    ) -> Vec<Decided<'a>> {
        self.follow(progress, &mut |observe| prover.decide_shares(shares, self.context.settings(), observe))
    }

    pub fn question(&self, target: TargetId) -> Option<Question<'a>> {
        self.by_target.get(&target).copied()
    }

    fn follow(&self, progress: &mut dyn FnMut(Progress), search: &mut dyn FnMut(Observer)) -> Vec<Decided<'a>> {
        let mut decided = Vec::new();
        search(&mut |update| match update {
            Update::Searching { target, scans } => {
                progress(Progress::Searching { id: self.by_target[&target].claim.id.clone(), scans });
                ControlFlow::Continue(())
            }
            Update::Decided(target, outcome) => {
                let landed = self.land(self.by_target[&target], outcome.clone());
                let stops = landed.result.verdict == Verdict::Violated && self.context.options.stop_on_fail;
                progress(Progress::Decided { property: Box::new(landed.result.clone()) });
                decided.push(landed);
                if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }
        });
        decided.sort_by_cached_key(|it| it.question.index);
        decided
    }

    /// The result of a claim that is not decided yet.
    pub fn open(&self, claim: &Claim) -> PropertyResult {
        PropertyResult {
            description: claim.description.clone().or_else(|| claim.justification.clone()),
            justification: claim.justification.clone(),
            requirement: claim.requirement.clone(),
            cell: claim.cell.as_ref().map(|it| MatrixCell {
                cause: it.cause.text.clone(),
                effect: it.effect.text.clone(),
                demand: it.text.clone(),
            }),
            built_in: claim.span.is_none() && claim.variables.is_empty(),
            location: claim.span.and_then(|span| self.context.locate(span)),
            variables: claim.variables.iter().take(MAX_VARIABLES).map(|&id| self.variable_use(id)).collect(),
            abstractions: self.parts_behind(claim),
            ..open_result(self.context, &claim.id, claim.kind, &claim.words)
        }
    }

    /// The indices of the report's abstractions that can affect a claim.
    pub fn parts_behind(&self, claim: &Claim) -> Vec<usize> {
        if self.certainty.sources().is_empty() {
            return Vec::new();
        }
        self.parts.positions(&self.certainty.parts_behind(self.influence(), claim.event))
    }

    fn variable_use(&self, id: VarId) -> VariableUse {
        let variable = self.lowered.body.variable(id);
        let driver = match variable.storage {
            Storage::Input => Driver::Input,
            _ if variable.role == Role::Plant => Driver::Plant,
            _ if self.lowered.is_written(id) => Driver::Written,
            _ if variable.initial.is_none() => Driver::Parameter,
            _ => Driver::Constant,
        };
        VariableUse { name: variable.name.clone(), driver }
    }

    pub fn land(&self, question: Question<'a>, mut outcome: Outcome) -> Decided<'a> {
        let claim = question.claim;
        if let Outcome::Unknown { obstacle: Obstacle::Function | Obstacle::RepeatedStub, .. } = outcome
            && claim.goal.is_safety()
            && let Some(witness) =
                review::stumble_upon(&self.lowered.body, claim.event, self.context.settings().deadline)
        {
            outcome = Outcome::Reached(witness);
        }
        let mut result = PropertyResult { verdict: verdict(claim, &outcome), ..self.open(claim) };
        match &mut outcome {
            Outcome::Reached(witness @ Witness { sequel: Some(_), .. }) => {
                self.add_endless_run(claim, witness, &mut result)
            }
            Outcome::Reached(witness) => self.add_run(claim, witness, &mut result),
            Outcome::Unreachable(proof) => self.add_proof(claim, proof, &mut result),
            Outcome::Bounded { scans, engine } => {
                let what = if claim.is_cover { "not reached" } else { "no violation" };
                result.summary = format!("bounded: {what} within {}, which is not a proof", counted(*scans, "scan"));
                (result.scans, result.engine) = (Some(*scans), Some(engine.name().to_owned()));
                result.notes.push(Note {
                    kind: NoteKind::Advice,
                    text: "The engine `auto` looks for a proof, and has no bound.".into(),
                });
            }
            Outcome::Unknown { scans, obstacle } => {
                let (reason, advice) = obstacle.words();
                let depth = if *scans > 0 {
                    format!("; nothing found within {}", counted(*scans, "scan"))
                } else {
                    String::new()
                };
                (result.summary, result.scans) = (format!("unknown: {reason}{depth}"), Some(*scans));
                let is_hard = matches!(obstacle, Obstacle::Time | Obstacle::Memory | Obstacle::CircuitSize);
                if is_hard && !crate::sat::is_interrupted() {
                    self.note_what_is_hard(claim, &mut result);
                }
                result.notes.push(Note { kind: NoteKind::Advice, text: advice.into() });
            }
        }
        self.parts.note(&mut result);
        Decided { question, outcome, result }
    }

    fn add_proof(&self, claim: &Claim, proof: &verify::Proof, result: &mut PropertyResult) {
        let how = match (proof.engine, proof.k) {
            (_, Some(k)) => format!("k-induction, k = {k}"),
            (Method::Simplify, _) if result.built_in => "nothing in the program can cause it".to_owned(),
            (engine, _) => engine.name().to_owned(),
        };
        result.summary = format!(
            "{} ({how})",
            if claim.is_cover { "violated: proved never to happen" } else { "proved for every scan" }
        );
        (result.engine, result.k) = (Some(proof.engine.name().to_owned()), proof.k);
        let lemmas: Vec<String> =
            proof.lemmas.iter().filter_map(|lemma| Some(self.by_target.get(lemma)?.claim.id.clone())).collect();
        let certificate = self.context.options.certificates.then(|| {
            let lemmas = if lemmas.is_empty() {
                String::new()
            } else {
                format!("It builds on the proofs of {}.\n", lemmas.join(", "))
            };
            let (own, shared) = (&proof.certificate, &proof.shared_certificate);
            let check = match proof.engine {
                Method::Arithmetic => "by a separate checker, on the scan written as inequalities",
                _ => "on the unreduced circuit",
            };
            format!(
                "{}: {}\nProved by {}, and confirmed {check}.\n{lemmas}{own}{shared}",
                claim.id,
                claim.words,
                proof.engine.name()
            )
        });
        let (invariant, ways_back) = (proof.invariant.clone(), proof.ways_back.clone());
        result.proof = Some(Proof { invariant, ways_back, lemmas, certificate });
        self.add_terms_of_liveness(claim, proof, result);
    }

    fn add_run(&self, claim: &Claim, witness: &mut Witness, result: &mut PropertyResult) {
        let deadline = self.context.settings().deadline;
        let mut relevant = self.influence().upon(&claim.variables, witness.origin);
        review::keep_what_matters(self.fresh(), witness, claim.event, &relevant, self.questions.len(), deadline);
        if !result.abstractions.is_empty() {
            let tools = (self.influence(), self.fresh());
            match self.certainty.certain_run(tools, claim.event, witness, self.context.settings()) {
                Some(certain) => *witness = certain,
                None => result.verdict = Verdict::Unknown,
            }
            relevant = self.influence().upon(&claim.variables, witness.origin);
        }
        let run = Run { twins: self.twins, ..self.run(claim, &witness.stimulus, &relevant) };
        let story = run.tell(|trace| Some(review::outcome(self.fresh(), &self.places, claim, witness, trace)));
        let scans = witness.stimulus.scans;
        let when = if scans > 100 { format!(" ({})", scan_time(scans, story.trace.period_ms)) } else { String::new() };
        let what = if claim.is_cover {
            "reached"
        } else if claim.kind == ClaimKind::Equivalence {
            "differs"
        } else {
            "violated"
        };
        result.summary = format!("{what} at scan {}{when}", grouped(scans));
        if result.verdict == Verdict::Unknown {
            result.summary = format!(
                "unknown: {}, if an abstracted part gives certain values",
                result.summary.replace("violated", "fails")
            );
            result.notes.push(self.parts.advice(result));
        }
        (result.scans, result.engine) = (Some(scans), Some(witness.engine.name().to_owned()));
        result.fault = self.places.of(witness.origin);
        if witness.may_be_shorter && scans > 1 {
            result
                .notes
                .push(Note { kind: NoteKind::Advice, text: "The search for a shorter trace did not finish.".into() });
        }
        self.note_stubs(&relevant, result);
        add_story(story, result);
    }

    pub(super) fn run<'r>(&'r self, claim: &'r Claim, stimulus: &'r Stimulus, relevant: &'r [VarId]) -> Run<'r> {
        let (lowered, fresh, idle) = (self.lowered, self.fresh(), self.certainty.idle_sources(stimulus));
        Run { lowered, fresh, stimulus, named: &claim.variables, relevant, twins: &[], repeats_from: None, idle }
    }

    /// What in the cone of a claim is hard for a search, and what would ease it.
    fn note_what_is_hard(&self, claim: &Claim, result: &mut PropertyResult) {
        if self.advised.replace(self.advised.get() + 1) < MAX_ADVISED {
            let advice = review::what_is_hard(self.lowered, &self.places, self.influence(), claim);
            result.notes.extend(advice.into_iter().map(|text| Note { kind: NoteKind::Advice, text }));
        }
    }

    pub(super) fn note_stubs(&self, relevant: &[VarId], result: &mut PropertyResult) {
        let stubs = self.stubs_among(&self.lowered.body, relevant);
        if !stubs.is_empty() {
            result.notes.push(Note {
                kind: NoteKind::Stub,
                text: format!(
                    "The run rests on values that a stub gave ({stubs}). The real block may never give them."
                ),
            });
        }
    }

    pub(super) fn stubs_among(&self, body: &ScanBody, relevant: &[VarId]) -> String {
        let stubs =
            self.lowered.inputs.iter().filter(|(id, reason)| *reason == InputReason::Stub && relevant.contains(id));
        listed(stubs.map(|&(id, _)| &body.variable(id).name), 4)
    }
}

pub(super) fn add_story(Story { trace, brief, full }: Story, result: &mut PropertyResult) {
    (result.trace, result.explanation, result.full_explanation) = (Some(trace), brief, full);
}

pub fn open_result(context: &Context, id: &str, kind: ClaimKind, claim: &str) -> PropertyResult {
    PropertyResult {
        id: id.to_owned(),
        kind: kind.name().to_owned(),
        verdict: Verdict::Unknown,
        summary: "not decided yet".into(),
        claim: claim.to_owned(),
        description: None,
        justification: None,
        requirement: None,
        cell: None,
        worst_scans: None,
        scenario: None,
        waits: Vec::new(),
        built_in: false,
        location: None,
        engine: None,
        scans: None,
        k: None,
        vacuous: false,
        denied: false,
        waiver: None,
        notes: Vec::new(),
        variables: Vec::new(),
        abstractions: Vec::new(),
        trace: None,
        fault: None,
        explanation: Vec::new(),
        full_explanation: Vec::new(),
        suspects: Vec::new(),
        proof: None,
        seconds: context.seconds(),
    }
}

/// Closes an open result that no search can settle.
pub fn unsettled(open: PropertyResult, reason: &str, advice: &str) -> PropertyResult {
    let notes = vec![Note { kind: NoteKind::Advice, text: advice.into() }];
    PropertyResult { summary: format!("unknown: {reason}"), notes, ..open }
}

/// A warning for each answer that failed its confirmation.
pub fn internal_errors(decided: &[Decided]) -> Vec<Problem> {
    let error = |it: &Decided| match it.outcome {
        Outcome::Unknown { obstacle: Obstacle::Internal(what), .. } => {
            Some(INTERNAL.unplaced(format!("The answer for {} was discarded: {what}.", it.result.id)))
        }
        _ => None,
    };
    decided.iter().filter_map(error).collect()
}
