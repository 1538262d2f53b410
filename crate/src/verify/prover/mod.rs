//! Decides whether events can happen in a scan body. Every answer is confirmed before it is given.

use crate::scan::{Event, OriginId, ScanBody, Stimulus};
use std::ops::ControlFlow;

/// Seconds since any fixed moment. The library has no clock of its own.
pub type Now = fn() -> f64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    Auto,
    Bmc,
    KInduction,
    Pdr,
    Simulation,
    Paths,
    Simplify,
}

/// Speed-ups that can be turned off, so that tests can show that none changes a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Techniques {
    /// Constant and equivalent latches.
    pub merge_latches: bool,
    /// Clocks count scans in few bits.
    pub narrow_clocks: bool,
    pub abstraction: bool,
    pub leaps: bool,
    /// A proved target helps with the others.
    pub lemmas: bool,
}

impl Default for Techniques {
    fn default() -> Self {
        Self { merge_latches: true, narrow_clocks: true, abstraction: true, leaps: true, lemmas: true }
    }
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub strategy: Strategy,
    /// Scans for BMC and paths, and the largest k for k-induction.
    pub unwind: Option<u32>,
    pub techniques: Techniques,
    /// Whether a run of up to 60 scans must be a shortest one. Turning this off saves time.
    pub shortest: bool,
    /// Work for each target, in units of about a millisecond that are the same on every machine.
    pub effort: Option<u64>,
    pub now: Now,
    /// On the clock of `now`.
    pub deadline: f64,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// The interpreter met the event in the last scan of this run, at this statement.
    Reached { stimulus: Stimulus, origin: OriginId, engine: &'static str },
    /// No run of any length has the event.
    Unreachable(Proof),
    /// No run of up to this many scans has it.
    Bounded { scans: u64, engine: &'static str },
    /// `scans` is how deep the search was complete. `reason` says what stopped it, and `advice` what to try.
    Unknown { scans: u64, reason: String, advice: String, internal_error: bool },
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub engine: &'static str,
    /// The depth of the induction, for k-induction.
    pub k: Option<u32>,
    /// Facts that hold between scans, in the user's names.
    pub invariant: Vec<String>,
    /// Indices of the targets, proved earlier, that this proof uses.
    pub lemmas: Vec<usize>,
    pub certificate: CertificateText,
}

/// The whole certificate. The part that all proofs of a program share may be long, so it is joined only on demand.
#[derive(Clone, Debug, Default)]
pub struct CertificateText {
    own: String,
    shared: std::rc::Rc<str>,
}

impl std::fmt::Display for CertificateText {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}{}", self.own, self.shared)
    }
}

/// Whether the assumptions always leave some input possible.
#[derive(Clone, Debug)]
pub enum DeadEnd {
    Never,
    /// No first scan meets them.
    AtPowerUp,
    /// After this run no input meets them.
    After(Stimulus),
    Undecided,
}

pub enum Update<'a> {
    /// A target, by its index, has its final outcome.
    Decided(usize, &'a Outcome),
    /// Sent a few times a second: how deep the search is complete for a target that is still open.
    Searching { target: usize, scans: u64 },
}

#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub state_bits: usize,
    pub reduced_state_bits: usize,
    pub gates: usize,
    /// Seconds spent on each of "encode", "reduce", "search" and "confirm".
    pub stages: Vec<(&'static str, f64)>,
}

/// Gives one outcome for each target. If `observe` breaks, the targets that are still open come back unknown.
pub fn prove(
    _body: &ScanBody,
    targets: &[Event],
    _settings: Settings,
    observe: &mut dyn FnMut(Update) -> ControlFlow<()>,
) -> (Vec<Outcome>, Statistics) {
    let reason = "No engine is registered.".to_owned();
    let unknown = Outcome::Unknown { scans: 0, reason, advice: String::new(), internal_error: false };
    let _ = (0..targets.len()).try_for_each(|target| observe(Update::Decided(target, &unknown)));
    (vec![unknown; targets.len()], Statistics::default())
}

pub fn dead_end(_body: &ScanBody, _settings: Settings) -> DeadEnd {
    DeadEnd::Undecided
}
