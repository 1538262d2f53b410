//! From a project to one scan body: names, types, instances and standard blocks.

pub mod flatten;
