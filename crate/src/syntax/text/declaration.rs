//! Variables, types and initial values.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::source::codes::general::UNSUPPORTED;
use crate::syntax::ast::{Expr, Name};
use crate::syntax::attributes::{PowerUp, effect_of_pragma, uninitialised};
use crate::syntax::project::*;
use std::sync::Arc;

impl Parser<'_> {
    pub(super) fn at_section(&self) -> Option<Section> {
        const SECTIONS: [(&str, Section); 7] = [
            ("VAR", Section::Local),
            ("VAR_INPUT", Section::Input),
            ("VAR_OUTPUT", Section::Output),
            ("VAR_IN_OUT", Section::InOut),
            ("VAR_TEMP", Section::Temporary),
            ("VAR_EXTERNAL", Section::External),
            ("VAR_GLOBAL", Section::Global),
        ];
        SECTIONS.into_iter().find(|(word, _)| self.at(word)).map(|(_, section)| section)
    }

    /// Any number of `VAR … END_VAR` blocks.
    pub(super) fn variable_blocks(&mut self) -> Parsed<Vec<Declaration>> {
        let mut variables = Vec::new();
        while let Some(section) = self.at_section() {
            self.skip();
            let (mut constant, mut retain) = (false, false);
            while self.at_any(&["CONSTANT", "RETAIN", "PERSISTENT", "NON_RETAIN"]) && !self.sees(1, ":") {
                constant |= self.at("CONSTANT");
                retain |= self.at_any(&["RETAIN", "PERSISTENT"]);
                self.skip();
            }
            let declared = self.declarations(section, "END_VAR")?;
            variables.extend(declared.into_iter().map(|declaration| Declaration { constant, retain, ..declaration }));
        }
        if self.at_any(&["VAR_CONFIG", "VAR_ACCESS", "VAR_STAT", "VAR_INST"]) {
            return Err(UNSUPPORTED.at(self.span(), format!("{} is not supported.", self.text(0))));
        }
        Ok(variables)
    }

    fn declarations(&mut self, section: Section, closer: &str) -> Parsed<Vec<Declaration>> {
        let mut declared = Vec::new();
        while !self.at_end() && !self.at_closer() {
            match self.declaration(section) {
                Ok(declarations) => declared.extend(declarations),
                Err(error) => self.recover(error),
            }
        }
        self.expect(closer)?;
        if closer == "END_VAR" {
            self.eat(";");
        }
        Ok(declared)
    }

    fn declaration(&mut self, section: Section) -> Parsed<Vec<Declaration>> {
        let no_init = (effect_of_pragma(self.text(0)) == Some(PowerUp::SkipsInitialValue)).then(|| self.advance().span);
        let is_unnamed = self.at("AT") && self.token(1).kind == Kind::Address;
        let names = if is_unnamed { vec![Name::new(self.text(1), self.span())] } else { self.list(Self::name)? };
        let address = match self.eat("AT") {
            true if self.kind() != Kind::Address => return Err(self.expected("an address such as %IX0.0")),
            located => located.then(|| self.advance()),
        };
        self.expect(":")?;
        let mut data_type = self.data_type()?;
        if self.at_any(&["R_EDGE", "F_EDGE"]) {
            data_type = TypeRef::Unsupported(self.advance());
        }
        let initial = self.eat(":=").then(|| self.initializer()).transpose()?;
        self.expect(";")?;
        let (data_type, initial) = (Arc::new(no_init.map_or(data_type, uninitialised)), initial.map(Arc::new));
        let declare = |name| Declaration {
            initial: initial.clone(),
            address: address.clone(),
            ..Declaration::plain(name, section, data_type.clone())
        };
        Ok(names.into_iter().map(declare).collect())
    }

    pub(super) fn type_declaration(&mut self) -> Parsed<TypeDeclaration> {
        let name = self.name()?;
        self.expect(":")?;
        let definition = self.data_type()?;
        let initial = self.eat(":=").then(|| self.initializer()).transpose()?;
        if !self.at("END_TYPE") {
            self.expect(";")?;
        }
        Ok(TypeDeclaration { name, definition, initial })
    }

    fn range(&mut self) -> Parsed<(Expr, Expr)> {
        let low = self.expression()?;
        self.expect("..")?;
        Ok((low, self.expression()?))
    }

    pub(super) fn data_type(&mut self) -> Parsed<TypeRef> {
        self.nested(|parser| {
            let start = parser.span();
            if parser.at("(") {
                return parser.enumeration(None);
            }
            let mut name = parser.name()?;
            match name.key().as_str() {
                "ARRAY" => {
                    parser.expect("[")?;
                    let dimensions = parser.list(Self::range)?;
                    parser.expect("]").and_then(|()| parser.expect("OF"))?;
                    Ok(TypeRef::Array { dimensions, element: Box::new(parser.data_type()?) })
                }
                "STRUCT" => Ok(TypeRef::Struct(parser.declarations(Section::Local, "END_STRUCT")?)),
                "UNION" => parser.skip_past("END_UNION").map(|()| TypeRef::Unsupported(name)),
                "POINTER" | "REFERENCE" | "REF_TO" => {
                    parser.eat("TO");
                    parser.data_type().map(|_| TypeRef::Unsupported(name))
                }
                "STRING" | "WSTRING" => {
                    if parser.at_any(&["(", "["]) {
                        let closer = if parser.at("(") { ")" } else { "]" };
                        parser.skip_past(closer)?;
                    }
                    Ok(TypeRef::Unsupported(name))
                }
                _ if parser.at("(") && [",", ":=", ")"].iter().any(|text| parser.sees(2, text)) => {
                    parser.enumeration(Some(name))
                }
                _ if parser.eat("(") => {
                    let (low, high) = parser.range()?;
                    parser.expect(")").map(|()| TypeRef::Subrange { base: name, low, high })
                }
                _ => {
                    while parser.eat(".") {
                        name = Name::new(format!("{}.{}", name.text, parser.name()?.text), parser.since(start));
                    }
                    Ok(TypeRef::Named(name))
                }
            }
        })
    }

    fn enumeration(&mut self, base: Option<Name>) -> Parsed<TypeRef> {
        self.skip();
        let values =
            self.list(|parser| Ok((parser.name()?, parser.eat(":=").then(|| parser.expression()).transpose()?)))?;
        self.expect(")")?;
        Ok(TypeRef::Enum { base: base.or_else(|| self.at_name().then(|| self.advance())), values })
    }

    pub(super) fn initializer(&mut self) -> Parsed<Initializer> {
        let start = self.span();
        self.nested(|parser| {
            if parser.eat("[") {
                let elements = parser.list(Self::repeated_initializer)?;
                return parser.expect("]").map(|()| Initializer::Array(elements, parser.since(start)));
            }
            if !(parser.sees(2, ":=") && parser.eat("(")) {
                return parser.expression().map(Initializer::Value);
            }
            let members = parser.list(|parser| {
                let name = parser.name()?;
                parser.expect(":=")?;
                Ok((name, parser.initializer()?))
            })?;
            parser.expect(")").map(|()| Initializer::Struct(members, parser.since(start)))
        })
    }

    fn repeated_initializer(&mut self) -> Parsed<(u64, Option<Initializer>)> {
        let Some(count) = self.text(0).parse().ok().filter(|_| self.sees(1, "(")) else {
            return Ok((1, Some(self.initializer()?)));
        };
        self.skip_past("(")?;
        let value = (!self.at(")")).then(|| self.initializer()).transpose()?;
        self.expect(")").map(|()| (count, value))
    }
}
