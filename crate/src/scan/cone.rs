//! A body less what some events do not depend on. It has just the same runs, and those events in the same scans.
//!
//! Whatever can end a run stays: each assumption, each loop, and each fault. Of a statement that only may fault, the
//! test for that is all that stays. The search for the variables that matter is not trusted: the result is checked.

use super::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The second is as a rule the last.
const MAX_ATTEMPTS: usize = 4;

impl ScanBody {
    /// Every variable keeps its id. Those outside the cone are not kept up to date.
    pub fn cone(&self, events: &[Event], influence: &Influence) -> Self {
        let events = FxHashSet::from_iter(events.iter().copied());
        let mut cone = self.emptied();
        let mut is_needed = vec![false; self.variables.len()];
        for _ in 0..MAX_ATTEMPTS {
            let mut pruner = Pruner::new(&events, &is_needed);
            (cone.assumptions, cone.monitors) = (pruner.prune(&self.assumptions), pruner.prune(&self.monitors));
            pruner.can_fault = true;
            cone.program = pruner.prune(&self.program);

            let mut is_read = cone.usage().read;
            cone.walk(&mut |statement| {
                if let StatementKind::Havoc { source, .. } = statement.kind {
                    is_read[source.index()] = true;
                }
            });
            cone.clocks = self.clocks.iter().copied().filter(|clock| is_read[clock.elapsed.index()]).collect();
            cone.clocks.iter().for_each(|clock| is_read[clock.running.index()] = true);
            if cone.count_essentials(&events, &is_read) == self.count_essentials(&events, &is_read) {
                return cone;
            }
            let read = Vec::from_iter(self.variable_ids().filter(|id| is_read[id.index()]));
            influence.nearest(&read, usize::MAX).into_iter().for_each(|id| is_needed[id.index()] = true);
        }
        self.clone()
    }

    /// The statements that no cone may lack.
    fn count_essentials(&self, events: &FxHashSet<Event>, is_read: &[bool]) -> usize {
        let (mut count, mut read) = (0, Marked::new(is_read));
        self.walk(&mut |statement| {
            count += usize::from(match &statement.kind {
                StatementKind::Assign(target, _) | StatementKind::Havoc { target, .. } => read.has_any(target),
                StatementKind::Raise(flag) => events.contains(&Event::Flag(*flag)),
                StatementKind::Assume(_) | StatementKind::Loop(_) => true,
                _ => false,
            })
        });
        count
    }
}

/// Some of the variables.
struct Marked<'a> {
    is_marked: &'a [bool],
    /// One array may be written thousands of times.
    arrays: FxHashMap<PlaceShape, bool>,
}

impl<'a> Marked<'a> {
    fn new(is_marked: &'a [bool]) -> Self {
        Self { is_marked, arrays: FxHashMap::default() }
    }

    fn has_any(&mut self, place: &Place) -> bool {
        if place.indices.is_empty() {
            return self.is_marked[place.base.index()];
        }
        let has_any = || place.candidates().into_iter().any(|id| self.is_marked[id.index()]);
        *self.arrays.entry(place.shape()).or_insert_with(has_any)
    }
}

struct Pruner<'a> {
    events: &'a FxHashSet<Event>,
    needed: Marked<'a>,
    minds_overflow: bool,
    can_fault: bool,
}

impl<'a> Pruner<'a> {
    fn new(events: &'a FxHashSet<Event>, is_needed: &'a [bool]) -> Self {
        let minds_overflow = events.contains(&Event::Overflow);
        Self { events, needed: Marked::new(is_needed), minds_overflow, can_fault: false }
    }

    fn prune(&mut self, statements: &[Statement]) -> Vec<Statement> {
        let mut output = Vec::new();
        for statement in statements {
            let kind = self.what_stays(statement, &mut output);
            output.extend(kind.map(|kind| Statement { kind, origin: statement.origin }));
        }
        output
    }

    /// `output` gains the tests for the faults of a statement that goes.
    fn what_stays(&mut self, statement: &Statement, output: &mut Vec<Statement>) -> Option<StatementKind> {
        let stays = match &statement.kind {
            StatementKind::If { branches, otherwise } => return self.branch(branches, otherwise),
            StatementKind::Block(block) => return self.block(block),
            StatementKind::Loop(inner) => {
                let pruned = Loop { condition: inner.condition.clone(), body: self.prune(&inner.body), ..**inner };
                return Some(StatementKind::Loop(Box::new(pruned)));
            }
            StatementKind::Assign(target, _) | StatementKind::Havoc { target, .. } => {
                let stays = self.needed.has_any(target)
                    || (self.minds_overflow && statement.expressions().into_iter().any(|it| self.may_overflow(it)));
                for (event, condition) in if self.can_fault && !stays { statement.faults() } else { Vec::new() } {
                    let fault = Statement { kind: StatementKind::Fault { event, ends_run: true }, ..*statement };
                    output.push(Statement::branch(statement.origin, condition, vec![fault], Vec::new()));
                }
                stays
            }
            StatementKind::Raise(flag) => self.events.contains(&Event::Flag(*flag)),
            StatementKind::Fault { event, ends_run } => self.can_fault && (*ends_run || self.events.contains(event)),
            StatementKind::Assume(_) | StatementKind::Leave(_) => true,
        };
        stays.then(|| statement.kind.clone())
    }

    fn may_overflow(&self, value: &Expr) -> bool {
        self.can_fault && self.minds_overflow && value.may_trap()
    }

    /// Whether evaluating it matters, whatever its value.
    fn has_effect(&self, value: &Expr) -> bool {
        let mut faults = Vec::new();
        if self.can_fault {
            value.add_faults(&mut faults);
        }
        !faults.is_empty() || self.may_overflow(value)
    }

    fn branch(&mut self, branches: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) -> Option<StatementKind> {
        let mut arms = Vec::from_iter(branches.iter().map(|(condition, body)| (condition, self.prune(body))));
        let otherwise = self.prune(otherwise);
        while arms.pop_if(|(test, body)| otherwise.is_empty() && body.is_empty() && !self.has_effect(test)).is_some() {}
        let branches = Vec::from_iter(arms.into_iter().map(|(condition, body)| (condition.clone(), body)));
        (!branches.is_empty() || !otherwise.is_empty()).then_some(StatementKind::If { branches, otherwise })
    }

    fn block(&mut self, block: &Block) -> Option<StatementKind> {
        let could_fault = self.can_fault;
        self.can_fault &= block.kind != BlockKind::Observation;
        let body = self.prune(&block.body);
        let is_idle = self.only_leave(&body, block.label);
        self.can_fault = could_fault;
        (!is_idle).then(|| StatementKind::Block(Box::new(Block { title: String::new(), body, ..*block })))
    }

    /// Whether they do no more than choose a way out of the block with this label.
    fn only_leave(&self, statements: &[Statement], label: LabelId) -> bool {
        statements.iter().all(|statement| match &statement.kind {
            StatementKind::Leave(left) => *left == label,
            StatementKind::If { branches, otherwise } => {
                branches.iter().all(|(condition, body)| self.only_leave(body, label) && !self.has_effect(condition))
                    && self.only_leave(otherwise, label)
            }
            StatementKind::Block(inner) => self.only_leave(&inner.body, label),
            _ => false,
        })
    }
}
