//! A scan body as a circuit, whole and reduced, and the way back from a circuit's run to the body's inputs.

use super::confirm::{Confirmer, Rejection};
use super::describe::Names;
use super::target::LEFT_OUT;
use super::{Obstacle, Settings, TargetId, twins};
use crate::circuit::encode::{Abandoned, Encoding, Field, Unrolling, encode, finite};
use crate::circuit::reduce::{Projection, constant_and_equal_latches, merge};
use crate::circuit::{Circuit, Lit, Node};
use crate::engine::{Run, Simulator};
use crate::report::Statistics;
use crate::sat::{Budget, MILLISECOND};
use crate::scan::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

const FIRST_PASSES: u32 = 4;
const MAX_PASSES: u32 = 65_536;

pub struct Model {
    /// Its circuit has moved to `whole`.
    pub encoding: Encoding,
    pub whole: Rc<Circuit>,
    /// Its roots are the targets, and last whether no loop has been cut so far.
    pub reduced: Projection,
    pub confirmer: RefCell<Confirmer>,
    pub unrolling: Unrolling,
    pub names: OnceCell<Names>,
    fresh: OnceCell<Machine>,
    influence: OnceCell<Influence>,
    pub seconds_encoding: f64,
    pub seconds_reducing: f64,
}

impl From<Rejection> for Obstacle {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::OutOfTime => Self::Time,
            Rejection::Fails(obligation) => Self::Internal(obligation),
        }
    }
}

impl Model {
    pub fn first(body: &ScanBody, targets: &[Event], settings: Settings) -> Result<Self, Obstacle> {
        Self::new(body, targets, Unrolling { default_passes: FIRST_PASSES, ..Unrolling::default() }, settings)
    }

    pub fn new(body: &ScanBody, targets: &[Event], unrolling: Unrolling, settings: Settings) -> Result<Self, Obstacle> {
        let (now, should_stop) = (settings.deadline.now, || settings.deadline.has_passed());
        if should_stop() {
            return Err(Obstacle::Time);
        }
        let (started, influence) = (now(), OnceCell::new());
        let cone = settings.techniques.cone.then(|| body.cone(targets, influence.get_or_init(|| Influence::of(body))));
        let encoded =
            encode(cone.as_ref().unwrap_or(body), targets, &unrolling, settings.techniques.narrow_clocks, &should_stop);
        let mut encoding = encoded.map_err(|abandoned| match abandoned {
            Abandoned::TooLarge => Obstacle::CircuitSize,
            Abandoned::OutOfTime => Obstacle::Time,
            Abandoned::Inconsistent => Obstacle::Internal("a value left the range worked out for it"),
        })?;
        // Should one be asked about after all, it must not be proved.
        let left_out = encoding.events.iter_mut().zip(targets).filter(|(_, event)| **event == LEFT_OUT);
        left_out.for_each(|(signal, _)| *signal = Lit::TRUE);
        let roots = [&encoding.events[..], &[never_cut(&mut encoding.circuit, &encoding.cuts)]].concat();
        let (whole, encoded) = (Rc::new(std::mem::take(&mut encoding.circuit)), now());
        let merges = settings.techniques.merge_latches && encoding.events.iter().any(|&event| event != Lit::FALSE);
        let equalities = if merges { constant_and_equal_latches(&whole, should_stop) } else { Vec::new() };
        let equalities =
            if merges { twins::strengthen(body, &encoding, &whole, equalities, settings.deadline) } else { equalities };
        if should_stop() {
            return Err(Obstacle::Time);
        }
        let reduced = merge(&whole, &roots, &equalities);
        let confirmer = Confirmer::new(&whole, equalities, &mut Budget::new(u64::MAX, settings.deadline))?;
        Ok(Self {
            encoding,
            whole,
            reduced,
            confirmer: confirmer.into(),
            unrolling,
            names: OnceCell::new(),
            fresh: OnceCell::new(),
            influence,
            seconds_encoding: encoded - started,
            seconds_reducing: now() - encoded,
        })
    }

    /// Notes its size, and the time that it took.
    pub fn count_in(&self, statistics: &mut Statistics) {
        statistics.state_bits = self.whole.latches.len();
        statistics.reduced_state_bits = self.reduced.circuit.latches.len();
        statistics.gates = self.whole.aig.nodes().len() - self.whole.latches.len() - self.whole.inputs.len() - 1;
        statistics.count("encode", self.seconds_encoding);
        statistics.count("reduce", self.seconds_reducing);
    }

