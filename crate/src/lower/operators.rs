//! The types in which operators compute.

use super::conversions::{converted, folded};
use super::shapes::Scalar;
use super::values::{Value, whole_number};
use super::{Lower, Lowering};
use crate::scan::*;
use crate::source::codes::general::UNSUPPORTED;
use crate::source::codes::lowering::TYPE;
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::{self, BinaryOp as Op};

const LARGEST_EXPONENT: i128 = 64;

pub fn is_arithmetic(op: Op) -> bool {
    matches!(op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Modulo | Op::Power)
}

pub fn comparison(op: Op) -> Option<CompareOp> {
    Some(match op {
        Op::Equal => CompareOp::Equal,
        Op::NotEqual => CompareOp::NotEqual,
        Op::Less => CompareOp::Less,
        Op::LessOrEqual => CompareOp::LessOrEqual,
        Op::Greater => CompareOp::Greater,
        Op::GreaterOrEqual => CompareOp::GreaterOrEqual,
        _ => return None,
    })
}

/// The narrowest type that holds the values of both.
pub fn common(a: Type, b: Type) -> Option<Type> {
    match (a, b) {
        _ if a == b => Some(a),
        _ if a.is_integer() && b.is_integer() => {
            [a, b, Type::Int, Type::Dint, Type::Lint].into_iter().find(|&ty| ty.holds_all_of(a) && ty.holds_all_of(b))
        }
        _ if [a, b].iter().all(|ty| ty.is_integer() || ty.is_real()) => Some(a.max(b)),
        _ => None,
    }
}

pub fn mismatch(left: Type, right: Type, span: Span) -> Diagnostic {
    TYPE.at(span, format!("This operation is not defined on {} and {}.", left.name(), right.name()))
}

/// The type that the operation has, and the type that it computes in.
fn types(left: &Value, right: &Value, span: Span) -> Lower<(Type, Type)> {
    let nominal = common(left.ty(), right.ty()).ok_or_else(|| mismatch(left.ty(), right.ty(), span))?;
    let is_widened = left.expr.ty != left.ty() || right.expr.ty != right.ty();
    Ok((nominal, if is_widened && nominal.width() < 32 { Type::Dint } else { nominal }))
}

fn to(value: Value, ty: Type) -> Expr {
    converted(value.expr, ty, Conversion::Wrap)
}

