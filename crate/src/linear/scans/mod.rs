//! Scans, one after another, as a formula.

mod expressions;
mod integers;
mod reals;
mod statements;

use super::cone::Cone;
use super::formula::{Formula, greatest};
use super::sum::{Interval, Rational, Sum};
use super::value::{State, Value};
use crate::circuit::Lit;
use crate::circuit::encode::Abandoned;
use crate::circuit::paths::{Paths, Store};
use crate::sat::{Budget, Work};
use crate::scan::{Event, Role, ScanBody, Storage, Type, VarId};
use rustc_hash::FxHashMap;

/// In statements, gates and constraints.
const MAX_WORK: usize = 300_000;
const COST_OF_WORK: Work = 700;

/// The numbers that are known to be no NaN, and to lie in a range.
pub type Ranges = FxHashMap<VarId, Interval>;

/// Where the first of the scans begins.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    PowerUp,
    /// After some scan, in any state that has these ranges.
    Within(&'a Ranges),
}

/// The formula may lack the runs that break an assumption in any of its scans.
pub struct Scans {
    pub formula: Formula,
    /// Before each scan, and after the last.
    pub states: Vec<State>,
    /// Whether every scan but the last completes without the event, and the last may have it.
    pub ends_badly: Lit,
    /// Whether every scan completes without the event.
    pub ends_well: Lit,
}

struct Scanner<'a> {
    body: &'a ScanBody,
    cone: &'a Cone,
    budget: &'a Budget,
    formula: Formula,
    store: Store<Value>,
    guard: Lit,
    /// Whether the scan has met its assumptions so far, and has not faulted.
    running: Lit,
    /// Whether it has had the event, or a loop has gone on too long to tell.
    is_bad: Lit,
    /// Only the program can fault or overflow.
    is_in_program: bool,
    work: usize,
}

impl Scans {
    pub fn new(
        body: &ScanBody,
        cone: &Cone,
        start: Start,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Self, Abandoned> {
        let (formula, store, guard, running, is_bad) =
            (Formula::default(), Store::default(), Lit::TRUE, Lit::TRUE, Lit::FALSE);
        let mut scanner =
            Scanner { body, cone, budget, formula, store, guard, running, is_bad, is_in_program: false, work: 0 };
        let outcome = scanner.scans(start, count);
        let Scanner { formula, work, .. } = scanner;
        budget.spend_on(work + formula.size() + body.variables.len() / 16, COST_OF_WORK);
        let (states, ends_badly, ends_well) = outcome?;
        Ok(Self { formula, states, ends_badly, ends_well })
    }
}

impl Scanner<'_> {
    fn scans(&mut self, start: Start, count: usize) -> Result<(Vec<State>, Lit, Lit), Abandoned> {
        self.declare(start);
        let (mut states, mut ends_badly, mut ends_well) = (vec![self.state()], Lit::FALSE, Lit::TRUE);
        for scan in 0..count {
            self.scan(scan == 0 && matches!(start, Start::PowerUp))?;
            states.push(self.state());
            ends_badly = self.formula.aig_mut().and(ends_well, self.is_bad);
            ends_well = self.formula.aig_mut().all([ends_well, self.running, !self.is_bad]);
        }
        Ok((states, ends_badly, ends_well))
    }

    fn declare(&mut self, start: Start) {
        self.body.variables.iter().for_each(|_| self.store.push(Value::Bit(Lit::FALSE)));
        for &id in self.cone.kept.iter().filter(|id| self.body.variable(**id).storage == Storage::State) {
            let variable = self.body.variable(id);
            let is_unchanged = matches!(start, Start::PowerUp) || !self.cone.written.contains(&id);
            let value = match (variable.initial, start) {
                (Some(bits), _) if is_unchanged => Value::constant(variable.ty, bits),
                (_, Start::Within(ranges))
                    if variable.ty != Type::Bool
                        && let Some(range) = ranges.get(&id) =>
                {
                    self.formula.any_number(range.clone(), !variable.ty.is_real()).into()
                }
                _ => self.formula.any_value(variable.ty),
            };
            self.store.set(id, value);
        }
    }

    fn state(&self) -> State {
        self.cone.state(self.body).map(|id| (id, self.store.get(id).clone())).collect()
    }

    fn scan(&mut self, is_first: bool) -> Result<(), Abandoned> {
        (self.guard, self.running, self.is_bad) = (Lit::TRUE, Lit::TRUE, Lit::FALSE);
        self.refresh();
        let [assumptions, program, monitors] = &self.cone.phases;
        self.run(assumptions)?;
        if !is_first {
            self.tick();
        }
        self.is_in_program = true;
        self.run(program)?;
        self.is_in_program = false;
        self.run(monitors)
    }

    fn refresh(&mut self) {
        for &id in &self.cone.kept {
            let variable = self.body.variable(id);
            let value = match (variable.storage, variable.ty) {
                (Storage::State, _) => continue,
                (Storage::Temporary, ty) => Value::constant(ty, 0),
                (Storage::Input, ty) if ty.is_real() && variable.role != Role::Internal => {
                    self.formula.any_number(Interval::within(greatest(ty)), false).into()
                }
                (Storage::Input, ty) => self.formula.any_value(ty),
            };
            self.store.set(id, value);
        }
    }

    fn tick(&mut self) {
        for clock in self.body.clocks.iter().filter(|clock| self.cone.kept.contains(&clock.elapsed)) {
            let (elapsed, running) = (self.read(clock.elapsed), self.read(clock.running));
            let (elapsed, running) = (self.formula.number(elapsed).sum, self.formula.bit(&running));
            let later = elapsed.less(&-Rational::from(self.body.period));
            let later = self.formula.extreme(&later, &Sum::constant(i64::MAX), false);
            self.store.set(clock.elapsed, self.formula.choose(vec![(running, later)], elapsed).into());
        }
    }

    fn read(&mut self, id: VarId) -> Value {
        match self.cone.kept.contains(&id) {
            true => self.store.get(id).clone(),
            false => self.formula.any_value(self.body.variable(id).ty),
        }
    }

    /// Notes that an event happens here if `condition` holds.
    fn raise(&mut self, event: Event, condition: Lit) {
        if event == self.cone.event {
            let aig = self.formula.aig_mut();
            let now = aig.all([self.guard, condition, self.running]);
            self.is_bad = aig.or(self.is_bad, now);
        }
    }

    /// The run ends here if `condition` holds.
    fn end_if(&mut self, condition: Lit) {
        let aig = self.formula.aig_mut();
        let ends = aig.and(self.guard, condition);
        self.running = aig.and(self.running, !ends);
    }

    /// A fault counts only in the program.
    fn fault(&mut self, event: Event, condition: Lit, ends_run: bool) {
        if self.is_in_program {
            self.raise(event, condition);
            self.end_if(if ends_run { condition } else { Lit::FALSE });
        }
    }

    /// Once it is, what is being built may be left unfinished: the next [`Self::spend`] abandons it.
    fn is_too_large(&self) -> bool {
        self.work + self.formula.size() > MAX_WORK
    }

    fn spend(&mut self, work: usize) -> Result<(), Abandoned> {
        self.work += work;
        if self.is_too_large() {
            return Err(Abandoned::TooLarge);
        }
        let is_late = work > 0 && self.work.is_multiple_of(256) && self.budget.deadline.has_passed();
        if is_late { Err(Abandoned::OutOfTime) } else { Ok(()) }
    }
}
