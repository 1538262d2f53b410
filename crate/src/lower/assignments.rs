//! Stores into variables, whole arrays and wires.

use super::calls::Returned;
use super::names::Ref;
use super::shapes::{Form, Scalar, Shape};
use super::storage::Traits;
use super::values::{Value, whole_number};
use super::{Lower, Lowering};
use crate::scan::*;
use crate::source::codes::lowering::{READ_ONLY, TYPE, UNKNOWN_NAME};
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::{self, ExprKind as Syntax, Name};

/// The right side of an assignment.
pub enum Source {
    Value(Value),
    /// An array or a struct.
    Whole(Ref),
}

impl Lowering<'_> {
    pub(super) fn assignment(&mut self, target: &ast::Expr, value: &ast::Expr) -> Lower<()> {
        if self.is_yet_untyped(target) {
            let value = self.value(value, None)?;
            let variable = self.reference(target, Some(value.ty()))?;
            return self.store(&variable, Source::Value(value), target.span);
        }
        match self.reference(target, None).and_then(|variable| variable.modelled(target.span)) {
            Ok(variable) => self.assign_from(&variable, value, target.span),
            Err(error) => {
                // Its errors are wanted too, but a type error may only follow from the first.
                let is_apart =
                    |it: &Diagnostic| (it.code != &TYPE && it.code != error.code) || it.code == &UNKNOWN_NAME;
                if let Some(other) = self.value(value, None).err().filter(is_apart) {
                    self.report(other);
                }
                Err(error)
            }
        }
    }

    pub(super) fn assign_from(&mut self, target: &Ref, value: &ast::Expr, span: Span) -> Lower<()> {
        let source = match target.scalar() {
            Some(scalar) => Source::Value(self.value_as(value, &scalar)?.into()),
            None => self.source(value, None)?,
        };
        self.store(target, source, span)
    }

    pub(super) fn source(&mut self, value: &ast::Expr, hint: Option<&Scalar>) -> Lower<Source> {
        let mut bare = value;
        while let Syntax::Probe { value, .. } = &bare.kind {
            bare = value;
        }
        let variable = match &bare.kind {
            Syntax::Call(call) => match self.call(call, hint, bare.span)? {
                Returned::Value(value) => return Ok(Source::Value(value)),
                Returned::Variable(result) => result,
                Returned::Nothing => return Err(TYPE.at(value.span, "This call gives no value.")),
            },
            _ if self.peek(bare).is_some_and(|variable| variable.scalar().is_none()) => self.reference(bare, None)?,
            _ => return self.value(value, hint).map(Source::Value),
        };
        self.source_of(variable, value.span)
    }

    pub(super) fn source_of(&mut self, variable: Ref, span: Span) -> Lower<Source> {
        Ok(if variable.scalar().is_some() {
            Source::Value(self.read(&variable, span)?)
        } else {
            Source::Whole(variable.modelled(span)?)
        })
    }

    pub(super) fn store(&mut self, target: &Ref, source: Source, span: Span) -> Lower<()> {
        if target.is_constant || target.is_read_only {
            return Err(READ_ONLY.at(span, "This can only be read."));
        }
        let target = &target.clone().modelled(span)?;
        match (&target.shape.form, source) {
            (Form::Scalar(scalar), Source::Value(value)) => {
                let value = self.implicit(value, if target.bit.is_some() { Type::Bool } else { scalar.ty }, span)?;
                let value = match target.bit.map(|bit| Expr::constant(scalar.ty, 1 << bit)) {
                    Some(mask) => {
                        let rest = Expr::read(scalar.ty, target.place.clone()).binary(BinaryOp::And, !mask.clone());
                        rest.binary(BinaryOp::Or, value.select(mask, Expr::constant(scalar.ty, 0)))
                    }
                    None => value,
                };
                let value = self.range_checked(value, scalar, span)?;
                self.assign(target.place.clone(), value);
            }
            (_, Source::Whole(source)) if source.shape.is_same(&target.shape) && !target.shape.holds_instance() => {
                self.spend(2 * target.shape.initial.len(), span)?;
                let (target, source) = (self.pinned(target.clone()), self.pinned(source));
                for (to, from) in target.places().zip(source.places()) {
                    self.assign(to, Expr::read(self.result.body.variable(from.base).ty, from));
                }
            }
            _ => return Err(TYPE.at(span, format!("This value cannot be stored in {}.", target.shape.name))),
        }
        Ok(())
    }

    /// With its indices as they are now.
    pub(super) fn pinned(&mut self, mut variable: Ref) -> Ref {
        variable.place.indices.iter_mut().for_each(|index| index.value = self.snapshot(index.value.clone()));
        variable
    }

    /// A store outside a subrange goes ahead, and counts as an overflow.
    fn range_checked(&mut self, value: Expr, scalar: &Scalar, span: Span) -> Lower<Expr> {
        let Some((low, high)) = scalar.range else { return Ok(value) };
        let value = self.shared(value, span)?;
        let is_within = super::inputs::within(&value, low, high);
        let excess = is_within.select(Expr::constant(Type::Int, 0), Expr::constant(Type::Int, 256));
        let (check, _) = self.apart(|this| this.snapshot(excess.convert(Type::Usint, Conversion::Checked)));
        self.emit_block(None, BlockKind::Machinery, format!("Check the range {low}..{high}"), check);
        Ok(value)
    }

    pub(super) fn define(&mut self, name: &Name, value: &ast::Expr, like: Option<&ast::Expr>) -> Lower<()> {
        match self.frame.wires.get(&name.key()).cloned() {
            Some(wire) if whole_number(value) == Some(0) => {
                self.reinitialise(wire.place.base, wire.shape.size());
                Ok(())
            }
            Some(wire) => self.assign_from(&wire, value, name.span),
            None => {
                let hint = like.and_then(|like| self.peek(like)?.scalar());
                let source = self.source(value, hint.as_ref())?;
                self.new_wire(name, source)
            }
        }
    }

    pub(super) fn new_wire(&mut self, name: &Name, source: Source) -> Lower<()> {
        let shape = match &source {
            Source::Value(value) if value.scalar.enumeration.is_none() => self.types.elementary(value.ty()),
            Source::Value(value) => Shape::of_scalar(value.ty().name(), value.scalar.clone()),
            Source::Whole(whole) => whole.shape.clone(),
        };
        let wire = self.allocate(&name.text, shape, Traits::new(Role::Internal, Storage::Temporary))?;
        self.result.body.variables[wire.place.base.index()..]
            .iter_mut()
            .for_each(|variable| variable.initial = Some(0));
        self.frame.wires.insert(name.key(), wire.clone());
        self.store(&wire, source, name.span)
    }
}
