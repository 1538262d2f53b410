//! Statements about the variables between two scans.

use super::formula::Formula;
use super::scans::Ranges;
use super::sum::{Rational, Sum};
use super::value::{Number, State, Value, range_of};
use crate::circuit::Lit;
use crate::scan::{CompareOp, ScanBody, VarId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// A BOOL is one or zero.
    Variable(VarId),
    /// Of multiples of terms.
    Total(Vec<(Rational, Term)>),
    /// The remainder that is not below zero, of a whole number.
    Modulo(Box<Term>, u32),
    /// One if it holds, and zero if not.
    Count(Box<Fact>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Is(VarId),
    /// Only `NotEqual` holds of a term that reads a NaN.
    Compare(Term, CompareOp, Rational),
    Not(Box<Fact>),
    All(Vec<Fact>),
    Any(Vec<Fact>),
}

impl Term {
    /// The sum of some variables, less some others.
    pub fn balance(added: &[VarId], taken: &[VarId]) -> Self {
        let signed = added.iter().map(|id| (Rational::ONE, id)).chain(taken.iter().map(|id| (Rational::NEG_ONE, id)));
        Self::Total(signed.map(|(sign, id)| (sign, Self::Variable(*id))).collect())
    }

    pub fn compare(self, op: CompareOp, number: impl Into<Rational>) -> Fact {
        Fact::Compare(self, op, number.into())
    }

    fn is_whole(&self, body: &ScanBody) -> bool {
        match self {
            Self::Variable(id) => !body.variable(*id).ty.is_real(),
            Self::Total(parts) => parts.iter().all(|(factor, part)| factor.is_int() && part.is_whole(body)),
            Self::Modulo(..) | Self::Count(_) => true,
        }
    }

    fn is_well_formed(&self, body: &ScanBody) -> bool {
        match self {
            Self::Variable(_) => true,
            Self::Total(parts) => parts.iter().all(|(_, part)| part.is_well_formed(body)),
            Self::Modulo(inner, _) => inner.is_whole(body) && inner.is_well_formed(body),
            Self::Count(fact) => fact.is_well_formed(body),
        }
    }
}

impl Fact {
    pub fn implies(self, consequence: Self) -> Self {
        if self == Self::All(Vec::new()) { consequence } else { Self::Any(vec![!self, consequence]) }
    }

    /// Whether each remainder is of a whole number. The constraints of any other would rule out real runs.
    pub fn is_well_formed(&self, body: &ScanBody) -> bool {
        match self {
            Self::Is(_) => true,
            Self::Compare(term, ..) => term.is_well_formed(body),
            Self::Not(inner) => inner.is_well_formed(body),
            Self::All(parts) | Self::Any(parts) => parts.iter().all(|part| part.is_well_formed(body)),
        }
    }
}

impl std::ops::Not for Fact {
    type Output = Self;

    fn not(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(Box::new(self)) }
    }
}

impl Formula {
    /// A variable that the state does not have is taken for a NaN, and for false.
    pub fn term(&mut self, state: &State, term: &Term) -> Number {
        match term {
            Term::Variable(id) => match state.get(id) {
                Some(value) => self.number(value.clone()),
                None => Number { sum: Sum::default(), is_nan: Lit::TRUE },
            },
            Term::Total(parts) => parts.iter().fold(Number::default(), |total, (factor, part)| {
                let part = self.term(state, part);
                Number { sum: total.sum.plus(factor, &part.sum), is_nan: self.aig_mut().or(total.is_nan, part.is_nan) }
            }),
            Term::Modulo(inner, modulus) => {
                let Number { sum, is_nan } = self.term(state, inner);
                Number { sum: self.modulo(&sum, &Rational::from(*modulus.max(&1))), is_nan }
            }
            Term::Count(fact) => {
                let holds = self.fact(state, fact);
                self.count(holds).into()
            }
        }
    }

    pub fn fact(&mut self, state: &State, fact: &Fact) -> Lit {
        match fact {
            Fact::Is(id) => self.bit(state.get(id).unwrap_or(&Value::Bit(Lit::FALSE))),
            Fact::Compare(term, op, number) => {
                let term = self.term(state, term);
                self.compare(*op, &term, &Sum::constant(number.clone()).into())
            }
            Fact::Not(inner) => !self.fact(state, inner),
            Fact::All(parts) | Fact::Any(parts) => {
                let parts = Vec::from_iter(parts.iter().map(|part| self.fact(state, part)));
                if matches!(fact, Fact::All(_)) { self.aig_mut().all(parts) } else { self.aig_mut().any(parts) }
            }
        }
    }
}

/// What the facts say outright of single variables.
pub fn ranges(body: &ScanBody, facts: &[Fact]) -> Ranges {
    let (mut ranges, mut pending) = (Ranges::default(), Vec::from_iter(facts));
    while let Some(fact) = pending.pop() {
        match fact {
            Fact::All(parts) => pending.extend(parts),
            Fact::Compare(Term::Variable(id), op @ (CompareOp::LessOrEqual | CompareOp::GreaterOrEqual), limit) => {
                let ty = body.variable(*id).ty;
                let range = ranges.entry(*id).or_insert_with(|| range_of(ty));
                let is_usable = (ty.is_real() || limit.is_int()) && range.low <= *limit && *limit <= range.high;
                if is_usable {
                    *if *op == CompareOp::LessOrEqual { &mut range.high } else { &mut range.low } = limit.clone();
                }
            }
            _ => {}
        }
    }
    ranges
}
