//! A `.TcTTO`: one task, and the programs that it calls.

use super::manifest::text_of;
use crate::source::Diagnostics;
use crate::source::codes::graphical::{TASK_SETTINGS, XML};
use crate::syntax::ast::Name;
use crate::syntax::project::{ProgramInstance, Project, Task};
use crate::syntax::xml::Node;

const NANOSECONDS_IN_A_MICROSECOND: i64 = 1_000;
/// The namespace of the program that draws the screens.
const VISUALISATION: &str = "VISUELEMS.";

pub fn read(node: Node, project: &mut Project, diagnostics: &mut Diagnostics) {
    let name = node.named("Name").unwrap_or_else(|| Name::new("task", node.tag_span()));
    let mut task = Task::named(name);
    if let Some(written) = text_of(node, "CycleTime") {
        task.period = period(&written.text, NANOSECONDS_IN_A_MICROSECOND);
        if task.period.is_none() {
            let message = format!("The cycle time `{}` is not a number above zero.", written.text);
            task.problems.push(XML.at(written.span, message));
        }
    }
    if let Some(written) = text_of(node, "Priority") {
        match written.text.parse() {
            Ok(priority) => task.priority = priority,
            Err(_) => {
                task.problems.push(XML.at(written.span, format!("The priority `{}` is not a number.", written.text)));
            }
        }
    }

    for unit in node.all("PouCall").filter_map(|call| text_of(call, "Name")) {
        if unit.key().starts_with(VISUALISATION) {
            let remark = TASK_SETTINGS.at(unit.span, "The visualisation is not run, so its screens write nothing.");
            diagnostics.push(remark.hint("List the variables that an operator can set under `inputs`."));
            continue;
        }
        let task = Some(project.tasks.len());
        project.instances.push(ProgramInstance { name: unit.clone(), unit, task, arguments: Vec::new() });
    }
    project.tasks.push(task);
}

/// In nanoseconds, of which the written number's unit has `unit`.
pub fn period(written: &str, unit: i64) -> Option<i64> {
    written.parse::<i64>().ok()?.checked_mul(unit).filter(|&period| period > 0)
}
