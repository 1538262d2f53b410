//! Checks that some facts prove an event impossible.
//!
//! The argument is about a shortest bad run. The facts hold after its first scan, and after each later one but the
//! last. It has more than k + 1 scans by the base, and so its last k + 1 scans would start from the facts.

use super::cone::Cone;
use super::fact::{Fact, ranges};
use super::refutation::{Flaw, check};
use super::scans::{Scans, Start};
use super::solver::{Care, Solver};
use crate::circuit::Lit;
use crate::sat::{Budget, Work};
use crate::scan::ScanBody;

#[derive(Clone, Debug, Default)]
pub struct Certificate {
    /// True after every scan.
    pub facts: Vec<Fact>,
    /// From the facts, no scan is bad that follows this many good ones.
    pub k: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// The solver did not show this, which may or may not be true.
    Unproved(&'static str),
    /// It claimed to, and was wrong.
    Flawed,
    OutOfTime,
}

/// `allowance` is for each question to the solver.
pub fn confirm(
    body: &ScanBody,
    cone: &Cone,
    certificate: &Certificate,
    allowance: Work,
    budget: &mut Budget,
) -> Result<(), Rejection> {
    let (Certificate { facts, k }, ranges) = (certificate, ranges(body, &certificate.facts));
    if !facts.iter().all(|fact| fact.is_well_formed(body)) {
        return Err(Rejection::Unproved("each remainder is of a whole number"));
    }
    let from_the_facts = Start::Within(&ranges);
    let base = (1..=k + 1).map(|count| (Start::PowerUp, count, Goal::NoEvent, "none of the first scans is bad"));
    let rest = [
        (Start::PowerUp, 1, Goal::Facts, "the facts hold after the first scan"),
        (from_the_facts, 1, Goal::Facts, "every scan preserves the facts"),
        (from_the_facts, k + 1, Goal::NoEvent, "no bad scan follows from the facts"),
    ];
    for (start, count, goal, claim) in base.chain(rest).filter(|it| it.2 == Goal::NoEvent || !facts.is_empty()) {
        let mut scans = Scans::new(body, cone, start, count, budget).map_err(|_| Rejection::Unproved(claim))?;
        let given = if matches!(start, Start::PowerUp) { Vec::new() } else { premises(&mut scans, facts).concat() };
        let Scans { formula, states, ends_badly, ends_well } = &mut scans;
        let failures = match goal {
            Goal::NoEvent => vec![vec![*ends_badly]],
            Goal::Facts => {
                let gates = Vec::from_iter(facts.iter().map(|fact| formula.fact(&states[1], fact)));
                gates.into_iter().flat_map(|gate| formula.conjuncts(gate)).map(|part| vec![*ends_well, !part]).collect()
            }
        };
        let cases = Vec::from_iter(failures.into_iter().map(|failure| [failure, given.clone()].concat()));
        let mut solver = Solver::new(budget.deadline);
        for case in &cases {
            match solver.can_hold(formula, case, Care::Proof, allowance, budget) {
                Some(false) => {}
                None if budget.deadline.has_passed() => return Err(Rejection::OutOfTime),
                Some(true) | None => return Err(Rejection::Unproved(claim)),
            }
        }
        check(formula, solver.lemmas(), &cases, budget)
            .map_err(|flaw| if flaw == Flaw::OutOfTime { Rejection::OutOfTime } else { Rejection::Flawed })?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    NoEvent,
    Facts,
}

/// For each fact, whether it holds before each of the scans.
pub fn premises<'a>(scans: &mut Scans, facts: impl IntoIterator<Item = &'a Fact>) -> Vec<Vec<Lit>> {
    let Scans { formula, states, .. } = scans;
    let starts = &states[..states.len() - 1];
    facts.into_iter().map(|fact| starts.iter().map(|state| formula.fact(state, fact)).collect()).collect()
}
