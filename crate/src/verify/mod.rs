//! Decides whether events can happen in a scan body. Every answer is confirmed before it is given.

mod agenda;
mod confirm;
mod cost;
mod dead_end;
mod describe;
mod early_proofs;
mod early_runs;
mod exact;
mod liveness;
mod model;
mod outcome;
mod outposts;
mod schedule;
mod shares;
mod slices;
pub mod stretch;
mod target;
mod task;
mod twins;

#[cfg(test)]
pub use confirm::Confirmer;
pub use dead_end::DeadEnd;
pub use exact::exact_circuit;
pub use outcome::{Obstacle, Outcome, Proof, Witness, Worst};
pub use schedule::{Prover, Update, decide_all};
pub use shares::{Gist, Share};
pub use target::{TargetId, Targets};
pub use task::{Hint, SHORTEST_UP_TO};

use crate::engine::Techniques;
use crate::report::Engine;
use crate::sat::{Deadline, Work};

const DEFAULT_UNWIND: u32 = 20;

#[derive(Clone, Copy)]
pub struct Settings {
    pub engine: Engine,
    /// Scans for BMC and paths, and the largest k for k-induction.
    pub unwind: Option<u32>,
    pub techniques: Techniques,
    /// Whether the user will see the evidence. If so, a run of up to 60 scans is a shortest one, and proofs are worded.
    pub is_shown: bool,
    /// The most that one target may take.
    pub effort: Work,
    pub deadline: Deadline,
}

impl Settings {
    /// In scans, for an engine that has a bound.
    fn bound(self) -> u64 {
        self.unwind.unwrap_or(DEFAULT_UNWIND).into()
    }

    /// For a question that the user did not ask, and that may go unanswered.
    pub fn aside(self, effort: Work) -> Self {
        Self { engine: Engine::Auto, is_shown: false, effort, ..self }
    }
}
