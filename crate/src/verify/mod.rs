//! The job: it reads the input, drives the checkers, confirms their answers and builds the report.

pub mod prover;
