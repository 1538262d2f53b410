//! Files, spans and diagnostics.

pub mod codes;
mod diagnostic;
mod excerpt;
mod file;

pub use diagnostic::{Code, Diagnostic, Diagnostics, Severity};
pub use excerpt::Excerpt;
pub use file::{FileId, Position, SourceFile, Span};
