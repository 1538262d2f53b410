//! The result of a job, and the formats it is written in. A format cannot tell which engine ran.

mod data;
pub mod junit;
pub mod markdown;
pub mod sarif;
mod table;
pub mod text;
pub mod trace_csv;
pub mod vcd;
pub mod words;

pub use data::*;
