//! Looks for a proof, with facts of ever more shapes.
//!
//! Each stage guesses facts from runs. It weakens them until the first scan makes them true and every scan preserves
//! them, and then asks whether they rule the event out. Every question has an allowance. A fact that is too hard for
//! that is taken on trust until the proof turns out to need it. If all stages fail, they start again with more.

use super::conclusion::{Conclusion, conclude};
use super::cone::Cone;
use super::confirm::{Certificate, Rejection, confirm};
use super::describe::{Description, describe};
use super::fact::{Fact, ranges};
use super::guess::{Guess, Sample, Stage, Subject, simulate};
use super::induction::{Induction, Step};
use super::scans::{Ranges, Scans, Start};
use crate::sat::{Budget, MILLISECOND, Work};
use crate::scan::{BinaryOp, Event, ExprKind, Influence, ScanBody, Statement, Storage, Type, VarId};
use std::rc::Rc;

/// Enough for a property that compares a scan with the one before.
const LARGEST_K: usize = 1;
const WORK_OF_SIMULATING: Work = 10 * MILLISECOND;
/// For one question, and more for each part of the formula.
const FIRST_ALLOWANCE: Work = 15 * MILLISECOND;
const ALLOWANCE_OF_A_PART: Work = 2_000;
const LARGEST_ALLOWANCE: Work = 2_000 * MILLISECOND;
const GROWTH_OF_ALLOWANCE: Work = 6;
/// How many allowances a fact gets once the proof needs it, and each question of the confirmation.
const INSISTING: Work = 40;
const CONFIRMING: Work = 200;

pub enum Finding {
    /// Call again.
    Paused,
    /// It has been confirmed.
    Proof(Description),
    /// It has nothing more to try.
    Exhausted,
    /// The solver gave an answer that failed its check.
    Flawed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// The first scan must make the facts true.
    Beginning,
    /// Every scan must preserve them.
    Preserving,
    /// The same, for the hard ones that the proof needs.
    Insisting,
}

/// The work of one stage.
struct Attempt {
    guess: Guess,
    induction: Induction,
    phase: Phase,
    facts: Vec<Rc<Fact>>,
    /// Those of the guess that have been given up as too hard.
    dropped: Vec<Rc<Fact>>,
}

impl Attempt {
    fn take_up_facts(&mut self, budget: &mut Budget) {
        self.facts = self.guess.facts();
        self.facts.retain(|fact| !self.dropped.iter().any(|it| Rc::ptr_eq(it, fact)));
        self.induction.set_facts(&self.facts, budget);
    }

    fn hard(&self) -> Vec<usize> {
        (0..self.facts.len()).filter(|&at| !self.induction.is_shown(at)).collect()
    }

    fn drop_facts(&mut self, facts: impl IntoIterator<Item = usize>, budget: &mut Budget) {
        self.dropped.extend(facts.into_iter().map(|at| Rc::clone(&self.facts[at])));
        self.take_up_facts(budget);
    }
}

pub struct Search {
    cone: Cone,
    subject: Subject,
    samples: Option<Vec<Sample>>,
    /// None before any facts are guessed.
    stage: Option<Stage>,
    attempt: Option<Attempt>,
    /// What the first stage has proved, from which the ranges of the subject come.
    bounds: Vec<Fact>,
    allowance: Work,
    /// Whether more allowance might have helped.
    was_hurried: bool,
}

impl Search {
    /// None if the event depends on no arithmetic, or on too much. The circuit has better ways to show that loops end.
    pub fn new(body: &ScanBody, influence: &Influence, event: Event, budget: &mut Budget) -> Option<Self> {
        let (all, phases) =
            ((0..body.variables.len() as u32).map(VarId), [&body.assumptions, &body.program, &body.monitors]);
        // A look at the whole body costs far less than cutting out the cone.
        if matches!(event, Event::Hang | Event::Overrun(_)) || !computes(body, all, phases) {
            return None;
        }
        let cone = Cone::of(body, influence, event);
        budget.spend_on(body.variables.len(), 1_000);
        computes(body, cone.kept.iter().copied(), cone.phases.each_ref()).then(|| Self::of(body, cone, budget))?
    }

