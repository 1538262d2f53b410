//! Arithmetic on the bits of registers, least significant first.

use crate::circuit::{Aig, Circuit, Lit, Register, RegisterKind};

pub fn extend(bits: &[Lit], signed: bool, width: usize) -> Vec<Lit> {
    let fill = bits.last().copied().filter(|_| signed).unwrap_or(Lit::FALSE);
    bits.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

pub fn constant(value: u64, width: usize) -> Vec<Lit> {
    (0..width).map(|place| Lit::constant(place < 64 && value >> place & 1 == 1)).collect()
}

pub fn sum(aig: &mut Aig, left: &[Lit], right: &[Lit], mut carry: Lit) -> Vec<Lit> {
    let column = |(&a, &b)| {
        let differ = aig.xor(a, b);
        let digit = aig.xor(differ, carry);
        carry = aig.select(differ, carry, a);
        digit
    };
    left.iter().zip(right).map(column).collect()
}

pub fn difference(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Vec<Lit> {
    let inverse: Vec<Lit> = right.iter().map(|&bit| !bit).collect();
    sum(aig, left, &inverse, Lit::TRUE)
}

pub fn equal(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Lit {
    let agreements: Vec<Lit> = left.iter().zip(right).map(|(&a, &b)| !aig.xor(a, b)).collect();
    aig.all(agreements)
}

pub fn less(aig: &mut Aig, left: &[Lit], right: &[Lit], signed: bool) -> Lit {
    let [left, right] = [left, right].map(|bits| extend(bits, signed, bits.len() + 1));
    difference(aig, &left, &right).pop().unwrap_or(Lit::FALSE)
}

pub fn at_least(aig: &mut Aig, bits: &[Lit], signed: bool, bound: i128) -> Lit {
    // Inverting the sign bit adds half the range, which makes the comparison unsigned.
    let half = (1i128 << bits.len()) / 2;
    let bound = bound.saturating_add(if signed { half } else { 0 });
    if bound <= 0 || bound >> bits.len() != 0 {
        return Lit::constant(bound <= 0);
    }
    bits.iter().enumerate().fold(Lit::TRUE, |lower, (place, &bit)| {
        let bit = bit.negated_if(signed && place + 1 == bits.len());
        if bound >> place & 1 == 1 { aig.and(bit, lower) } else { aig.or(bit, lower) }
    })
}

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
