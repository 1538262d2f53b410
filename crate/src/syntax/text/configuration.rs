//! Configurations: tasks, program instances, globals and access paths.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::source::codes::general::{SYNTAX, UNSUPPORTED};
use crate::syntax::access_paths::Owners;
use crate::syntax::ast::{Expr, ExprKind, Literal};
use crate::syntax::project::*;
use rustc_hash::FxHashMap;

impl Parser<'_> {
    pub(super) fn configuration(&mut self, project: &mut Project) -> Parsed<()> {
        self.skip();
        let (name, mut resources) = (self.name()?, Vec::new());
        let (mut tasks, earlier_instances) = (FxHashMap::default(), project.instances.len());
        let (mut access_paths, earlier_configured) = (Vec::new(), project.configured.len());
        while !self.eat("END_CONFIGURATION") {
            match self.text(0).to_ascii_uppercase().as_str() {
                "RESOURCE" => {
                    self.skip();
                    resources.push(self.name()?);
                    self.expect("ON").and_then(|()| self.name())?;
                }
                "END_RESOURCE" | ";" => self.skip(),
                "TASK" => {
                    let task = self.task()?;
                    tasks.insert(task.name.key(), project.tasks.len());
                    project.tasks.push(task);
                }
                "PROGRAM" => project.instances.push(self.program_instance(&tasks)?),
                "VAR_ACCESS" => access_paths.extend(self.access_block(&mut project.read_only_paths)?),
                "VAR_GLOBAL" | "VAR_CONFIG" => self.global_block(project, false)?,
                _ => return Err(self.expected("RESOURCE, TASK, PROGRAM, VAR_GLOBAL or END_CONFIGURATION")),
            }
        }
        let owners = Owners::new(Some(name), resources);
        project.access_paths.extend(access_paths.into_iter().map(|path| owners.strip(path)));
        project.configured[earlier_configured..].iter_mut().for_each(|it| it.path = owners.strip(it.path.clone()));
        project.controllers += usize::from(project.instances.len() > earlier_instances);
        Ok(())
    }

    /// VAR_GLOBAL, VAR_ACCESS or VAR_CONFIG, outside any unit.
    pub(super) fn global_block(&mut self, project: &mut Project, is_qualified_only: bool) -> Parsed<()> {
        if self.at("VAR_ACCESS") {
            project.access_paths.extend(self.access_block(&mut project.read_only_paths)?);
        } else if self.at("VAR_GLOBAL") {
            let mut variables = self.variable_block(Section::Global)?;
            variables.iter_mut().for_each(|variable| variable.is_qualified_only = is_qualified_only);
            project.globals.push(GlobalList { name: None, variables, is_qualified: false });
        } else if self.eat("VAR_CONFIG") {
            while !self.eat("END_VAR") {
                project.configured.push(self.configured_variable()?);
            }
        } else {
            return Err(self.unsupported_keyword());
        }
        Ok(())
    }

    fn configured_variable(&mut self) -> Parsed<ConfiguredVariable> {
        let (path, address) = (self.access_path()?, self.address()?);
        self.expect(":").and_then(|()| self.data_type())?;
        let initial = self.initial_value()?;
        self.expect(";").map(|()| ConfiguredVariable { path, address, initial })
    }

    /// Gives the paths that may be written. The standard makes one that does not say so read-only.
    pub(super) fn access_block(&mut self, read_only: &mut Vec<Expr>) -> Parsed<Vec<Expr>> {
        self.skip();
        let mut writable = Vec::new();
        while !self.eat("END_VAR") {
            self.name().and_then(|_| self.expect(":"))?;
            let path = self.access_path()?;
            self.expect(":").and_then(|()| self.data_type())?;
            if self.eat("READ_WRITE") {
                writable.push(path);
            } else {
                self.eat("READ_ONLY");
                read_only.push(path);
            }
            self.expect(";")?;
        }
        Ok(writable)
    }

    /// `Res.Main.x[1]`, or an address such as `Res.%QX0.0`, which needs no owner.
    pub(super) fn access_path(&mut self) -> Parsed<Expr> {
        let is_step = |kind: Kind, text: &str| (kind == Kind::Word && !text.eq_ignore_ascii_case("AT")) || text == ".";
        let last = self.upcoming().find(|token| !is_step(token.kind, &self.source.text[token.bytes.clone()]));
        if last.is_some_and(|token| token.kind == Kind::Address) {
            while self.kind() == Kind::Word && self.sees(1, ".") {
                self.skip_past(".")?;
            }
        }
        let path = self.operand(false)?;
        if path.is_variable() { Ok(path) } else { Err(SYNTAX.at(path.span, "An access path must name a variable.")) }
    }

    fn task(&mut self) -> Parsed<Task> {
        self.skip();
        let mut task = Task::named(self.name()?);
        self.expect("(")?;
        self.list(|parser| parser.task_setting(&mut task))?;
        self.expect(")").map(|()| task)
    }

    fn task_setting(&mut self, task: &mut Task) -> Parsed<()> {
        let setting = self.name()?;
        let value = self.expect(":=").and_then(|()| self.expression())?;
        let literal = if let ExprKind::Typed(_, inner) = &value.kind { &inner.kind } else { &value.kind };
        match (setting.key().as_str(), literal) {
            ("INTERVAL", &ExprKind::Literal(Literal::Time(period))) => task.period = (period > 0).then_some(period),
            ("PRIORITY", &ExprKind::Literal(Literal::Integer(rank))) => {
                task.priority = rank.try_into().unwrap_or(u32::MAX);
            }
            ("SINGLE", _) => task.runs_on_an_event = true,
            _ => {
                let message = format!("A task's {} must be a literal.", setting.text);
                task.problems.push(UNSUPPORTED.at(value.span, message));
            }
        }
        Ok(())
    }

    fn program_instance(&mut self, tasks: &FxHashMap<String, usize>) -> Parsed<ProgramInstance> {
        self.skip();
        if self.sees_name(1) && !self.sees(1, "WITH") && !self.eat("NON_RETAIN") && self.at("RETAIN") {
            let refusal = UNSUPPORTED.at(self.span(), "RETAIN on a program instance is not supported.");
            return Err(refusal.hint("Declare its variables in VAR RETAIN."));
        }
        let name = self.name()?;
        let mut task = None;
        if self.eat("WITH") {
            let name = self.name()?;
            let missing = || SYNTAX.at(name.span, format!("There is no task `{}`.", name.text));
            task = Some(*tasks.get(&name.key()).ok_or_else(missing)?);
        }
        let unit = self.expect(":").and_then(|()| self.name())?;
        let arguments = if self.at("(") { self.arguments()? } else { Vec::new() };
        Ok(ProgramInstance { name, unit, task, arguments })
    }
}
