//! Readers: from the text of a file to a [`project::Project`]. They know nothing of types or scans.

pub mod ast;
pub mod drawn;
pub mod project;
pub mod text;

use crate::source::{Diagnostics, SourceFile, Span, codes};

/// Reads a program in any format, told by its content. None if nothing can be made of it; `diagnostics` then says why.
pub fn read(file: &SourceFile, diagnostics: &mut Diagnostics) -> Option<project::Project> {
    diagnostics.push(codes::general::UNSUPPORTED.at(Span::new(file.id, 0..0), "this format cannot be read"));
    None
}
