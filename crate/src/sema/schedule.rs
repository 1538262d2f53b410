//! Which programs run, in what order and how often.

use super::check::Remarks;
use super::program::Choices;
use super::scope::Top;
use super::{Checked, PouId, Symbols};
use crate::profile::ProgramState;
use crate::profile::Unsettled;
use crate::scan::{Bits, Type};
use crate::source::codes::general::UNSUPPORTED;
use crate::source::codes::lowering::{DEFAULT_PERIOD, ENVIRONMENT, UNKNOWN_NAME};
use crate::source::{Diagnostic, Severity, Span};
use crate::syntax::ast::{Argument, Name};
use crate::syntax::project::{Declarations, PouKind, Project, Section, Task};
use rustc_hash::FxHashMap;

pub const DEFAULT_NANOSECONDS: i64 = 10_000_000;

pub struct Schedule<'p> {
    /// Nanoseconds from one scan to the next.
    pub period: i64,
    pub tops: Vec<Top>,
    pub turns: Vec<Turn<'p>>,
}

/// One program that one task runs.
pub struct Turn<'p> {
    pub name: &'p Name,
    pub pou: PouId,
    /// An index into [`Schedule::tops`].
    pub top: usize,
    pub period: i64,
    pub arguments: &'p [Argument],
    pub task: Option<&'p Task>,
    /// Whether no period says when it runs.
    pub is_sporadic: bool,
    /// The period that the user gives its task.
    pub interval: Option<i64>,
}

impl<'p> Turn<'p> {
    fn new(name: &'p Name, pou: PouId, arguments: &'p [Argument], task: Option<&'p Task>) -> Self {
        Self { name, pou, top: 0, period: 0, arguments, task, is_sporadic: false, interval: None }
    }

    pub fn shares_a_task_with(&self, other: &Self) -> bool {
        self.task.map(std::ptr::from_ref) == other.task.map(std::ptr::from_ref)
    }

    /// An interrupt that is given an interval first runs when that has passed. Any other task runs in scan 1.
    pub fn waits_first(&self) -> bool {
        self.interval.is_some() && self.task.is_some_and(|task| task.runs_on_an_event)
    }

    fn is_continuous(&self) -> bool {
        self.task.is_some_and(|task| task.is_continuous)
    }

    fn period_in_the_files(&self) -> Option<i64> {
        self.task.and_then(|task| task.period)
    }

    /// That of its task, from 1 in order of priority.
    pub fn task_number(&self, project: &Project) -> usize {
        let rank = |task: &Task| (task.priority, std::ptr::from_ref(task));
        1 + self.task.map_or(0, |own| project.tasks.iter().filter(|other| rank(other) < rank(own)).count())
    }
}

struct Scheduler<'a, 'p> {
    project: &'p Project,
    symbols: &'a Symbols<'p>,
    choices: &'a Choices<'a>,
    remarks: &'a mut Remarks,
}

/// Every program and function block that `top` could name.
pub fn candidates(project: &Project) -> impl Iterator<Item = &str> {
    project.units.iter().filter(|pou| pou.can_run_alone() && !pou.is_from_library).map(|pou| &*pou.name.text)
}

pub fn schedule<'p>(symbols: &Symbols<'p>, choices: &Choices, remarks: &mut Remarks) -> Checked<Schedule<'p>> {
    let mut scheduler = Scheduler { project: symbols.project, symbols, choices, remarks };
    let is_configured = choices.top.is_none() && !symbols.project.instances.is_empty();
    let mut turns = if is_configured { scheduler.configured()? } else { vec![scheduler.alone()?] };
    let period = scheduler.set_periods(&mut turns)?;
    let tops = scheduler.set_instances(&mut turns)?;
    Ok(Schedule { period, tops, turns })
}

fn literal(nanoseconds: i64) -> String {
    Type::Time.literal(nanoseconds as Bits)
}

fn event_driven(task: &Task) -> Diagnostic {
    let message = format!("The task `{}` runs on an event, which is not supported.", task.name.text);
    UNSUPPORTED.at(task.name.span, message).hint("Name one program under `top` to verify it alone.")
}

