//! Structured Text, Instruction List and textual SFC.

mod chart;
mod declaration;
pub mod duration;
mod expression;
mod file;
mod instruction_list;
mod lexer;
mod limits;
mod parser;
mod statement;

pub use file::read;
pub use limits::{Allowance, is_too_long, too_long};
pub use parser::{Parsed, Parser};

use super::ast::{Expr, Stmt};
use super::project::{Initializer, TypeRef};
use crate::source::{Diagnostic, Excerpt};

pub fn expression(text: &Excerpt) -> Parsed<Expr> {
    Parser::new(text).whole(Parser::expression)
}

/// As [`expression`], with the C spellings and `->`.
pub fn property_expression(text: &Excerpt) -> Parsed<Expr> {
    Parser::for_property(text).whole(Parser::expression)
}

pub fn data_type(text: &Excerpt) -> Parsed<TypeRef> {
    Parser::new(text).whole(Parser::data_type)
}

pub fn initializer(text: &Excerpt) -> Parsed<Initializer> {
    Parser::new(text).whole(Parser::initializer)
}

pub fn structured_text(text: &Excerpt, problems: &mut Vec<Diagnostic>) -> Vec<Stmt> {
    Parser::new(text).body(problems, Parser::statements)
}

pub fn instruction_list(text: &Excerpt, problems: &mut Vec<Diagnostic>) -> Vec<Stmt> {
    Parser::new(text).body(problems, |parser| parser.instructions(None))
}

/// The body of a transition, as statements that assign `name`. Editors store `x`, `:= x;` or `name := x;`.
pub fn transition(text: &Excerpt, name: &Expr, is_il: bool, problems: &mut Vec<Diagnostic>) -> Vec<Stmt> {
    if is_il {
        return Parser::new(text).body(problems, |parser| parser.instructions(Some(name)));
    }
    match condition(text) {
        Ok(value) => vec![Stmt::assign(name.clone(), value.clone(), value.span)],
        Err(_) => structured_text(text, problems),
    }
}

pub fn condition(text: &Excerpt) -> Parsed<Expr> {
    Parser::new(text).whole(|parser| {
        parser.eat(":=");
        let condition = parser.expression();
        parser.eat(";");
        condition
    })
}
