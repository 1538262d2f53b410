//! From a project to one scan body: names, types, instances and standard blocks.

pub mod flatten;
mod lowered;

pub use lowered::*;

use crate::source::Diagnostics;
use crate::syntax::project::Project;

/// Gives nothing if there were errors.
pub fn lower(_project: &Project, _environment: &Environment, _diagnostics: &mut Diagnostics) -> Option<Lowered> {
    None
}
