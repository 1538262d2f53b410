//! `PREV`, `RISING`, `FALLING` and `HELD`: each becomes a variable or a clock that the end of the scan updates.

use super::{Compiled, Compiler, Phase};
use crate::scan::*;
use crate::source::Span;
use crate::source::codes::lowering::CALL;
use crate::syntax::ast::{self, Argument, ExprKind as Syntax};
use rustc_hash::FxHashMap;

const LONGEST_IN_A_NAME: usize = 40;

#[derive(Default)]
pub struct Memory {
    /// They run last, so that every property of a scan sees the same past.
    updates: Vec<Statement>,
    /// They run before scan 1, for a past that depends on parameters.
    first_values: Vec<Statement>,
    /// What each temporary would have held before scan 1.
    before_start: FxHashMap<VarId, Expr>,
}

fn may_fault(part: &Expr) -> bool {
    match &part.kind {
        ExprKind::Read(place) => !place.indices.is_empty(),
        ExprKind::Binary(BinaryOp::Divide | BinaryOp::Modulo, _, divisor) => {
            !part.ty.is_real() && divisor.evaluate().is_none_or(|it| it.bits == 0)
        }
        _ => false,
    }
}

impl Compiler<'_, '_> {
    pub(super) fn declare(&mut self, hint: &str, ty: Type, storage: Storage) -> VarId {
        self.lowering.declare(hint, ty, storage, Span::default()).0
    }

    pub(super) fn read(&self, variable: VarId) -> Expr {
        self.lowering.result.body.read(variable)
    }

    pub(super) fn assign(&mut self, variable: VarId, value: Expr) {
        self.emit(Statement::assign(self.origin, variable, value));
    }

    pub(super) fn typed(&mut self, written: &ast::Expr, expected: Option<Type>) -> Compiled<Expr> {
        let mut plain = written.clone();
        self.replace_temporal(&mut plain)?;
        let value = self.lowering.expression(&plain, expected)?;
        let mut may_be_undefined = false;
        value.walk(&mut |part| may_be_undefined |= may_fault(part));
        if may_be_undefined {
            let text = "In the property file, a division by zero or an element out of bounds gives zero.";
            self.lowering.result.assumptions.insert(("properties", text.into()));
        }
        let body = &self.lowering.result.body;
        let is_named = |variable: &VarId| body.variable(*variable).role != Role::Internal;
        value.reads(&mut |place| self.variables.extend(place.candidates().into_iter().filter(is_named)));
        Ok(value)
    }

    fn replace_temporal(&mut self, expression: &mut ast::Expr) -> Compiled<()> {
        if let Some(replacement) = self.temporal(expression)? {
            *expression = replacement;
            return Ok(());
        }
        let operands: Vec<&mut ast::Expr> = match &mut expression.kind {
            Syntax::Typed(_, inner) | Syntax::Bit(inner, _) | Syntax::Unary(_, inner) => vec![inner],
            Syntax::Member(inner, _) => vec![inner],
            Syntax::Index(array, indices) => indices.iter_mut().chain([&mut **array]).collect(),
            Syntax::Binary(_, left, right) => vec![left, right],
            Syntax::Call(call) => {
                let values = call.arguments.iter_mut();
                values.map(|(Argument::In { value, .. } | Argument::Out { target: value, .. })| value).collect()
            }
            _ => Vec::new(),
        };
        operands.into_iter().try_for_each(|operand| self.replace_temporal(operand))
    }

