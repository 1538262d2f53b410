//! Variables and statements. Calls are inlined, and arrays, structs and instances are flat runs of variables.

use super::{Bits, Expr, Few, Place, Type};
use crate::source::Span;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smallvec::smallvec;
use std::rc::Rc;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            #[allow(dead_code, reason = "not every kind of id indexes a list")]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids!(VarId, OriginId, ProbeId, LabelId, FlagId, StatementId);

/// One scan does this, in order:
///
/// 1. Inputs take their sampled values, and temporaries become zero.
/// 2. `assumptions` run. In scan 1 they begin with the start-up code.
/// 3. Running clocks advance by `period`, except in scan 1.
/// 4. `program` runs. A fault or a hang ends the run there.
/// 5. `monitors` run.
///
/// Only `program` can fault or overflow, and not in an observation. Elsewhere a division by zero, or an element out of
/// bounds, reads as zero.
#[derive(Clone, Debug, Default)]
pub struct ScanBody {
    /// Nanoseconds, above zero.
    pub period: i64,
    pub variables: Vec<Variable>,
    pub clocks: Vec<Clock>,
    pub assumptions: Vec<Statement>,
    pub program: Vec<Statement>,
    pub monitors: Vec<Statement>,
    pub origins: Vec<Origin>,
    /// Where an ELSIF or an arm of a CASE stands, by the origin of its `If` and its index among the branches.
    pub arm_origins: FxHashMap<(OriginId, u32), OriginId>,
    pub probes: Vec<Probe>,
    /// The words some of whose bits are variables of their own, each with its number. A word's own value of these bits
    /// only follows them.
    pub split_words: IndexMap<VarId, Vec<(u32, VarId)>>,
    /// Whether [`Event::OutOfBounds`] may also be a pointer that leads nowhere.
    pub follows_pointers: bool,
    /// Variables that are expected to agree between scans. These are hints: no verdict rests on them.
    pub likely_equal: Vec<(VarId, VarId)>,
    /// How many labels and flags there are.
    pub labels: u32,
    pub flags: u32,
    /// Held so that the numbers of its strings stay valid.
    pub _texts: super::texts::Lease,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// As a property would name it, such as `Run`, `Timer1.Q` or `Ring[2]`. Unique, ignoring case.
    pub name: String,
    pub ty: Type,
    /// None if it may start at any value: a parameter, or a retained variable after a warm restart.
    pub initial: Option<Bits>,
    pub storage: Storage,
    pub role: Role,
    pub enumeration: Option<Rc<Enumeration>>,
    pub declared: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Keeps its value from scan to scan.
    State,
    /// Takes any value at the start of each scan. A real one is finite.
    Input,
    /// Zero at the start of each scan.
    Temporary,
}

/// What a variable is to the user. It has no effect on a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `VAR_OUTPUT` of a top program, or `AT %Q`.
    Output,
    /// Any other variable of a top program, or a global.
    Plain,
    /// A variable of a block instance or a function.
    Member,
    /// `step.X`.
    Step,
    /// The state of the plant or of a fault, or an input that the plant drives.
    Plant,
    /// Not declared by the user: a wire, an edge memory, a monitor or the inside of a standard block.
    Internal,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Enumeration {
    pub values: Vec<(String, Bits)>,
}

/// Elapsed time, for timers, steps, slow tasks and monitors. It starts at zero and saturates.
///
/// Statements only ever assign it zero. Where each read compares it, or takes its `Min`, with a value that has a known
/// bound, it is encoded in the few bits that count scans up to that bound.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// A TIME in `Storage::State`.
    pub elapsed: VarId,
    /// A BOOL in `Storage::State`. The clock advances if the last scan left this true.
    pub running: VarId,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub origin: OriginId,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// The value has the type of the place, and is evaluated before the place's indices.
    Assign(Place, Expr),
    /// The first branch whose condition holds runs, or else `otherwise`. Later conditions are not evaluated.
    If {
        branches: Vec<(Expr, Vec<Statement>)>,
        otherwise: Vec<Statement>,
    },
    Loop(Box<Loop>),
    Block(Box<Block>),
    /// Goes on after the enclosing loop or block that has this label.
    Leave(LabelId),
    /// A stub's output takes any value. The interpreter reads it from `source`, an input that serves this statement
    /// alone. The circuit does so the first time in a scan, and takes a fresh value each further time.
    Havoc {
        target: Place,
        source: VarId,
    },
    /// Runs in which this is false do not exist. Only in `assumptions`, or in an observation that follows the plant.
    Assume(Expr),
    /// Marks that something of interest has happened. The scan goes on.
    Raise(FlagId),
    /// The controller reports a fault. Like any other, it counts only in `program`, and not in an observation.
    Fault {
        event: Event,
        ends_run: bool,
    },
}

