//! Blocks and functions whose outputs may take any value.

use super::assignments::Source;
use super::calls::Returned;
use super::functions::Function;
use super::library::body_of;
use super::names::Ref;
use super::shapes::{Form, Owner, Scalar, Shape};
use super::stub_calls::Given;
use super::values::Value;
use super::{Environment, InputReason, Lower, Lowering, UnitId};
use crate::scan::*;
use crate::source::codes::general::UNSUPPORTED;
use crate::source::codes::lowering::{NO_BODY, UNKNOWN_NAME, UNUSED_STUB};
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::{self, Argument, ExprKind as Syntax, Name};
use crate::syntax::project::{BodyCode, Declaration, Section, TypeRef};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const INEXACT: [&str; 10] = ["SIN", "COS", "TAN", "ASIN", "ACOS", "ATAN", "ATAN2", "LN", "LOG", "EXP"];
const UNMODELLED_TYPES: [&str; 9] =
    ["DATE", "DT", "TOD", "DATE_AND_TIME", "TIME_OF_DAY", "CHAR", "WCHAR", "STRING", "WSTRING"];

/// Each is a variable of its own.
const WORK_OF_A_FREE_VALUE: usize = 8;

/// The pins of each stubbed block that the file does not declare.
pub type Pins = FxHashMap<String, IndexMap<String, Declaration>>;

#[derive(Default)]
pub struct Stubs {
    /// Each listed name, and whether it has been met.
    listed: FxHashMap<String, bool>,
    known: Pins,
    pub learnt: Pins,
    /// By family.
    calls: FxHashMap<String, usize>,
    /// For what a call of an undeclared block keeps, the pin that it copies.
    pub copied_pins: FxHashMap<VarId, VarId>,
}

impl Stubs {
    pub fn new(environment: &Environment, known: Pins) -> Self {
        Self { listed: environment.stubs.iter().map(|name| (name.key(), false)).collect(), known, ..Self::default() }
    }

    pub fn count_a_call(&mut self, family: &str) -> usize {
        let count = self.calls.entry(family.into()).or_default();
        *count += 1;
        *count
    }

    pub fn covers(&mut self, name: &str) -> bool {
        !self.listed.is_empty() && self.listed.get_mut(&name.to_uppercase()).map(|is_met| *is_met = true).is_some()
    }
}

fn is_inexact(function: &str) -> bool {
    INEXACT.iter().any(|it| it.eq_ignore_ascii_case(function))
}

pub fn stubbable(refusal: Diagnostic, name: &str) -> Diagnostic {
    let hint =
        format!("To treat its outputs as unknown, add `stubs: [{name}]` to the property file, or pass --stub {name}.");
    let hint = refusal.hint.iter().fold(hint, |hint, first| format!("{first} {hint}"));
    Diagnostic { stub: Some(name.into()), ..refusal.hint(hint) }
}

