//! Corrupted certificates and refutations are caught.

use super::cone::Cone;
use super::confirm::{Certificate, Rejection, confirm};
use super::fact::{Fact, Term};
use super::formula::{ConstraintId, Formula};
use super::refutation::{Flaw, Lemma, check};
use super::solver::{Care, Solver};
use super::sum::{Interval, Rational, Sum};
use crate::circuit::Lit;
use crate::sat::{Budget, Deadline};
use crate::scan::{CompareOp::*, *};

fn budget() -> Budget {
    Budget::new(u64::MAX, Deadline { now: || 0.0, at: 1.0 })
}

/// Two parts go to one side for each that goes to the other, up to 1,000. The event is that the second has more.
fn counters() -> (ScanBody, [VarId; 2], Event) {
    let mut body = ScanBody::new(1);
    let (origin, flag) = (body.add_origin(Origin::outside(Default::default())), body.new_flag());
    let [a, b] = ["a", "b"].map(|name| body.add_internal(name.into(), Type::Int, Storage::State));
    let number = |value| Expr::constant(Type::Int, value);
    let steps = [(a, 2), (b, 1)]
        .map(|(id, step)| Statement::assign(origin, id, body.read(id).binary(BinaryOp::Add, number(step))));
    body.program.push(Statement::branch(origin, body.read(a).compare(Less, number(1_000)), steps.into(), Vec::new()));
    body.monitors.push(Statement::raise_if(origin, body.read(b).compare(Greater, number(500)), flag));
    (body, [a, b], Event::Flag(flag))
}

#[test]
fn each_corruption_of_a_certificate_is_caught() {
    let (body, [a, b], event) = counters();
    let twice = |offset: i32| {
        Term::Total(vec![(1.into(), Term::Variable(a)), ((-2).into(), Term::Variable(b))]).compare(Equal, offset)
    };
    let half = Term::Total(vec![(Rational::ONE / Rational::from(2), Term::Variable(b))]);
    let at_most = |id, limit: i32| Term::Variable(id).compare(LessOrEqual, limit);
    let verdict = |facts: Vec<Fact>| {
        confirm(
            &body,
            &Cone::of(&body, &Influence::of(&body), event),
            &Certificate { facts, k: 0 },
            u64::MAX,
            &mut budget(),
        )
    };
    assert_eq!(verdict(vec![twice(0), at_most(a, 1_000)]), Ok(()));
    for (facts, claim) in [
        (vec![twice(1), at_most(a, 1_000)], "the facts hold after the first scan"),
        (vec![Fact::Any(Vec::new())], "the facts hold after the first scan"),
        (vec![twice(0), at_most(a, 998)], "every scan preserves the facts"),
        (vec![at_most(b, 499)], "every scan preserves the facts"),
        (vec![at_most(a, 1_001)], "no bad scan follows from the facts"),
        (vec![], "no bad scan follows from the facts"),
        (vec![!Term::Modulo(half.into(), 2).compare(Equal, 0)], "each remainder is of a whole number"),
    ] {
        assert_eq!(verdict(facts), Err(Rejection::Unproved(claim)));
    }
}

#[test]
fn an_event_of_the_first_scans_is_not_hidden_by_facts_of_the_later_ones() {
    for k in [0, 1] {
        let (mut body, [_, b], _) = counters();
        let flag = body.new_flag();
        body.monitors.push(Statement::raise_if(
            OriginId(0),
            body.read(b).compare(Equal, Expr::constant(Type::Int, k + 1)),
            flag,
        ));
        let certificate = Certificate { facts: vec![Term::Variable(b).compare(GreaterOrEqual, 1)], k: k as usize };
        let verdict = confirm(
            &body,
            &Cone::of(&body, &Influence::of(&body), Event::Flag(flag)),
            &certificate,
            u64::MAX,
            &mut budget(),
        );
        assert_eq!(verdict, Err(Rejection::Unproved("none of the first scans is bad")));
    }
}

/// `x < y`, `y <= z` and `z <= x`, of reals, with the lemmas that rule that out.
fn circle() -> (Formula, Vec<Lit>, Vec<Lemma>) {
    let (mut formula, mut budget) = (Formula::default(), budget());
    let [x, y, z]: [Sum; 3] = std::array::from_fn(|_| formula.any_number(Interval::new(0, 10), false));
    let case = vec![!formula.at_least(&x, &y), formula.at_least(&z, &y), formula.at_least(&x, &z)];
    let mut solver = Solver::new(budget.deadline);
    assert_eq!(solver.can_hold(&mut formula, &case, Care::Proof, u64::MAX, &mut budget), Some(false));
    (formula, case, solver.lemmas().to_vec())
}

#[test]
fn each_corruption_of_a_refutation_is_caught() {
    let (formula, case, lemmas) = circle();
    let verdict = |lemmas: &[Lemma], case: &[Lit]| check(&formula, lemmas, &[case.to_vec()], &mut budget());
    assert_eq!(verdict(&lemmas, &case), Ok(()));
    assert_eq!(verdict(&[], &case), Err(Flaw::Gap));
    assert_eq!(verdict(&lemmas, &case[1..]), Err(Flaw::Gap));

    let lemma = lemmas.last().unwrap();
    let edited = |edit: &dyn Fn(&mut Lemma)| {
        let mut lemma = lemma.clone();
        edit(&mut lemma);
        lemma
    };
    let opposite =
        |id: ConstraintId| formula.meaning(formula.constraints()[id.0].when).unwrap().into_iter().find(|&it| it != id);
    for corrupt in [
        edited(&|lemma| lemma[0].1 += Rational::ONE),
        edited(&|lemma| _ = lemma.pop()),
        edited(&|lemma| lemma.clear()),
        edited(&|lemma| lemma[0].0 = ConstraintId(usize::MAX)),
        edited(&|lemma| lemma.iter_mut().for_each(|part| part.1 = Rational::ZERO)),
        // These add up to the same, but an inequality may not be taken a negative number of times.
        edited(&|lemma| lemma[0] = (opposite(lemma[0].0).unwrap(), -&lemma[0].1)),
    ] {
        assert_eq!(verdict(&[corrupt], &case), Err(Flaw::Arithmetic));
    }
}

#[test]
fn a_circle_with_no_strict_inequality_is_no_falsehood() {
    let mut formula = Formula::default();
    let [x, y]: [Sum; 2] = std::array::from_fn(|_| formula.any_number(Interval::new(0, 10), false));
    let case = vec![formula.at_least(&x, &y), formula.at_least(&y, &x)];
    let constraint = |gate: &Lit| (formula.meaning(*gate).unwrap()[usize::from(gate.is_negated())], Rational::ONE);
    assert_eq!(
        check(&formula, &[case.iter().map(constraint).collect()], &[case], &mut budget()),
        Err(Flaw::Arithmetic)
    );
}
