//! Random inputs for 64 runs at once. As in a plant, many stay put, and numbers lean to the limits that matter.

use super::Inputs;
use super::run::indices_where;
use crate::circuit::{Circuit, Lit, Node, Register};
use crate::sat::Budget;
use fastrand::Rng;

pub struct RandomInputs {
    pub random: Rng,
    /// For each input, one bit for each run.
    pub words: Vec<u64>,
    /// For each input, the runs in which it changes.
    lively: Vec<u64>,
}

impl RandomInputs {
    pub fn new(circuit: &Circuit, seed: u64, budget: &mut Budget) -> Self {
        let mut random = Rng::with_seed(seed);
        // In the lowest runs nearly all inputs are false, and in the next nearly all are true.
        let mut first = || {
            let [even, rare] = [random.u64(..), random.u64(..) & random.u64(..) & random.u64(..)];
            rare & 0xFF | !rare & 0xFF00 | even << 16
        };
        let words = circuit.inputs.iter().map(|_| first()).collect();
        let lively = circuit.inputs.iter().map(|_| random.u64(..) | 0xFFFF << 48).collect();
        let mut inputs = Self { random, words, lively };
        circuit.ports.iter().for_each(|port| inputs.choose_numbers(circuit, port, u64::MAX, budget));
        inputs
    }

    pub fn change(&mut self, circuit: &Circuit, budget: &mut Budget) {
        let before = self.words.clone();
        for (word, lively) in self.words.iter_mut().zip(&self.lively) {
            *word ^= self.random.u64(..) & lively;
        }
        budget.spend_on(before.len() + 10, 6);
        for port in &circuit.ports {
            let indices: Vec<usize> = port.bits.iter().filter_map(|&bit| input_index(circuit, bit)).collect();
            indices.iter().for_each(|&index| self.words[index] = before[index]);
            let runs = self.random.u64(..) & indices.first().map_or(0, |&index| self.lively[index]);
            self.choose_numbers(circuit, port, runs, budget);
        }
    }

    fn choose_numbers(&mut self, circuit: &Circuit, port: &Register, runs: u64, budget: &mut Budget) {
        budget.spend_on(runs.count_ones() as usize * port.bits.len(), 4);
        for run in (0..64).filter(|run| runs >> run & 1 == 1) {
            let number = match (self.random.u8(..8), self.random.choice(&port.thresholds)) {
                (0..4, Some(threshold)) => (threshold - self.random.i128(0..2)) as u64,
                (0..6, _) => self.random.u64(..) >> self.random.u32(64 - port.bits.len().clamp(1, 64) as u32..64),
                _ => self.random.u64(..),
            };
            for (place, &bit) in port.bits.iter().enumerate().take(64) {
                if let Some(index) = input_index(circuit, bit) {
                    self.words[index] = self.words[index] & !(1 << run) | (number >> place & 1) << run;
                }
            }
        }
    }
}

/// One run's share of some input words.
pub fn of_run(words: &[u64], run: u32) -> Inputs {
    indices_where(words, |word| word >> run & 1 == 1)
}

fn input_index(circuit: &Circuit, bit: Lit) -> Option<usize> {
    match circuit.aig.node(bit) {
        Node::Input(index) => Some(index as usize),
        _ => None,
    }
}
