//! `project.json`: the data types, the globals and the tasks.

use super::json::{Json, Raw};
use crate::profile::SyntaxRules;
use crate::source::codes::general::UNSUPPORTED;
use crate::source::codes::text::FORMAT;
use crate::source::{Excerpt, SourceFile};
use crate::syntax::project::*;
use crate::syntax::text::{self, Parsed, duration};
use crate::syntax::xml::name_of;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::sync::Arc;

#[derive(Deserialize)]
struct Saved<'a> {
    #[serde(borrow)]
    data: Data<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    #[serde(borrow, default)]
    data_types: Vec<DataType<'a>>,
    /// The first releases kept the units here.
    #[serde(borrow, default)]
    pous: Vec<Raw<'a>>,
    #[serde(borrow)]
    configuration: Configuration<'a>,
}

#[derive(Deserialize)]
struct Configuration<'a> {
    #[serde(borrow)]
    resource: Resource<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resource<'a> {
    #[serde(borrow)]
    tasks: Vec<SavedTask<'a>>,
    #[serde(borrow)]
    instances: Vec<Instance<'a>>,
    #[serde(borrow, default)]
    global_variables: Vec<Variable<'a>>,
}

#[derive(Deserialize)]
struct SavedTask<'a> {
    #[serde(borrow)]
    name: Raw<'a>,
    triggering: String,
    #[serde(borrow)]
    interval: Raw<'a>,
    priority: u32,
}

#[derive(Deserialize)]
struct Instance<'a> {
    #[serde(borrow)]
    name: Raw<'a>,
    #[serde(borrow)]
    task: Raw<'a>,
    #[serde(borrow)]
    program: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Variable<'a> {
    #[serde(borrow)]
    name: Raw<'a>,
    #[serde(borrow, rename = "type")]
    data_type: Valued<'a>,
    #[serde(borrow)]
    location: Option<Raw<'a>>,
    #[serde(borrow)]
    initial_value: Option<Raw<'a>>,
}

#[derive(Deserialize)]
struct Valued<'a> {
    #[serde(borrow)]
    value: Raw<'a>,
}

/// How a member of a structure holds its initial value.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wrapped<'a> {
    #[serde(borrow)]
    simple_value: Valued<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DataType<'a> {
    #[serde(borrow)]
    name: Raw<'a>,
    derivation: String,
    #[serde(borrow)]
    initial_value: Option<Raw<'a>>,
    #[serde(borrow)]
    base_type: Option<Valued<'a>>,
    #[serde(default)]
    dimensions: Vec<Dimension>,
    #[serde(borrow, default)]
    values: Vec<Enumerator<'a>>,
    #[serde(borrow, default, rename = "variable")]
    members: Vec<Variable<'a>>,
}

#[derive(Deserialize)]
struct Dimension {
    dimension: String,
}

#[derive(Deserialize)]
struct Enumerator<'a> {
    #[serde(borrow)]
    description: Raw<'a>,
}

pub fn read(file: &SourceFile, syntax: SyntaxRules, project: &mut Project) -> Parsed<()> {
    let json = Json { file, syntax };
    let Saved { data } = json.parse(&file.text)?;
    if let Some(unit) = data.pous.first() {
        let refusal = UNSUPPORTED.at(json.span(unit.get()), "A unit inside project.json is not supported.");
        return Err(refusal.hint("Save the project with a newer editor, which gives each unit a file."));
    }
    for data_type in &data.data_types {
        project.types.push(type_declaration(json, data_type)?);
    }
    let resource = data.configuration.resource;
    let variables = declarations(json, &resource.global_variables, Section::Global)?;
    project.globals.push(GlobalList { name: None, variables, is_qualified: false });
    schedule(json, &resource, project)
}

