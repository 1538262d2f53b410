//! Finds a short cycle of inputs that moves a register and loses no ground, such as the pulse that a counter counts.

use crate::circuit::words::less;
use crate::circuit::{Circuit, Lit};
use crate::engine::{Inputs, Unroller};
use crate::sat::{Backend, Budget, MILLISECOND};
use std::rc::Rc;

const LONGEST_CYCLE: usize = 4;
const ALLOWANCE: u64 = 20 * MILLISECOND;

/// `awaited` has registers, each with whether it must go up. The `kept` latches are true after the cycle.
pub fn pump(
    circuit: &Rc<Circuit>,
    state: &[bool],
    kept: &[Lit],
    awaited: &[(usize, bool)],
    budget: &mut Budget,
) -> Option<Vec<Inputs>> {
    let mut unroller = Unroller::new(circuit, state.iter().copied().map(Some).collect(), Backend::Batsat);
    let length = (1..=LONGEST_CYCLE).find(|&length| {
        let mut moved = Lit::FALSE;
        for &(index, up) in awaited {
            let register = &circuit.registers[index];
            let [low, high] = (if up { [0, length] } else { [length, 0] })
                .map(|scan| register.bits.iter().map(|&bit| unroller.at(scan, bit)).collect::<Vec<_>>());
            let moves = less(unroller.aig(), &low, &high, register.signed);
            moved = unroller.aig().or(moved, moves);
        }
        let question: Vec<Lit> = kept.iter().map(|&latch| unroller.at(length, latch)).chain([moved]).collect();
        budget.lend(ALLOWANCE, |budget| unroller.can_hold(&question, budget)) == Some(true)
    })?;
    Some((0..length).map(|scan| unroller.inputs(scan)).collect())
}