impl Lowering<'_> {
    pub(super) fn unary(&mut self, op: ast::UnaryOp, operand: Value, span: Span) -> Lower<Value> {
        let ty = operand.ty();
        match op {
            ast::UnaryOp::Not if ty == Type::Bool || ty.is_integer() => Ok(folded(!to(operand, ty)).into()),
            ast::UnaryOp::Negate if ty != Type::Bool => {
                let wide = if ty.width() < 32 { Type::Dint } else { ty };
                Ok(Value { expr: folded(to(operand, wide).unary(UnaryOp::Negate)), scalar: Scalar::of(ty) })
            }
            _ => Err(TYPE.at(span, format!("This operation is not defined on {}.", ty.name()))),
        }
    }

    pub(super) fn binary(
        &mut self,
        op: Op,
        left: &ast::Expr,
        right: &ast::Expr,
        hint: Option<&Scalar>,
        span: Span,
    ) -> Lower<Value> {
        match op {
            Op::AndThen | Op::OrElse => self.short_circuit(op == Op::AndThen, left, right).map(Value::from),
            Op::Power => self.power(left, right, hint, span),
            _ => {
                let values = self.operands(&[left, right], hint.filter(|_| comparison(op).is_none()))?;
                self.fold(op, values, span)
            }
        }
    }

    /// Joins the values from left to right.
    pub(super) fn fold(&mut self, op: Op, values: Vec<Value>, span: Span) -> Lower<Value> {
        let mut values = values.into_iter();
        let first = values.next().ok_or_else(|| TYPE.at(span, "This needs operands."))?;
        values.try_fold(first, |left, right| self.combine(op, left, right, span))
    }

    pub(super) fn combine(&mut self, op: Op, mut left: Value, mut right: Value, span: Span) -> Lower<Value> {
        if let Some(op) = comparison(op) {
            if self.frame.is_ladder && [left.ty(), right.ty()].contains(&Type::Time) {
                (left, right) =
                    (self.implicit(left, Type::Time, span)?.into(), self.implicit(right, Type::Time, span)?.into());
            }
            let (_, ty) = types(&left, &right, span)?;
            return Ok(folded(to(left, ty).compare(op, to(right, ty))).into());
        }
        let (is_logic, error) = (!is_arithmetic(op), mismatch(left.ty(), right.ty(), span));
        let op = match op {
            Op::And => BinaryOp::And,
            Op::Or => BinaryOp::Or,
            Op::Xor => BinaryOp::Xor,
            Op::Add => BinaryOp::Add,
            Op::Subtract => BinaryOp::Subtract,
            Op::Multiply => BinaryOp::Multiply,
            Op::Divide => BinaryOp::Divide,
            _ => BinaryOp::Modulo,
        };
        if op == BinaryOp::Multiply && right.ty() == Type::Time {
            (left, right) = (right, left);
        }
        let is_number = right.ty().is_integer() || right.ty().is_real();
        if left.ty() == Type::Time && matches!(op, BinaryOp::Multiply | BinaryOp::Divide) && is_number {
            let ty = if right.ty().is_real() { Type::Lreal } else { Type::Time };
            return Ok(
                converted(folded(to(left, ty).binary(op, to(right, ty))), Type::Time, Conversion::Checked).into()
            );
        }
        let (nominal, ty) = types(&left, &right, span)?;
        let is_defined = match nominal {
            Type::Bool => is_logic,
            Type::Time => matches!(op, BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Modulo),
            Type::Real | Type::Lreal => !is_logic && op != BinaryOp::Modulo,
            _ => true,
        };
        let ty = if !is_logic && ty.width() < 32 { Type::Dint } else { ty };
        let expr = folded(to(left, ty).binary(op, to(right, ty)));
        if is_defined { Ok(Value { expr, scalar: Scalar::of(nominal) }) } else { Err(error) }
    }

    fn short_circuit(&mut self, is_and: bool, left: &ast::Expr, right: &ast::Expr) -> Lower<Expr> {
        let left = self.condition(left)?;
        let (mut effects, right) = self.apart(|this| this.condition(right));
        let right = right?;
        if effects.is_empty() && (self.is_in_property || !right.may_trap()) {
            return Ok(if is_and { left.and(right) } else { left.or(right) });
        }
        let result = self.temporary("value", Type::Bool);
        self.assign(result, left);
        effects.push(Statement::assign(self.origin, result, right));
        let read = self.result.body.read(result);
        self.emit_if(if is_and { read.clone() } else { !read.clone() }, effects, Vec::new());
        Ok(read)
    }

    /// By repeated multiplication. Past a square, a REAL is computed as an LREAL and rounded once.
    pub(super) fn power(
        &mut self,
        base: &ast::Expr,
        exponent: &ast::Expr,
        hint: Option<&Scalar>,
        span: Span,
    ) -> Lower<Value> {
        let wanted = hint.filter(|hint| hint.ty.is_real());
        let value = self.value(base, wanted)?;
        let ty = Some(value.ty()).filter(|ty| ty.is_real()).or(wanted.map(|it| it.ty)).unwrap_or(Type::Lreal);
        let constant =
            self.constant(exponent, &Scalar::of(Type::Lreal)).ok().map(f64::from_bits).filter(|it| it.fract() == 0.0);
        let Some(count) =
            whole_number(exponent).or(constant.map(|it| it as i128)).filter(|it| it.abs() <= LARGEST_EXPONENT)
        else {
            if self.stubs.covers("EXPT") {
                let base = self.snapshot(value.stored());
                let exponent = self.value(exponent, None).map(|exponent| self.snapshot(exponent.stored()))?;
                let call = self.keep_call("EXPT", &[], vec![("IN1".into(), base), ("IN2".into(), exponent)]);
                return self.free_value("EXPT", ty, call);
            }
            let message =
                format!("A power is supported only with a constant whole exponent of up to {LARGEST_EXPONENT}.");
            return Err(super::stubs::stubbable(UNSUPPORTED.at(span, message), "EXPT"));
        };
        let medium = if (0..=2).contains(&count) { ty } else { Type::Lreal };
        let value = self.implicit(value, ty, base.span)?;
        let factor = self.shared(converted(value, medium, Conversion::Wrap), span)?;
        let one = Expr::constant(medium, medium.round(1.0));
        let product = (0..count.abs()).map(|_| factor.clone()).reduce(|a, b| folded(a.binary(BinaryOp::Multiply, b)));
        let product = product.unwrap_or(one.clone());
        let result = if count < 0 { folded(one.binary(BinaryOp::Divide, product)) } else { product };
        Ok(converted(result, ty, Conversion::Wrap).into())
    }
}
