//! Gates over linear inequalities.
//!
//! Each unknown stands for a number that a run computes, and each constraint is true of every run. The constraints on a
//! product or a rounding do not fix its value, so the formula may have more solutions than there are runs.

mod choice;
mod product;
mod rounding;

pub use rounding::{Rounding, greatest, infinity, nearest_real, real_number};

use super::sum::{Interval, Rational, Sum, Unknown, is_negative};
use crate::circuit::{Aig, Circuit, Lit, Node};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MOST_CONJUNCTS: usize = 600;

/// While `when` is true, `sum` is at least zero, or above it if strict.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub when: Lit,
    pub sum: Sum,
    pub is_strict: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConstraintId(pub usize);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Free,
    /// Exactly one of the conditions is true.
    Choice(Rc<[(Lit, Sum)]>),
    Product(Sum, Sum),
    Quotient(Sum, Sum),
    Rounded(Rounding),
}

pub struct Declaration {
    pub kind: Kind,
    pub is_whole: bool,
    pub range: Interval,
    pub constraints: Vec<ConstraintId>,
    /// Every value that it can have, if they are few.
    values: Option<Vec<Rational>>,
    /// How many choices deep it is.
    depth: usize,
}

#[derive(Default)]
pub struct Formula {
    /// An input is an inequality, or a free bit.
    gates: Circuit,
    /// By input, what it means if it is true and if it is false.
    meanings: Vec<Option<[ConstraintId; 2]>>,
    inequalities: FxHashMap<(Sum, bool), Lit>,
    declarations: Vec<Declaration>,
    defined: FxHashMap<(Kind, bool), Unknown>,
    constraints: Vec<Constraint>,
    bits: choice::Bits,
}

impl Formula {
    pub fn aig(&self) -> &Aig {
        &self.gates.aig
    }

    pub fn aig_mut(&mut self) -> &mut Aig {
        &mut self.gates.aig
    }

    pub fn size(&self) -> usize {
        self.aig().nodes().len() + self.constraints.len()
    }

    pub fn declaration(&self, unknown: Unknown) -> &Declaration {
        &self.declarations[unknown.index()]
    }

    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The constraints that tie a gate to its inequality, if it has one.
    pub fn meaning(&self, gate: Lit) -> Option<[ConstraintId; 2]> {
        if let Node::Input(index) = self.aig().node(gate) { self.meanings[index as usize] } else { None }
    }

    /// Gates that are all true just when this one is. A solver does better with them one by one, unless they are very many.
    pub fn conjuncts(&self, gate: Lit) -> Vec<Lit> {
        let (mut pending, mut found) = (vec![gate], Vec::new());
        while let Some(next) = pending.pop() {
            match self.aig().node(next) {
                Node::And(left, right) if !next.is_negated() => pending.extend([right, left]),
                _ if found.len() == MOST_CONJUNCTS => return vec![gate],
                _ => found.push(next),
            }
        }
        found
    }

    pub fn range(&self, sum: &Sum) -> Interval {
        let mut range = Interval::new(sum.constant.clone(), sum.constant.clone());
        sum.terms.iter().for_each(|(unknown, factor)| range.add_scaled(factor, &self.declaration(*unknown).range));
        range
    }

    pub fn is_whole(&self, sum: &Sum) -> bool {
        sum.constant.is_int() && sum.terms.iter().all(|(it, factor)| factor.is_int() && self.declaration(*it).is_whole)
    }

    pub fn any_bit(&mut self) -> Lit {
        self.meanings.push(None);
        self.gates.add_input()
    }

    pub fn any_number(&mut self, range: Interval, is_whole: bool) -> Sum {
        self.define(Kind::Free, range, is_whole, |_, _| ())
    }

    /// `constrain` is called if the unknown is new.
    fn define(
        &mut self,
        kind: Kind,
        range: Interval,
        is_whole: bool,
        constrain: impl FnOnce(&mut Self, Unknown),
    ) -> Sum {
        // The values of a whole number are counted from the end of its range.
        let range = if is_whole { Interval::new(range.low.floor(), range.high.ceil()) } else { range };
        if range.low == range.high {
            return Sum::constant(range.low);
        }
        let unknown = Unknown(self.declarations.len() as u32);
        if kind != Kind::Free {
            let earlier = *self.defined.entry((kind.clone(), is_whole)).or_insert(unknown);
            // The same choice may have been made with less known of its range.
            if earlier != unknown && (!matches!(kind, Kind::Choice(_)) || self.declaration(earlier).range == range) {
                return earlier.into();
            }
        }
        let constraints = Vec::new();
        self.declarations.push(Declaration {
            kind,
            is_whole,
            range: range.clone(),
            constraints,
            values: None,
            depth: 0,
        });
        self.bound(unknown, range);
        constrain(self, unknown);
        unknown.into()
    }

