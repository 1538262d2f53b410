//! Proofs on slices, for a body whose whole circuit may be out of reach.

use super::{Outcome, Proof, Settings, TargetId, Targets, decide_all};
use crate::engine::{Method, Techniques};
use crate::sat::{Deadline, MILLISECOND, Work};
use crate::scan::slice::{Extent, slice};
use crate::scan::{Event, ScanBody, StatementKind};
use rustc_hash::FxHashMap;

const EFFORT: Work = 200 * MILLISECOND;
/// Of the time that is left, for one shortcut.
const SHARE_OF_TIME: f64 = 0.2;

pub fn share_of(deadline: Deadline) -> Deadline {
    let now = (deadline.now)();
    Deadline { at: now + (deadline.at - now) * SHARE_OF_TIME, ..deadline }
}

/// The proofs that are found. A run of a slice need not be one of the body, so it tells nothing.
pub fn prove(
    body: &ScanBody,
    targets: &Targets,
    chosen: &[TargetId],
    settings: Settings,
) -> FxHashMap<TargetId, Outcome> {
    let mut proofs = FxHashMap::default();
    for extent in [Extent::Values, Extent::Cone] {
        for &target in chosen {
            let event = targets.event(target);
            let suits = match event {
                Event::Overflow => false,
                Event::Flag(_) => extent == Extent::Cone,
                _ => true,
            };
            if suits && !settings.deadline.has_passed() && !proofs.contains_key(&target) {
                let deadline = share_of(settings.deadline);
                let effort = if matches!(event, Event::Flag(_)) { settings.effort } else { EFFORT };
                let (sliced, event) = slice(body, event, extent);
                // A slice has been pruned already.
                let techniques = Techniques { cone: false, ..settings.techniques };
                let outcome =
                    decide_all(&sliced, [event], Settings { deadline, techniques, ..settings.aside(effort) }).pop();
                proofs.extend(outcome.filter(Outcome::is_proof).map(|proof| (target, proof)));
            }
        }
    }
    proofs
}

/// Only a loop can hang or overrun, so a body that has none needs no circuit for that.
pub fn prove_without_a_loop(body: &ScanBody, targets: &Targets, chosen: &[TargetId]) -> FxHashMap<TargetId, Outcome> {
    let mut has_a_loop = false;
    body.walk(&mut |statement| has_a_loop |= matches!(statement.kind, StatementKind::Loop(_)));
    let proved =
        chosen.iter().filter(|&&it| !has_a_loop && matches!(targets.event(it), Event::Hang | Event::Overrun(_)));
    let proof = Proof { certificate: "The scan has no loop.\n".into(), ..Proof::by(Method::Simplify) };
    proved.map(|&target| (target, Outcome::Unreachable(proof.clone()))).collect()
}
