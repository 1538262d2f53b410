//! Keeps what each call of a stub is given, so that a comparison can tell whether two versions call it alike.

use super::names::Ref;
use super::shapes::Form;
use super::{Lowering, StubCall};
use crate::scan::*;
use crate::source::Span;
use rustc_hash::FxHashSet;

/// Each is a variable of its own, which is cleared in every scan.
const WORK_OF_A_KEPT_VALUE: usize = 8;

/// The values that a call passes, each with the name of its pin.
pub type Given = Vec<(String, Expr)>;

impl Lowering<'_> {
    /// Adds every part of a variable.
    pub(super) fn give(&mut self, given: &mut Given, pin: &str, variable: &Ref) {
        let is_wanted = self.environment.keeps_stub_calls && !matches!(variable.shape.form, Form::Opaque(_));
        if !is_wanted || self.spend(variable.shape.initial.len() * WORK_OF_A_KEPT_VALUE, Span::default()).is_err() {
            return;
        }
        for (part, place) in (1..).zip(variable.places()) {
            let name = if variable.scalar().is_some() { pin.to_owned() } else { format!("{pin}, part {part}") };
            given.push((name, Expr::read(self.result.body.variable(place.base).ty, place)));
        }
    }

    /// Gives the index of the call. `indices` choose an instance from an array.
    pub(super) fn keep_call(&mut self, callee: &str, indices: &[Index], mut given: Given) -> usize {
        let index = self.result.stub_calls.len();
        if !self.environment.keeps_stub_calls {
            return index;
        }
        given.extend((1..).zip(indices).map(|(at, index)| (format!("index {at}"), index.value.clone())));
        given.push((String::new(), Expr::boolean(true)));
        let family = callee.split('[').next().unwrap_or_default().to_uppercase();
        let number = self.stubs.count_a_call(&family);
        let suffix = if number > 1 { format!("#{number}") } else { String::new() };
        let mut call = StubCall { family, ..StubCall::default() };
        for (pin, value) in given {
            let name = format!("{callee}({pin}){suffix}");
            self.pay_for_name(&name);
            let kept = self.internal(name, value.ty, Storage::State);
            self.result.body.variables[kept.index()].role = Role::Member;
            self.assign(kept, value);
            call.given.push(kept);
        }
        self.result.stub_calls.push(call);
        index
    }

    /// Code may set a pin before the call, so all are kept until the whole program shows which it sets.
    pub(super) fn keep_foreign_call(&mut self, instance: &Ref, passed: Given) -> usize {
        let (mut given, mut pins) = (Given::new(), Vec::new());
        if let Form::Record(members, _) = &instance.shape.form {
            for member in members.values() {
                let pin = instance.part(&member.shape, member.offset);
                self.give(&mut given, &format!(".{}", member.name.text), &pin);
                pins.push(pin.place.base);
            }
        }
        given.extend(passed);
        let first = &self.result.body.variable(instance.place.base).name;
        let path = first.rsplit_once(['.', '#']).map_or("", |(path, _)| path).to_owned();
        let call = self.keep_call(&path, &instance.place.indices, given);
        let kept = self.result.stub_calls.get(call).into_iter().flat_map(|call| &call.given);
        self.stubs.copied_pins.extend(kept.copied().zip(pins));
        call
    }

    /// Drops the pins that turned out to be outputs, finds the calls in loops, and clears the rest as a scan starts.
    pub(super) fn finish_stub_calls(&mut self) {
        if self.result.stub_calls.is_empty() {
            return;
        }
        let (mut shapes, mut assigned, mut repeated) =
            (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
        self.result.body.walk(&mut |statement| match &statement.kind {
            StatementKind::Assign(place, _) if shapes.insert(place.shape()) => assigned.extend(place.candidates()),
            StatementKind::Loop(_) => {
                statement.walk(&mut |inner| repeated.extend(inner.target().map(|place| place.base)))
            }
            _ => {}
        });
        let mut clears = Vec::new();
        for call in &mut self.result.stub_calls {
            let is_output = |kept: &VarId| self.stubs.copied_pins.get(kept).is_some_and(|pin| !assigned.contains(pin));
            call.given.retain(|kept| !is_output(kept));
            call.is_in_a_loop = call.given.last().is_some_and(|called| repeated.contains(called));
            clears.extend(&call.given);
        }
        self.reinitialise_every_scan("", &clears);
    }
}
