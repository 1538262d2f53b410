//! The part of a body that bears on one event.
//!
//! A variable that is not kept reads as any value, and a statement that is dropped can at most end a run. So the cone
//! has every run of the body, whichever variables are kept.

use crate::scan::*;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub struct Cone {
    pub event: Event,
    /// The nearest to the event come first.
    pub kept: IndexSet<VarId, FxBuildHasher>,
    pub written: FxHashSet<VarId>,
    /// The assumptions, the program and the monitors.
    pub phases: [Vec<Statement>; 3],
}

impl Cone {
    pub fn of(body: &ScanBody, influence: &Influence, event: Event) -> Self {
        let (kept, written, phases) =
            (kept_variables(body, influence, event), FxHashSet::default(), Default::default());
        let mut cone = Self { event, kept, written, phases };
        cone.phases = [&body.assumptions, &body.program, &body.monitors].map(|phase| cone.pruned(phase));
        let (mut written, mut shapes) =
            (FxHashSet::from_iter(body.clocks.iter().map(|it| it.elapsed)), FxHashSet::default());
        cone.walk(&mut |statement| {
            written.extend(
                statement.target().filter(|it| shapes.insert(it.shape())).into_iter().flat_map(Place::candidates),
            );
        });
        Self { written, ..cone }
    }

    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        self.phases.iter().flatten().for_each(|statement| statement.walk(visit));
    }

    /// The kept variables whose values between scans are not the same in every run.
    pub fn state<'a>(&'a self, body: &'a ScanBody) -> impl Iterator<Item = VarId> + 'a {
        self.kept.iter().copied().filter(|id| {
            let variable = body.variable(*id);
            variable.storage == Storage::State && (variable.initial.is_none() || self.written.contains(id))
        })
    }

    fn pruned(&self, statements: &[Statement]) -> Vec<Statement> {
        statements.iter().filter_map(|statement| self.prune(statement)).collect()
    }

    fn prune(&self, statement: &Statement) -> Option<Statement> {
        let kind = match &statement.kind {
            StatementKind::If { branches, otherwise } => {
                let branches =
                    branches.iter().map(|(condition, body)| (condition.clone(), self.pruned(body))).collect();
                StatementKind::If { branches, otherwise: self.pruned(otherwise) }
            }
            StatementKind::Loop(inner) => {
                let (condition, body) = (inner.condition.clone(), self.pruned(&inner.body));
                StatementKind::Loop(Box::new(Loop { condition, body, ..**inner }))
            }
            StatementKind::Block(inner) => StatementKind::Block(Box::new(Block {
                title: String::new(),
                body: self.pruned(&inner.body),
                ..**inner
            })),
            StatementKind::Leave(_) => return Some(statement.clone()),
            _ => return self.matters(statement).then(|| statement.clone()),
        };
        let pruned = Statement { kind, origin: statement.origin };
        self.has_effect(&pruned, &mut Vec::new()).then_some(pruned)
    }

    /// Whether it does more than choose a way out of itself, or out of these.
    fn has_effect(&self, statement: &Statement, labels: &mut Vec<LabelId>) -> bool {
        match &statement.kind {
            StatementKind::Leave(label) => return !labels.contains(label),
            StatementKind::Loop(inner) => labels.push(inner.label),
            StatementKind::Block(inner) => labels.push(inner.label),
            _ => {}
        }
        self.matters(statement) || statement.bodies().into_iter().flatten().any(|inner| self.has_effect(inner, labels))
    }

    /// Leaving aside the statements inside it.
    fn matters(&self, statement: &Statement) -> bool {
        let event = if matches!(self.event, Event::Overrun(_)) { Event::Hang } else { self.event };
        let touched = match &statement.kind {
            StatementKind::Assume(condition) => condition.variables(),
            _ => statement.target().map(Place::candidates).unwrap_or_default(),
        };
        touched.iter().any(|id| self.kept.contains(id)) || statement.events().contains(&event)
    }
}

/// Those that can affect the event, or an assumption about those.
fn kept_variables(body: &ScanBody, influence: &Influence, event: Event) -> IndexSet<VarId, FxBuildHasher> {
    let mut assumptions = Vec::new();
    body.walk(&mut |statement| {
        if let StatementKind::Assume(condition) = &statement.kind {
            assumptions.push((condition.variables(), statement.origin));
        }
    });
    let mut kept = IndexSet::from_iter(influence.upon_event(event));
    loop {
        let bearing = assumptions.extract_if(.., |(read, _)| read.iter().any(|id| kept.contains(id)));
        let origins = Vec::from_iter(bearing.map(|(_, origin)| origin));
        if origins.is_empty() {
            return kept;
        }
        kept.extend(influence.upon_any(&origins));
    }
}
