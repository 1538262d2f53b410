//! Checks all that the schedule reaches.

use super::check::{CheckedBody, Checker, OutsideChecker, Remarks, check_routine};
use super::inference::{Evidence, Inferred, Unknown};
use super::schedule::{self, DEFAULT_NANOSECONDS};
use super::scope::{Running, Scope, Top, Viewpoint};
use super::stub_effects::{DirectEffects, StubEffects};
use super::tree::{Call, Root, Routine};
use super::{Assumption, Detail, PouId, Symbols};
use crate::profile::Profile;
use crate::source::codes::general::LIMIT;
use crate::source::codes::graphical::CHECK_FUNCTION;
use crate::source::codes::lowering::UNUSED_STUB;
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::Name;
use crate::syntax::attributes::Attribute;
use crate::syntax::checks::Check;
use crate::syntax::project::{BodyId, PouKind, Project};
use crate::syntax::properties::Contract;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// An inferred type can show that of another name, so inference takes rounds. After these, what is left gets a default.
const PATIENT_ROUNDS: usize = 4;
const MAX_ROUNDS: usize = 8;

/// What the user has chosen that bears on names and types.
pub struct Choices<'a> {
    pub profile: &'static Profile,
    /// Nanoseconds.
    pub period: Option<i64>,
    /// The periods of some tasks, by their names.
    pub intervals: &'a [(Name, i64)],
    pub top: Option<&'a Name>,
    pub stubs: &'a [Name],
    pub contracts: &'a [Contract],
    /// Whether the profile's declarations of a vendor's libraries count.
    pub uses_supplied: bool,
    /// Whether the check functions of indices and divisors are called. If not, a bad one is a fault.
    pub mends_faults: bool,
    pub checks_assertions: bool,
    /// Whether what cannot be modelled gives any value. If not, it is refused.
    pub abstracts: bool,
    pub detail: Detail,
}

/// A project as it runs. Where there are errors, it lacks the statements that have them.
pub struct Program<'p> {
    pub symbols: Symbols<'p>,
    /// Nanoseconds from one scan to the next.
    pub period: i64,
    pub runs: Vec<Run>,
    /// What the controller calls at each start, cold or warm, before the first scan.
    pub start_up_calls: Vec<Call>,
    /// What it calls after each scan.
    pub after_scan: Option<Call>,
    /// The units and methods that the runtime calls for their attribute.
    pub unasked: Vec<(PouId, Attribute)>,
    pub bodies: IndexMap<Routine, CheckedBody>,
    effects: RefCell<FxHashMap<PouId, Rc<StubEffects>>>,
    direct_effects: RefCell<FxHashMap<PouId, DirectEffects>>,
    pub diagnostics: Vec<Diagnostic>,
    pub assumptions: IndexSet<Assumption>,

    /// Whether another profile could have given other trees.
    pub depends_on_profile: bool,
    running: Running,
    evidence: Evidence,
}

/// One call that the schedule makes.
pub struct Run {
    pub name: Name,
    pub pou: PouId,
    /// Nanoseconds.
    pub period: i64,
    pub call: Call,
    /// Whether its first run comes after one period, and not in the first scan.
    pub waits_first: bool,
    /// Its task, if that may run in any scan.
    pub sporadic_task: Option<Name>,
    /// Its task's number, if it is the first that the task runs.
    pub starts_task: Option<usize>,
    /// The name and the priority of its task.
    pub task: Option<(Name, u32)>,
    /// What the runtime does before it.
    pub start_of_cycle: Option<Call>,
}

impl<'p> Program<'p> {
    /// Only a project that uses what it does not declare takes more than one round.
    pub fn of(project: &'p Project, choices: &Choices) -> Self {
        let mut inferred = Inferred::default();
        let mut round = 1;
        loop {
            let symbols = Symbols::new(project, choices, inferred.clone());
            let mut program = Self::check(symbols, choices);
            if program.evidence.is_empty() {
                return program;
            }
            if round == MAX_ROUNDS || program.symbols.work.is_passed() {
                let message =
                    format!("The types of undeclared names do not settle within the limit of {MAX_ROUNDS} rounds.");
                program
                    .diagnostics
                    .push(LIMIT.unplaced(message).hint("Declare the stubbed blocks, with empty bodies."));
                (program.runs, program.running) = Default::default();
                return program;
            }
            inferred.settle(program.evidence, round >= PATIENT_ROUNDS);
            round += 1;
        }
    }

