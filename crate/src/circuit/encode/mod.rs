//! Bit-blasts a scan body.

use super::{Circuit, Lit};
use crate::scan::{Event, LabelId, ScanBody, VarId};
use rustc_hash::FxHashMap;

/// How many passes of each loop are encoded exactly.
///
/// A pass whose condition is the constant TRUE costs nothing of this allowance, so a FOR with constant bounds unrolls
/// whole. Past the allowance the loop is *cut*: what it writes takes any value, one more pass runs from there, and the
/// scan goes on only if that leaves the loop. So the circuit has every real run, and perhaps more.
#[derive(Clone, Debug, Default)]
pub struct Unrolling {
    pub passes: FxHashMap<LabelId, u32>,
    /// For loops that `passes` does not name.
    pub default_passes: u32,
}

pub struct Encoding {
    pub circuit: Circuit,
    /// For each event asked for: true in a scan where it happens, if the assumptions have held up to and in that scan
    /// and the run has not ended before. A cut counts as `Hang`, and as `Overrun` unless the loop is `counted`.
    pub events: Vec<Lit>,
    /// Whether this scan's inputs meet the assumptions, given the latches.
    pub assumed: Lit,
    /// Whether every earlier scan met the assumptions and completed. It depends on latches only.
    pub alive: Lit,
    /// For each loop that may be cut: true in a scan where it is.
    pub cuts: Vec<(LabelId, Lit)>,
    /// The circuit inputs of each input variable, least significant first. Other circuit inputs belong to cuts and stubs.
    pub inputs: Vec<(VarId, Vec<Lit>)>,
    /// The latches of each state variable, least significant first. A clock may count scans, in fewer bits.
    pub state: Vec<(VarId, Vec<Lit>)>,
}

/// The circuit would be past the size limit, or the time ran out while it was built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abandoned {
    TooLarge,
    OutOfTime,
}

pub fn encode(
    _body: &ScanBody,
    _events: &[Event],
    _unrolling: &Unrolling,
    _narrow_clocks: bool,
    _should_stop: &dyn Fn() -> bool,
) -> Result<Encoding, Abandoned> {
    Err(Abandoned::TooLarge)
}
