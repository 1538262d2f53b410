//! The true answers, from every state that the interpreter can reach. It shares no code with the circuit.

use super::generate::{LARGEST_NUMBER, LONGEST_PRESET};
use crate::job::program::Program;
use crate::scan::{Bits, Ending, Machine, Storage, Type, VarId};
use rustc_hash::FxHashSet;

const MOST_SCANS: usize = 8_000;

/// For each claim, the length of the shortest run that has its event. None if there are too many states.
pub fn shortest_runs(Program { lowered, claims }: &Program) -> Option<Vec<Option<u64>>> {
    let body = &lowered.body;
    let of = |storage| body.variable_ids().filter(move |&id| body.variable(id).storage == storage);
    let mut choices: Vec<Vec<(VarId, Bits)>> = vec![Vec::new()];
    for input in of(Storage::Input) {
        let largest = if body.variable(input).ty == Type::Bool { 1 } else { LARGEST_NUMBER };
        choices = choices
            .iter()
            .flat_map(|choice| (0..=largest).map(move |value| [&choice[..], &[(input, value)]].concat()))
            .collect();
    }
    // Past every preset, one reading of a clock is as good as another.
    let limit = |id| {
        if body.clocks.iter().any(|clock| clock.elapsed == id) {
            (LONGEST_PRESET + 2) * body.period as Bits
        } else {
            Bits::MAX
        }
    };
    let state: Vec<(VarId, Bits)> = of(Storage::State).map(|id| (id, limit(id))).collect();

    let (mut shortest, mut seen, mut frontier, mut scans) =
        (vec![None; claims.len()], FxHashSet::default(), vec![Machine::new(body)], 0);
    while !frontier.is_empty() {
        for (machine, choice) in
            std::mem::take(&mut frontier).iter().flat_map(|machine| choices.iter().map(move |choice| (machine, choice)))
        {
            let mut next = machine.clone();
            choice.iter().for_each(|&(input, value)| next.set(input, value));
            let outcome = next.scan().clone();
            scans += 1 + outcome.passes as usize / 16;
            if scans > MOST_SCANS || matches!(outcome.ending, Some((Ending::GaveUp, _))) {
                return None;
            }
            for (claim, shortest) in claims.iter().zip(&mut shortest) {
                *shortest = shortest.or(outcome.origin_of(claim.event).map(|_| next.scans()));
            }
            if outcome.ending.is_none()
                && seen.insert(state.iter().map(|&(id, limit)| next.value(id).min(limit)).collect::<Vec<_>>())
            {
                frontier.push(next);
            }
        }
    }
    Some(shortest)
}
