//! Registers as numbers.

use crate::circuit::{Circuit, Lit, Register, RegisterKind};

/// The number in a register, given the value of each bit.
pub fn number(register: &Register, mut holds: impl FnMut(Lit) -> bool) -> i128 {
    let unsigned = register.bits.iter().rev().fold(0, |high, &bit| high << 1 | i128::from(holds(bit)));
    let width = register.bits.len();
    if register.signed && unsigned << 1 >> width != 0 { unsigned - (1 << width) } else { unsigned }
}

/// Whether a constant, a latch or its negation is true in a state.
pub fn holds_in(circuit: &Circuit, state: &[bool], lit: Lit) -> bool {
    circuit.latch_index(lit).is_some_and(|index| state[index]) != lit.is_negated()
}

pub fn read(circuit: &Circuit, register: usize, state: &[bool]) -> i128 {
    number(&circuit.registers[register], |bit| holds_in(circuit, state, bit))
}

pub fn write(circuit: &Circuit, register: usize, state: &mut [bool], value: i128) {
    for (place, &bit) in circuit.registers[register].bits.iter().enumerate() {
        if let Some(index) = circuit.latch_index(bit) {
            state[index] = (value >> place & 1 == 1) != bit.is_negated();
        }
    }
}

/// The indices of the clocks and counters.
pub fn counting(circuit: &Circuit) -> impl Iterator<Item = usize> {
    (0..circuit.registers.len()).filter(|&index| circuit.registers[index].kind != RegisterKind::Data)
}

/// What a clock or a counter usually grows by.
pub fn step(register: &Register) -> u64 {
    match register.kind {
        RegisterKind::Clock { step } => step,
        _ => 1,
    }
}

/// For each latch, whether it is a bit of one of these registers.
pub fn latches_of(circuit: &Circuit, registers: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut member = vec![false; circuit.latches.len()];
    let bits = registers.into_iter().flat_map(|register| &circuit.registers[register].bits);
    bits.filter_map(|&bit| circuit.latch_index(bit)).for_each(|index| member[index] = true);
    member
}
