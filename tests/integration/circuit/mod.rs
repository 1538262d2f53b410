//! The circuit against the interpreter.
