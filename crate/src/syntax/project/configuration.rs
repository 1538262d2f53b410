//! Tasks, and the instances of programs that they run.

use super::Initializer;
use crate::source::Diagnostic;
use crate::syntax::ast::{Argument, Expr, Name};

#[derive(Clone, Debug)]
pub struct Task {
    pub name: Name,
    /// Nanoseconds. A freewheeling task has none.
    pub period: Option<i64>,
    /// Lower runs first.
    pub priority: u32,
    pub runs_on_an_event: bool,
    /// It runs whenever no other task does, and a period that the user gives is its own and not theirs.
    pub is_continuous: bool,
    /// Why its settings cannot be read. Reported only if it runs a program.
    pub problems: Vec<Diagnostic>,
}

impl Task {
    /// A freewheeling task of the highest priority.
    pub fn named(name: Name) -> Self {
        Self { name, period: None, priority: 0, runs_on_an_event: false, is_continuous: false, problems: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct ProgramInstance {
    pub name: Name,
    pub unit: Name,
    /// An index into [`Project::tasks`](super::Project::tasks).
    pub task: Option<usize>,
    /// `PROGRAM p WITH t : Main(In := %IX0.0)`.
    pub arguments: Vec<Argument>,
}

/// An entry of VAR_CONFIG.
#[derive(Clone, Debug)]
pub struct ConfiguredVariable {
    /// In the form of [`Project::access_paths`](super::Project::access_paths).
    pub path: Expr,
    pub address: Option<Name>,
    pub initial: Option<Initializer>,
}
