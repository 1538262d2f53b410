//! Rewrites the statements of a scan body.

use super::{Expr, ExprKind, Few, Statement, StatementKind};
use smallvec::smallvec;

/// Hands each statement, inner ones first, to `edit`, which puts what stands for it into the list.
pub fn edit_statements(statements: &mut Vec<Statement>, edit: &mut impl FnMut(Statement, &mut Vec<Statement>)) {
    for mut statement in std::mem::take(statements) {
        statement.bodies_mut().into_iter().for_each(|body| edit_statements(body, edit));
        edit(statement, statements);
    }
}

impl Statement {
    pub fn bodies_mut(&mut self) -> Few<&mut Vec<Self>> {
        match &mut self.kind {
            StatementKind::If { branches, otherwise } => {
                branches.iter_mut().map(|(_, body)| body).chain([otherwise]).collect()
            }
            StatementKind::Loop(inner) => smallvec![&mut inner.body],
            StatementKind::Block(inner) => smallvec![&mut inner.body],
            _ => Few::new(),
        }
    }

    /// The value that it assigns, or the conditions that it tests.
    pub fn values_mut(&mut self) -> Few<&mut Expr> {
        match &mut self.kind {
            StatementKind::Assign(_, value) | StatementKind::Assume(value) => smallvec![value],
            StatementKind::If { branches, .. } => branches.iter_mut().map(|(condition, _)| condition).collect(),
            StatementKind::Loop(inner) => smallvec![&mut inner.condition],
            _ => Few::new(),
        }
    }
}

impl Expr {
    pub fn operands_mut(&mut self) -> Few<&mut Self> {
        match &mut self.kind {
            ExprKind::Constant(_) => Few::new(),
            ExprKind::Read(place) => place.indices.iter_mut().map(|index| &mut index.value).collect(),
            ExprKind::Unary(_, inner) | ExprKind::Convert(_, inner) | ExprKind::Probe(_, inner) => {
                smallvec![&mut **inner]
            }
            ExprKind::Binary(_, left, right) | ExprKind::Compare(_, left, right) => {
                smallvec![&mut **left, &mut **right]
            }
            ExprKind::Select(condition, left, right) => smallvec![&mut **condition, &mut **left, &mut **right],
            ExprKind::Apply(_, operands) => operands.iter_mut().collect(),
        }
    }

    /// Calls `edit` on every part, inner ones first.
    pub fn edit(&mut self, edit: &mut impl FnMut(&mut Self)) {
        self.operands_mut().into_iter().for_each(|operand| operand.edit(edit));
        edit(self);
    }
}