    /// The interpreter at power-up.
    pub fn fresh(&self, body: &ScanBody) -> &Machine {
        self.fresh.get_or_init(|| Machine::lean(body))
    }

    pub fn influence(&self, body: &ScanBody) -> &Influence {
        self.influence.get_or_init(|| Influence::of(body))
    }

    /// The signal of the whole circuit that is true when a target's event happens.
    pub fn event(&self, target: TargetId) -> Lit {
        self.encoding.events[target.index()]
    }

    /// The same in the reduced circuit.
    pub fn reduced_event(&self, target: TargetId) -> Lit {
        self.reduced.roots[target.index()]
    }

    /// The signal of the reduced circuit that is true until a loop is first cut.
    pub fn reduced_never_cut(&self) -> Option<Lit> {
        self.reduced.roots.last().copied()
    }

    /// The inputs of a run of the whole circuit.
    pub fn stimulus(&self, body: &ScanBody, run: &Run) -> Stimulus {
        let (known_texts, mut invented) = (self.encoding.known_texts, FxHashMap::default());
        let mut other_texts = texts::others(known_texts);
        let mut number = |field: &Field, set: &FxHashSet<u32>| {
            let is_set =
                |bit: Lit| matches!(self.whole.aig.node(bit), Node::Input(at) | Node::Latch(at) if set.contains(&at));
            let number = field.bits.iter().rev().fold(0, |number, &bit| number << 1 | Bits::from(is_set(bit)));
            if body.variable(field.variable).ty.is_string() && number >= known_texts {
                return *invented.entry(number).or_insert_with(|| other_texts.next().unwrap_or(0));
            }
            number
        };
        let start = run.start.iter().copied().collect();
        let free = self.encoding.state.iter().filter(|field| body.variable(field.variable).initial.is_none());
        let mut stimulus = Stimulus {
            start: free.map(|field| (field.variable, number(field, &start))).collect(),
            ..Stimulus::default()
        };

        let mut held = vec![0; self.encoding.inputs.len()];
        for (inputs, scans) in &run.holds {
            let (set, mut values) = (inputs.iter().copied().collect(), Vec::new());
            for (field, held) in self.encoding.inputs.iter().zip(&mut held) {
                let (variable, bits) = (body.variable(field.variable), number(field, &set));
                let bits = if variable.ty.is_real() && variable.role != Role::Internal {
                    finite(variable.ty, bits)
                } else {
                    bits
                };
                if std::mem::replace(held, bits) != bits {
                    values.push((field.variable, bits));
                }
            }
            if !values.is_empty() {
                stimulus.changes.push(InputChange { scan: stimulus.scans + 1, values });
            }
            stimulus.scans += scans;
        }
        stimulus
    }

    /// The loops that are cut in a run of the whole circuit. For a very long run, all that can be.
    pub fn loops_cut(&self, run: &Run, settings: Settings) -> FxHashSet<LabelId> {
        let (cuts, mut found) = (&self.encoding.cuts, FxHashSet::default());
        let (mut simulator, mut state) = (Simulator::new(&self.whole), run.first_state(&self.whole));
        let mut budget = Budget::new(200 * MILLISECOND, settings.deadline);
        for inputs in run.inputs() {
            if cuts.is_empty() || budget.is_spent() {
                return cuts.iter().map(|&(label, _)| label).collect();
            }
            state = simulator.step(&state, inputs, &mut budget);
            found.extend(cuts.iter().filter(|(_, cut)| simulator.holds(*cut)).map(|(label, _)| label));
        }
        found
    }

    /// An unrolling with more passes of these loops. None if all are at the limit.
    pub fn deepened(&self, loops: &FxHashSet<LabelId>) -> Option<Unrolling> {
        let mut unrolling = self.unrolling.clone();
        let growing = loops.iter().map(|&label| (label, self.unrolling.of(label) * 4));
        unrolling.passes.extend(growing.filter(|&(_, passes)| passes <= MAX_PASSES));
        (unrolling.passes != self.unrolling.passes).then_some(unrolling)
    }
}

fn never_cut(circuit: &mut Circuit, cuts: &[(LabelId, Lit)]) -> Lit {
    let is_cut = circuit.aig.any(cuts.iter().map(|&(_, cut)| cut));
    let before = if is_cut == Lit::FALSE { Lit::TRUE } else { circuit.add_latch(Some(true)) };
    let so_far = circuit.aig.and(before, !is_cut);
    circuit.set_next(before, so_far);
    so_far
}
