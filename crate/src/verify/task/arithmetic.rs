//! Gives a share of a target's work to the search for a proof in arithmetic, which needs no circuit.

use crate::linear::{Finding, Search};
use crate::report::Engine;
use crate::sat::{Budget, MILLISECOND, Work};
use crate::scan::{Event, Influence, ScanBody};
use crate::verify::{Obstacle, Outcome, Settings, describe};

/// Most targets are decided on the circuit sooner than this.
const HEAD_START: Work = 25 * MILLISECOND;
/// And the larger the body, the more it costs to find its cone.
const HEAD_START_OF_A_VARIABLE: Work = 5_000;

/// Up to this it has half of the work, and then a third. Most of what it proves, it proves by then.
const EARLY: Work = 100 * MILLISECOND;
/// A question that is asked aside with less than this would be over before it had begun.
const LEAST_EFFORT: Work = 500 * MILLISECOND;

#[derive(Default)]
pub struct Arithmetic {
    search: Option<Box<Search>>,
    has_ended: bool,
    spent: Work,
}

impl Arithmetic {
    pub fn is_wanted(settings: Settings) -> bool {
        settings.engine == Engine::Auto && settings.techniques.arithmetic
    }

    /// `spent` is all the work that the target has had.
    pub fn is_due(&self, body: &ScanBody, spent: Work, settings: Settings) -> bool {
        let head_start = HEAD_START + body.variables.len() as Work * HEAD_START_OF_A_VARIABLE;
        let turn = head_start + 2 * self.spent + self.spent.saturating_sub(EARLY);
        Self::is_wanted(settings)
            && (settings.is_shown || settings.effort >= LEAST_EFFORT)
            && !self.has_ended
            && spent >= turn
    }

    pub fn suspend(&mut self) {
        self.search = None;
    }

    pub fn memory(&self) -> usize {
        self.search.as_ref().map_or(0, |search| search.memory())
    }

    pub fn end(&mut self) {
        (self.search, self.has_ended) = (None, true);
    }

    pub fn work(
        &mut self,
        body: &ScanBody,
        influence: &Influence,
        event: Event,
        settings: Settings,
        budget: &mut Budget,
    ) -> Option<Outcome> {
        let before = budget.spent();
        self.search = self.search.take().or_else(|| Search::new(body, influence, event, budget).map(Box::new));
        let finding = self.search.as_mut().map_or(Finding::Exhausted, |search| search.work(body, budget));
        self.spent += budget.spent() - before;
        match finding {
            Finding::Paused => None,
            Finding::Proof(description) => {
                Some(Outcome::Unreachable(describe::arithmetic(description, settings.is_shown)))
            }
            Finding::Flawed => {
                Some(Outcome::Unknown { scans: 0, obstacle: Obstacle::Internal("a step of arithmetic is wrong") })
            }
            Finding::Exhausted => {
                self.end();
                None
            }
        }
    }
}