/// `WHILE condition DO body`. Each start of `body` is one pass.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Unique in the scan body, so it also names the loop.
    pub label: LabelId,
    pub condition: Expr,
    pub body: Vec<Statement>,
    /// A FOR with constant bounds, which the watchdog lets be.
    pub counted: bool,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: LabelId,
    pub kind: BlockKind,
    /// A heading for the reader, such as "Rung 3" or "Timer1 (TON)". It may be empty.
    pub title: String,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// A program, or the inlined body of a user's block, function or action.
    Unit,
    Network,
    /// The inside of a standard block, or other code that the user did not write.
    Machinery,
    /// What follows a label: one IF, which tests whether a jump has passed it by.
    Section,
    /// Runs exactly when an SFC transition fires.
    Firing,
    /// No part of the program, as an assertion or the plant is not, so nothing in it faults or overflows.
    Observation,
    Plain,
}

/// Where a statement came from.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The user's statement, coil or block. Machinery has the span of what it serves.
    pub span: Span,
    pub unit: Rc<str>,
    /// The instance whose body this is, as a prefix of its variables' names. Empty for a lone top program.
    pub instance: Rc<str>,
    pub network: Option<u32>,
}

impl Origin {
    /// Of what belongs to no unit.
    pub fn outside(span: Span) -> Self {
        Self { span, unit: "".into(), instance: "".into(), network: None }
    }
}

/// An output pin of a drawn element, in one instance. `origin` has the element's span.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub origin: OriginId,
    pub pin: u16,
    pub ty: Type,
}

/// Something that can happen in a scan. Every question about a program is whether one of these ever does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    DivisionByZero,
    OutOfBounds,
    Overflow,
    /// A timer is run with a negative preset or accumulated time.
    NegativeTime,
    /// A loop never ends.
    Hang,
    /// A loop that is not `counted` makes more than this many passes in one go.
    Overrun(u32),
    Flag(FlagId),
}

impl ScanBody {
    pub fn new(period: i64) -> Self {
        Self { period, ..Self::default() }
    }

    pub fn variable(&self, id: VarId) -> &Variable {
        &self.variables[id.index()]
    }

    pub fn variable_ids(&self) -> impl Iterator<Item = VarId> + use<> {
        (0..self.variables.len() as u32).map(VarId)
    }

    pub fn origin(&self, id: OriginId) -> &Origin {
        &self.origins[id.index()]
    }

    /// Where a branch of an `If` stands. One with no place of its own has that of the statement.
    pub fn arm_origin(&self, statement: OriginId, arm: usize) -> OriginId {
        self.arm_origins.get(&(statement, arm as u32)).copied().unwrap_or(statement)
    }

    pub fn read(&self, id: VarId) -> Expr {
        Expr::read(self.variable(id).ty, id)
    }

    pub fn add_variable(&mut self, variable: Variable) -> VarId {
        self.variables.push(variable);
        VarId(self.variables.len() as u32 - 1)
    }

    /// Adds a variable that the user did not declare, starting at zero.
    pub fn add_internal(&mut self, name: String, ty: Type, storage: Storage) -> VarId {
        let role = Role::Internal;
        self.add_variable(Variable { name, ty, initial: Some(0), storage, role, enumeration: None, declared: None })
    }

    pub fn add_origin(&mut self, origin: Origin) -> OriginId {
        self.origins.push(origin);
        OriginId(self.origins.len() as u32 - 1)
    }