impl Lowering<'_> {
    /// What is refused inside a called unit can be stubbed with it.
    pub(super) fn offer_stub(&self, diagnostic: Diagnostic, unit: UnitId) -> Diagnostic {
        let is_called = self.frame.base.is_some() && self.tops.iter().all(|(_, top)| top.shape.unit() != Some(unit));
        let is_open = diagnostic.code == &UNSUPPORTED && diagnostic.stub.is_none() && is_called;
        if is_open { stubbable(diagnostic, &self.units[unit.0].name) } else { diagnostic }
    }

    pub(super) fn warn_of_unused_stubs(&mut self) {
        for name in self.environment.stubs.iter().filter(|name| self.stubs.listed.get(&name.key()) == Some(&false)) {
            let warning = UNUSED_STUB.unplaced(format!("Nothing calls the stub `{}`.", name.text));
            self.diagnostics
                .push(Diagnostic { span: Some(name.span).filter(|span| *span != Span::default()), ..warning });
        }
    }

    /// A type that the file does not define.
    pub(super) fn undefined_shape(&mut self, name: &Name) -> Lower<Rc<Shape>> {
        if let Some(pins) = self.stubs.known.get(&name.key()).cloned() {
            self.stubs.covers(&name.text);
            return self.record(&name.text, pins.values(), Owner::Foreign);
        }
        if UNMODELLED_TYPES.iter().any(|it| name.is(it)) {
            return self.shape(&TypeRef::Unsupported(name.clone()));
        }
        let known =
            self.project.units.iter().map(|unit| &unit.name).chain(self.project.types.iter().map(|it| &it.name));
        let hint =
            self.speller.did_you_mean(&name.text, known.map(|name| &*name.text).chain(Type::ALL.map(Type::name)));
        let refusal = NO_BODY.at(name.span, format!("The block or type `{}` is not defined in this file.", name.text));
        Ok(Shape::opaque(&name.text, stubbable(refusal.maybe_hint(hint), &name.text)))
    }

    /// Whether its type is still to be told by its use.
    pub(super) fn is_yet_untyped(&mut self, expression: &ast::Expr) -> bool {
        let Syntax::Member(owner, _) = &expression.kind else { return false };
        if self.is_unexported(expression) {
            return !expression.path().is_some_and(|path| self.globals.is_inferred(&path));
        }
        !self.stubs.listed.is_empty()
            && self.peek(owner).is_some_and(|owner| matches!(owner.shape.form, Form::Opaque(_)))
    }

    /// Notes a pin of an undeclared stub, and gives a stand-in for it.
    pub(super) fn learn_pin(&mut self, owner: &Ref, pin: &Name, hint: Option<Type>) -> Option<Ref> {
        let is_undefined = matches!(&owner.shape.form, Form::Opaque(refusal) if refusal.code == &NO_BODY);
        if !is_undefined
            || self.is_peeking
            || self.is_in_property
            || !self.stubs.known.is_empty()
            || !self.stubs.covers(&owner.shape.name)
        {
            return None;
        }
        let ty = hint.unwrap_or(Type::Bool);
        let declaration =
            Declaration::plain(pin.clone(), Section::Output, TypeRef::Named(Name::new(ty.name(), pin.span)));
        self.stubs.learnt.entry(owner.shape.name.to_uppercase()).or_default().entry(pin.key()).or_insert(declaration);
        Some(Ref::to(self.types.elementary(ty), self.temporary("pin", ty)))
    }

    fn note_stub(&mut self, name: &str) {
        self.assume(
            "stub",
            format!("{name} is a stub: each call gives any outputs and in-outs, ends, and changes nothing else."),
        );
    }

    /// With no `pin`, each part is known by its own name.
    fn havoc(&mut self, variable: &Ref, call: usize, pin: Option<&str>) {
        if self.spend(variable.shape.initial.len() * WORK_OF_A_FREE_VALUE, Span::default()).is_err() {
            return;
        }
        for (offset, target) in variable.places().enumerate() {
            let (of, number) = (self.result.body.variable(target.base), self.result.inputs.len() + 1);
            let (name, ty) = (format!("{}#stub{number}", of.name.split('#').next().unwrap_or_default()), of.ty);
            let source = self.internal(name, ty, Storage::Input);
            if let Some(call) = self.result.stub_calls.get_mut(call) {
                let own_name = || self.result.body.variable(target.base).name.clone();
                let key = pin.map_or_else(own_name, |pin| format!("{pin} {offset}"));
                call.sources.push((key.to_uppercase(), source));
            }
            self.result.inputs.push((source, InputReason::Stub));
            self.emit(StatementKind::Havoc { target, source });
        }
    }

    pub(super) fn free_value(&mut self, name: &str, ty: Type, call: usize) -> Lower<Value> {
        self.note_stub(name);
        let result = self.temporary(name, ty);
        self.havoc(&Ref::to(self.types.elementary(ty), result), call, Some(""));
        Ok(self.result.body.read(result).into())
    }

    pub(super) fn stub_unit(
        &mut self,
        id: UnitId,
        instance: &Ref,
        bindings: &FxHashMap<String, Ref>,
        span: Span,
    ) -> Lower<()> {
        let unit = self.units[id.0].unit;
        self.note_stub(&unit.name.text);
        let outputs = unit.variables.iter().filter(|it| it.section == Section::Output).map(|it| &it.name);
        let mut changed = outputs
            .chain(unit.returns.as_ref().map(|_| &unit.name))
            .map(|name| Ok((&*name.text, self.member(instance, name, None)?)))
            .collect::<Lower<Vec<_>>>()?;
        let bound = unit.variables.iter().map(|it| &*it.name.text).chain(["ENO"]);
        changed.extend(bound.filter_map(|pin| Some((pin, bindings.get(&pin.to_uppercase())?.clone()))));
        if changed.iter().any(|(_, variable)| variable.shape.holds_instance()) {
            return Err(
                UNSUPPORTED.at(span, "A stub with a block instance among its outputs or in-outs is not supported.")
            );
        }
        let mut given = Given::new();
        for pin in unit.variables.iter().filter(|_| self.environment.keeps_stub_calls) {
            let variable = match pin.section {
                Section::Input => self.member(instance, &pin.name, None).ok(),
                _ => bindings.get(&pin.name.key()).cloned(),
            };
            variable.iter().for_each(|variable| self.give(&mut given, &pin.name.text, variable));
        }
        let path = self.path_of((id, instance.place.base)).to_owned();
        let call = self.keep_call(&path, &instance.place.indices, given);
        let (statements, ()) =
            self.apart(|this| changed.iter().for_each(|(pin, variable)| this.havoc(variable, call, Some(pin))));
        self.emit_block(None, BlockKind::Plain, format!("{} (a stub)", unit.name.text), statements);
        Ok(())
    }

    fn is_in_drawing(&self) -> bool {
        let body = self.frame.unit.map(|unit| body_of(self.units[unit.0].unit, self.frame.body_index));
        body.is_some_and(|body| matches!(&body.code, BodyCode::Drawing(drawing) if !drawing.sequential))
    }

    /// The inputs are evaluated, since they may fault. Also gives the type of the first.
    fn pass_to_stub(&mut self, name: &str, arguments: &[&Argument]) -> Lower<(Given, Option<Type>)> {
        let (mut given, mut first) = (Given::new(), None);
        // A drawing shows which pins are in-outs, and text does not.
        let may_hide_an_in_out =
            !self.is_in_drawing() && !is_inexact(name) && Function::named(&name.to_uppercase()).is_none();
        for (position, argument) in (1..).zip(arguments) {
            let Argument::In { pin, .. } = argument else { continue };
            let pin = pin.as_ref().map_or_else(|| format!("argument {position}"), |pin| pin.text.clone());
            if may_hide_an_in_out
                && self.peek(argument.expression()).is_some_and(|it| !it.is_constant && !it.is_read_only)
            {
                self.assume("stub", format!("{name} has no in-outs. If it has, declare it in the file."));
            }
            match self.source(argument.expression(), None) {
                Ok(Source::Value(value)) => {
                    first = first.or(Some(value.ty()));
                    given.push((pin, self.snapshot(value.stored())));
                }
                Ok(Source::Whole(variable)) => self.give(&mut given, &pin, &variable),
                Err(error)
                    if error.code != &UNSUPPORTED
                        || argument.expression().parts().any(|(it, _)| matches!(it.kind, Syntax::Call(_))) =>
                {
                    return Err(error);
                }
                _ => {}
            }
        }
        Ok((given, first))
    }

    pub(super) fn foreign_block(&mut self, instance: &Ref, arguments: &[&Argument]) -> Lower<()> {
        self.note_stub(&instance.shape.name);
        let (passed, _) = self.pass_to_stub(&instance.shape.name, arguments)?;
        let call = self.keep_foreign_call(instance, passed);
        self.havoc(instance, call, None);
        for argument in arguments {
            if let Argument::Out { pin, target, negated } = argument {
                let hint = self.peek(target).and_then(|target| target.scalar()).map(|scalar| scalar.ty);
                let output = self.member(instance, pin, hint)?;
                self.hand_over(output, target, *negated)?;
            }
        }
        Ok(())
    }

    pub(super) fn unknown_function(
        &mut self,
        name: &Name,
        arguments: &[&Argument],
        hint: Option<&Scalar>,
    ) -> Lower<Returned> {
        let is_inexact = is_inexact(&name.text);
        if let Some(unit) = self.frame.unit {
            self.refuse_method(unit, name)?;
        }
        if self.is_in_property {
            return Err(
                UNKNOWN_NAME.at(name.span, format!("`{}` is not a function that a property can use.", name.text))
            );
        }
        if !self.stubs.covers(&name.text) {
            let refusal = match is_inexact {
                true => UNSUPPORTED.at(name.span, format!("{} cannot be modelled exactly.", name.text)),
                false => {
                    NO_BODY.at(name.span, format!("The function or block `{}` is not defined in this file.", name.text))
                }
            };
            let own =
                self.frame.unit.into_iter().flat_map(|unit| &self.units[unit.0].unit.variables).map(|it| &it.name);
            let known = self.project.units.iter().map(|unit| &unit.name).chain(own).map(|name| &*name.text);
            let hint = self.speller.did_you_mean(&name.text, known);
            return Err(stubbable(refusal.maybe_hint(hint), &name.text));
        }
        let (given, first) = self.pass_to_stub(&name.text, arguments)?;
        let call = self.keep_call(&name.text, &[], given);
        for argument in arguments {
            if let Argument::Out { pin, target, negated } = argument {
                let ty = self.peek(target).and_then(|target| target.scalar()).map_or(Type::Bool, |scalar| scalar.ty);
                let output = Ref::to(self.types.elementary(ty), self.temporary(&name.text, ty));
                self.havoc(&output, call, Some(&pin.text));
                self.hand_over(output, target, *negated)?;
            }
        }
        let operand = first.filter(|ty| ty.is_real() && is_inexact);
        let ty = operand.or(hint.map(|hint| hint.ty)).or(first).unwrap_or(Type::Bool);
        self.free_value(&name.text, ty, call).map(Returned::Value)
    }
}
