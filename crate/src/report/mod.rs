//! The result of a job, and the formats it is written in.

mod data;

pub use data::*;