    pub fn new_label(&mut self) -> LabelId {
        self.labels += 1;
        LabelId(self.labels - 1)
    }

    pub fn new_flag(&mut self) -> FlagId {
        self.flags += 1;
        FlagId(self.flags - 1)
    }

    /// A block that nothing leaves early.
    pub fn block(&mut self, kind: BlockKind, title: &str, body: Vec<Statement>, origin: OriginId) -> Statement {
        let block = Block { label: self.new_label(), kind, title: title.into(), body };
        Statement { kind: StatementKind::Block(Box::new(block)), origin }
    }

    /// A statement that runs these in scan 1 only.
    pub fn at_power_up(&mut self, mut statements: Vec<Statement>) -> Statement {
        let started = self.add_internal(format!("started#{}", self.variables.len()), Type::Bool, Storage::State);
        statements.push(Statement::assign(OriginId(0), started, Expr::boolean(true)));
        Statement::branch(OriginId(0), !self.read(started), statements, Vec::new())
    }

    /// Adds code that runs once, before all else that the body has so far.
    pub fn add_startup(&mut self, statements: Vec<Statement>) {
        if !statements.is_empty() {
            let once = self.at_power_up(statements);
            self.assumptions.insert(0, once);
        }
    }

    /// Calls `visit` on every statement of all three phases, outer ones first. A [`StatementId`] counts in this order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Statement)) {
        self.assumptions.iter().chain(&self.program).chain(&self.monitors).for_each(|statement| statement.walk(visit));
    }

    /// A copy of all but its statements, which are most of its size.
    pub fn emptied(&self) -> Self {
        Self {
            variables: self.variables.clone(),
            clocks: self.clocks.clone(),
            origins: self.origins.clone(),
            arm_origins: self.arm_origins.clone(),
            probes: self.probes.clone(),
            split_words: self.split_words.clone(),
            likely_equal: self.likely_equal.clone(),
            follows_pointers: self.follows_pointers,
            labels: self.labels,
            flags: self.flags,
            ..Self::new(self.period)
        }
    }
}

impl Statement {
    pub fn assign(origin: OriginId, target: impl Into<Place>, value: Expr) -> Self {
        Self { kind: StatementKind::Assign(target.into(), value), origin }
    }

    pub fn branch(origin: OriginId, condition: Expr, then: Vec<Self>, otherwise: Vec<Self>) -> Self {
        Self { kind: StatementKind::If { branches: vec![(condition, then)], otherwise }, origin }
    }

    pub fn raise_if(origin: OriginId, condition: Expr, flag: FlagId) -> Self {
        Self::branch(origin, condition, vec![Self { kind: StatementKind::Raise(flag), origin }], Vec::new())
    }

    /// The statement lists directly inside this statement.
    pub fn bodies(&self) -> Few<&[Self]> {
        match &self.kind {
            StatementKind::If { branches, otherwise } => {
                branches.iter().map(|(_, body)| &body[..]).chain([&otherwise[..]]).collect()
            }
            StatementKind::Loop(inner) => smallvec![&inner.body[..]],
            StatementKind::Block(inner) => smallvec![&inner.body[..]],
            _ => Few::new(),
        }
    }

    /// The place that this statement itself writes.
    pub fn target(&self) -> Option<&Place> {
        match &self.kind {
            StatementKind::Assign(target, _) | StatementKind::Havoc { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The expressions that this statement itself evaluates, its target's indices included.
    pub fn expressions(&self) -> Few<&Expr> {
        let mut expressions = match &self.kind {
            StatementKind::Assign(_, value) | StatementKind::Assume(value) => smallvec![value],
            StatementKind::If { branches, .. } => branches.iter().map(|(condition, _)| condition).collect(),
            StatementKind::Loop(inner) => smallvec![&inner.condition],
            _ => Few::new(),
        };
        expressions.extend(self.target().into_iter().flat_map(|place| &place.indices).map(|index| &index.value));
        expressions
    }

    /// Calls `visit` on this statement and all inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.bodies().into_iter().flatten().for_each(|inner| inner.walk(visit));
    }
}
