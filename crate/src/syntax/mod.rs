//! Readers: from the text of a file to a [`project::Project`]. They know nothing of types or scans.

pub mod ast;
mod attributes;
pub mod drawing;
pub mod project;
pub mod properties;
mod rung_text;
pub mod text;
pub mod trace_csv;
mod xml;

use crate::source::codes::text::FORMAT;
use crate::source::{Diagnostics, SourceFile, Span};

const EXPORT_ADVICE: &str = "Export the project as PLCopen XML, and open that file.";

/// Reads a program in any format, told by its content. None if nothing can be made of it; `diagnostics` then says why.
pub fn read(file: &SourceFile, diagnostics: &mut Diagnostics) -> Option<project::Project> {
    let text = file.text.trim_start();
    let (what, hint) = match text.chars().next() {
        None => ("The program is empty.", "Give PLCopen XML, Structured Text, Instruction List or rung text."),
        _ if text.starts_with("PK\u{3}\u{4}") => ("This is a zipped project.", EXPORT_ADVICE),
        _ if text.contains('\0') => {
            let hint = "Export the project as PLCopen XML. Save text as UTF-8, or as UTF-16 with a byte order mark.";
            ("This is a binary file, or text in an encoding that is not read.", hint)
        }
        Some('{') if text[1..].trim_start().starts_with('"') => ("This is a JSON project file.", EXPORT_ADVICE),
        Some('<') => return xml::read(file, diagnostics),
        _ if let Err(refusal) = text::Allowance::new(file).admit(text) => {
            diagnostics.push(refusal);
            return None;
        }
        _ if rung_text::recognises(file) => return rung_text::read(file, diagnostics),
        _ => return text::read(file, diagnostics),
    };
    diagnostics.push(FORMAT.at(Span::new(file.id, 0..0), what).hint(hint));
    None
}
