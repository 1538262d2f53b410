//! A few runs that between them reach every goal that can be reached.

use super::goals::mark;
use super::held::Held;
use super::random_runs::RandomRuns;
use super::shrink::shrink;
use super::trace::signals;
use super::{Certainty, Contents, Places, leave_out, outputs, trace_of};
use crate::lower::Lowered;
use crate::report::{Coverage, Goal, GoalStatus};
use crate::scan::*;
use crate::verify::{Outcome, Settings, decide_all};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

const RANDOM_RUNS: usize = 24;
const CHANGES_IN_A_RUN: usize = 24;
/// In variables, summed over the changes of every replay, for the shrinking of all tests.
const MAX_SHRINKING: usize = 100_000_000;
/// A long CASE has few variables, and yet a scan of it is slow.
const INSTRUCTIONS_OF_A_VARIABLE: usize = 4;

/// The first scan in which each event happens.
type Hits = FxHashMap<Event, u64>;

pub fn cover(lowered: &Lowered, places: &Places, settings: Settings) -> Coverage {
    let (marked, goals) = mark(places.body, false);
    // A test must reach its goals whatever the abstracted parts give.
    let certainty = Certainty::new(lowered);
    let is_exact = certainty.sources().is_empty();
    let body = match is_exact {
        true => Cow::Borrowed(&marked),
        false => Cow::Owned(
            marked
                .certain_despite(certainty.sources(), &Influence::of(&marked), false)
                .unwrap_or_else(|| idle(&marked)),
        ),
    };
    let events: Vec<Event> = goals.iter().map(|goal| Event::Flag(goal.flag)).collect();
    let (fresh, mut random) = (Machine::lean(&body), RandomRuns::new(&body));
    let with_hits = |run: Stimulus| (hits(&fresh, &run), run);
    let runs = (0..RANDOM_RUNS)
        .take_while(|_| !settings.deadline.has_passed())
        .map(|_| random.next(CHANGES_IN_A_RUN, &mut |_| ()));
    let mut candidates: Vec<(Hits, Stimulus)> = runs.map(with_hits).collect();

    let mut open: Vec<Event> =
        events.iter().copied().filter(|event| candidates.iter().all(|(hits, _)| !hits.contains_key(event))).collect();
    open.reverse();
    // Some time is kept for choosing and writing the tests.
    let mut search = Settings { is_shown: false, ..settings };
    search.deadline.at -= (settings.deadline.at - (settings.deadline.now)()) / 5.0;
    let mut unreachable = FxHashSet::default();
    let outcomes = decide_all(&body, open.iter().copied(), search);
    let mut witnesses = Vec::new();
    for (&event, outcome) in open.iter().zip(outcomes) {
        match outcome {
            Outcome::Reached(witness) => witnesses.push((event, witness.stimulus)),
            Outcome::Unreachable(_) => _ = unreachable.insert(event),
            _ => {}
        }
    }
    if !is_exact {
        open.retain(|event| unreachable.contains(event));
        let outcomes = open.iter().zip(decide_all(&marked, open.iter().copied(), search));
        unreachable = outcomes.filter(|(_, outcome)| outcome.is_proof()).map(|(&event, _)| event).collect();
    }
    witnesses.sort_by_cached_key(|(_, run)| std::cmp::Reverse(run.scans));
    for (event, run) in witnesses {
        if candidates.iter().all(|(hits, _)| !hits.contains_key(&event)) {
            candidates.push(with_hits(run));
        }
    }

    let tests = choose(&body, &fresh, &events, candidates, settings);
    let held = Held::new(&marked, lowered.held.iter().copied());
    let goal = |(goal, event): (&super::goals::Goal, &Event)| {
        let hit = tests.iter().zip(1..).find_map(|((hits, _), test)| Some((test, *hits.get(event)?)));
        let status = match hit {
            Some(_) => GoalStatus::Covered,
            None if unreachable.contains(event) => GoalStatus::Unreachable,
            None => GoalStatus::Undecided,
        };
        let held = if status == GoalStatus::Unreachable { held.names_behind(goal.origin) } else { Vec::new() };
        Some(Goal {
            description: goal.description(),
            place: places.of(goal.origin)?,
            status,
            test: hit.map(|it| it.0),
            scan: hit.map(|it| it.1),
            held: (!held.is_empty()).then_some(held),
        })
    };
    let mut shown: Vec<VarId> = places.body.variable_ids().collect();
    shown.sort_by_cached_key(|&id| places.body.variable(id).role != Role::Output);
    let (unmarked, outputs) = (Machine::lean(places.body), outputs(lowered));
    let traces = tests.iter().map(|(_, run)| {
        let mut signals = signals(places.body, run, &shown);
        signals.extend(moved(&unmarked, run, outputs.clone()));
        let signals = Vec::from_iter(signals);
        let mut trace = trace_of(places.body, &unmarked, run, Contents { signals: &signals, ..Contents::default() });
        leave_out(&mut trace, &certainty.idle_sources(run));
        trace
    });
    Coverage { goals: goals.iter().zip(&events).filter_map(goal).collect(), tests: traces.collect() }
}