impl<'p> Scheduler<'_, 'p> {
    fn assume(&mut self, kind: &'static str, text: impl Into<String>) {
        self.remarks.assumptions.push((kind, text.into()));
    }

    fn find(&self, name: &Name) -> Checked<PouId> {
        match self.symbols.project_pou(&name.key()) {
            Some(pou) if self.symbols.pou(pou).can_run_alone() => Ok(pou),
            _ => {
                let message = format!("There is no program or function block `{}` to run.", name.text);
                let hint = self.symbols.speller.did_you_mean(&name.text, candidates(self.project));
                let span = (name.span != Span::default()).then_some(name.span);
                Err(Diagnostic { span, ..UNKNOWN_NAME.unplaced(message).maybe_hint(hint) })
            }
        }
    }

    fn configured(&mut self) -> Checked<Vec<Turn<'p>>> {
        let project = self.project;
        let mut instances: Vec<_> = project.instances.iter().collect();
        instances.sort_by_cached_key(|it| {
            it.task.map_or((u32::MAX, usize::MAX), |task| (project.tasks[task].priority, task))
        });
        let is_as_declared =
            instances.iter().zip(&project.instances).all(|(run, declared)| std::ptr::eq(*run, declared));
        if !is_as_declared && self.symbols.profile.numbers.unsettled.contains(&Unsettled::TaskPriorities) {
            self.assume("runtime", Unsettled::TaskPriorities.assumption());
        }
        if project.controllers > 1 {
            self.assume("tasks", "The configurations run as one controller, with one set of globals and addresses.");
        }
        let mut turns = Vec::new();
        for instance in instances {
            let (pou, task) = (self.find(&instance.unit)?, instance.task.map(|task| &project.tasks[task]));
            turns.push(Turn::new(&instance.name, pou, &instance.arguments, task));
        }
        Ok(turns)
    }

    fn alone(&mut self) -> Checked<Turn<'p>> {
        let project = self.project;
        let last =
            |kind| project.units.iter().rfind(|pou| pou.kind == kind && !pou.is_from_library).map(|pou| &pou.name);
        let top = self.choices.top.or_else(|| last(PouKind::Program)).or_else(|| last(PouKind::FunctionBlock));
        let top =
            top.ok_or_else(|| ENVIRONMENT.at(Span::default(), "The file has no program or function block to run."))?;
        let configured = project.instances.iter().find(|it| it.unit.is(&top.text) || it.name.is(&top.text));
        let pou = self.find(top).or_else(|error| configured.map_or(Err(error), |it| self.find(&it.unit)))?;
        if self.choices.top.is_none() && candidates(project).count() > 1 {
            self.assume("top", format!("No task names a program, so {} runs.", top.text));
        }
        if project.instances.len() > usize::from(configured.is_some()) {
            let text = format!("Only {} runs. What the configuration's other programs write is left out.", top.text);
            self.assume("top", text);
        } else if self.has_other_writers(pou) {
            self.assume(
                "top",
                format!("Only {} runs. What the file's programs write in globals is left out.", top.text),
            );
        }
        let task = project.tasks.get(configured.and_then(|it| it.task).unwrap_or(0));
        Ok(Turn::new(&self.symbols.project_unit(pou).name, pou, &[], task))
    }

    /// Whether a program that is not run could write what this unit reads.
    fn has_other_writers(&self, pou: PouId) -> bool {
        let is_another_program = |it: PouId| it != pou && self.symbols.pou(it).kind == PouKind::Program;
        self.symbols.globals.names().next().is_some()
            && self.choices.top.is_some()
            && self.symbols.project_pous().any(is_another_program)
    }

    /// Gives the period of the scan.
    fn set_periods(&mut self, turns: &mut [Turn]) -> Checked<i64> {
        let chosen = self.choices.period;
        if chosen.is_some_and(|period| period <= 0) {
            return Err(ENVIRONMENT.unplaced("The period must be above zero."));
        }
        let has_several_tasks = turns.windows(2).any(|pair| !pair[0].shares_a_task_with(&pair[1]));
        let is_as_configured = chosen.is_none() && self.choices.top.is_none();
        self.set_intervals(turns)?;
        let problems = turns
            .iter()
            .filter(|turn| turn.interval.is_none())
            .filter_map(|turn| turn.task)
            .flat_map(|task| &task.problems);
        let counts =
            |problem: &&Diagnostic| is_as_configured || (has_several_tasks && problem.code.severity != Severity::Error);
        self.remarks.diagnostics.extend(problems.filter(counts).cloned());
        // Alone, its events can stand for scans. Beside another task, no period says when it runs.
        if is_as_configured || has_several_tasks {
            turns.iter_mut().for_each(|turn| self.free_if_sporadic(turn));
        }
        let stated = self.stated_periods(turns);
        let own_periods = turns.iter().zip(&stated).filter(|(turn, _)| turn.interval.is_none());
        let intervals = turns.iter().filter_map(|turn| turn.interval).reduce(num_integer::gcd);
        let common = own_periods.filter_map(|(_, own)| *own).reduce(num_integer::gcd);
        let common = common.or(intervals.filter(|_| stated.iter().all(Option::is_some)));
        if common.is_none() && self.project.declarations != Declarations::Implicit {
            let note = DEFAULT_PERIOD.unplaced("No task gives a period, so a scan is taken to last 10 ms.");
            self.remarks.diagnostics.push(note.hint("Set `period` in the property file to change it."));
        }
        let cycle = common.unwrap_or(DEFAULT_NANOSECONDS);
        let period = num_integer::gcd(cycle, intervals.unwrap_or(0));
        self.assume("period", format!("A scan starts every {}.", literal(period)));
        if has_several_tasks {
            self.assume(
                "tasks",
                "Tasks that are due run to completion in order of priority. Pre-emption is not modelled.",
            );
            let lacks_a_period = |turn: &Turn| {
                turn.interval.or(turn.period_in_the_files()).is_none() && !turn.is_sporadic && !turn.is_continuous()
            };
            if period != cycle && turns.iter().any(lacks_a_period) {
                self.assume("tasks", format!("A program with no period of its own runs every {}.", literal(cycle)));
            } else if turns.iter().zip(&stated).any(|(turn, own)| own.is_none() && !turn.is_sporadic) {
                self.assume("tasks", "A program with no period of its own runs in every scan.");
            }
        }
        turns.iter_mut().zip(stated).for_each(|(turn, own)| turn.period = own.unwrap_or(cycle));
        Ok(period)
    }

    /// For each turn, the period that the user or the files give it.
    fn stated_periods(&mut self, turns: &[Turn]) -> Vec<Option<i64>> {
        let (chosen, continuous) = (self.choices.period, turns.iter().find(|turn| turn.is_continuous()));
        let has_periodic_tasks = turns.iter().any(|turn| turn.period_in_the_files().is_some());
        let Some(continuous) = continuous.filter(|_| has_periodic_tasks) else {
            let is_replaced = |turn: &Turn| turn.interval.is_none() && turn.period_in_the_files().is_some();
            let has_other_tasks = |turn: &Turn| turns.iter().any(|other| !other.shares_a_task_with(turn));
            if chosen.is_some() && turns.iter().find(|turn| is_replaced(turn)).is_some_and(has_other_tasks) {
                let rest =
                    if self.choices.intervals.is_empty() { ", so all run in every scan" } else { " with no interval" };
                self.assume("tasks", format!("The period that is given replaces that of each task{rest}."));
            }
            return turns.iter().map(|turn| turn.interval.or(chosen).or(turn.period_in_the_files())).collect();
        };
        // Beside slow tasks alone, it would be as slow if it had no period.
        let pace = chosen.unwrap_or(DEFAULT_NANOSECONDS);
        if let Some(task) = continuous.task.filter(|_| continuous.interval.is_none()) {
            self.assume("tasks", format!("The continuous task {} runs every {}.", task.name.text, literal(pace)));
        }
        let own = |turn: &Turn| turn.period_in_the_files().or(turn.is_continuous().then_some(pace));
        turns.iter().map(|turn| turn.interval.or(own(turn))).collect()
    }

    fn set_intervals(&mut self, turns: &mut [Turn]) -> Checked<()> {
        let tasks = || self.project.tasks.iter().map(|task| &*task.name.text);
        for (name, interval) in self.choices.intervals {
            if !tasks().any(|task| name.is(task)) {
                let error = UNKNOWN_NAME.at(name.span, format!("There is no interrupt or task `{}`.", name.text));
                return Err(error.maybe_hint(self.symbols.speller.did_you_mean(&name.text, tasks())));
            }
            if *interval <= 0 {
                return Err(ENVIRONMENT.at(name.span, "An interval must be above zero."));
            }
            // With `top`, each scan is one run of that unit.
            let named = turns.iter_mut().filter(|turn| turn.task.is_some_and(|task| name.is(&task.name.text)));
            for turn in named.filter(|_| self.choices.top.is_none()) {
                turn.interval = Some(*interval);
                let start = if turn.waits_first() { ", first after one interval" } else { "" };
                self.assume("tasks", format!("{} runs every {}{start}.", name.text, literal(*interval)));
            }
        }
        Ok(())
    }

    fn free_if_sporadic(&mut self, turn: &mut Turn) {
        let Some(task) = turn.task.filter(|task| task.runs_on_an_event && turn.interval.is_none()) else { return };
        if !self.choices.abstracts {
            return self.remarks.diagnostics.push(event_driven(task));
        }
        turn.is_sporadic = true;
        self.assume("tasks", format!("The task {} may run in any scan, but at most once in each.", task.name.text));
    }

    /// Gives the instances that the turns run.
    fn set_instances(&mut self, turns: &mut [Turn]) -> Checked<Vec<Top>> {
        let (mut tops, mut first_of) = (Vec::new(), FxHashMap::default());
        for turn in turns {
            let pou = self.symbols.pou(turn.pou);
            if let Some(&first) = first_of.get(&turn.pou) {
                self.remarks.depends_on_profile = true;
                if pou.kind == PouKind::Program && self.symbols.profile.programs == ProgramState::Shared {
                    turn.top = first;
                    continue;
                }
                if let Some(global) = pou.variables.iter().find(|it| it.section == Section::Global) {
                    let message = "VAR_GLOBAL in a program that runs as several instances is not supported.";
                    return Err(UNSUPPORTED.at(global.name.span, message));
                }
            }
            self.symbols.pou_type(turn.pou)?;
            turn.top = tops.len();
            first_of.entry(turn.pou).or_insert(turn.top);
            tops.push(Top { name: turn.name.clone(), pou: turn.pou });
        }
        Ok(tops)
    }
}
