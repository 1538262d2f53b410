//! A bad run of the abstract circuit, cut down to what each of its scans relies on.

use super::model::{Goal, Model};
use crate::circuit::{Circuit, Lit, Node};
use crate::engine::justify::justify;
use crate::engine::registers::{holds_in, number, read};
use crate::engine::{Inputs, Run, Simulator};
use crate::sat::Budget;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// One scan of a plan, in terms of the real circuit.
pub struct Stage {
    /// Latches, or negations, that are true before it.
    pub needs: Vec<Lit>,
    pub inputs: Inputs,
    /// Hidden registers, each with a value at which the scan goes as planned.
    pub wants: Vec<(usize, i128)>,
}

pub struct Plan {
    pub goal: Goal,
    pub stages: Vec<Stage>,
}

impl Plan {
    pub fn new(model: &Model, goal: Goal, start: Vec<bool>, run: &Run, budget: &mut Budget) -> Self {
        let mut simulator = Simulator::new(&model.circuit);
        let mut scans = Vec::new();
        run.inputs().fold(start, |state, inputs| {
            let next = simulator.step(&state, inputs, budget);
            scans.push((state, inputs));
            next
        });

        let mut roots = vec![goal.abstracted];
        let mut stages = Vec::new();
        for (state, inputs) in scans.into_iter().rev() {
            simulator.step(&state, inputs, budget);
            let leaves = justify(&model.circuit, &simulator, std::mem::take(&mut roots), budget);
            let origin = |index: u32| model.origins.inputs[index as usize];
            let (mut needs, mut pressed, mut registers) = (Vec::new(), Vec::new(), BTreeSet::new());
            for leaf in leaves {
                let Node::Input(index) = model.circuit.aig.node(leaf) else {
                    roots.push(model.circuit.next(leaf));
                    needs.push(model.origins.of_latch(leaf));
                    continue;
                };
                match model.real.aig.node(origin(index)) {
                    Node::Input(real) => pressed.extend((!leaf.is_negated()).then_some(real)),
                    _ => registers.extend(model.hidden.get(&origin(index).node()).copied()),
                }
            }
            let true_nodes: FxHashSet<usize> = inputs.iter().map(|&index| origin(index).node()).collect();
            let value = |index: usize| {
                number(&model.real.registers[index], |bit| true_nodes.contains(&bit.node()) != bit.is_negated())
            };
            let wants = registers.into_iter().map(|register| (register, value(register))).collect();
            stages.push(Stage { needs, inputs: pressed.into(), wants });
        }
        stages.reverse();
        Self { goal, stages }
    }

    /// The last stage whose needs a state meets.
    pub fn stage_of(&self, circuit: &Circuit, state: &[bool]) -> Option<usize> {
        self.stages.iter().rposition(|stage| stage.needs.iter().all(|&need| holds_in(circuit, state, need)))
    }
}

impl Stage {
    /// The registers that must still move, each with whether it must go up. Those with a threshold in the way are the
    /// likely obstacles, so the others are listed only if there is none.
    pub fn awaited(&self, circuit: &Circuit, state: &[bool]) -> Vec<(usize, bool)> {
        let gaps = self.wants.iter().map(|&(register, wanted)| (register, read(circuit, register, state), wanted));
        let (blocked, others): (Vec<_>, Vec<_>) =
            gaps.filter(|gap| gap.1 != gap.2).partition(|&(index, now, wanted)| {
                circuit.registers[index].thresholds.iter().any(|&threshold| (now >= threshold) != (wanted >= threshold))
            });
        let chosen = if blocked.is_empty() { others } else { blocked };
        chosen.into_iter().map(|(register, now, wanted)| (register, wanted > now)).collect()
    }
}
