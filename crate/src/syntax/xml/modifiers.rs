//! Negation, edges, set and reset, as an element or a pin states them.

use super::tree::Node;
use crate::source::codes::general::UNSUPPORTED;
use crate::source::codes::graphical::XML;
use crate::syntax::drawing::{Edge, Port};
use crate::syntax::text::Parsed;

/// Parts of the names that files written by hand or by a script make up, such as `contactType`.
const SIGNS_OF_A_MODIFIER: [&str; 7] = ["type", "kind", "negat", "invert", "edge", "stor", "closed"];
const WITHOUT_EFFECT: [&str; 9] = ["", "bool", "false", "0", "none", "normal", "no", "normallyopen", "output"];

/// Reads `negated`, `edge` and `storage`, each with this suffix.
pub fn modifiers(node: Node, suffix: &str) -> Parsed<Port> {
    refuse_made_up(node, suffix)?;
    let choice = |key: &str, [no, yes]: [&[&str]; 2]| {
        let key = if suffix.is_empty() { key } else { &format!("{key}{suffix}") };
        let Some(value) = node.get(key).filter(|value| !value.eq_ignore_ascii_case("none")) else { return Ok(None) };
        let found = [no, yes].iter().position(|words| words.iter().any(|word| word.eq_ignore_ascii_case(value)));
        let unknown = || XML.at(node.tag_span(), format!("`{value}` is not a value of the attribute `{key}`."));
        found.map(|index| Some(index == 1)).ok_or_else(unknown)
    };
    let storage: [&[&str]; 2] = [&["reset"], &["set"]];
    let port = Port {
        negated: choice("negated", [&["false", "0", "normal"], &["true", "1", "negated"]])? == Some(true),
        edge: choice("edge", [&["falling"], &["rising"]])?
            .map(|rises| if rises { Edge::Rising } else { Edge::Falling }),
        latches: match node.get("kind") {
            None | Some("normal" | "output") => choice("storage", storage)?,
            Some(_) => choice("kind", storage)?,
        },
        ..Port::default()
    };
    if usize::from(port.negated) + usize::from(port.edge.is_some()) + usize::from(port.latches.is_some()) > 1 {
        let message =
            "Negation, an edge and set or reset are not supported together: tools disagree on what they mean.";
        return Err(UNSUPPORTED.at(node.tag_span(), message));
    }
    Ok(port)
}

/// Passing over one would silently change the logic.
fn refuse_made_up(node: Node, suffix: &str) -> Parsed<()> {
    let sides: &[&str] = if suffix.is_empty() { &[""] } else { &["In", "Out"] };
    let is_read = |key: &str| {
        let mut rests = ["negated", "edge", "storage"].into_iter().filter_map(|stem| key.strip_prefix(stem));
        (key == "kind" && suffix.is_empty()) || key.contains(':') || rests.any(|rest| sides.contains(&rest))
    };
    // On a pin or a variable box, a type is that of the value.
    let signs = &SIGNS_OF_A_MODIFIER[usize::from(!["contact", "coil"].contains(&node.name()))..];
    let looks_like_one = |name: &str| signs.iter().any(|sign| name.to_ascii_lowercase().contains(sign));
    let has_effect = |value: &str| !WITHOUT_EFFECT.iter().any(|it| it.eq_ignore_ascii_case(value));
    let attribute = node.attributes().find(|&(key, value)| !is_read(key) && looks_like_one(key) && has_effect(value));
    let made_up =
        attribute.map(|(key, _)| key).or_else(|| node.children().map(Node::name).find(|it| looks_like_one(it)));
    made_up.map_or(Ok(()), |name| {
        let message = format!("PLCopen XML has no `{name}` here, and it may change what this <{}> does.", node.name());
        Err(XML
            .at(node.tag_span(), message)
            .hint(format!("Use the attributes negated{suffix}, edge{suffix} and storage{suffix}.")))
    })
}
