//! Looks for runs on the interpreter before a circuit is built, where a scan costs far less than its gates.

use super::cost::{COSTLY, cost};
use super::task::exploring::{confirm, explorer_of, work_of_a_start};
use super::{Settings, TargetId, Targets, Witness};
use crate::report::Engine;
use crate::sat::{Budget, MILLISECOND, Work};
use crate::scan::{Influence, ScanBody};

/// About a tenth of the work of encoding and reducing one unit of [`cost`].
const EFFORT_FOR_A_UNIT: Work = 400;
const MAX_EFFORT: Work = 200 * MILLISECOND;
/// No one target has more than one part in this many.
const SHARES: Work = 3;

/// For the user's properties. Each run has been replayed.
pub fn find(body: &ScanBody, targets: &Targets, settings: Settings) -> Vec<(TargetId, Witness)> {
    let (wanted, mut found) = (Vec::from_iter(targets.ids().filter(|&it| targets.is_safety_property(it))), Vec::new());
    if settings.engine != Engine::Auto || !settings.techniques.exploration || wanted.is_empty() {
        return found;
    }
    let (cost_of_all, start) = (cost(&body.program), work_of_a_start(body));
    let effort = cost_of_all.saturating_mul(EFFORT_FOR_A_UNIT).min(MAX_EFFORT);
    if cost_of_all < COSTLY || effort < SHARES * start {
        return found;
    }
    let (influence, mut budget) = (Influence::of(body), Budget::new(effort, settings.deadline));
    for target in wanted {
        if budget.is_spent() || settings.deadline.has_passed() {
            break;
        }
        let event = targets.event(target);
        let cone = body.cone(&[event], &influence);
        budget.spend(start);
        let own_cost = cost(&cone.program);
        if own_cost >= COSTLY {
            let share = own_cost.saturating_mul(EFFORT_FOR_A_UNIT).min(effort) / SHARES;
            let run = budget.lend(share, |share| explorer_of(cone, event, settings).work(share));
            found.extend(run.and_then(|run| Some((target, confirm(body, run, event, settings)?))));
        }
    }
    found
}
