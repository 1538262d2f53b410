//! Random programs, whose true verdicts come from a breadth-first search over the interpreter.
//!
//! `PROGRAMS` says how many to try, and `FIRST_SEED` where to start. `KEEP` names a folder to write them to.
//! A failure is shrunk before it is shown.

mod arithmetic;
mod comparison;
mod counting;
mod generate;
mod graph;
mod ladder;
mod liveness;
mod operators;
mod oracle;
mod sequences;
mod text;

use crate::engine::Techniques;
use crate::load::{Context, Program};
use crate::report::{Engine, FileId, Verdict};
use crate::sat::MILLISECOND;
use crate::verify::{Obstacle, Outcome, Settings, decide_all};
use crate::{File, Request};
use fastrand::Rng;
use generate::{Case, Logic};
use ladder::Disguise;

const ENGINES: [Engine; 7] =
    [Engine::Auto, Engine::Bmc, Engine::KInduction, Engine::Pdr, Engine::Simulation, Engine::Paths, Engine::Simplify];

#[derive(Debug, Default)]
struct Tally {
    seed: u64,
    programs: u64,
    /// Those with too many states for the search.
    skipped: u64,
    proofs: u64,
    traces: u64,
    /// By the prover in arithmetic alone.
    proofs_in_arithmetic: u64,
    /// Questions that `auto` left open within its allowance.
    undecided: u64,
    unshortened: u64,
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn request(case: &Case, disguise: Disguise) -> Request {
    let mut request = Request::new(File::new("program", case.program(disguise)));
    request.props = Some(File::new("props", case.props(disguise)));
    (request.options.watchdog, request.options.scan_budget) = (true, 3);
    request
}

fn lower(request: &Request) -> Result<(Context, Program), String> {
    let mut context = Context::new(request);
    let program = context.read(FileId::Program).and_then(|project| context.lower(&project));
    let refusal = format!("refused: {:?}", context.diagnostics.iter().map(|it| &it.message).collect::<Vec<_>>());
    Ok((context, program.ok_or(refusal)?))
}

/// Every answer must be the oracle's, and a trace of up to 60 scans must be a shortest one.
fn agree(
    request: &Request,
    truth: &[Option<u64>],
    engine: Engine,
    techniques: Techniques,
    tally: &mut Tally,
) -> Result<(), String> {
    let (context, program) = lower(request)?;
    let effort = if engine == Engine::Auto { 100 * MILLISECOND } else { MILLISECOND };
    let settings = Settings { engine, techniques, effort, unwind: Some(6), ..context.settings() };
    // A claim that is asked twice has a lookalike.
    let times = if techniques.sharing && techniques != Techniques::default() { 2 } else { 1 };
    let asked = Vec::from_iter(std::iter::repeat_n(program.claims.iter().zip(truth), times).flatten());
    let outcomes = decide_all(&program.lowered.body, asked.iter().map(|(claim, _)| claim.event), settings);
    for (&(claim, &shortest), outcome) in asked.iter().zip(&outcomes) {
        let is_right = match outcome {
            Outcome::Unreachable(_) => shortest.is_none(),
            Outcome::Reached(run) => shortest.is_some_and(|it| {
                it == run.stimulus.scans || (it < run.stimulus.scans && (it > 60 || run.may_be_shorter))
            }),
            Outcome::Unknown { obstacle: Obstacle::Internal(_), .. } => false,
            Outcome::Bounded { scans, .. } | Outcome::Unknown { scans, .. } => shortest.is_none_or(|it| it > *scans),
        };
        if !is_right {
            return Err(format!(
                "{}: the search says {shortest:?}, and {engine:?} with {techniques:?} says {outcome:?}",
                claim.id
            ));
        }
        tally.proofs += u64::from(matches!(outcome, Outcome::Unreachable(_)));
        tally.unshortened +=
            u64::from(matches!(outcome, Outcome::Reached(run) if engine == Engine::Auto && run.may_be_shorter));
        tally.traces += u64::from(matches!(outcome, Outcome::Reached(_)));
        if let (Engine::Auto, Outcome::Unknown { obstacle, .. }) = (engine, outcome) {
            println!("undecided: {} of seed {}, which is {shortest:?}: {obstacle:?}", claim.id, tally.seed);
            tally.undecided += 1;
        }
    }
    Ok(())
}

/// Nothing that can happen is proved impossible on a slice.
fn slices_agree(request: &Request, truth: &[Option<u64>]) -> Result<(), String> {
    use crate::scan::slice::{Extent, slice};
    let (context, program) = lower(request)?;
    let possible = program.claims.iter().zip(truth).filter(|(_, shortest)| shortest.is_some());
    for (claim, _) in possible.filter(|(claim, _)| claim.event != crate::scan::Event::Overflow) {
        for extent in [Extent::Values, Extent::Cone] {
            let (sliced, event) = slice(&program.lowered.body, claim.event, extent);
            if decide_all(&sliced, [event], context.settings().aside(5 * MILLISECOND)).iter().any(Outcome::is_proof) {
                return Err(format!("{} can happen, and is proved not to on a slice", claim.id));
            }
        }
    }
    Ok(())
}

/// Such small programs are as a rule decided before exploration has a turn, so it is also tried alone.
fn exploration_agrees(request: &Request, truth: &[Option<u64>], accelerates: bool) -> Result<(), String> {
    use crate::scan::{Influence, replay};
    let (context, program) = lower(request)?;
    let (body, deadline) = (&program.lowered.body, context.settings().deadline);
    for (claim, shortest) in program.claims.iter().zip(truth) {
        let cone = body.cone(&[claim.event], &Influence::of(body));
        let mut explorer = crate::explore::Explorer::new(cone, claim.event, 5_000, accelerates);
        let Some(run) = explorer.work(&mut crate::sat::Budget::new(MILLISECOND / 2, deadline)) else { continue };
        let hit = replay(body, &run, claim.event, &|| false).map(|hit| hit.scan);
        if hit != Ok(run.scans) || shortest.is_none_or(|it| it > run.scans) {
            return Err(format!("{}: the search says {shortest:?}, and {run:?} replays as {hit:?}", claim.id));
        }
    }
    Ok(())
}

fn arithmetic_agrees(request: &Request, truth: &[Option<u64>], tally: &mut Tally) -> Result<(), String> {
    let (_, program) = lower(request)?;
    for (claim, shortest) in program.claims.iter().zip(truth) {
        let is_proved = arithmetic::proves(&program.lowered.body, claim.event, 5 * MILLISECOND);
        if is_proved && shortest.is_some() {
            return Err(format!("{} can happen, and is proved not to in arithmetic", claim.id));
        }
        tally.proofs_in_arithmetic += u64::from(is_proved);
    }
    Ok(())
}

fn examine(case: &Case, seed: u64, most_scans: usize, tally: &mut Tally) -> Result<(), String> {
    let (plain, mut random) = (request(case, Disguise::None), Rng::with_seed(seed));
    tally.seed = seed;
    let Some(truth) = oracle::shortest_runs(&lower(&plain)?.1, most_scans) else {
        tally.skipped += 1;
        return Ok(());
    };
    tally.programs += 1;
    agree(&plain, &truth, Engine::Auto, Techniques::default(), tally)?;
    slices_agree(&plain, &truth)?;
    if seed.is_multiple_of(8) {
        exploration_agrees(&plain, &truth, seed.is_multiple_of(16))?;
    }
    arithmetic_agrees(&plain, &truth, tally)?;

    let [merge_latches, narrow_clocks, abstraction, leaps, lemmas, sharing] = [(); 6].map(|()| random.bool());
    let [cone, exploration, acceleration] = [(); 3].map(|()| random.bool());
    let [arithmetic, tokens, zone_graph] = [(); 3].map(|()| random.bool());
    let techniques = Techniques {
        merge_latches,
        narrow_clocks,
        abstraction,
        leaps,
        lemmas,
        sharing,
        arithmetic,
        tokens,
        zone_graph,
        cone,
        exploration,
        acceleration,
    };
    agree(&plain, &truth, ENGINES[random.usize(..ENGINES.len())], techniques, tally)?;

    let disguise = if random.bool() && matches!(case.logic, Logic::Ladder(_)) {
        Disguise::AsText
    } else {
        Disguise::Shuffled(seed)
    };
    let disguised = request(case, disguise);
    agree(&disguised, &truth, Engine::Auto, Techniques::default(), tally)
        .map_err(|error| format!("{disguise:?}: {error}"))?;
    if seed.is_multiple_of(250) { whole_job(&plain, &request(case, Disguise::AsText), &truth) } else { Ok(()) }
}

/// The report agrees with the search, the review and the other jobs run, and the two languages are equivalent.
fn whole_job(request: &Request, as_text: &Request, truth: &[Option<u64>]) -> Result<(), String> {
    let hurried =
        Request { options: crate::report::Options { timeout: 0.5, ..request.options.clone() }, ..request.clone() };
    let report = crate::check(&hurried, &mut |_| ());
    for (result, shortest) in
        report.properties.iter().zip(truth).filter(|(result, _)| result.verdict != Verdict::Unknown)
    {
        let is_reached = (result.verdict == Verdict::Violated) != (result.kind == "reachable");
        if is_reached != shortest.is_some() || is_reached != result.trace.is_some() {
            return Err(format!("{}: the search says {shortest:?}, and the report says {}", result.id, result.summary));
        }
    }
    assert!(crate::render(&report, crate::Format::Html, &[(FileId::Program, &request.program)]).contains("</html>"));
    assert!(crate::cover(&hurried, &mut |_| ()).coverage.is_some());
    let compared = crate::diff(&as_text.program, &hurried, &mut |_| ());
    match compared.properties.iter().find(|it| it.verdict == Verdict::Violated) {
        Some(output) => Err(format!("{} differs between the ladder and its text", output.id)),
        None => Ok(()),
    }
}

fn shrink(mut case: Case, seed: u64) -> (Case, String) {
    let fails = |case: &Case| examine(case, seed, oracle::MAX_SCANS, &mut Tally::default()).err();
    while let Some(smaller) = case.smaller().into_iter().find(|smaller| fails(smaller).is_some()) {
        case = smaller;
    }
    let error = fails(&case).unwrap_or_default();
    (case, error)
}

#[test]
fn every_engine_agrees_with_an_exhaustive_search() {
    let (mut tally, wanted) = (Tally::default(), setting("PROGRAMS", 1_000));
    for seed in setting("FIRST_SEED", 0).. {
        if tally.programs >= wanted {
            break;
        }
        let case = generate::case(seed);
        if let Some(folder) = std::env::var_os("KEEP").map(std::path::PathBuf::from) {
            std::fs::write(folder.join(format!("{seed}.txt")), case.program(Disguise::None)).unwrap();
            std::fs::write(folder.join(format!("{seed}.yaml")), case.props(Disguise::None)).unwrap();
        }
        if examine(&case, seed, oracle::MAX_SCANS, &mut tally).is_err() {
            let (case, error) = shrink(case, seed);
            panic!(
                "seed {seed}, after {tally:?}: {error}\n{}\n{}",
                case.program(Disguise::AsText),
                case.props(Disguise::None)
            );
        }
    }
    println!("{tally:?}");
    assert!(
        tally.proofs > tally.programs
            && tally.proofs_in_arithmetic > tally.programs
            && tally.traces > tally.programs
            && (tally.undecided + tally.unshortened) * 20 < tally.programs,
        "{tally:?}"
    );
}

/// Beside a loop, the search for a shorter trace may run out of allowance. The trace must then say so.
#[test]
fn a_trace_that_was_not_shortened_is_not_called_shortest() {
    for seed in [24_107, 41_084, 52_444] {
        let mut tally = Tally::default();
        assert_eq!(examine(&generate::case(seed), seed, 40_000, &mut tally), Ok(()));
        assert!(tally.traces > 0);
    }
}

/// One loop of this program is dead from power-up, and is cut from any other state. If the next were cut along with it,
/// every scan of the step would be bad, and the step would hold for want of a good scan before its last.
#[test]
fn a_loop_that_is_cut_in_arithmetic_does_not_cut_the_next() {
    let (seed, mut tally) = (1_002_532, Tally::default());
    assert_eq!(examine(&generate::case(seed), seed, oracle::MAX_SCANS, &mut tally), Ok(()));
    assert!(tally.traces > 0);
}

/// The browser tests give the same programs to the wasm build.
#[test]
fn programs_are_written_out_for_the_wasm_build() {
    let decided = (0..300).filter_map(|seed| {
        let mut request = request(&generate::case(seed), Disguise::None);
        (request.options.timeout, request.options.review) = (0.3, false);
        let report = crate::check(&request, &mut |_| ());
        let text = |file: &File| String::from_utf8(file.bytes.clone()).unwrap();
        let answers: Vec<_> = report.properties.iter().map(|it| (it.verdict, it.scans)).collect();
        let case = serde_json::json!({ "program": text(&request.program), "props": text(request.props.as_ref()?), "answers": answers });
        (report.statistics.seconds < request.options.timeout && answers.iter().all(|it| it.0 != Verdict::Unknown)).then_some(case)
    });
    let decided: Vec<_> = decided.collect();
    assert!(decided.len() > 200);
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../target");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("random-programs.json"), serde_json::to_string(&decided).unwrap()).unwrap();
}
