//! Organisation blocks: what starts each, and so the tasks of the project.

use super::names::Usage;
use crate::frontend::siemens::objects::CodeBlock;
use crate::source::codes::lowering::NO_INTERVAL;
use crate::syntax::ast::{Call, Expr, ExprKind, Name, NameKind, Part, Stmt, StmtKind};
use crate::syntax::project::*;
use rustc_hash::FxHashSet;

/// What the CPU tells an optimised OB. A source does not declare these.
const START_INFORMATION: [(&str, &str); 5] = [
    ("Initial_Call", "BOOL"),
    ("Remanence", "BOOL"),
    ("LostRetentive", "BOOL"),
    ("LostRTC", "BOOL"),
    ("Event_Count", "INT"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Cycle,
    PowerUp,
    Interval,
    Event,
    /// Its source does not say.
    Unknown,
}

fn start_of(block: &CodeBlock) -> Start {
    if let Some(event) = &block.event {
        let kinds = [("ProgramCycle", Start::Cycle), ("Startup", Start::PowerUp), ("CyclicInterrupt", Start::Interval)];
        return kinds
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(event))
            .map_or(Start::Event, |(_, start)| start);
    }
    // The temporaries of a classic OB are named after its number.
    let in_a_name = |it: &Declaration| it.name.key().strip_prefix("OB")?.split_once('_')?.0.parse().ok();
    match block.number.or_else(|| block.unit.variables.iter().find_map(in_a_name)) {
        Some(1) => return Start::Cycle,
        Some(30..=38) => return Start::Interval,
        Some(100..=102) => return Start::PowerUp,
        Some(2..=122) => return Start::Event,
        _ => {}
    }
    let words = format!("{} {}", block.unit.name.text, block.title).to_lowercase();
    let has = |hints: &[&str]| hints.iter().any(|hint| words.contains(hint));
    if has(&["cyclic interrupt", "cyc_int"]) {
        Start::Interval
    } else if has(&["complete restart"]) || block.unit.name.key().starts_with("STARTUP") {
        Start::PowerUp
    } else if has(&["main program sweep"]) || block.unit.name.is("Main") {
        Start::Cycle
    } else {
        Start::Unknown
    }
}

/// An OB whose code is not exported calls a block that is missing.
pub fn stand_in_for_missing_code(block: &mut CodeBlock) {
    let unit = &mut block.unit;
    if unit.kind == PouKind::Program && unit.body.is_missing() {
        let span = unit.name.span;
        let name = Name { kind: NameKind::Quoted, ..Name::new(format!("the code of {}", unit.name.text), span) };
        let call = Call { callee: Expr::new(ExprKind::Global(name), span), arguments: Vec::new() };
        unit.body.code = BodyCode::Statements(vec![Stmt::new(StmtKind::Call(call), span)]);
    }
}

/// Declares what the code reads of it, and drops the rest. `Initial_Call` is on in the first call.
pub fn supply_start_information(block: &mut CodeBlock) {
    if block.unit.kind != PouKind::Program {
        return;
    }
    let mut named = FxHashSet::default();
    block.edit(|statements| gather_locals(statements, &mut named));
    let (span, variables) = (block.unit.name.span, &mut block.unit.variables);
    let declaration =
        |name: Name, section, data_type| Declaration::plain(name, section, TypeRef::Named(Name::new(data_type, span)));
    variables.retain(|it| it.section != Section::Input || named.contains(&it.name.key()));
    for (name, data_type) in START_INFORMATION {
        if named.contains(&name.to_uppercase()) && !variables.iter().any(|it| it.name.is(name)) {
            variables.push(declaration(Name::new(name, span), Section::Input, data_type));
        }
    }
    let Some(first) = variables.iter_mut().find(|it| it.name.is("Initial_Call") && it.section == Section::Input) else {
        return;
    };
    first.section = Section::Local;
    let (first, has_run) = (Expr::from(first.name.clone()), Name::generated("called#", span));
    variables.push(declaration(has_run.clone(), Section::Local, "BOOL"));
    let stores = vec![
        Stmt::assign(first, !Expr::from(has_run.clone()), span),
        Stmt::assign(has_run.into(), Expr::boolean(true, span), span),
    ];
    block.edit(|statements| statements.insert(0, Stmt::part(Part::Machinery, "", stores, span)));
}