    /// Whether or not it depends on arithmetic.
    #[cfg(test)]
    pub fn of_any(body: &ScanBody, event: Event, budget: &mut Budget) -> Option<Self> {
        Self::of(body, Cone::of(body, &Influence::of(body), event), budget)
    }

    #[inline(never)]
    fn of(body: &ScanBody, cone: Cone, budget: &mut Budget) -> Option<Self> {
        let scans = Scans::new(body, &cone, Start::Within(&Default::default()), 1, budget).ok()?;
        let subject = Subject::of(body, &cone, &scans);
        let allowance = FIRST_ALLOWANCE + scans.formula.size() as Work * ALLOWANCE_OF_A_PART;
        let (samples, stage, attempt, bounds, was_hurried) = Default::default();
        Some(Self { cone, subject, samples, stage, attempt, bounds, allowance, was_hurried })
    }

    pub fn memory(&self) -> usize {
        self.attempt.as_ref().map_or(0, |attempt| attempt.induction.memory())
    }

    #[inline(never)]
    pub fn work(&mut self, body: &ScanBody, budget: &mut Budget) -> Finding {
        while !budget.is_spent() && !budget.deadline.has_passed() {
            let step = match self.attempt.take() {
                Some(attempt) => self.advance(body, attempt, budget),
                None => self.conclude(body, None, budget),
            };
            if let Err(finding) = step {
                return finding;
            }
        }
        Finding::Paused
    }

    /// An error ends the search.
    fn advance(&mut self, body: &ScanBody, mut attempt: Attempt, budget: &mut Budget) -> Result<(), Finding> {
        let allowance = self.allowance * if attempt.phase == Phase::Insisting { INSISTING } else { 1 };
        match attempt.induction.step(allowance, budget) {
            Step::Asked => {}
            Step::Broken(sample) if attempt.guess.include(body, &sample, budget) => attempt.take_up_facts(budget),
            // The solver gave up refining, and its solution is no state at all.
            Step::Broken(_) => return self.next_stage(body, budget),
            Step::Settled => {
                let hard = attempt.hard();
                self.was_hurried |= !hard.is_empty();
                if !hard.is_empty() && (attempt.phase != Phase::Preserving || self.stage == Some(Stage::Bounds)) {
                    attempt.drop_facts(hard, budget);
                } else if attempt.phase == Phase::Beginning {
                    attempt.induction = self.induction(body, Start::Within(&self.subject.ranges), budget)?;
                    attempt.phase = Phase::Preserving;
                    attempt.take_up_facts(budget);
                } else if self.stage == Some(Stage::Bounds) {
                    self.bounds = attempt.facts.into_iter().map(Rc::unwrap_or_clone).collect();
                    self.subject.ranges = ranges(body, &self.bounds);
                    return self.conclude(body, None, budget);
                } else {
                    return self.conclude(body, Some(attempt), budget);
                }
            }
        }
        self.attempt = Some(attempt);
        Ok(())
    }

    fn next_stage(&mut self, body: &ScanBody, budget: &mut Budget) -> Result<(), Finding> {
        self.stage = Stage::after(self.stage, body, &self.subject);
        let Some(stage) = self.stage else {
            (self.bounds, self.subject.ranges) = (Vec::new(), Ranges::default());
            self.allowance *= GROWTH_OF_ALLOWANCE;
            let goes_on = std::mem::take(&mut self.was_hurried) && self.allowance <= LARGEST_ALLOWANCE;
            return if goes_on { Ok(()) } else { Err(Finding::Exhausted) };
        };
        let simulated = || budget.lend(WORK_OF_SIMULATING, |budget| simulate(body, &self.cone, &self.subject, budget));
        let (samples, mut guess) = (self.samples.get_or_insert_with(simulated), Guess::new(body, &self.subject, stage));
        samples.iter().for_each(|sample| _ = guess.include(body, sample, budget));
        let induction = self.induction(body, Start::PowerUp, budget)?;
        let attempt = Attempt { guess, induction, phase: Phase::Beginning, facts: Vec::new(), dropped: Vec::new() };
        self.attempt.insert(attempt).take_up_facts(budget);
        Ok(())
    }