    fn check(symbols: Symbols<'p>, choices: &Choices) -> Self {
        let (runs, bodies, effects, diagnostics, assumptions, running, evidence) = Default::default();
        let mut program = Self {
            period: DEFAULT_NANOSECONDS,
            depends_on_profile: false,
            unasked: symbols.project_pous().filter_map(|it| Some((it, symbols.pou(it).unasked_call?))).collect(),
            symbols,
            runs,
            start_up_calls: Vec::new(),
            after_scan: None,
            bodies,
            effects,
            direct_effects: RefCell::default(),
            diagnostics,
            assumptions,
            running,
            evidence,
        };
        let remarks = program.schedule(choices);
        let mut pending = program.absorb(remarks);
        let remarks = program.schedule_start_up(choices);
        pending.splice(..0, program.absorb(remarks));
        pending.insert(0, Routine::PowerUp);
        let plant = program.symbols.project_pous().filter(|&pou| program.symbols.pou(pou).plant.is_some());
        pending.splice(..0, plant.flat_map(|pou| [Routine::Program(pou), Routine::Body(pou, BodyId::Main)]));
        pending.splice(..0, program.unasked_routines());
        program.check_all(pending, choices);
        if program.symbols.supplied.has_live_globals.get() {
            let remarks = program.start_cycles();
            let pending = program.absorb(remarks);
            program.check_all(pending, choices);
        }
        program.list_supplied_libraries();
        program.warn_of_check_functions();
        program.list_inferred_pins();
        program.warn_of_unused_stubs(choices.stubs);
        program
    }

    /// With all that they call.
    fn check_all(&mut self, mut pending: Vec<Routine>, choices: &Choices) {
        while let Some(routine) = pending.pop() {
            if self.bodies.contains_key(&routine) || self.symbols.work.is_passed() {
                continue;
            }
            let (checked, remarks) = check_routine(&self.symbols, routine, &self.running, choices.checks_assertions);
            self.bodies.insert(routine, checked);
            pending.extend(self.absorb(remarks));
        }
    }

    fn unasked_routines(&self) -> Vec<Routine> {
        let (symbols, mut routines) = (&self.symbols, Vec::new());
        for &(unit, attribute) in &self.unasked {
            if symbols.pou(unit).kind == PouKind::Program {
                routines.push(Routine::Program(unit));
            }
            let receivers = symbols.descendants(symbols.owner_of(unit).unwrap_or(unit));
            let run = receivers.map(|it| symbols.dispatch(unit, BodyId::Main, it).0);
            let run = run.filter(|&it| attribute.late_slot().is_some() && symbols.stub_name(it).is_none());
            routines.extend(run.map(|it| Routine::Body(it, BodyId::Main)));
        }
        routines
    }

    fn start_cycles(&mut self) -> Remarks {
        let mut checker = Checker::new(Scope::new(&self.symbols, Viewpoint::Declarations(None)));
        for run in &mut self.runs {
            let Some(task) = run.starts_task else { continue };
            match checker.start_of_cycle(task, run.period, run.name.span) {
                Ok(call) => run.start_of_cycle = call,
                Err(error) => checker.remarks.diagnostics.push(error),
            }
        }
        checker.remarks
    }

    fn schedule(&mut self, choices: &Choices) -> Remarks {
        let mut checker = Checker::new(Scope::new(&self.symbols, Viewpoint::Declarations(None)));
        match schedule::schedule(&self.symbols, choices, &mut checker.remarks) {
            Ok(schedule) => {
                (self.period, self.running.tops) = (schedule.period, schedule.tops);
                for (index, turn) in schedule.turns.iter().enumerate() {
                    let is_first = index == 0 || !turn.shares_a_task_with(&schedule.turns[index - 1]);
                    match checker.run(turn.top, turn.pou, turn.arguments, turn.name.span) {
                        Ok(call) => self.runs.push(Run {
                            name: turn.name.clone(),
                            pou: turn.pou,
                            period: turn.period,
                            call,
                            waits_first: turn.waits_first(),
                            sporadic_task: turn.task.filter(|_| turn.is_sporadic).map(|task| task.name.clone()),
                            starts_task: is_first.then(|| turn.task_number(self.symbols.project)),
                            task: turn.task.map(|task| (task.name.clone(), task.priority)),
                            start_of_cycle: None,
                        }),
                        Err(error) => checker.remarks.diagnostics.push(error),
                    }
                }
            }
            Err(error) => checker.remarks.diagnostics.push(error),
        }
        checker.remarks
    }

    fn schedule_start_up(&mut self, choices: &Choices) -> Remarks {
        let symbols = &self.symbols;
        let mut checker = Checker::new(Scope::new(symbols, Viewpoint::Declarations(None)));
        if let Some(function) = &symbols.project.after_scan {
            match checker.call_of_function(function) {
                Ok(call) => self.after_scan = call,
                Err(error) => checker.remarks.diagnostics.push(error),
            }
        }
        let names = symbols.project.start_up_programs.iter().filter(|_| choices.top.is_none());
        let programs = names.filter_map(|name| symbols.project_pou(&name.key()));
        let actions = self.running.tops.iter().enumerate().filter_map(|(index, top)| {
            Some((Root::Top(index), top.pou, BodyId::Action(symbols.pou(top.pou).start_up_action?)))
        });
        for (root, pou, body) in programs.map(|pou| (Root::Program(pou), pou, BodyId::Main)).chain(actions) {
            match checker.run_once(root, pou, body) {
                Ok(call) => self.start_up_calls.push(call),
                Err(error) => checker.remarks.diagnostics.push(error),
            }
        }
        checker.remarks
    }

