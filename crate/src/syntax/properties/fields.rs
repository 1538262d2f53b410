//! Takes typed values out of a YAML mapping, and notes what is wrong with them.

use super::yaml::{Node, Value};
use crate::source::codes::text::{PROPERTY_FILE, UNKNOWN_KEY};
use crate::source::{Diagnostic, Diagnostics, Excerpt, Span, did_you_mean};
use crate::syntax::ast::{Expr, Name};
use crate::syntax::text::{self, Parsed, duration};

/// An expression, and its text for the report.
#[derive(Clone, Debug)]
pub struct Condition {
    pub expr: Expr,
    pub text: String,
}

impl Node {
    fn wrong(&self, wanted: &str) -> Diagnostic {
        PROPERTY_FILE.at(self.span, format!("Expected {wanted} here."))
    }

    fn text(&self) -> Parsed<&Excerpt> {
        if let Value::Text(text) = &self.value { Ok(text) } else { Err(self.wrong("one value")) }
    }

    pub fn name(&self) -> Parsed<Name> {
        Ok(Name::new(self.text()?.text.trim(), self.span))
    }

    pub fn condition(&self) -> Parsed<Condition> {
        let written = self.text()?;
        let text = written.text.split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Condition { expr: text::property_expression(written)?, text })
    }

    pub fn count(&self) -> Parsed<u32> {
        self.name()?.text.parse().map_err(|_| self.wrong("a whole number"))
    }

    pub fn duration(&self) -> Parsed<i64> {
        duration::loose(&self.name()?.text).filter(|&time| time >= 0).ok_or_else(|| self.wrong("a time such as T#20ms"))
    }

    pub fn choice(&self, choices: &[&'static str]) -> Parsed<&'static str> {
        let name = self.name()?;
        choices.iter().copied().find(|choice| name.is(choice)).ok_or_else(|| {
            let error = UNKNOWN_KEY.at(self.span, format!("`{}` is not one of: {}.", name.text, choices.join(", ")));
            error.maybe_hint(did_you_mean(&name.text, choices.iter().copied()))
        })
    }

    /// A lone value counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> Parsed<impl Iterator<Item = (&Node, &Node)>> {
        let Value::Map(items) = &self.value else { return Err(self.wrong("`key: value` pairs")) };
        Ok(items.chunks_exact(2).map(|pair| (&pair[0], &pair[1])))
    }
}

pub struct Fields<'a> {
    span: Span,
    entries: Vec<(Name, &'a Node)>,
    /// The keys that were asked for. Any other is an error.
    known: Vec<&'static str>,
    pub diagnostics: &'a mut Diagnostics,
}

impl<'a> Fields<'a> {
    pub fn of(node: &'a Node, diagnostics: &'a mut Diagnostics) -> Option<Self> {
        let entries = node.entries().and_then(|entries| entries.map(|(key, value)| Ok((key.name()?, value))).collect());
        let entries = entries.map_err(|error| diagnostics.push(error)).ok()?;
        Some(Self { span: node.span, entries, known: Vec::new(), diagnostics })
    }

    pub fn node(&mut self, key: &'static str) -> Option<&'a Node> {
        self.known.push(key);
        let mut found = self.entries.iter().filter(|(name, _)| name.text == key);
        let (_, value) = found.next()?;
        self.diagnostics.extend(found.map(|(name, _)| PROPERTY_FILE.at(name.span, format!("`{key}` is given twice."))));
        Some(*value).filter(|value| !matches!(value.value, Value::Null))
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|(name, value)| name.text == key && !matches!(value.value, Value::Null))
    }

    pub fn optional<T>(&mut self, key: &'static str, read: impl FnOnce(&Node) -> Parsed<T>) -> Option<T> {
        read(self.node(key)?).map_err(|error| self.diagnostics.push(error)).ok()
    }

    pub fn required<T>(&mut self, key: &'static str, read: impl FnOnce(&Node) -> Parsed<T>) -> Option<T> {
        if !self.has(key) {
            self.complain(format!("This property needs `{key}`."));
        }
        self.optional(key, read)
    }

    pub fn list<T>(&mut self, key: &'static str, read: impl Fn(&Node) -> Parsed<T>) -> Vec<T> {
        let items = self.node(key).map(Node::items).unwrap_or_default();
        items.iter().filter_map(|item| read(item).map_err(|error| self.diagnostics.push(error)).ok()).collect()
    }

    pub fn complain(&mut self, message: impl Into<String>) {
        self.diagnostics.push(PROPERTY_FILE.at(self.span, message));
    }

    pub fn refuse_the_rest(self) {
        for (name, _) in self.entries.iter().filter(|(name, _)| !self.known.contains(&&*name.text)) {
            let hint = did_you_mean(&name.text, self.known.iter().copied());
            let hint = hint.unwrap_or_else(|| format!("The keys here are: {}.", self.known.join(", ")));
            self.diagnostics.push(UNKNOWN_KEY.at(name.span, format!("`{}` is not a key here.", name.text)).hint(hint));
        }
    }
}
