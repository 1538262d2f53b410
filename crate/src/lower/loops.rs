//! Loops and jumps.

use super::assignments::Source;
use super::shapes::Scalar;
use super::{Lower, Lowering};
use crate::scan::*;
use crate::source::Span;
use crate::source::codes::general::SYNTAX;
use crate::source::codes::lowering::{DUPLICATE, TYPE, UNKNOWN_NAME};
use crate::syntax::ast::{self, BinaryOp as Op, For, Literal, Name, Stmt, StmtKind};
use rustc_hash::FxHashMap;

pub struct OpenLoop {
    exit: LabelId,
    /// The end of the body, if a CONTINUE needs it.
    next: Option<LabelId>,
}

/// A body with labels runs as sections in turn, each unless `target` is past it.
pub struct Jumps {
    target: VarId,
    sections: FxHashMap<String, usize>,
    current: usize,
    section_end: LabelId,
    pass_end: LabelId,
    backward: Option<OriginId>,
}

fn section_number(section: usize) -> Expr {
    Expr::constant(Type::Udint, section as Bits)
}

impl Lowering<'_> {
    /// `condition` is lowered again where it needs statements of its own.
    fn emit_loop(
        &mut self,
        condition: &dyn Fn(&mut Self) -> Lower<Expr>,
        body: &[Stmt],
        advance: &dyn Fn(&mut Self) -> Lower<()>,
        counter: Option<VarId>,
    ) -> Lower<()> {
        let (before, test) = self.apart(condition);
        let label = self.result.body.new_label();
        self.frame.loops.push(OpenLoop { exit: label, next: None });
        let passes = self.nested(body);
        let next = self.frame.loops.pop().and_then(|open| open.next);
        let mut is_counted = counter.is_some();
        passes.iter().for_each(|it| it.walk(&mut |it| is_counted &= it.target().map(|place| place.base) != counter));

        let (mut test, goes_on) = (test?, (!before.is_empty()).then(|| self.temporary("goes_on", Type::Bool)));
        self.output.extend(before);
        if let Some(goes_on) = goes_on {
            self.assign(goes_on, test);
            test = self.result.body.read(goes_on);
        }
        let (body, result) = self.apart(|this| {
            match next {
                Some(_) => this.emit_block(next, BlockKind::Plain, String::new(), passes),
                None => this.output = passes,
            }
            advance(this)?;
            goes_on.into_iter().try_for_each(|goes_on| condition(this).map(|test| this.assign(goes_on, test)))
        });
        self.emit(StatementKind::Loop(Box::new(Loop { label, condition: test, body, counted: is_counted })));
        result
    }

    pub(super) fn while_loop(&mut self, condition: &ast::Expr, body: &[Stmt]) -> Lower<()> {
        self.emit_loop(&|this| this.condition(condition), body, &|_| Ok(()), None)
    }

    pub(super) fn repeat_loop(&mut self, body: &[Stmt], until: &ast::Expr) -> Lower<()> {
        let again = self.temporary("again", Type::Bool);
        self.assign(again, Expr::boolean(true));
        let decide = |this: &mut Self| this.condition(until).map(|done| this.assign(again, !done));
        self.emit_loop(&|this| Ok(this.result.body.read(again)), body, &decide, None)
    }

    /// As on a controller, the bound is read before each pass, and the counter wraps.
    pub(super) fn for_loop(&mut self, For { counter, from, to, by, body }: &For) -> Lower<()> {
        let span = counter.span;
        let variable = self.reference(counter, Some(Type::Dint))?.modelled(span)?;
        let scalar = variable
            .scalar()
            .filter(|it| it.ty.is_integer())
            .ok_or_else(|| TYPE.at(span, "A FOR counts with an integer."))?;
        self.assign_from(&variable, from, span)?;
        let one = ast::Expr::new(ast::ExprKind::Literal(Literal::Integer(1)), span);
        let by = by.as_ref().unwrap_or(&one);
        let step = self.constant_integer(by).ok();
        let has_constant_bounds =
            step.is_some() && [from, to].into_iter().all(|bound| self.constant_integer(bound).is_ok());
        let condition = |this: &mut Self| {
            let [rising, falling] =
                [Op::LessOrEqual, Op::GreaterOrEqual].map(|op| counter.clone().binary(op, to.clone()));
            let Some(step) = step else {
                let zero = ast::Expr::new(ast::ExprKind::Literal(Literal::Integer(0)), span);
                return this.condition(&ast::Expr::call(
                    "SEL",
                    span,
                    [by.clone().binary(Op::Less, zero), rising, falling],
                ));
            };
            this.condition(if step < 0 { &falling } else { &rising })
        };
        // The counter may pass the end of a subrange as the loop ends.
        let unranged = super::names::Ref { shape: self.types.elementary(scalar.ty), ..variable.clone() };
        let advance = |this: &mut Self| {
            let next = this.binary(Op::Add, counter, by, Some(&Scalar::of(scalar.ty)), span)?;
            this.store(&unranged, Source::Value(next), span)
        };
        self.emit_loop(&condition, body, &advance, has_constant_bounds.then_some(variable.place.base))
    }

    pub(super) fn leave_loop(&mut self, for_good: bool, span: Span) -> Lower<()> {
        let open =
            self.frame.loops.last_mut().ok_or_else(|| SYNTAX.at(span, "EXIT and CONTINUE belong inside a loop."))?;
        let label = if for_good { open.exit } else { *open.next.get_or_insert_with(|| self.result.body.new_label()) };
        self.emit(StatementKind::Leave(label));
        Ok(())
    }

    /// The outermost statements of a body, among which labels may stand.
    pub(super) fn labelled(&mut self, statements: &[Stmt]) {
        let label =
            |statement: &Stmt| if let StmtKind::Label(name) = &statement.kind { Some(name.clone()) } else { None };
        let names: Vec<Name> = statements.iter().filter_map(label).collect();
        if names.is_empty() {
            return self.statements(statements);
        }
        let mut sections = FxHashMap::default();
        for (name, _) in names.iter().zip(1..).filter(|(name, section)| sections.insert(name.key(), *section).is_some())
        {
            self.report(DUPLICATE.at(name.span, format!("Two labels are named `{}`.", name.text)));
        }
        let (target, pass_end) = (self.temporary("jump_to", Type::Udint), self.result.body.new_label());
        let is_due = |section| Expr::read(Type::Udint, target).compare(CompareOp::LessOrEqual, section_number(section));
        self.frame.jumps =
            Some(Jumps { target, sections, current: 0, section_end: pass_end, pass_end, backward: None });
        let (pass, ()) = self.apart(|this| {
            for (section, statements) in statements.split(|statement| label(statement).is_some()).enumerate() {
                let end = this.result.body.new_label();
                this.frame.jumps.iter_mut().for_each(|jumps| (jumps.current, jumps.section_end) = (section, end));
                let body = this.nested(statements);
                let guarded = vec![Statement::branch(this.origin, is_due(section), body, Vec::new())];
                let title = section.checked_sub(1).map(|at| format!("{}:", names[at].text)).unwrap_or_default();
                this.emit_block(Some(end), BlockKind::Section, title, guarded);
            }
            this.assign(target, section_number(names.len() + 1));
        });
        self.assign(target, section_number(0));
        let (body, ()) = self.apart(|this| this.emit_block(Some(pass_end), BlockKind::Plain, String::new(), pass));
        match self.frame.jumps.take().and_then(|jumps| jumps.backward) {
            Some(origin) => {
                let repeated =
                    Loop { label: self.result.body.new_label(), condition: is_due(names.len()), body, counted: false };
                self.output.push(Statement { kind: StatementKind::Loop(Box::new(repeated)), origin });
            }
            None => self.output.extend(body),
        }
    }

    pub(super) fn jump(&mut self, label: &Name) -> Lower<()> {
        let found = self.frame.jumps.as_mut().and_then(|jumps| Some((*jumps.sections.get(&label.key())?, jumps)));
        let (section, jumps) =
            found.ok_or_else(|| UNKNOWN_NAME.at(label.span, format!("There is no label `{}`.", label.text)))?;
        let is_backward = section <= jumps.current;
        jumps.backward = jumps.backward.or(is_backward.then_some(self.origin));
        let (target, end) = (jumps.target, if is_backward { jumps.pass_end } else { jumps.section_end });
        self.assign(target, section_number(section));
        self.emit(StatementKind::Leave(end));
        Ok(())
    }
}
