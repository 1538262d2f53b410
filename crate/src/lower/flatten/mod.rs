//! Turns ladder, FBD and SFC bodies into plain statements, once for each body. It needs pin names, not types.

use crate::scan::Runtime;
use crate::source::Diagnostics;
use crate::syntax::ast::{Expr, Name, Stmt};
use crate::syntax::project::{Declaration, Dialect, Unit};

/// What flattening asks of the names around a body.
pub trait Signatures {
    /// The pins of a function or a block type, standard or the user's, without EN and ENO.
    fn signature(&self, type_name: &str) -> Option<Signature>;
    /// Whether the unit can see a variable or instance of this name.
    fn is_declared(&self, name: &str) -> bool;
    /// The name of the declared type of a variable such as `a.b[1]`, if it is elementary or a block.
    fn type_name(&self, variable: &Expr) -> Option<String>;
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub is_function: bool,
    /// Inputs and in-outs, in the order of a call without pin names. An extensible function lists the least it takes.
    pub inputs: Vec<Pin>,
    /// A function's result comes first, as `OUT`.
    pub outputs: Vec<Pin>,
}

#[derive(Clone, Debug)]
pub struct Pin {
    pub name: String,
    /// None where the function is generic.
    pub type_name: Option<String>,
    pub in_out: bool,
}

pub struct Context<'a> {
    pub unit: &'a Unit,
    pub dialect: Dialect,
    pub runtime: Runtime,
    pub signatures: &'a dyn Signatures,
    /// Differs for each body of the unit. Generated names contain it.
    pub body_index: usize,
    pub diagnostics: &'a mut Diagnostics,
}

#[derive(Clone, Debug, Default)]
pub struct Flattened {
    /// Variables that each instance gains: edge memories, feedback wires and undeclared block instances.
    pub declarations: Vec<Declaration>,
    /// Each gains `name.X`, a BOOL with this initial value, and `name.T`, a clock that runs while `name.X` is true.
    /// Steps have their own namespace, so a variable may share a step's name.
    pub steps: Vec<(Name, bool)>,
    /// Further clocks: a TIME to declare, and the BOOL of `declarations` that runs it. See [`crate::scan::Clock`].
    pub clocks: Vec<(Name, Name)>,
    /// A named action is run by a call without arguments. A named transition is too, and then read as a BOOL.
    pub statements: Vec<Stmt>,
    pub networks: u32,
}

/// The statements that a drawn body or a chart stands for.
pub fn flatten(body: &crate::syntax::project::Body, context: Context) -> Flattened {
    context.diagnostics.push(crate::source::codes::general::UNSUPPORTED.at(body.span, "this body cannot be read"));
    Flattened::default()
}
