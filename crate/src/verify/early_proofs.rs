//! Proofs in arithmetic where a circuit would be costly, or is out of reach.

use super::cost::{COSTLY, cost};
use super::slices::share_of;
use super::task::Arithmetic;
use super::{Outcome, Settings, TargetId, Targets};
use crate::sat::{Budget, MILLISECOND, Work};
use crate::scan::{ExprKind, Influence, ScanBody};
use std::cell::LazyCell;

/// About a tenth of the work of encoding one unit of [`cost`], of real arithmetic.
const EFFORT_FOR_A_UNIT: Work = 15_000;
const MAX_EFFORT: Work = 400 * MILLISECOND;
const EFFORT_WITH_NO_CIRCUIT: Work = 2_000 * MILLISECOND;
/// No one target has more than one part in this many.
const SHARES: Work = 3;

/// For the user's properties, in a program that computes with reals.
pub fn before_the_circuit(
    body: &ScanBody,
    targets: &Targets,
    open: impl Iterator<Item = TargetId>,
    settings: Settings,
) -> Vec<(TargetId, Outcome)> {
    let (units, mut has_reals) = (cost(&body.program), false);
    body.walk(&mut |statement| {
        for value in statement.expressions() {
            value.walk(&mut |part| has_reals |= part.ty.is_real() && matches!(part.kind, ExprKind::Binary(..)));
        }
    });
    let effort = if has_reals && units >= COSTLY { units.saturating_mul(EFFORT_FOR_A_UNIT).min(MAX_EFFORT) } else { 0 };
    prove(body, targets, open, effort, settings)
}

pub fn with_no_circuit(
    body: &ScanBody,
    targets: &Targets,
    open: impl Iterator<Item = TargetId>,
    settings: Settings,
) -> Vec<(TargetId, Outcome)> {
    prove(body, targets, open, EFFORT_WITH_NO_CIRCUIT, settings)
}

fn prove(
    body: &ScanBody,
    targets: &Targets,
    open: impl Iterator<Item = TargetId>,
    effort: Work,
    settings: Settings,
) -> Vec<(TargetId, Outcome)> {
    let (mut budget, mut proofs) = (Budget::new(effort.min(settings.effort), share_of(settings.deadline)), Vec::new());
    let influence = LazyCell::new(|| Influence::of(body));
    for target in open.filter(|&it| targets.is_safety_property(it)) {
        if !Arithmetic::is_wanted(settings) || budget.is_spent() || budget.deadline.has_passed() {
            break;
        }
        let outcome = budget.lend(effort / SHARES, |share| {
            Arithmetic::default().work(body, &influence, targets.event(target), settings, share)
        });
        proofs.extend(outcome.map(|outcome| (target, outcome)));
    }
    proofs
}
