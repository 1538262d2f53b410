//! The share of a task's work that goes to runs on the interpreter.

use crate::circuit::{Circuit, RegisterKind};
use crate::engine::Method;
use crate::explore::{Explorer, LONGEST_RUN};
use crate::report::Engine;
use crate::sat::{Budget, MILLISECOND, Work};
use crate::scan::{Event, Influence, ScanBody, Stimulus, replay};
use crate::verify::{Settings, Witness};

/// Up to this, it has as much work as the engines. Most of what it finds, it finds by then.
const HEAD_START: Work = 80 * MILLISECOND;
/// After that it has one part for this many of theirs.
const PARTS_OF_THE_ENGINES: Work = 7;
/// For a question that is asked aside, whose run may be followed scan by scan.
const LONGEST_RUN_ASIDE: u64 = 100_000;
const WORK_OF_A_START_FOR_A_VARIABLE: Work = 4_000;
/// A narrower number is a state or a step, as a rule.
const WIDTH_OF_DATA: usize = 16;

#[derive(Default)]
pub struct Exploring {
    explorer: Option<Box<Explorer>>,
    spent: Work,
    /// Whether it has given a run. One that does not replay rests on something that the next would too.
    is_over: bool,
}

/// Whether it counts or computes. On timers and Boolean logic alone, the engines are the faster.
pub fn computes(circuit: &Circuit) -> bool {
    !circuit.ports.is_empty()
        || circuit.registers.iter().any(|register| match register.kind {
            RegisterKind::Counter => true,
            RegisterKind::Data => register.bits.len() >= WIDTH_OF_DATA,
            RegisterKind::Clock { .. } => false,
        })
}

pub fn work_of_a_start(body: &ScanBody) -> Work {
    body.variables.len() as Work * WORK_OF_A_START_FOR_A_VARIABLE
}

pub fn explorer_of(cone: ScanBody, event: Event, settings: Settings) -> Explorer {
    let longest = if settings.effort == Work::MAX { LONGEST_RUN } else { LONGEST_RUN_ASIDE };
    Explorer::new(cone, event, longest, settings.techniques.acceleration)
}

/// Replays a run of a cone on the whole body.
pub fn confirm(body: &ScanBody, mut stimulus: Stimulus, event: Event, settings: Settings) -> Option<Witness> {
    let hit = replay(body, &stimulus, event, &|| settings.deadline.has_passed()).ok()?;
    stimulus.truncate(hit.scan);
    Some(Witness::new(stimulus, hit.origin, Method::Simulation))
}

impl Exploring {
    /// `spent` is the work of the whole task, and `circuit` what its engines search.
    pub fn is_due(&self, body: &ScanBody, circuit: &Circuit, spent: Work, settings: Settings) -> bool {
        let engines = spent.saturating_sub(self.spent);
        let start = if self.explorer.is_none() { work_of_a_start(body) } else { 0 };
        let suits = settings.engine == Engine::Simulation || (settings.engine == Engine::Auto && computes(circuit));
        settings.techniques.exploration
            && settings.is_shown
            && suits
            && !self.is_over
            && self.spent + start < engines.min(HEAD_START) + engines / PARTS_OF_THE_ENGINES
    }

    /// A run that it gives has been replayed.
    pub fn work(
        &mut self,
        body: &ScanBody,
        influence: &Influence,
        event: Event,
        settings: Settings,
        budget: &mut Budget,
    ) -> Option<Witness> {
        let before = budget.spent();
        let explorer = self.explorer.get_or_insert_with(|| {
            budget.spend(work_of_a_start(body));
            Box::new(explorer_of(body.cone(&[event], influence), event, settings))
        });
        let run = explorer.work(budget);
        self.spent += budget.spent() - before;
        let run = run?;
        (self.explorer, self.is_over) = (None, true);
        confirm(body, run, event, settings)
    }

    pub fn suspend(&mut self) {
        self.explorer = None;
    }
}
