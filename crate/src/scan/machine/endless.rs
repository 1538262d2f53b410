//! Tells when a loop will never end: it has come back to a state that it was in (Brent's method).

use crate::scan::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The most passes that the loops of one scan may make in all. A pass of a long body counts as several.
pub const PASS_LIMIT: u64 = 10_000_000;

/// How many instructions of a loop's body count as one pass.
const STEPS_PER_PASS: usize = 64;

/// Shorter loops are not watched at all.
const FIRST_SNAPSHOT: u64 = 8;

/// How much longer a loop runs once it is known to be endless, so that a 16-bit counter in it is seen to overflow.
const PATIENCE: u64 = 1 << 17;

#[derive(Debug)]
pub struct LoopWatch {
    pub counted: bool,
    pub cost: u64,
    /// What the loop writes, in two parts: the variables that have a say in whether it ends, and the others.
    written: [Vec<VarId>; 2],
}

/// A loop's progress in one go.
#[derive(Clone, Debug, Default)]
pub struct Lap {
    pub passes: u64,
    snapshots: [Snapshot; 2],
    /// The scan's work when the loop was found to be endless.
    endless_since: Option<u64>,
}

#[derive(Clone, Debug, Default)]
struct Snapshot {
    values: Vec<Bits>,
    /// Where the last difference was. The next is most likely there too.
    hint: usize,
}

impl Snapshot {
    fn matches(&mut self, variables: &[VarId], slots: &[Bits]) -> bool {
        let differs = |&at: &usize| self.values[at] != slots[variables[at].index()];
        let difference = (self.hint..variables.len()).chain(0..self.hint).find(differs);
        self.hint = difference.unwrap_or(0);
        difference.is_none()
    }
}

impl Lap {
    pub fn restart(&mut self) {
        self.passes = 0;
        self.endless_since = None;
    }

    /// Counts a pass, and tells whether the scan should end here as a hang.
    pub fn hangs(&mut self, watch: &LoopWatch, slots: &[Bits], work: u64) -> bool {
        self.passes += 1;
        if self.passes > FIRST_SNAPSHOT && self.snapshots[0].matches(&watch.written[0], slots) {
            self.endless_since.get_or_insert(work);
            if self.snapshots[1].matches(&watch.written[1], slots) {
                return true;
            }
        }
        if self.passes >= FIRST_SNAPSHOT && self.passes.is_power_of_two() {
            for (snapshot, variables) in self.snapshots.iter_mut().zip(&watch.written) {
                snapshot.values = variables.iter().map(|variable| slots[variable.index()]).collect();
            }
        }
        self.endless_since.is_some_and(|since| work > PASS_LIMIT.min(since + PATIENCE))
    }
}

impl LoopWatch {
    pub fn new(statement: &Statement, counted: bool) -> Self {
        let mut inside = Vec::new();
        list_with_parents(statement, 0, &mut inside);
        let deciding = deciding_variables(&inside);
        let targets: Vec<_> = inside.iter().filter_map(|(statement, _)| statement.target()).collect();
        let (first, second) = named_by(&targets).into_iter().partition(|variable| deciding.contains(variable));
        Self { counted, cost: 1, written: [first, second] }
    }

    pub fn set_length(&mut self, instructions: usize) {
        self.cost = 1 + (instructions / STEPS_PER_PASS) as u64;
    }
}

/// Every variable that one of the places may name, once each.
pub fn named_by(places: &[&Place]) -> Vec<VarId> {
    let mut seen = FxHashSet::default();
    let distinct = places.iter().filter(|place| place.indices.is_empty() || seen.insert(place.shape()));
    let mut variables: Vec<_> = distinct.flat_map(|place| place.candidates()).collect();
    variables.sort();
    variables.dedup();
    variables
}

fn list_with_parents<'a>(statement: &'a Statement, parent: usize, list: &mut Vec<(&'a Statement, usize)>) {
    let position = list.len();
    list.push((statement, parent));
    statement.bodies().into_iter().flatten().for_each(|inner| list_with_parents(inner, position, list));
}

/// The variables on which a jump or a fault among these statements depends.
fn deciding_variables(statements: &[(&Statement, usize)]) -> FxHashSet<VarId> {
    let mut writers: FxHashMap<VarId, Vec<usize>> = FxHashMap::default();
    let (mut pending_statements, mut pending_values) = (Vec::new(), Vec::new());
    for (position, &(statement, parent)) in statements.iter().enumerate() {
        for variable in statement.target().map(Place::candidates).unwrap_or_default() {
            writers.entry(variable).or_default().push(position);
        }
        let risks = statement.risky_operands();
        match statement.kind {
            StatementKind::Loop(_) | StatementKind::Leave(_) | StatementKind::Fault { ends_run: true, .. } => {
                pending_statements.push(position)
            }
            _ if risks.is_empty() => {}
            // Whether a later condition is evaluated depends on the earlier ones.
            StatementKind::If { .. } => pending_statements.push(position),
            _ => {
                pending_statements.push(parent);
                pending_values.extend(risks);
            }
        }
    }
    let (mut deciding, mut visited) = (FxHashSet::default(), vec![false; statements.len()]);
    loop {
        if let Some(value) = pending_values.pop() {
            pending_values.extend(value.operands());
            if let ExprKind::Read(place) = &value.kind {
                let fresh = place.candidates().into_iter().filter(|&variable| deciding.insert(variable));
                pending_statements.extend(fresh.filter_map(|variable| writers.get(&variable)).flatten());
            }
        } else if let Some(position) = pending_statements.pop() {
            if !std::mem::replace(&mut visited[position], true) {
                pending_values.extend(statements[position].0.expressions());
                pending_statements.push(statements[position].1);
            }
        } else {
            return deciding;
        }
    }
}

impl Statement {
    /// The divisors and indices that this statement itself evaluates.
    fn risky_operands(&self) -> Vec<&Expr> {
        let mut risks: Vec<_> = self.target().iter().flat_map(|place| &place.indices).map(|at| &at.value).collect();
        for expression in self.expressions() {
            expression.walk(&mut |inner| match &inner.kind {
                ExprKind::Binary(BinaryOp::Divide | BinaryOp::Modulo, _, divisor) => risks.push(divisor),
                ExprKind::Read(_) => risks.extend(inner.operands()),
                _ => {}
            });
        }
        risks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_loop_that_ends_in_a_fault_is_no_hang() {
        let (mut body, origin) = (ScanBody::new(1), OriginId(0));
        let count = body.add_internal("count".into(), Type::Dint, Storage::State);
        let number = |value| Expr::constant(Type::Dint, value);
        let fault = Statement { kind: StatementKind::Fault { event: Event::NegativeTime, ends_run: true }, origin };
        let is_last = body.read(count).compare(CompareOp::Greater, number(2 * PATIENCE));
        let pass = vec![
            Statement::assign(origin, count, body.read(count).binary(BinaryOp::Add, number(1))),
            Statement::branch(origin, is_last, vec![fault], Vec::new()),
        ];
        let endless = Loop { label: body.new_label(), condition: Expr::boolean(true), body: pass, counted: false };
        body.program.push(Statement { kind: StatementKind::Loop(Box::new(endless)), origin });
        assert_eq!(Machine::lean(&body).scan().ending, Some((Ending::Fault, origin)));
    }
}