    /// Gives the bodies that are called, the first last.
    fn absorb(&mut self, mut remarks: Remarks) -> Vec<Routine> {
        self.diagnostics.extend(remarks.diagnostics);
        self.assumptions.extend(remarks.assumptions);
        self.evidence.absorb(remarks.evidence);

        self.running.used_globals.extend(remarks.used_globals);
        self.depends_on_profile |= remarks.depends_on_profile;
        remarks.enos_read.into_iter().for_each(|pou| self.symbols.note_eno_read(pou));
        for (name, pou) in remarks.stubs {
            self.symbols.note_stub_met(&name);
            match pou {
                Some(pou) => {
                    let effects = self.effects_of(pou);
                    self.running.used_globals.extend(effects.globals());
                }
                None => _ = self.assumptions.insert(StubEffects::default().assumption(&name)),
            }
        }
        remarks.called.reverse();
        remarks.called
    }

    /// What a unit's code could write, if it is not run.
    pub fn effects_of(&self, pou: PouId) -> Rc<StubEffects> {
        let search = || StubEffects::of(&self.symbols, pou, &mut self.direct_effects.borrow_mut()).into();
        Rc::clone(self.effects.borrow_mut().entry(pou).or_insert_with(search))
    }

    /// How many elementary parts the programs that run have, with the globals that are used.
    pub fn size(&self) -> usize {
        let symbols = &self.symbols;
        let units = self.bodies.keys().filter_map(|it| if let Routine::Body(pou, _) = it { Some(*pou) } else { None });
        let programs = units.filter(|&pou| symbols.pou(pou).kind == PouKind::Program);
        let instances: IndexSet<PouId> = programs.chain(self.tops().iter().map(|top| top.pou)).collect();
        let globals = symbols.all_globals().filter(|it| self.running.used_globals.contains(&it.id));
        let types = instances.into_iter().filter_map(|pou| symbols.pou_type(pou).ok());
        types.chain(globals.map(|it| Rc::clone(&it.data_type))).map(|it| it.initial.len()).sum()
    }

    fn list_supplied_libraries(&mut self) {
        for library in self.symbols.supplied_libraries_in_use() {
            let text = format!(
                "A name of {library} that the project does not declare is that library's. No block of it writes its own inputs."
            );
            self.assumptions.insert(("library", text));
            self.depends_on_profile = true;
        }
    }

    fn warn_of_check_functions(&mut self) {
        let functions = &self.symbols.check_functions;
        for &(_, function) in functions.iter().filter(|(check, _)| *check == Check::Other) {
            let name = &self.symbols.pou(function).name;
            let text = format!("The controller calls {} unasked, and the model does not.", name.text);
            self.diagnostics.push(CHECK_FUNCTION.at(name.span, &text));
            self.assumptions.insert(("checks", text));
        }
        if let Some(&(_, function)) = functions.iter().find(|(check, _)| *check != Check::Other) {
            let message = "The controller calls this function unasked. A bad value that it mends is no fault.";
            let warning = CHECK_FUNCTION.at(self.symbols.pou(function).name.span, message);
            self.diagnostics.push(warning.hint("To find such values, exclude the check functions from the build."));
        }
    }

    fn list_inferred_pins(&mut self) {
        let mut pins: IndexMap<String, IndexSet<String>> = IndexMap::new();
        for (unknown, name, scalar) in self.symbols.inferred.iter() {
            let (stub, pin) = match unknown {
                Unknown::Pin { block, .. } => (block.to_string(), &*name.text),
                Unknown::Output { pin, .. } => (name.text.clone(), pin.as_deref().unwrap_or("its result")),
                Unknown::Global(_) => continue,
            };
            pins.entry(stub).or_default().insert(format!("{pin} as {}", scalar.ty.name()));
        }
        for (stub, pins) in pins {
            let pins = Vec::from_iter(pins).join(", ");
            self.assumptions.insert(("stub", format!("{stub} is not declared, so its uses give the types: {pins}.")));
        }
    }

    fn warn_of_unused_stubs(&mut self, stubs: &[Name]) {
        for name in stubs.iter().filter(|name| !self.symbols.is_stub_met(name)) {
            let warning = UNUSED_STUB.unplaced(format!("Nothing calls the stub `{}`.", name.text));
            self.diagnostics.push(Diagnostic { span: (name.span != Span::default()).then_some(name.span), ..warning });
        }
    }

    /// The instances that the schedule runs. None if there is nothing to run.
    pub fn tops(&self) -> &[Top] {
        &self.running.tops
    }

    pub fn top_candidates(&self) -> Vec<String> {
        schedule::candidates(self.symbols.project).map(str::to_owned).collect()
    }

    pub fn outside(&self) -> OutsideChecker<'_> {
        OutsideChecker::new(Scope::outside(&self.symbols, &self.running))
    }
}
