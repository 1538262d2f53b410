//! Arithmetic on words: slices of signals, least significant first. Two operands have one width.

use super::{Aig, Lit};

/// Widens, or cuts short.
pub fn extend(bits: &[Lit], signed: bool, width: usize) -> Vec<Lit> {
    let fill = bits.last().copied().filter(|_| signed).unwrap_or(Lit::FALSE);
    bits.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

/// In two's complement.
pub fn constant(value: impl Into<i128>, width: usize) -> Vec<Lit> {
    let value = value.into();
    (0..width).map(|place| Lit::constant(value >> place.min(127) & 1 == 1)).collect()
}

pub fn invert(bits: &[Lit]) -> Vec<Lit> {
    bits.iter().map(|&bit| !bit).collect()
}

pub fn select(aig: &mut Aig, condition: Lit, if_true: &[Lit], if_false: &[Lit]) -> Vec<Lit> {
    if_true.iter().zip(if_false).map(|(&a, &b)| aig.select(condition, a, b)).collect()
}

/// The word where the condition holds, and zero elsewhere.
pub fn mask(aig: &mut Aig, condition: Lit, bits: &[Lit]) -> Vec<Lit> {
    bits.iter().map(|&bit| aig.and(condition, bit)).collect()
}

pub fn is_zero(aig: &mut Aig, bits: &[Lit]) -> Lit {
    aig.all(bits.iter().rev().map(|&bit| !bit))
}

/// Whether at least two of the three are true.
fn majority(aig: &mut Aig, a: Lit, b: Lit, c: Lit) -> Lit {
    let (both, either) = (aig.and(a, b), aig.or(a, b));
    match c.as_constant() {
        Some(true) => either,
        Some(false) => both,
        None if both == either => both,
        None => {
            let carried = aig.and(either, c);
            aig.or(both, carried)
        }
    }
}

/// The wrapped sum, and the carry out of it.
pub fn sum_and_carry(aig: &mut Aig, left: &[Lit], right: &[Lit], mut carry: Lit) -> (Vec<Lit>, Lit) {
    let column = |(&a, &b)| {
        let mut terms = [a, b, carry];
        // With a constant among them, a half adder will do.
        terms.sort_unstable();
        let [a, b, c] = terms;
        let differ = aig.xor(a, b);
        carry = if a.as_constant().is_some() {
            majority(aig, b, c, a)
        } else {
            let (generated, passed) = (aig.and(a, b), aig.and(differ, c));
            aig.or(generated, passed)
        };
        aig.xor(differ, c)
    };
    let digits = left.iter().zip(right).map(column).collect();
    (digits, carry)
}

pub fn sum(aig: &mut Aig, left: &[Lit], right: &[Lit], carry: Lit) -> Vec<Lit> {
    sum_and_carry(aig, left, right, carry).0
}

pub fn increment(aig: &mut Aig, bits: &[Lit], condition: Lit) -> Vec<Lit> {
    sum(aig, bits, &constant(0, bits.len()), condition)
}

pub fn difference(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Vec<Lit> {
    sum(aig, left, &invert(right), Lit::TRUE)
}

pub fn negate_if(aig: &mut Aig, condition: Lit, bits: &[Lit]) -> Vec<Lit> {
    // Negation flips each bit that has a one somewhere below it.
    let mut seen = Lit::FALSE;
    let flipped = |&bit: &Lit| {
        let flips = aig.and(condition, seen);
        seen = aig.or(seen, bit);
        aig.xor(bit, flips)
    };
    bits.iter().map(flipped).collect()
}

/// The product, wrapped to the width of the operands.
pub fn product(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Vec<Lit> {
    // Each bit of the multiplier costs a row. Ties go by signal, so that a * b and b * a are the same gates.
    let rows = |bits: &[Lit]| bits.iter().filter(|&&bit| bit != Lit::FALSE).count();
    let (multiplicand, multiplier) =
        if (rows(left), left) < (rows(right), right) { (right, left) } else { (left, right) };
    let mut total = constant(0, left.len());
    for (place, &bit) in multiplier.iter().enumerate().filter(|(_, bit)| **bit != Lit::FALSE) {
        let row = mask(aig, bit, &multiplicand[..left.len() - place]);
        let upper = sum(aig, &total[place..], &row, Lit::FALSE);
        total[place..].copy_from_slice(&upper);
    }
    total
}

/// The quotient, as wide as the dividend, and the remainder, as wide as the divisor. Both are unsigned, and mean
/// nothing for a zero divisor.
pub fn divide(aig: &mut Aig, dividend: &[Lit], divisor: &[Lit]) -> (Vec<Lit>, Vec<Lit>) {
    let used = divisor.iter().rposition(|&bit| bit != Lit::FALSE).map_or(0, |top| top + 1);
    let (mut quotient, mut remainder) = (dividend.to_vec(), Vec::new());
    for digit in quotient.iter_mut().rev() {
        remainder.insert(0, *digit);
        let (low, high) = divisor.split_at(remainder.len().min(used));
        let (reduced, covers) =
            sum_and_carry(aig, &remainder, &invert(&extend(low, false, remainder.len())), Lit::TRUE);
        let is_short = is_zero(aig, high);
        *digit = aig.and(covers, is_short);
        remainder.truncate(used);
        remainder = select(aig, *digit, &reduced, &remainder);
    }
    (quotient, extend(&remainder, false, divisor.len()))
}

pub fn equal(aig: &mut Aig, left: &[Lit], right: &[Lit]) -> Lit {
    let agreements: Vec<Lit> = left.iter().zip(right).rev().map(|(&a, &b)| !aig.xor(a, b)).collect();
    aig.all(agreements)
}

pub fn less(aig: &mut Aig, left: &[Lit], right: &[Lit], signed: bool) -> Lit {
    left.iter().zip(right).enumerate().fold(Lit::FALSE, |lower, (place, (&a, &b))| {
        let is_sign = signed && place + 1 == left.len();
        let mut terms = [a.negated_if(!is_sign), b.negated_if(is_sign), lower];
        match terms.iter().position(|term| term.as_constant().is_some()) {
            Some(at) => terms.swap(at, 2),
            None if a == b => return lower,
            None => {}
        }
        majority(aig, terms[0], terms[1], terms[2])
    })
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

/// Shifts towards the least significant end by an unsigned count of any width. Also tells whether a one fell off.
pub fn shift_right(aig: &mut Aig, bits: &[Lit], count: &[Lit]) -> (Vec<Lit>, Lit) {
    let (stages, beyond) = count.split_at(count.len().min(bits.len().next_power_of_two().ilog2() as usize));
    let flushes = !is_zero(aig, beyond);
    let distances = stages.iter().enumerate().map(|(stage, &moves)| (moves, 1 << stage));
    distances.chain([(flushes, bits.len())]).fold((bits.to_vec(), Lit::FALSE), |(bits, lost), (moves, distance)| {
        let falls = !is_zero(aig, &bits[..distance]);
        let falls = aig.and(moves, falls);
        (select(aig, moves, &extend(&bits[distance..], false, bits.len()), &bits), aig.or(lost, falls))
    })
}

pub fn shift_left(aig: &mut Aig, bits: &[Lit], count: &[Lit]) -> Vec<Lit> {
    let mirrored: Vec<Lit> = bits.iter().rev().copied().collect();
    shift_right(aig, &mirrored, count).0.into_iter().rev().collect()
}

/// The width is a power of two, so only the low bits of the count matter.
pub fn rotate_left(aig: &mut Aig, bits: &[Lit], count: &[Lit]) -> Vec<Lit> {
    count.iter().take(bits.len().ilog2() as usize).enumerate().fold(bits.to_vec(), |bits, (stage, &moves)| {
        let mut moved = bits.clone();
        moved.rotate_right(1 << stage);
        select(aig, moves, &moved, &bits)
    })
}