/// The editor lists the programs task by task.
fn schedule<'a>(json: Json<'a>, resource: &Resource<'a>, project: &mut Project) -> Parsed<()> {
    let mut indices = FxHashMap::default();
    for saved in &resource.tasks {
        let task = task(json, saved)?;
        indices.insert(task.name.key(), project.tasks.len());
        project.tasks.push(task);
    }
    for instance in &resource.instances {
        let (name, unit, task) = (json.name(instance.name)?, json.name(instance.program)?, json.name(instance.task)?);
        let Some(&task) = indices.get(&task.key()) else {
            return Err(FORMAT.at(task.span, format!("The instance `{}` names no task of the project.", name.text)));
        };
        project.instances.push(ProgramInstance { name, unit, task: Some(task), arguments: Vec::new() });
    }
    project.instances.sort_by_cached_key(|instance| instance.task);
    project.controllers += usize::from(!resource.instances.is_empty());
    Ok(())
}

fn task<'a>(json: Json<'a>, saved: &SavedTask<'a>) -> Parsed<Task> {
    let (name, runs_on_an_event) = (json.name(saved.name)?, saved.triggering != "Cyclic");
    let mut task = Task { priority: saved.priority, runs_on_an_event, ..Task::named(name) };
    if !runs_on_an_event {
        let interval = json.name(saved.interval)?;
        task.period = duration::loose(&interval.text).filter(|&period| period > 0);
        if task.period.is_none() {
            let refusal =
                UNSUPPORTED.at(interval.span, format!("The task's interval `{}` is not a time.", interval.text));
            task.problems.push(refusal.hint("Write it like T#10ms."));
        }
    }
    Ok(task)
}

fn declarations<'a>(json: Json<'a>, variables: &[Variable<'a>], section: Section) -> Parsed<Vec<Declaration>> {
    let mut declared = Vec::new();
    for variable in variables {
        let data_type = text::data_type(&json.string(variable.data_type.value)?, json.syntax);
        let (data_type, initial) = with_initial_value(json, data_type, variable.initial_value);
        declared.push(Declaration {
            initial: initial.map(Arc::new),
            address: json.optional_string(variable.location)?.as_ref().map(name_of),
            ..Declaration::plain(json.name(variable.name)?, section, data_type)
        });
    }
    Ok(declared)
}

fn type_declaration<'a>(json: Json<'a>, saved: &DataType<'a>) -> Parsed<TypeDeclaration> {
    let name = json.name(saved.name)?;
    let definition = match (saved.derivation.as_str(), &saved.base_type) {
        ("array", Some(base)) => {
            let bounds: Vec<&str> = saved.dimensions.iter().map(|it| it.dimension.as_str()).collect();
            let mut written = Excerpt::verbatim(
                json.file.id,
                name.span.start as usize,
                &format!("ARRAY [{}] OF ", bounds.join(", ")),
            );
            let element = json.name(base.value)?;
            written.push(element.span.start as usize, &element.text);
            text::data_type(&written, json.syntax)
        }
        ("enumerated", _) if !saved.values.is_empty() => {
            let values = saved.values.iter().map(|value| Ok((json.name(value.description)?, None)));
            values.collect::<Parsed<_>>().map(|values| TypeRef::Enum { base: None, values })
        }
        ("structure", _) => declarations(json, &saved.members, Section::Local).map(TypeRef::Struct),
        (other, _) => Err(UNSUPPORTED.at(name.span, format!("This form of {other} type is not supported."))),
    };
    let (definition, initial) = with_initial_value(json, definition, saved.initial_value);
    Ok(TypeDeclaration { name, definition, initial })
}

/// A fault in either is kept in the type, and counts only where running code uses it.
fn with_initial_value<'a>(
    json: Json<'a>,
    data_type: Parsed<TypeRef>,
    initial: Option<Raw<'a>>,
) -> (TypeRef, Option<Initializer>) {
    let both = data_type.and_then(|data_type| Ok((data_type, initializer(json, initial)?)));
    both.unwrap_or_else(|error| (TypeRef::invalid(error), None))
}

fn initializer<'a>(json: Json<'a>, mut raw: Option<Raw<'a>>) -> Parsed<Option<Initializer>> {
    if let Some(object) = raw.filter(|raw| raw.get().starts_with('{')) {
        raw = Some(json.parse::<Wrapped>(object.get())?.simple_value.value);
    }
    json.optional_string(raw)?.map(|written| text::initializer(&written, json.syntax)).transpose()
}
