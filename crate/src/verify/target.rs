//! The events that a prover may be asked about.

use crate::scan::{Event, FlagId, Goal};

/// Stands for the event of a target that needs no circuit.
pub(super) const LEFT_OUT: Event = Event::Flag(FlagId(u32::MAX));

/// One of a prover's targets. Two targets may have the same event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct TargetId(usize);

impl TargetId {
    /// Its place among the events of an encoding.
    pub(super) fn index(self) -> usize {
        self.0
    }
}

/// Of two targets that have had the same work, the one that was added first goes first.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    events: Vec<Event>,
    goals: Vec<Goal>,
}

impl Targets {
    pub fn add(&mut self, event: Event) -> TargetId {
        self.add_with(event, Goal::Never)
    }

    pub fn add_with(&mut self, event: Event, goal: Goal) -> TargetId {
        self.events.push(event);
        self.goals.push(goal);
        TargetId(self.events.len() - 1)
    }

    pub fn add_all(&mut self, events: impl IntoIterator<Item = Event>) -> Vec<TargetId> {
        events.into_iter().map(|event| self.add(event)).collect()
    }

    pub fn event(&self, target: TargetId) -> Event {
        self.events[target.0]
    }

    /// For a target that is settled. A circuit then has no gates for it.
    pub(super) fn leave_out(&mut self, target: TargetId) {
        self.events[target.0] = LEFT_OUT;
    }

    pub(super) fn left_out(&self) -> Vec<TargetId> {
        self.ids().filter(|&target| self.event(target) == LEFT_OUT).collect()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = TargetId> {
        (0..self.events.len()).map(TargetId)
    }

    pub(super) fn goal(&self, target: TargetId) -> &Goal {
        &self.goals[target.0]
    }

    /// Whether it is a property that one scan can break, as against a built-in check or a wait that must end.
    pub(super) fn is_safety_property(&self, target: TargetId) -> bool {
        matches!(self.event(target), Event::Flag(_)) && self.goal(target).is_safety()
    }

    pub(super) fn events(&self) -> &[Event] {
        &self.events
    }
}