    fn bound(&mut self, unknown: Unknown, range: Interval) {
        self.constrain(unknown, Lit::TRUE, Sum::from(unknown).less(&range.low));
        self.constrain(unknown, Lit::TRUE, -&Sum::from(unknown).less(&range.high));
        self.declarations[unknown.index()].range = range;
    }

    /// Leaves out the runs in which `sum` is below zero, where that is simple. The caller must have no use for them.
    pub fn assume_at_least_zero(&mut self, sum: &Sum) {
        let [(unknown, factor)] = &sum.terms[..] else { return };
        let (Declaration { range, is_whole, .. }, limit) = (self.declaration(*unknown), -&sum.constant / factor);
        let allowed = match (is_negative(factor), is_whole) {
            (true, true) => Interval::new(range.low.clone(), limit.floor()),
            (true, false) => Interval::new(range.low.clone(), limit),
            (false, true) => Interval::new(limit.ceil(), range.high.clone()),
            (false, false) => Interval::new(limit, range.high.clone()),
        };
        if let Some(narrower) = range.meet(&allowed).filter(|it| it != range) {
            self.bound(*unknown, narrower);
        }
    }

    /// Says of `unknown` that `sum` is at least zero while `when` is true.
    fn constrain(&mut self, unknown: Unknown, when: Lit, sum: Sum) {
        if when != Lit::FALSE {
            let id = self.add(Constraint { when, sum, is_strict: false });
            self.declarations[unknown.index()].constraints.push(id);
        }
    }

    /// The same, where it is zero.
    fn equate(&mut self, unknown: Unknown, when: Lit, sum: Sum) {
        self.constrain(unknown, when, -&sum);
        self.constrain(unknown, when, sum);
    }

    fn add(&mut self, constraint: Constraint) -> ConstraintId {
        self.constraints.push(constraint);
        ConstraintId(self.constraints.len() - 1)
    }

    pub fn at_least(&mut self, left: &Sum, right: &Sum) -> Lit {
        self.inequality(&(left - right), false)
    }

    pub fn equal(&mut self, left: &Sum, right: &Sum) -> Lit {
        let difference = left - right;
        let (at_least, above) = (self.inequality(&difference, false), self.inequality(&difference, true));
        self.aig_mut().and(at_least, !above)
    }

    pub fn is_within(&mut self, sum: &Sum, range: &Interval) -> Lit {
        let (reaches, passes) =
            (self.inequality(&sum.less(&range.low), false), self.inequality(&sum.less(&range.high), true));
        self.aig_mut().and(reaches, !passes)
    }

    /// Whether `sum` is at least zero, or above it if strict.
    pub fn inequality(&mut self, sum: &Sum, is_strict: bool) -> Lit {
        let holds = |end: &Rational| !(is_negative(end) || is_strict && end.is_zero());
        let range = self.range(sum);
        if holds(&range.low) == holds(&range.high) {
            return Lit::constant(holds(&range.low));
        }
        // Turned round, it is the negation of an inequality of the other strictness.
        let factor = sum.normalising_factor();
        let (mut normal, mut is_strict) = (sum.scaled(&factor), is_strict != is_negative(&factor));
        let is_whole = normal.terms.iter().all(|term| self.declaration(term.0).is_whole);
        if is_whole {
            let least = if is_strict {
                Rational::from(normal.constant.ceil()) - Rational::ONE
            } else {
                normal.constant.floor().into()
            };
            (normal.constant, is_strict) = (least, false);
        }
        let key = (normal, is_strict);
        let gate = self.inequalities.get(&key).copied().unwrap_or_else(|| {
            let gate = self.by_arms(&key.0, is_strict).unwrap_or_else(|| self.atom(&key.0, is_strict, is_whole));
            self.inequalities.insert(key, gate);
            gate
        });
        gate.negated_if(is_negative(&factor))
    }

    fn atom(&mut self, sum: &Sum, is_strict: bool, is_whole: bool) -> Lit {
        let gate = self.gates.add_input();
        let opposite = match is_whole {
            true => Constraint { when: !gate, sum: (-sum).less(&Rational::ONE), is_strict: false },
            false => Constraint { when: !gate, sum: -sum, is_strict: !is_strict },
        };
        let meaning = [Constraint { when: gate, sum: sum.clone(), is_strict }, opposite].map(|it| self.add(it));
        self.meanings.push(Some(meaning));
        gate
    }
}
