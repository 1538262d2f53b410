//! The varisat back end.
//!
//! A varisat call cannot pause. Only an error from its proof sink stops it, and the solver is then useless. So a call
//! gets a generous allowance, and one that is stopped starts again on a new solver with four times as much.

use super::{Budget, Deadline, Literal, MILLISECOND, Solver, Work};
use std::cell::Cell;
use std::io;
use std::rc::Rc;
use varisat::{ExtendFormula, ProofFormat};

const FIRST_ALLOWANCE: Work = 1_000 * MILLISECOND;
const PROOF_BYTE: Work = 150;

#[derive(Default)]
struct Meter {
    used: Cell<Work>,
    limit: Cell<Option<(Work, Deadline)>>,
}

struct Sink(Rc<Meter>);

impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let used = self.0.used.get() + bytes.len() as Work * PROOF_BYTE;
        self.0.used.set(used);
        match self.0.limit.get() {
            Some((allowed, deadline)) if used > allowed || deadline.has_passed() => Err(io::ErrorKind::TimedOut.into()),
            _ => Ok(bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Varisat {
    /// With the number of clauses that it has been given.
    solver: Option<(varisat::Solver<'static>, usize)>,
    clauses: varisat::CnfFormula,
    meter: Rc<Meter>,
    allowance: Work,
    model: Vec<bool>,
}

fn convert(literals: &[Literal]) -> Vec<varisat::Lit> {
    literals.iter().map(|literal| varisat::Lit::from_index(literal.variable as usize, literal.positive)).collect()
}

impl Varisat {
    pub fn new() -> Self {
        let clauses = varisat::CnfFormula::new();
        Self { solver: None, clauses, meter: Rc::default(), allowance: FIRST_ALLOWANCE, model: Vec::new() }
    }
}

impl Solver for Varisat {
    fn add_clause(&mut self, clause: &[Literal]) {
        self.clauses.add_clause(&convert(clause));
    }

    fn solve(&mut self, assumptions: &[Literal], budget: &mut Budget) -> Option<bool> {
        let (mut solver, loaded) = self.solver.take().unwrap_or_else(|| {
            let mut solver = varisat::Solver::new();
            solver.write_proof(Sink(Rc::clone(&self.meter)), ProofFormat::Varisat);
            (solver, 0)
        });
        self.clauses.iter().skip(loaded).for_each(|clause| solver.add_clause(clause));
        solver.assume(&convert(assumptions));

        self.meter.used.set(0);
        self.meter.limit.set(Some((self.allowance, budget.deadline)));
        let answer = solver.solve();
        self.meter.limit.set(None);
        budget.spend(self.meter.used.get() + 10_000);
        budget.spend_on(self.clauses.var_count(), 100);

        let Ok(satisfiable) = answer else {
            self.allowance = self.allowance.saturating_mul(4);
            return None;
        };
        self.model = vec![false; self.clauses.var_count()];
        for literal in solver.model().into_iter().flatten().filter(|literal| literal.is_positive()) {
            self.model.resize(self.model.len().max(literal.index() + 1), false);
            self.model[literal.index()] = true;
        }
        self.solver = Some((solver, self.clauses.len()));
        Some(satisfiable)
    }

    fn value(&self, literal: Literal) -> bool {
        (self.model.get(literal.variable as usize) == Some(&true)) == literal.positive
    }

    /// The cores of varisat 0.2.2 can be wrong, so they are never read.
    fn needed(&self, _: Literal) -> bool {
        true
    }
}