    fn temporal(&mut self, expression: &ast::Expr) -> Compiled<Option<ast::Expr>> {
        let span = expression.span;
        let (function, arguments): (String, Vec<ast::Expr>) = match &expression.kind {
            Syntax::Name(name) => {
                match name.text.len().checked_sub(6).and_then(|end| name.text.split_at_checked(end)) {
                    Some((stem, suffix))
                        if suffix.eq_ignore_ascii_case("__prev") && !self.lowering.is_declared(name) =>
                    {
                        ("PREV".into(), vec![ast::Expr::name(stem, span)])
                    }
                    _ => return Ok(None),
                }
            }
            Syntax::Call(call) => match &call.callee.kind {
                Syntax::Name(name) if ["PREV", "RISING", "FALLING", "HELD"].contains(&&*name.key()) => {
                    (name.key(), call.arguments.iter().map(|it| it.expression().clone()).collect())
                }
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let value = match (&*function, &arguments[..]) {
            ("PREV", [value]) => self.now_and_before(value, None)?.1,
            ("RISING", [value]) => {
                self.now_and_before(value, Some(Type::Bool)).map(|(now, before)| now.and(!before))?
            }
            ("FALLING", [value]) => {
                self.now_and_before(value, Some(Type::Bool)).map(|(now, before)| before.and(!now))?
            }
            ("HELD", [value, time]) => self.held(value, time)?,
            ("HELD", _) => return Err(CALL.at(span, "HELD takes a condition and a time, as in `HELD(Run, T#3s)`.")),
            _ => return Err(CALL.at(span, format!("{function} takes one value."))),
        };
        let (result, name) = self.lowering.declare(&function, value.ty, Storage::Temporary, span);
        let before = self.before_start(&value);
        // That of an edge holds its operand's twice.
        let mut parts = 0;
        before.walk(&mut |_| parts += 1);
        self.lowering.spend(parts * 16, span)?;
        self.memory.before_start.insert(result, before);
        self.assign(result, value);
        Ok(Some(name))
    }

    /// An expression as it was before scan 1. It is a constant unless it reads a variable that may start at any value.
    fn before_start(&self, value: &Expr) -> Expr {
        let body = &self.lowering.result.body;
        let known = |variable: VarId| match (self.memory.before_start.get(&variable), body.variable(variable).initial) {
            (Some(before), _) => Some(before.clone()),
            (_, initial) => initial.map(|bits| Expr::constant(body.variable(variable).ty, bits)),
        };
        let mut is_known = true;
        value.reads(&mut |place| {
            is_known &= place.candidates().into_iter().all(|it| known(it).is_some_and(|it| it.as_constant().is_some()))
        });
        match is_known {
            true => Expr::constant(
                value.ty,
                value.value_in(&|variable| known(variable).and_then(|it| it.as_constant()).unwrap_or(0)),
            ),
            false => value.substitute(&|place, _| known(place.base).filter(|_| place.indices.is_empty())),
        }
    }

    fn now_and_before(&mut self, written: &ast::Expr, expected: Option<Type>) -> Compiled<(Expr, Expr)> {
        let value = self.typed(written, expected)?;
        let (start, ty) = (self.before_start(&value), value.ty);
        let (now, before) = (self.declare("now", ty, Storage::Temporary), self.declare("before", ty, Storage::State));
        match start.as_constant() {
            Some(bits) => self.body().variables[before.index()].initial = Some(bits),
            None => self.memory.first_values.push(Statement::assign(self.origin, before, start.clone())),
        }
        self.memory.before_start.extend([(now, start.clone()), (before, start)]);
        self.assign(now, value);
        self.memory.updates.push(Statement::assign(self.origin, before, self.read(now)));
        Ok((self.read(now), self.read(before)))
    }

    fn held(&mut self, value: &ast::Expr, time: &ast::Expr) -> Compiled<Expr> {
        let (value, limit) = (self.typed(value, Some(Type::Bool))?, self.typed(time, Some(Type::Time))?);
        Ok(self.lasts_for(limit, |_| value))
    }

    /// Whether a condition has held without a break for this long. It may depend on whether it held in the last scan.
    pub(super) fn lasts(&mut self, nanoseconds: i64, condition: impl FnOnce(Expr) -> Expr) -> Expr {
        self.lasts_for(Expr::time(nanoseconds), condition)
    }

    fn lasts_for(&mut self, limit: Expr, condition: impl FnOnce(Expr) -> Expr) -> Expr {
        let (running, elapsed) =
            (self.declare("holding", Type::Bool, Storage::State), self.declare("held", Type::Time, Storage::State));
        let now = self.declare("holds", Type::Bool, Storage::Temporary);
        self.body().clocks.push(Clock { elapsed, running });
        let (condition, body) = (condition(self.read(running)), self.body());
        // An invariant may speak of this clock, so its name says what it times.
        let timed = body.print(&condition);
        if timed.len() <= LONGEST_IN_A_NAME && !timed.contains('#') {
            body.variables[elapsed.index()].name = format!("held({timed})#{}", elapsed.0);
        }
        self.assign(now, condition);
        let restart = vec![Statement::assign(self.origin, elapsed, Expr::time(0))];
        let updates = [
            Statement::assign(self.origin, running, self.read(now)),
            Statement::branch(self.origin, !self.read(now), restart, Vec::new()),
        ];
        self.memory.updates.extend(updates);

        let reaches = |limit| self.read(elapsed).compare(CompareOp::GreaterOrEqual, limit);
        self.read(now).and(match self.phase {
            Phase::Monitors => reaches(limit),
            // An assumption reads the clock before this scan's period is added.
            Phase::Assumptions => {
                let is_instant = limit.clone().compare(CompareOp::LessOrEqual, Expr::time(0));
                let earlier = limit.binary(BinaryOp::Subtract, Expr::time(self.lowering.result.body.period));
                is_instant.or(self.read(running).and(reaches(earlier)))
            }
        })
    }

    pub(super) fn finish(&mut self) {
        let Memory { mut updates, first_values, .. } = std::mem::take(&mut self.memory);
        if !first_values.is_empty() {
            let started = self.declare("started", Type::Bool, Storage::State);
            let at_first = Statement::branch(OriginId(0), !self.read(started), first_values, Vec::new());
            self.body().assumptions.insert(0, at_first);
            updates.push(Statement::assign(OriginId(0), started, Expr::boolean(true)));
        }
        self.emit_machinery("What the properties remember", updates);
    }

    pub(super) fn emit_machinery(&mut self, title: &str, body: Vec<Statement>) {
        if !body.is_empty() {
            let block = Block { label: self.body().new_label(), kind: BlockKind::Machinery, title: title.into(), body };
            self.emit(Statement { kind: StatementKind::Block(Box::new(block)), origin: OriginId(0) });
        }
    }
}
