//! Assignments, assumptions and loops.

use super::Scanner;
use crate::circuit::encode::Abandoned;
use crate::circuit::paths::{Paths, Store};
use crate::circuit::{Aig, Lit};
use crate::linear::value::Value;
use crate::scan::*;

/// Each time that a loop is entered, unless it is a FOR with constant bounds.
const MOST_PASSES: u32 = 128;

impl Paths for Scanner<'_> {
    type Value = Value;

    fn aig(&mut self) -> &mut Aig {
        self.formula.aig_mut()
    }

    fn store(&mut self) -> &mut Store<Value> {
        &mut self.store
    }

    fn guard(&mut self) -> &mut Lit {
        &mut self.guard
    }

    fn test(&mut self, condition: &Expr) -> Lit {
        let value = self.expression(condition);
        self.formula.bit(&value)
    }

    fn run(&mut self, statements: &[Statement]) -> Result<(), Abandoned> {
        for statement in statements {
            if self.guard == Lit::FALSE {
                break;
            }
            self.spend(1)?;
            self.statement(statement)?;
        }
        self.spend(0)
    }

    fn choose(&mut self, arms: Vec<(Lit, Value)>, otherwise: Value) -> Value {
        let chosen = self.formula.choose_value(arms, otherwise);
        self.shortened(chosen)
    }

    fn count_work(&mut self, work: usize) {
        self.work += work;
    }
}

impl Scanner<'_> {
    fn statement(&mut self, statement: &Statement) -> Result<(), Abandoned> {
        match &statement.kind {
            StatementKind::Assign(place, value) => {
                let value = self.expression(value);
                self.write(place, value);
            }
            StatementKind::Havoc { target, source } => {
                let value = self.formula.any_value(self.body.variable(*source).ty);
                self.write(target, value);
            }
            StatementKind::If { branches, otherwise } => self.branch(branches, otherwise)?,
            StatementKind::Loop(inner) => self.scoped(inner.label, |this| this.unroll(inner))?,
            StatementKind::Block(inner) => {
                let may_fault = self.is_in_program && inner.kind != BlockKind::Observation;
                let outside = std::mem::replace(&mut self.is_in_program, may_fault);
                self.scoped(inner.label, |this| this.run(&inner.body))?;
                self.is_in_program = outside;
            }
            StatementKind::Leave(label) => self.leave(*label, Lit::TRUE),
            StatementKind::Assume(condition) => self.assume(condition),
            StatementKind::Raise(flag) => self.raise(Event::Flag(*flag), Lit::TRUE),
            StatementKind::Fault { event, ends_run } => self.fault(*event, Lit::TRUE, *ends_run),
        }
        Ok(())
    }

    fn shortened(&mut self, mut value: Value) -> Value {
        if let Value::Number(number) = &mut value {
            number.sum = self.formula.shortened(std::mem::take(&mut number.sum));
        }
        value
    }

    fn write(&mut self, place: &Place, value: Value) {
        let value = self.shortened(value);
        for (id, is_chosen) in self.elements(place) {
            if self.cone.kept.contains(&id) && !self.is_too_large() {
                let written = self.formula.choose_value(vec![(is_chosen, value.clone())], self.store.get(id).clone());
                self.store.set(id, written);
            }
        }
    }

    fn assume(&mut self, condition: &Expr) {
        // Otherwise a run that breaks it may still count.
        let always_applies = self.guard == Lit::TRUE && self.is_bad == Lit::FALSE;
        let holds = self.test(condition);
        self.end_if(!holds);
        for (conjunct, holds) in condition.conjuncts(true).into_iter().filter(|_| always_applies) {
            let ExprKind::Compare(op, left, right) = &conjunct.kind else { continue };
            let [left, right] = [left, right].map(|operand| self.number(operand));
            if !holds && (left.is_nan, right.is_nan) != (Lit::FALSE, Lit::FALSE) {
                continue;
            }
            let (signs, is_strict) = op.signs(holds);
            let difference = &left.sum - &right.sum;
            let gap = u8::from(is_strict && self.formula.is_whole(&difference)).into();
            signs
                .iter()
                .for_each(|&sign| self.formula.assume_at_least_zero(&difference.scaled(&sign.into()).less(&gap)));
        }
    }

    /// A run that needs more passes than are unrolled counts as one that has the event. That must depend on the run
    /// alone, and not on what else was unrolled: the base and the step of an induction must agree on which scans are bad.
    fn unroll(&mut self, inner: &Loop) -> Result<(), Abandoned> {
        let mark = self.store.mark();
        for pass in 0.. {
            let goes_on = self.test(&inner.condition);
            self.leave(inner.label, !goes_on);
            if self.guard == Lit::FALSE {
                break;
            }
            self.raise(Event::Overrun(pass), Lit::constant(!inner.counted));
            if !inner.counted && pass >= MOST_PASSES {
                self.raise(self.cone.event, Lit::TRUE);
                self.guard = Lit::FALSE;
                break;
            }
            let guard = self.guard;
            self.spend(1)?;
            self.run(&inner.body)?;
            // A pass that may leave the loop reads the whole journal.
            if pass % 64 == 63 || self.guard != guard || goes_on != Lit::TRUE {
                self.store.compact(mark);
            }
        }
        Ok(())
    }
}
