//! Tells the flattening of a drawing what it must know of the names around it.

use super::Lowering;
use super::flatten::{Signature, Signatures};
use super::functions::Function;
use crate::syntax::ast;
use crate::syntax::project::{Section, TypeRef, Unit, UnitKind};
use std::rc::Rc;

fn signature_of(unit: &Unit, is_standard: bool) -> Signature {
    let pins = |sections: &[Section]| {
        unit.variables.iter().filter(|it| sections.contains(&it.section)).map(|it| it.name.text.clone()).collect()
    };
    Signature {
        name: unit.name.text.clone(),
        kind: unit.kind,
        is_standard,
        inputs: pins(&[Section::Input, Section::InOut]),
        outputs: pins(&[Section::Output]),
        sections: unit.variables.iter().map(|it| (it.name.key(), it.section)).collect(),
        result: if let Some(TypeRef::Named(name)) = &unit.returns { Some(name.text.clone()) } else { None },
    }
}

impl Signatures for Lowering<'_> {
    fn signature(&mut self, type_name: &str) -> Option<Rc<Signature>> {
        let Some(id) = self.find_unit(type_name) else {
            let result = Function::named(&type_name.to_uppercase())?.result().map(|ty| ty.name().to_owned());
            let (name, (inputs, outputs, sections)) = (type_name.into(), Default::default());
            return Some(Rc::new(Signature {
                name,
                kind: UnitKind::Function,
                is_standard: true,
                inputs,
                outputs,
                sections,
                result,
            }));
        };
        let entry = &self.units[id.0];
        Some(Rc::clone(entry.signature.get_or_init(|| signature_of(entry.unit, entry.is_standard).into())))
    }

    fn body_index(&self, key: &str) -> Option<usize> {
        self.units[self.frame.unit?.0].bodies.get(key).copied()
    }

    fn is_declared(&mut self, name: &str) -> bool {
        let key = name.to_uppercase();
        self.frame.unit.is_some_and(|unit| self.units[unit.0].declarations.contains_key(&key)) || self.globals.has(&key)
    }

    fn type_name(&mut self, variable: &ast::Expr) -> Option<String> {
        let variable = self.peek(variable)?;
        variable
            .scalar()
            .map(|scalar| scalar.ty.name().into())
            .or(variable.shape.unit().map(|_| variable.shape.name.clone()))
    }
}
