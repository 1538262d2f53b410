//! Tasks, and the programs that they run.

use crate::source::codes::general::UNSUPPORTED;
use crate::source::codes::graphical::XML;
use crate::syntax::ast::Name;
use crate::syntax::project::{ProgramInstance, Project, Task};
use crate::syntax::text::duration;
use crate::syntax::xml::Node;

pub fn task(node: Node, project: &mut Project) {
    let name = node.named("name").unwrap_or_else(|| Name::new("task", node.tag_span()));
    let settings = node.extension("TaskSettings");
    let kind = settings.and_then(|settings| settings.get("KindOfTask")).unwrap_or("Cyclic");
    let runs_on_an_event = node.get("single").is_some() || !["Cyclic", "Freewheeling"].contains(&kind);
    let mut task = Task { runs_on_an_event, ..Task::named(name) };
    if let Some(written) = node.named("priority") {
        match written.text.parse() {
            Ok(priority) => task.priority = priority,
            Err(_) => {
                task.problems.push(XML.at(written.span, format!("The priority `{}` is not a number.", written.text)))
            }
        }
    }
    if node.extension("BuildProperties").and_then(|it| it.child("ExcludeFromBuild")).is_some_and(is_true) {
        let refusal = UNSUPPORTED.at(node.tag_span(), "A task that is excluded from the build is not supported.");
        task.problems.push(refusal.hint("Leave it out of the export, or name one program under `top`."));
    }
    // TwinCAT writes `PT0S` on the task, and the real period in its settings.
    let in_settings = settings.and_then(|settings| {
        let interval = settings.get("Interval")?;
        let unit = settings.get("IntervalUnit").unwrap_or("ms").replace(['µ', 'μ'], "u");
        duration::loose(interval).or_else(|| duration::loose(&format!("{interval}{unit}")))
    });
    let stated = node.named("interval");
    let on_task = stated.as_ref().and_then(|interval| duration::loose(&interval.text));
    task.period = [on_task, in_settings].into_iter().flatten().find(|&period| period > 0 && kind != "Freewheeling");
    if let (Some(interval), None, None) = (stated, on_task, task.period) {
        let refusal = UNSUPPORTED.at(interval.span, format!("The task's interval `{}` is not a time.", interval.text));
        task.problems.push(refusal.hint("Write it like T#10ms, or set `period`."));
    }
    project.tasks.push(task);
    node.all("pouInstance").for_each(|program| instance(program, Some(project.tasks.len() - 1), project));
}

fn is_true(node: Node) -> bool {
    node.text().text.trim().eq_ignore_ascii_case("true")
}

pub fn instance(node: Node, task: Option<usize>, project: &mut Project) {
    let unit = node.named("typeName").or_else(|| node.named("type")).or_else(|| node.named("name"));
    let unit = unit.unwrap_or_else(|| Name::new("", node.tag_span()));
    let name = node.named("name").unwrap_or_else(|| unit.clone());
    project.instances.push(ProgramInstance { name, unit, task, arguments: Vec::new() });
}
