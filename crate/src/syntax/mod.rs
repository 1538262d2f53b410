//! Readers: from the text of a file to a [`project::Project`]. They know nothing of types or scans.

pub mod ast;
pub mod drawn;
pub mod project;
pub mod text;
