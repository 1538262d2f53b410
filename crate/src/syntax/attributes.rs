//! The CODESYS attributes that change what happens at power-up. The others do not bear on a scan.

use super::ast::Name;
use super::project::TypeRef;
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PowerUp {
    /// A method runs for each instance, though nothing calls it.
    CallsMethod,
    /// A unit runs, though no task reaches it.
    CallsUnit,
    SkipsInitialValue,
}

pub fn effect_of(attribute: &str) -> Option<PowerUp> {
    match &*attribute.to_ascii_lowercase().replace(['_', '-'], "") {
        "callafterinit" => Some(PowerUp::CallsMethod),
        "callafterglobalinitslot" => Some(PowerUp::CallsUnit),
        "noinit" => Some(PowerUp::SkipsInitialValue),
        _ => None,
    }
}

/// Of `{attribute 'name' := 'value'}`.
pub fn effect_of_pragma(pragma: &str) -> Option<PowerUp> {
    let (start, rest) = pragma.strip_prefix('{')?.split_once('\'')?;
    effect_of(rest.split('\'').next().filter(|_| start.trim().eq_ignore_ascii_case("attribute"))?)
}

/// Stands for the type of a variable with no known start, so that it is refused only where it is used.
pub fn uninitialised(span: Span) -> TypeRef {
    TypeRef::Unsupported(Name::new("of a variable with the attribute `no_init`", span))
}