    fn induction(&self, body: &ScanBody, start: Start, budget: &mut Budget) -> Result<Induction, Finding> {
        let scan = Scans::new(body, &self.cone, start, 1, budget).map_err(|_| Finding::Exhausted)?;
        Ok(Induction::new(scan, !matches!(start, Start::PowerUp), self.subject.live.clone()))
    }

    /// With the bounds, and the facts of the attempt if there is one.
    fn conclude(&mut self, body: &ScanBody, attempt: Option<Attempt>, budget: &mut Budget) -> Result<(), Finding> {
        let (guessed, hard) = attempt.as_ref().map(|it| (it.facts.clone(), it.hard())).unwrap_or_default();
        let Some((k, needed)) = self.depth_and_needs(body, &guessed, &hard, budget) else {
            return self.next_stage(body, budget);
        };
        let mut facts = Vec::new();
        if let Some(mut attempt) = attempt {
            let is_needed = attempt.induction.closure(needed.iter().copied().filter(|&at| at < guessed.len()));
            if hard.iter().any(|&at| is_needed[at]) {
                // Many of them say the same, so those that it needs outright are tried alone.
                let is_direct = hard.iter().any(|at| needed.contains(at));
                let is_kept = |at: &usize| if is_direct { needed.contains(at) } else { is_needed[*at] };
                attempt.drop_facts(hard.iter().copied().filter(|at| !is_kept(at)), budget);
                attempt.induction.insist();
                self.attempt = Some(Attempt { phase: Phase::Insisting, ..attempt });
                return Ok(());
            }
            facts.extend(
                guessed.iter().zip(is_needed).filter(|(_, is_needed)| *is_needed).map(|(fact, _)| Fact::clone(fact)),
            );
        }
        let certificate = Certificate { facts: [facts, self.bounds.clone()].concat(), k };
        match confirm(body, &self.cone, &certificate, self.allowance * CONFIRMING, budget) {
            Ok(()) => Err(Finding::Proof(describe(body, &certificate))),
            Err(Rejection::Flawed) => Err(Finding::Flawed),
            Err(Rejection::OutOfTime) => Err(Finding::Exhausted),
            Err(Rejection::Unproved(_)) => self.next_stage(body, budget),
        }
    }

    /// The least k with which the facts rule the event out, and the indices of those that it takes.
    fn depth_and_needs(
        &mut self,
        body: &ScanBody,
        guessed: &[Rc<Fact>],
        hard: &[usize],
        budget: &mut Budget,
    ) -> Option<(usize, Vec<usize>)> {
        let facts = Vec::from_iter(guessed.iter().map(Rc::as_ref).chain(&self.bounds));
        for k in 0..=LARGEST_K {
            let scans = Scans::new(body, &self.cone, Start::Within(&self.subject.ranges), k + 1, budget).ok()?;
            match conclude(scans, &facts, hard, 3 * self.allowance, budget) {
                Conclusion::Follows(needed) => return Some((k, needed)),
                Conclusion::DoesNotFollow => {}
                Conclusion::TooHard => self.was_hurried = true,
            }
        }
        None
    }
}

/// Timers with known presets and numbers that are only set and tested are better left to the circuit.
fn computes(body: &ScanBody, mut variables: impl Iterator<Item = VarId>, phases: [&Vec<Statement>; 3]) -> bool {
    let is_a_free_time = |id| {
        let variable = body.variable(id);
        variable.ty == Type::Time && (variable.storage == Storage::Input || variable.initial.is_none())
    };
    let mut computes = variables.any(is_a_free_time);
    let mut look_at = |statement: &Statement| {
        for value in statement.expressions() {
            value.walk(&mut |part| {
                use BinaryOp::*;
                let is_an_element = matches!(&part.kind, ExprKind::Read(place) if !place.indices.is_empty());
                computes |= is_an_element
                    || part.ty.is_real()
                    || matches!(part.kind, ExprKind::Binary(Add | Subtract | Multiply | Divide | Modulo, ..));
            });
        }
    };
    phases.into_iter().flatten().for_each(|statement| statement.walk(&mut look_at));
    computes
}
