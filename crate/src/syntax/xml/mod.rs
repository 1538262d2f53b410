//! PLCopen XML, as each vendor writes it.

mod declarations;
mod elements;
mod modifiers;
mod rungs;
mod steps;
mod strays;
mod tasks;
mod tree;
mod units;
mod wiring;

use super::attributes::PowerUp;
use super::project::{Dialect, GlobalList, Project};
use crate::source::codes::general::UNSUPPORTED;
use crate::source::codes::text::FORMAT;
use crate::source::{Diagnostic, Diagnostics, SourceFile};
use tree::{Document, Node};

pub fn read(file: &SourceFile, diagnostics: &mut Diagnostics) -> Option<Project> {
    let document = Document::parse(file).map_err(|error| diagnostics.push(error)).ok()?;
    let root = document.root();
    if let Some(refusal) = foreign_format(root) {
        diagnostics.push(refusal);
        return None;
    }
    let (mut project, mut errors) = (Project { dialect: dialect(root), ..Project::default() }, Vec::new());
    gather(root, &mut project, &mut errors);
    let errors = document.allowance.outcome().map_or_else(|refusal| vec![refusal], |()| errors);
    let is_sound = errors.is_empty();
    diagnostics.extend(errors);
    is_sound.then_some(project)
}

fn foreign_format(root: Node) -> Option<Diagnostic> {
    let (what, hint) = match root.name() {
        "project" | "pou" => return None,
        "RSLogix5000Content" => (
            "a Rockwell L5X export",
            "Studio 5000 cannot export PLCopen XML. Write the routine as rung text or Structured Text.",
        ),
        "Project" if root.child("Types").is_some() || root.child("FileHeader").is_some() => {
            ("an IEC 61131-10 export", "Export PLCopen XML (TC6, version 2.0 or 2.01) instead.")
        }
        "TcPlcObject" => ("a TwinCAT source file", "Choose Export PLCopenXML on the PLC project."),
        "ExportFile" => ("a native CODESYS export", "Choose Project > Export PLCopenXML."),
        _ => ("XML, but not PLCopen XML", super::EXPORT_ADVICE),
    };
    Some(FORMAT.at(root.tag_span(), format!("This is {what}, which is not read.")).hint(hint))
}

fn dialect(root: Node) -> Dialect {
    let sign = |node: Node| match node.name() {
        "rung" => Some(Dialect::RungElements),
        "data" if node.get("name").is_some_and(|name| name.contains("3s-software.com")) => Some(Dialect::Codesys),
        _ => None,
    };
    root.descendants().find_map(sign).unwrap_or(Dialect::Plcopen)
}

/// Vendors put units, types, globals and tasks in many places, so all are searched.
fn gather(node: Node, project: &mut Project, errors: &mut Vec<Diagnostic>) {
    match node.name() {
        "pou" => match units::unit(node, project.dialect) {
            Ok(mut unit) => {
                let refusal = |at| UNSUPPORTED.at(at, "An attribute that runs code at power-up is not supported.");
                errors.extend(declarations::attribute(node, PowerUp::CallsUnit).map(refusal));
                unit.problems.extend(declarations::attribute(node, PowerUp::CallsMethod).map(refusal));
                project.units.push(unit);
            }
            Err(error) => errors.push(error),
        },
        "dataType" => project.types.extend(declarations::type_declaration(node)),
        "globalVars" => {
            let variables = declarations::variables(node, super::project::Section::Global, errors);
            project.globals.push(GlobalList { name: node.named("name"), variables });
        }
        "task" => tasks::task(node, project),
        "pouInstance" => tasks::instance(node, None, project),
        "configVariable" if node.child("initialValue").is_some() || node.get("address").is_some() => {
            errors.push(UNSUPPORTED.at(node.tag_span(), "VAR_CONFIG is not supported."));
        }
        "configuration" => {
            let earlier_instances = project.instances.len();
            node.children().for_each(|child| gather(child, project, errors));
            project.controllers += usize::from(project.instances.len() > earlier_instances);
        }
        "ProjectStructure" | "Device" => {}
        _ => node.children().for_each(|child| gather(child, project, errors)),
    }
}
