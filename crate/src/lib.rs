//! A formal verifier for IEC 61131-3 PLC programs.

mod circuit;
mod diagram;
mod engine;
mod lower;
mod property;
mod report;
mod review;
mod sat;
mod scan;
mod source;
mod syntax;
mod verify;
