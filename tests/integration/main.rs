//! Tests of the whole product through its public interfaces. One binary keeps linking short.

mod circuit;
mod command;
mod engines;
mod graphical;
mod lowering;
mod text;
