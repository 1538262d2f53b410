//! Follows a difference downstream, on the interpreter.
//!
//! One changed contact can alter hundreds of outputs. A run on which a nearby output differs, with one more input
//! changed, usually shows the next, and that is far cheaper than a search for each.

use super::Miter;
use crate::sat::Deadline;
use crate::scan::*;
use crate::verify::Witness;
use rustc_hash::FxHashMap;

/// Of the variables that bear on an output, nearest first.
const NEARBY: usize = 80;
const MOST_INPUTS_TRIED: usize = 6;
const MOST_RUNS_TRIED: usize = 2;
/// A wait that cannot be skipped is given up after this many scans.
const MOST_SCANS_WAITED: usize = 24;

/// Gives a run for each of these outputs that it finds one for, by the output's index among the twins.
pub fn spread(
    miter: &Miter,
    influence: &Influence,
    first: &Witness,
    mut open: Vec<usize>,
    deadline: Deadline,
) -> Vec<(usize, Witness)> {
    let body = &miter.lowered.body;
    let (fresh, events) = (Machine::new(body), Vec::from_iter(miter.claims().map(|claim| claim.event)));
    let nearby = |&output: &usize| (output, influence.nearest(&<[VarId; 2]>::from(miter.twins[output]), NEARBY));
    let nearby: FxHashMap<usize, Vec<VarId>> = open.iter().map(nearby).collect();
    let (mut found, mut by_variable) = (Vec::<(usize, Witness)>::new(), FxHashMap::<VarId, usize>::default());
    let note = |run: Stimulus,
                open: &mut Vec<usize>,
                found: &mut Vec<(usize, Witness)>,
                by_variable: &mut FxHashMap<VarId, usize>| {
        let mut machine = fresh.clone();
        while machine.scans() < run.scans && machine.outcome().ending.is_none() {
            machine.advance(&run, run.scans);
            open.retain(|&output| {
                let Some(origin) = machine.outcome().origin_of(events[output]) else { return true };
                let mut stimulus = run.clone();
                stimulus.truncate(machine.scans());
                by_variable.insert(miter.twins[output].0, found.len());
                found.push((output, Witness { stimulus, origin, engine: "simulation", may_be_shorter: false }));
                false
            });
        }
    };
    note(first.stimulus.clone(), &mut open, &mut found, &mut by_variable);

    let mut tried = rustc_hash::FxHashSet::default();
    while !deadline.has_passed() {
        let untried = |&output: &usize| {
            let mut bases = nearby[&output].iter().filter_map(|id| by_variable.get(id)).take(MOST_RUNS_TRIED);
            Some((output, *bases.find(|&&base| !tried.contains(&(output, base)))?))
        };
        let Some((output, base)) = open.iter().find_map(untried) else { break };
        tried.insert((output, base));
        let is_switch =
            |id: &&VarId| body.variable(**id).storage == Storage::Input && body.variable(**id).ty == Type::Bool;
        let inputs = nearby[&output].iter().filter(is_switch).take(MOST_INPUTS_TRIED);
        let run = inputs
            .flat_map(|&input| variations(&found[base].1.stimulus, input))
            .find_map(|run| reaching(&fresh, run, events[output]));
        run.into_iter().for_each(|run| note(run, &mut open, &mut found, &mut by_variable));
    }
    found
}

/// The run with an input on from the start, and with it turned over after the end.
fn variations(run: &Stimulus, input: VarId) -> Vec<Stimulus> {
    let mut changes = run.changes.iter().flat_map(|change| &change.values);
    let last = changes.rfind(|(id, _)| *id == input).map(|&(_, bits)| bits);
    let (mut early, mut late) = (run.clone(), run.clone());
    early.changes.insert(0, InputChange { scan: 1, values: vec![(input, 1)] });
    late.changes.push(InputChange { scan: run.scans + 1, values: vec![(input, 1 - last.unwrap_or(0))] });
    if last.is_none() { vec![early, late] } else { vec![late] }
}

/// The run, held on as long as it takes to have the event.
fn reaching(fresh: &Machine, mut run: Stimulus, event: Event) -> Option<Stimulus> {
    let (mut machine, end, mut waited) = (fresh.clone(), run.scans, 0);
    run.scans = u32::MAX.into();
    while machine.scans() < run.scans && waited < MOST_SCANS_WAITED {
        waited += usize::from(machine.scans() >= end);
        match machine.advance(&run, run.scans) {
            outcome if outcome.origin_of(event).is_some() => return Some(Stimulus { scans: machine.scans(), ..run }),
            outcome if outcome.ending.is_some() => return None,
            _ => {}
        }
    }
    None
}
