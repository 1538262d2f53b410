//! One run of a circuit, made a scan or a leap at a time.

use super::period::PeriodWatch;
use crate::circuit::{Circuit, Lit};
use crate::engine::registers::{counting, interval, last_that_holds, latches_of, read, write};
use crate::engine::{Inputs, Run, Simulator};
use crate::sat::Budget;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Over a year, at 10 ms a scan.
const MAX_SCANS: u64 = 1 << 32;
/// A cycle of several inputs is recorded scan by scan.
const MAX_HOLDS: usize = 1 << 20;
/// A leap runs its period some twenty times, and cannot pause.
const MAX_GATES_OF_A_PERIOD: u64 = 2_000_000;
/// A leap by periods costs about a stride for each scan of the period. One of more scans than this waits until the
/// walk has made as many strides, since the run may well end sooner.
const SHORT_PERIOD: u64 = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stride {
    /// The last scan was bad.
    Bad,
    /// The state is as it was, or the run may grow no longer.
    Still,
    Stepped,
    /// These registers advanced, by so much in each cycle.
    Leapt(Vec<(usize, i128)>),
}

pub struct Walk {
    circuit: Rc<Circuit>,
    bad: Lit,
    simulator: Simulator,
    counts: Vec<bool>,
    pub state: Vec<bool>,
    pub run: Run,
    scans: u64,
    strides: u64,
    may_leap: bool,
    periods: PeriodWatch,
}

impl Walk {
    /// Starts where `start` does.
    pub fn new(circuit: &Rc<Circuit>, bad: Lit, start: &Run) -> Self {
        Self {
            circuit: Rc::clone(circuit),
            bad,
            simulator: Simulator::new(circuit),
            counts: latches_of(circuit, counting(circuit)),
            state: start.first_state(circuit),
            run: Run { start: start.start.clone(), ..Run::default() },
            scans: 0,
            strides: 0,
            may_leap: true,
            periods: PeriodWatch::default(),
        }
    }

    pub fn leaping(self, may_leap: bool) -> Self {
        Self { may_leap, ..self }
    }

    pub fn scans(&self) -> u64 {
        self.scans
    }

    /// The signals of the last scan that was stepped.
    pub fn last_scan(&self) -> &Simulator {
        &self.simulator
    }

    /// Runs one scan, and gives whether it was bad.
    pub fn step(&mut self, inputs: &Inputs, budget: &mut Budget) -> bool {
        self.state = self.simulator.step(&self.state, inputs, budget);
        self.run.hold(inputs, 1);
        self.scans += 1;
        self.simulator.holds(self.bad)
    }

    /// Runs a cycle of inputs once. If that only advanced clocks and counters, leaps on as [`Self::leap`] does.
    pub fn stride(
        &mut self,
        cycle: &[Inputs],
        arrived: &mut dyn FnMut(&[bool], &mut Budget) -> bool,
        budget: &mut Budget,
    ) -> Stride {
        if self.scans >= MAX_SCANS || self.run.holds.len() >= MAX_HOLDS {
            return Stride::Still;
        }
        let before = self.state.clone();
        let cycle = self.simplest(cycle, budget);
        if cycle.iter().any(|inputs| self.step(inputs, budget)) {
            return Stride::Bad;
        }
        match self.leap(&before, cycle, u64::MAX, arrived, budget) {
            Stride::Still => Stride::Still,
            stride => self.leap_periods(u64::MAX, arrived, budget).unwrap_or(stride),
        }
    }

    /// If the states since this was last asked have come round, leaps on by whole periods, for up to `most` scans.
    pub fn leap_periods(
        &mut self,
        most: u64,
        arrived: &mut dyn FnMut(&[bool], &mut Budget) -> bool,
        budget: &mut Budget,
    ) -> Option<Stride> {
        budget.spend_on(self.state.len(), 4);
        self.strides += 1;
        let (before, period) = self.periods.see(&self.circuit, &self.counts, &self.state, self.scans)?;
        let is_worthwhile = period <= SHORT_PERIOD.max(self.strides)
            && period.saturating_mul(self.circuit.aig.nodes().len() as u64) <= MAX_GATES_OF_A_PERIOD;
        (self.may_leap && is_worthwhile && period > 1 && before != self.state).then_some(())?;
        let latest = self.run.holds.iter().rev().flat_map(|(inputs, scans)| (0..*scans).map(move |_| inputs));
        let mut cycle = Vec::from_iter(latest.take(period as usize).cloned());
        cycle.reverse();
        if !is_steady(&cycle) {
            // A slow task reads its inputs in only some scans, so they can as well be held throughout.
            let all = BTreeSet::from_iter(cycle.iter().flat_map(|inputs| inputs.iter().copied()));
            let held = vec![Inputs::from_iter(all); cycle.len()];
            let mut end = |cycle: &[Inputs]| {
                cycle.iter().fold(self.state.clone(), |state, inputs| self.simulator.step(&state, inputs, budget))
            };
            cycle = if end(&held) == end(&cycle) { held } else { cycle };
        }
        Some(self.leap(&before, &cycle, most / period, arrived, budget)).filter(|it| matches!(it, Stride::Leapt(_)))
    }

