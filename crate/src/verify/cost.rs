//! A guess at the size of a body's circuit, for choosing what to try before it is built.

use crate::scan::{ExprKind, Statement, StatementKind};

/// About ten operations on reals. A circuit of less is built in a few milliseconds.
pub const COSTLY: u64 = 3_000;
/// A circuit of more may be out of reach.
pub const LARGE: u64 = 50_000;
const COST_OF_REAL_ARITHMETIC: u64 = 300;
const USUAL_PASSES: u64 = 16;

/// About how many operations on words the circuit has.
pub fn cost(statements: &[Statement]) -> u64 {
    let of_statement = |statement: &Statement| {
        let mut own = 1 + statement.target().map_or(0, |target| target.elements() as u64);
        for value in statement.expressions() {
            value.walk(&mut |part| {
                own = own.saturating_add(match &part.kind {
                    ExprKind::Binary(..) | ExprKind::Convert(..) if part.ty.is_real() => COST_OF_REAL_ARITHMETIC,
                    ExprKind::Read(place) => place.elements() as u64,
                    _ => 1,
                })
            });
        }
        let passes = if matches!(statement.kind, StatementKind::Loop(_)) { USUAL_PASSES } else { 1 };
        statement.bodies().into_iter().map(cost).fold(own, u64::saturating_add).saturating_mul(passes)
    };
    statements.iter().map(of_statement).fold(0, u64::saturating_add)
}
