//! Tasks, and the programs that each runs.

use super::{Reader, is_a_target, listed, name};
use crate::frontend::logix::Read;
use crate::frontend::logix::controller::Controller;
use crate::source::codes::graphical::XML;
use crate::source::codes::lowering::UNKNOWN_NAME;
use crate::syntax::ast::Name;
use crate::syntax::project::{ProgramInstance, Task};
use crate::syntax::xml::Node;

/// Below that of every other task.
const CONTINUOUS_PRIORITY: u32 = 16;

fn task(node: Node) -> Read<Task> {
    let (kind, mut problems) = (node.get("Type").unwrap_or("CONTINUOUS").to_uppercase(), Vec::new());
    let rate = node.get("Rate").and_then(|it| it.parse::<f64>().ok()).filter(|it| (0.001..=2e9).contains(it));
    let period = rate.filter(|_| kind == "PERIODIC").map(|milliseconds| (milliseconds * 1e3).round() as i64 * 1000);
    if kind == "PERIODIC" && period.is_none() {
        problems.push(XML.at(node.tag_span(), "This periodic task has no period."));
    }
    let is_continuous = kind == "CONTINUOUS";
    let priority = node.get("Priority").and_then(|it| it.parse().ok()).filter(|_| !is_continuous);
    let priority = priority.unwrap_or(CONTINUOUS_PRIORITY);
    Ok(Task { name: name(node)?, period, priority, runs_on_an_event: kind == "EVENT", is_continuous, problems })
}

impl Controller {
    fn run(&mut self, program: &Name, task: Option<usize>) {
        let units = self.code.programs.get(&program.key()).map(|&id| &self.code.units[id]);
        for unit in units.into_iter().filter(|unit| !unit.main.is_empty()) {
            let (name, unit) = (unit.name.clone(), unit.unique_name.clone());
            self.instances.push(ProgramInstance { name, unit, task, arguments: Vec::new() });
        }
    }
}

impl Reader<'_, '_> {
    pub(super) fn schedule(&mut self, top: Node, programs: &[Node]) -> Read<()> {
        let (controller, mut stopped) = (&mut self.controller, Vec::new());
        let is_idle = |node: &&Node| node.is_set("Disabled") || node.is_set("UseAsFolder");
        let idle =
            Vec::from_iter(programs.iter().filter(is_idle).filter_map(|node| Some((node.named("Name")?.key(), node))));
        for node in listed(top, "Tasks").filter(|node| node.name() == "Task") {
            let task = task(node)?;
            if node.is_set("InhibitTask") {
                stopped.push(task.name.text);
                continue;
            }
            let earlier = controller.instances.len();
            for program in listed(node, "ScheduledPrograms") {
                let program = name(program)?;
                if !controller.code.programs.contains_key(&program.key()) {
                    return Err(UNKNOWN_NAME.at(program.span, format!("There is no program `{}`.", program.text)));
                }
                match idle.iter().find(|(key, _)| *key == program.key()) {
                    Some((_, node)) => stopped.extend(node.is_set("Disabled").then_some(program.text)),
                    None => controller.run(&program, Some(controller.tasks.len())),
                }
            }
            controller.tasks.extend((controller.instances.len() > earlier).then_some(task));
        }
        if !stopped.is_empty() {
            controller.assumptions.push(format!("These are inhibited, and stay so: {}.", stopped.join(", ")));
        }
        if listed(top, "Tasks").next().is_none() && controller.target.is_none() {
            let is_wanted = |node: &&Node| is_a_target(**node) || !is_idle(node);
            programs
                .iter()
                .filter(is_wanted)
                .filter_map(|node| node.named("Name"))
                .for_each(|it| controller.run(&it, None));
            if controller.instances.len() > 1 {
                controller
                    .assumptions
                    .push("No task is in the file, so its programs run in the order of the file.".into());
            }
        }
        Ok(())
    }
}