    /// One of the cycle's inputs, if holding it does as much. A trace lists every change of a cycle.
    fn simplest<'a>(&mut self, cycle: &'a [Inputs], budget: &mut Budget) -> &'a [Inputs] {
        if cycle.len() == 1 {
            return cycle;
        }
        let mut end = |inputs: &[Inputs]| {
            let scans = inputs.iter().cycle().take(cycle.len());
            scans.fold(self.state.clone(), |state, inputs| self.simulator.step(&state, inputs, budget))
        };
        let wanted = end(cycle);
        cycle.chunks(1).find(|held| end(held) == wanted).unwrap_or(cycle)
    }

    /// Holds the inputs for so many scans, or until one is bad, and gives whether one was.
    pub fn hold(&mut self, inputs: &Inputs, scans: u64, budget: &mut Budget) -> bool {
        let end = self.scans.saturating_add(scans).min(MAX_SCANS);
        self.periods = PeriodWatch::default();
        while self.scans < end && !budget.is_spent() {
            let before = self.state.clone();
            if self.step(inputs, budget) {
                return true;
            }
            self.leap(&before, std::slice::from_ref(inputs), end - self.scans, &mut |_, _| false, budget);
            self.leap_periods(end - self.scans, &mut |_, _| false, budget);
        }
        false
    }

    /// After a cycle that led from `before` to the present state, repeats it up to `most` times, for as long as it has
    /// the same effect. It stops short of every threshold, and at the first state of which `arrived` holds.
    pub fn leap(
        &mut self,
        before: &[bool],
        cycle: &[Inputs],
        most: u64,
        arrived: &mut dyn FnMut(&[bool], &mut Budget) -> bool,
        budget: &mut Budget,
    ) -> Stride {
        budget.spend_on(before.len() + 20, 8);
        if before == self.state {
            return Stride::Still;
        }
        if !self.may_leap || (0..before.len()).any(|latch| before[latch] != self.state[latch] && !self.counts[latch]) {
            return Stride::Stepped;
        }
        let circuit = Rc::clone(&self.circuit);
        let movement = |register| (register, read(&circuit, register, &self.state) - read(&circuit, register, before));
        let moves: Vec<(usize, i128)> = counting(&circuit).map(movement).filter(|&(_, delta)| delta != 0).collect();
        let room = if is_steady(cycle) { MAX_SCANS } else { MAX_HOLDS as u64 } / cycle.len() as u64;
        let limit =
            moves.iter().map(|&(register, delta)| self.clear_cycles(register, delta)).fold(most.min(room), u64::min);

        let here = self.state.clone();
        let after = |cycles: u64| {
            let mut state = here.clone();
            for &(register, delta) in &moves {
                write(&circuit, register, &mut state, read(&circuit, register, &here) + delta * i128::from(cycles));
            }
            state
        };
        let cycles = last_that_holds(limit, |cycles| {
            let mut state = after(cycles - 1);
            let quiet = !arrived(&state, budget)
                && cycle.iter().all(|inputs| {
                    state = self.simulator.step(&state, inputs, budget);
                    !self.simulator.holds(self.bad)
                });
            quiet && state == after(cycles)
        });
        if cycles == 0 {
            return Stride::Stepped;
        }
        match cycle {
            [inputs, ..] if is_steady(cycle) => self.run.hold(inputs, cycles * cycle.len() as u64),
            _ => (0..cycles).flat_map(|_| cycle).for_each(|inputs| self.run.hold(inputs, 1)),
        }
        (self.state, self.run.has_leaps) = (after(cycles), true);
        self.scans += cycles * cycle.len() as u64;
        Stride::Leapt(moves)
    }

    /// How often a register can move by `delta` and stay short of its next threshold and of the end of its range.
    fn clear_cycles(&self, index: usize, delta: i128) -> u64 {
        let register = &self.circuit.registers[index];
        let value = read(&self.circuit, index, &self.state);
        // A threshold that the last cycle crossed shows only in this one.
        let (low, high) = interval(register, value - delta);
        let distance = if delta > 0 { high - value } else { value - low };
        u64::try_from((distance / delta.abs()).max(0)).unwrap_or(u64::MAX)
    }
}

fn is_steady(cycle: &[Inputs]) -> bool {
    cycle.windows(2).all(|pair| pair[0] == pair[1])
}
