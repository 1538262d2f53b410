//! Turns ladder, FBD and SFC bodies into plain statements, once for each body. It needs pin names, not types.

mod actions;
mod blocks;
mod chart;
mod drawn_chart;
mod flow;
pub mod order;
mod stores;

use crate::scan::Runtime;
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::{Expr, Name, Stmt};
use crate::syntax::drawing::Language;
use crate::syntax::project::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// What flattening asks of the names around a body.
pub trait Signatures {
    /// The pins of a function, a block type or a program, standard or the user's, without EN and ENO.
    fn signature(&mut self, type_name: &str) -> Option<Rc<Signature>>;
    /// Of one of the unit's actions or transitions. The main body is 0, and the actions come next.
    fn body_index(&self, key: &str) -> Option<usize>;
    /// Whether the unit can see a variable or instance of this name.
    fn is_declared(&mut self, name: &str) -> bool;
    /// The name of the declared type of a variable such as `a.b[1]`, if it is elementary or a block.
    fn type_name(&mut self, variable: &Expr) -> Option<String>;
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub kind: UnitKind,
    pub is_standard: bool,
    /// Inputs and in-outs, in the order of a call without pin names. A standard function lists none.
    pub inputs: Vec<String>,
    /// Without a function's result.
    pub outputs: Vec<String>,
    /// Of each variable, by its key.
    pub sections: FxHashMap<String, Section>,
    /// The type of a function's result, unless it is that of its operands.
    pub result: Option<String>,
}

impl Signature {
    fn section(&self, pin: &str) -> Option<Section> {
        self.sections.get(&pin.to_uppercase()).copied()
    }

    fn is_standard_function(&self) -> bool {
        self.is_standard && self.kind == UnitKind::Function
    }
}

pub struct Context<'a> {
    pub unit: &'a Unit,
    pub dialect: Dialect,
    pub runtime: Runtime,
    pub signatures: &'a mut dyn Signatures,
    /// Differs for each body of the unit. Generated names contain it.
    pub body_index: usize,
    pub output: Flattened,
}

#[derive(Clone, Debug, Default)]
pub struct Flattened {
    /// Variables that each instance gains: edge memories, feedback wires and undeclared block instances.
    pub declarations: Vec<Declaration>,
    /// Further clocks: a TIME of `declarations`, and the BOOL that runs it. See [`crate::scan::Clock`].
    pub clocks: Vec<(Expr, Expr)>,
    /// A named action is run by a call without arguments. A named transition is too, and then read as a BOOL.
    pub statements: Vec<Stmt>,
    pub networks: u32,
    pub transitions: u32,
    pub diagnostics: Vec<Diagnostic>,
    names: u32,
    /// The keys of the instances among `declarations` that have the user's names.
    undeclared: FxHashSet<String>,
}

/// The statements that a body stands for.
pub fn flatten(body: &Body, mut context: Context) -> Flattened {
    context.output.statements = match &body.code {
        BodyCode::Missing => Vec::new(),
        BodyCode::Statements(statements) => statements.clone(),
        BodyCode::Chart(chart) => chart::statements(chart, &[], Vec::new(), body.span, &mut context),
        BodyCode::Drawing(drawing) if drawing.language == Language::Chart => {
            drawn_chart::statements(drawing, body.span, &mut context)
        }
        BodyCode::Drawing(drawing) => flow::Flow::new(drawing, &mut context).networks(),
    };
    context.output
}

/// The name by which generated code knows a step. Each body has steps of its own, apart from the variables.
pub fn step_name(step: &str, body_index: usize) -> String {
    format!("{step}#step{body_index}")
}

impl Context<'_> {
    fn fresh_name(&mut self, hint: &str) -> String {
        self.output.names += 1;
        match self.body_index {
            0 => format!("{hint}#{}", self.output.names),
            body => format!("{hint}#{body}_{}", self.output.names),
        }
    }

    fn declare(&mut self, name: &str, type_name: &str, span: Span) -> Expr {
        let data_type = TypeRef::Named(Name::new(type_name, span));
        self.output.declarations.push(Declaration::plain(Name::new(name, span), Section::Local, data_type));
        Expr::name(name, span)
    }

    /// A variable that lasts from scan to scan.
    fn memory(&mut self, hint: &str, type_name: &str, span: Span) -> Expr {
        let name = self.fresh_name(hint);
        self.declare(&name, type_name, span)
    }

    /// Evaluates a value here and now, and gives the wire that holds it.
    fn wire(&mut self, hint: &str, value: Expr, span: Span, statements: &mut Vec<Stmt>) -> Expr {
        let name = self.fresh_name(hint);
        statements.push(Stmt::define(&name, value, span));
        Expr::name(name, span)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.output.diagnostics.push(diagnostic);
    }
}