/// The outputs that a run changes. A test must expect each, however many there are.
fn moved(fresh: &Machine, run: &Stimulus, mut still: Vec<VarId>) -> Vec<VarId> {
    let (mut machine, mut moved) = (fresh.clone(), Vec::new());
    while machine.scans() < run.scans && machine.outcome().ending.is_none() {
        machine.advance(run, run.scans);
        moved.extend(still.extract_if(.., |id| machine.value(*id) != fresh.value(*id)));
    }
    moved
}

/// The same variables, with no goal that can be reached.
fn idle(body: &ScanBody) -> ScanBody {
    ScanBody { assumptions: body.assumptions.clone(), ..body.emptied() }
}

/// Takes the run that adds most, again and again, and cuts each down to what its own goals need.
fn choose(
    body: &ScanBody,
    fresh: &Machine,
    events: &[Event],
    mut candidates: Vec<(Hits, Stimulus)>,
    settings: Settings,
) -> Vec<(Hits, Stimulus)> {
    let (mut open, mut tests, mut work) = (FxHashSet::from_iter(events.iter().copied()), Vec::new(), 0);
    let inputs: Vec<VarId> = body.variable_ids().collect();
    loop {
        let gain = |at: &usize| candidates[*at].0.keys().filter(|event| open.contains(event)).count();
        let Some(best) = (0..candidates.len()).max_by_key(gain).filter(|best| gain(best) > 0) else { return tests };
        let (mut own, mut run) = candidates.swap_remove(best);
        own.retain(|event, _| open.contains(event));
        run.truncate(own.values().copied().max().unwrap_or(0));
        shrink(&mut run, &inputs, &mut |smaller| {
            work += body.variables.len().max(fresh.size() / INSTRUCTIONS_OF_A_VARIABLE) * (smaller.changes.len() + 8);
            let hits = (work < MAX_SHRINKING && !settings.deadline.has_passed()).then(|| hits(fresh, smaller))?;
            let last = own.keys().try_fold(0, |last, event| Some(last.max(*hits.get(event)?)));
            Some(last.map(|last| smaller.truncate(last)).is_some())
        });
        let hits = hits(fresh, &run);
        open.retain(|event| !hits.contains_key(event));
        tests.push((hits, run));
    }
}

fn hits(fresh: &Machine, run: &Stimulus) -> Hits {
    let (mut machine, mut hits) = (fresh.clone(), Hits::default());
    while machine.scans() < run.scans && machine.outcome().ending.is_none() {
        machine.advance(run, run.scans);
        machine.outcome().events.iter().for_each(|&(event, _)| _ = hits.entry(event).or_insert(machine.scans()));
    }
    hits
}