fn gather_locals(statements: &mut [Stmt], named: &mut FxHashSet<String>) {
    for statement in statements {
        for expression in statement.expressions_mut() {
            for (part, _) in expression.parts() {
                if let ExprKind::Name(name) = &part.kind {
                    named.insert(name.key());
                }
            }
        }
        statement.bodies_mut().into_iter().for_each(|body| gather_locals(body, named));
    }
}

pub fn schedule(blocks: &[CodeBlock], usage: &Usage, project: &mut Project) {
    let mut all: Vec<(&CodeBlock, Start)> =
        blocks.iter().filter(|it| it.unit.kind == PouKind::Program).map(|it| (it, start_of(it))).collect();
    all.sort_by_cached_key(|(block, _)| block.number.unwrap_or(if block.unit.name.is("Main") { 1 } else { u32::MAX }));
    let count = |wanted| all.iter().filter(|(_, start)| *start == wanted).count();
    let lacks_a_cycle = count(Start::Cycle) == 0;
    if lacks_a_cycle && (all.len() <= 1 || count(Start::PowerUp) == all.len()) {
        project.default_top = all.first().map(|(block, _)| block.unit.name.clone()).or_else(|| uncalled(blocks, usage));
        // One block needs no choice, unless it cannot run as it is.
        let can_run = |unit: &Pou| unit.kind != PouKind::Function && unit.variables_when_alone.is_empty();
        project.default_top.take_if(|_| matches!(blocks, [only] if can_run(&only.unit)));
        return;
    }
    let only_one_is_unknown = count(Start::Unknown) == 1;
    let task = |name: Name, priority, runs_on_an_event| Task { priority, runs_on_an_event, ..Task::named(name) };
    project.tasks.push(task(Name::new("Program cycle", Default::default()), 2, false));
    for (block, start) in all {
        let name = block.unit.name.clone();
        let is_empty =
            block.unit.body.is_empty() && block.unit.problems.is_empty() && block.unit.body.problems.is_empty();
        let task = match start {
            Start::Cycle => 0,
            Start::Unknown if lacks_a_cycle && only_one_is_unknown => 0,
            _ if is_empty => continue,
            Start::PowerUp => {
                project.start_up_programs.push(name);
                continue;
            }
            Start::Interval | Start::Event | Start::Unknown => {
                let mut own = task(name.clone(), u32::from(start == Start::Interval), true);
                own.problems.extend((start != Start::Event).then(|| {
                    let what = if start == Start::Interval { "the interval of" } else { "what starts" };
                    let warning = NO_INTERVAL
                        .at(name.span, format!("No file gives {what} {}, so it may run in any scan.", name.text));
                    warning.hint(format!(
                        "Add `intervals: {{ {}: T#100ms }}` to the property file, with the real one.",
                        name.text
                    ))
                }));
                project.tasks.push(own);
                project.tasks.len() - 1
            }
        };
        project.instances.push(ProgramInstance {
            name: name.clone(),
            unit: name,
            task: Some(task),
            arguments: Vec::new(),
        });
    }
}

/// The one block that no other calls or has an instance of. Of several in one file, the last FB or else the last FC.
fn uncalled(blocks: &[CodeBlock], usage: &Usage) -> Option<Name> {
    fn innermost(data_type: &TypeRef) -> Option<String> {
        match data_type {
            TypeRef::Named(name) => Some(name.key()),
            TypeRef::Array { element, .. } => innermost(element),
            _ => None,
        }
    }
    let held: FxHashSet<String> =
        blocks.iter().flat_map(|it| &it.unit.variables).filter_map(|it| innermost(&it.data_type)).collect();
    let is_uncalled = |unit: &&Pou| !held.contains(&unit.name.key()) && !usage.named.contains_key(&unit.name.key());
    let units: Vec<&Pou> = blocks.iter().map(|it| &it.unit).filter(is_uncalled).collect();
    let are_in_one_file = units.windows(2).all(|pair| pair[0].name.span.file == pair[1].name.span.file);
    let last = units.iter().rfind(|it| it.kind == PouKind::FunctionBlock).or(units.last());
    last.filter(|_| are_in_one_file).map(|unit| unit.name.clone())
}
