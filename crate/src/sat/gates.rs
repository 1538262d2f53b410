//! Asks a solver about the gates of one growing graph. Only the gates that a question reaches become clauses.

use super::{Backend, Budget, Literal, Solver, Work};
use crate::circuit::{Aig, Lit, Node};
use smallvec::SmallVec;

const GATES_BETWEEN_CLOCK_READINGS: usize = 50_000;
const MAX_CONJUNCTS: usize = 8;
const CLAUSES_OF_A_GATE: Work = 600;

enum Shape {
    Leaf,
    And(Lit, Lit),
    /// The condition, and the value if it is true and if it is false. XOR has this shape too.
    Select(Lit, Lit, Lit),
}

fn shape(aig: &Aig, node: usize) -> Shape {
    let Node::And(left, right) = aig.nodes()[node] else { return Shape::Leaf };
    if let (true, Node::And(a, b), Node::And(c, d)) =
        (left.is_negated() && right.is_negated(), aig.node(left), aig.node(right))
    {
        for (condition, first, opposite, second) in [(a, b, c, d), (a, b, d, c), (b, a, c, d), (b, a, d, c)] {
            if condition == !opposite {
                return Shape::Select(condition, !first, !second);
            }
        }
    }
    Shape::And(left, right)
}

pub struct GateSolver<S: ?Sized = dyn Solver> {
    pub(super) solver: Box<S>,
    /// For each node.
    literals: Vec<Option<Literal>>,
    variables: u32,
    /// Variables that a budget has paid for.
    paid: u32,
}

impl GateSolver {
    pub fn new(backend: Backend) -> Self {
        Self::over(backend.solver())
    }
}

impl<S: Solver + ?Sized> GateSolver<S> {
    pub(super) fn over(mut solver: Box<S>) -> Self {
        let falsehood = Literal { variable: 0, positive: true };
        solver.add_clause(&[!falsehood]);
        Self { solver, literals: vec![Some(falsehood)], variables: 1, paid: 0 }
    }

    pub fn variables(&self) -> usize {
        self.variables as usize
    }

    /// A variable that stands for no gate, such as one that switches clauses on.
    pub fn fresh(&mut self) -> Literal {
        self.variables += 1;
        Literal { variable: self.variables - 1, positive: true }
    }

    fn known(&self, lit: Lit) -> Option<Literal> {
        self.literals.get(lit.node()).copied().flatten().map(|literal| literal.negated_if(lit.is_negated()))
    }

    pub fn literal(&mut self, aig: &Aig, lit: Lit) -> Literal {
        loop {
            if let Some(literal) = self.load(aig, lit, usize::MAX) {
                return literal;
            }
        }
    }

    /// None if it takes more than so many new variables. What was loaded stays.
    fn load(&mut self, aig: &Aig, lit: Lit, most: usize) -> Option<Literal> {
        let (mut pending, before) = (Vec::new(), self.variables());
        loop {
            if self.known(lit).is_some() || self.variables() - before > most {
                return self.known(lit);
            }
            self.literals.resize(aig.nodes().len(), None);
            let node = pending.pop().unwrap_or(lit.node());
            if let Err(operand) = self.define(aig, node) {
                pending.extend([node, operand.node()]);
            }
        }
    }

    /// Gives a node its variable and clauses, or names an operand that must have its own first.
    fn define(&mut self, aig: &Aig, node: usize) -> Result<(), Lit> {
        let operand = |lit| self.known(lit).ok_or(lit);
        let gate = match shape(aig, node) {
            Shape::Leaf => self.fresh(),
            Shape::And(a, b) => {
                let mut negations = SmallVec::<[Literal; MAX_CONJUNCTS + 1]>::new();
                for conjunct in self.conjuncts(aig, a, b) {
                    negations.push(!operand(conjunct)?);
                }
                let gate = self.fresh();
                negations.iter().for_each(|&negation| self.solver.add_clause(&[!gate, !negation]));
                negations.insert(0, gate);
                self.solver.add_clause(&negations);
                gate
            }
            Shape::Select(condition, a, b) => {
                let (condition, a, b, gate) = (operand(condition)?, operand(a)?, operand(b)?, self.fresh());
                for (taken, value) in [(condition, a), (!condition, b)] {
                    self.solver.add_clause(&[!taken, !value, gate]);
                    self.solver.add_clause(&[!taken, value, !gate]);
                }
                if a != !b {
                    self.solver.add_clause(&[!a, !b, gate]);
                    self.solver.add_clause(&[a, b, !gate]);
                }
                gate
            }
        };
        self.literals[node] = Some(gate);
        Ok(())
    }

    /// The operands of an AND, with each AND that only it reads opened up. That one then needs no variable.
    fn conjuncts(&self, aig: &Aig, a: Lit, b: Lit) -> SmallVec<[Lit; MAX_CONJUNCTS]> {
        let (mut conjuncts, mut at) = (SmallVec::<[Lit; MAX_CONJUNCTS]>::from_slice(&[a, b]), 0);
        while let Some(&lit) = conjuncts.get(at).filter(|_| conjuncts.len() < MAX_CONJUNCTS) {
            match shape(aig, lit.node()) {
                Shape::And(a, b) if !lit.is_negated() && !aig.is_shared(lit) && self.known(lit).is_none() => {
                    conjuncts[at] = a;
                    conjuncts.push(b);
                }
                _ => at += 1,
            }
        }
        conjuncts
    }

    pub fn literals(&mut self, aig: &Aig, lits: impl IntoIterator<Item = Lit>) -> Vec<Literal> {
        lits.into_iter().map(|lit| self.literal(aig, lit)).collect()
    }

    pub fn add_clause(&mut self, clause: &[Literal]) {
        self.solver.add_clause(clause);
    }

    /// Makes a gate true in every later question.
    pub fn require(&mut self, aig: &Aig, lit: Lit) {
        if lit != Lit::TRUE {
            let literal = self.literal(aig, lit);
            self.solver.add_clause(&[literal]);
        }
    }

    /// Whether these gates can all be true. None if the budget ran out: ask again to go on.
    pub fn can_hold(&mut self, aig: &Aig, lits: &[Lit], budget: &mut Budget) -> Option<bool> {
        if lits.contains(&Lit::FALSE) {
            return Some(false);
        }
        for &lit in lits {
            while self.load(aig, lit, GATES_BETWEEN_CLOCK_READINGS).is_none() {
                (!budget.deadline.has_passed()).then_some(())?;
            }
        }
        let assumptions = self.literals(aig, lits.iter().copied());
        self.solve(&assumptions, budget)
    }

    pub fn solve(&mut self, assumptions: &[Literal], budget: &mut Budget) -> Option<bool> {
        self.pay(budget);
        self.solver.solve(assumptions, budget)
    }

    pub(super) fn pay(&mut self, budget: &mut Budget) {
        budget.spend(Work::from(self.variables - self.paid) * CLAUSES_OF_A_GATE);
        self.paid = self.variables;
    }

    /// In the last solution. A leaf that no question has reached is false.
    pub fn value(&self, leaf: Lit) -> bool {
        self.known(leaf).map_or(leaf.is_negated(), |literal| self.solver.value(literal))
    }

    /// After an unsatisfiable call to [`Self::solve`]: false only if the answer holds without this assumption.
    pub fn needed(&self, assumption: Literal) -> bool {
        self.solver.needed(assumption)
    }
}
