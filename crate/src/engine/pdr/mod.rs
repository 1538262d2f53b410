//! Property-directed reachability (IC3). Each step asks the solver one question, so it can pause anywhere.

mod frames;
mod generalise;

use super::justify::justify;
use super::{Atom, Certificate, Checker, Inputs, Problem, Progress, Run, Simulator};
use crate::circuit::Lit;
use crate::sat::Budget;
use frames::{Cube, Entry, Frames, starts_false};
use generalise::Generalisation;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

/// States that lead to a bad scan, and so must be shown to be out of reach.
struct Obligation {
    cube: Cube,
    /// These take every state of the cube into the successor's, or make the scan bad if there is none.
    inputs: Inputs,
    successor: Option<usize>,
}

enum Phase {
    Block,
    Generalise { obligation: usize, work: Generalisation },
    Propagate { level: usize, untried: Vec<Cube> },
}

pub struct Pdr {
    problem: Problem,
    frames: Frames,
    simulator: Simulator,
    phase: Phase,
    obligations: Vec<Obligation>,
    /// The frame and the index of each open obligation: the lowest frame first, and in it the newest.
    queue: BinaryHeap<(Reverse<usize>, usize)>,
    activity: Vec<u32>,
}

type Step = ControlFlow<Progress>;

fn answered<T>(answer: Option<T>) -> ControlFlow<Progress, T> {
    answer.map_or(ControlFlow::Break(Progress::Paused), ControlFlow::Continue)
}

impl Pdr {
    pub fn new(problem: &Problem) -> Self {
        Self {
            problem: problem.clone(),
            frames: Frames::new(problem),
            simulator: Simulator::new(&problem.circuit),
            phase: Phase::Block,
            obligations: Vec::new(),
            queue: BinaryHeap::new(),
            activity: vec![0; problem.size()],
        }
    }

    fn block(&mut self, budget: &mut Budget) -> Step {
        let Some(&(Reverse(level), index)) = self.queue.peek() else {
            self.obligations.clear();
            if answered(self.frames.has_bad_state(budget))? {
                return self.add_obligation(None, self.frames.top(), budget);
            }
            self.frames.push();
            self.phase = Phase::Propagate { level: 0, untried: Vec::new() };
            return Step::Continue(());
        };
        let cube = &self.obligations[index].cube;
        if let Some(blocked) = self.frames.blocked_until(cube, level, budget) {
            self.queue.pop();
            self.postpone(index, blocked + 1);
            return Step::Continue(());
        }
        let Entry::Impossible(core) = answered(self.frames.entry(cube, level - 1, budget))? else {
            return self.add_obligation(Some(index), level - 1, budget);
        };
        self.queue.pop();
        self.phase = Phase::Generalise { obligation: index, work: Generalisation::new(core, level, &self.activity) };
        Step::Continue(())
    }

    /// Trying a blocked obligation in later frames finds runs that are longer than the frames are many.
    fn postpone(&mut self, obligation: usize, level: usize) {
        if level <= self.frames.top() {
            self.queue.push((Reverse(level), obligation));
        }
    }

    /// Lifts the solver's state to all those that its inputs take to the same place.
    fn add_obligation(&mut self, successor: Option<usize>, level: usize, budget: &mut Budget) -> Step {
        let circuit = &self.problem.circuit;
        let (state, inputs) = self.frames.solution();
        self.simulator.step(&state, &inputs, budget);
        let mut roots: Vec<Lit> = match successor {
            Some(index) => self.obligations[index].cube.iter().map(|&lit| circuit.next(lit)).collect(),
            None => vec![self.problem.bad],
        };
        roots.push(self.problem.known);
        let mut cube = justify(circuit, &self.simulator, roots, budget);
        cube.retain(|&leaf| circuit.latch_index(leaf).is_some());

        let obligation = Obligation { cube, inputs, successor };
        if level > 0 && obligation.cube.iter().any(|&lit| starts_false(circuit, lit)) {
            self.queue.push((Reverse(level), self.obligations.len()));
            self.obligations.push(obligation);
            return Step::Continue(());
        }
        let mut run = Run::starting(circuit, |latch| obligation.cube.binary_search(&latch).is_ok());
        let chain = std::iter::successors(Some(&obligation), |link| self.obligations.get(link.successor?));
        chain.for_each(|link| run.hold(&link.inputs, 1));
        Step::Break(Progress::Reached { run, engine: "pdr" })
    }

    fn step(&mut self, budget: &mut Budget) -> Step {
        match &mut self.phase {
            Phase::Block => return self.block(budget),
            Phase::Generalise { obligation, work } => {
                if answered(work.step(&self.problem.circuit, &mut self.frames, budget))? {
                    let (obligation, level, cube) = (*obligation, work.level, std::mem::take(&mut work.cube));
                    cube.iter().for_each(|lit| self.activity[lit.node()] += 1);
                    self.frames.block(cube, level, budget);
                    self.postpone(obligation, level + 1);
                    self.phase = Phase::Block;
                }
            }
            Phase::Propagate { level, untried } => match untried.last() {
                Some(cube) => {
                    if self.frames.blocked[*level].contains(cube)
                        && let Entry::Impossible(core) = answered(self.frames.entry(cube, *level, budget))?
                    {
                        self.frames.block(core, *level + 1, budget);
                    }
                    untried.pop();
                }
                // Two frames are the same, so they hold for ever.
                None if *level > 0 && self.frames.blocked[*level].is_empty() => {
                    let clause = |cube: &Cube| cube.iter().map(|&lit| Atom::Latch(!lit)).collect();
                    let clauses = self.frames.blocked[*level..].iter().flatten().map(clause).collect();
                    let certificate = Certificate { clauses, ..Certificate::default() };
                    return Step::Break(Progress::Proved { certificate, engine: "pdr" });
                }
                None if *level + 1 == self.frames.top() => self.phase = Phase::Block,
                None => {
                    *level += 1;
                    untried.clone_from(&self.frames.blocked[*level]);
                }
            },
        }
        Step::Continue(())
    }
}

impl Checker for Pdr {
    fn work(&mut self, budget: &mut Budget) -> Progress {
        while !budget.is_spent() {
            budget.spend(200);
            if let Step::Break(progress) = self.step(budget) {
                return progress;
            }
        }
        Progress::Paused
    }

    fn depth(&self) -> u64 {
        self.frames.top() as u64
    }

    fn memory(&self) -> usize {
        self.frames.memory() + self.obligations.len() * 256
    }
}
