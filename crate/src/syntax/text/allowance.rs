//! The limit on the code in one file. Dense code takes far more memory than the bytes that spell it.

use super::lexer;
use crate::source::codes::general::LIMIT;
use crate::source::{Diagnostic, SourceFile, Span};
use std::cell::Cell;

const MOST_TOKENS: usize = 3_000_000;
const TOKENS_OF_A_PART: usize = 4;

/// Counts the tokens of a file's code before any is parsed.
pub struct Allowance(Cell<Option<usize>>);

impl Allowance {
    pub fn new(file: &SourceFile) -> Self {
        // A file with fewer bytes cannot reach the limit, so it is not counted.
        Self(Cell::new((file.text.len() > MOST_TOKENS).then_some(0)))
    }

    /// Whether the file is still within the limit.
    pub fn admits(&self, text: &str) -> bool {
        let Some(counted) = self.0.get() else { return true };
        let tokens = lexer::tokens(text, 0..text.len()).take_while(|token| token.kind != lexer::Kind::End);
        self.count(tokens.take((MOST_TOKENS + 1).saturating_sub(counted)).count())
    }

    /// The same, for one element of a drawing.
    pub fn admits_a_part(&self) -> bool {
        self.count(TOKENS_OF_A_PART)
    }

    fn count(&self, tokens: usize) -> bool {
        self.0.set(self.0.get().map(|counted| counted + tokens));
        self.0.get().is_none_or(|counted| counted <= MOST_TOKENS)
    }

    pub fn refusal(&self, file: &SourceFile) -> Option<Diagnostic> {
        let message = format!("The file is past the limit of {MOST_TOKENS} names, numbers and symbols in its code.");
        (self.0.get()? > MOST_TOKENS).then(|| LIMIT.at(Span::new(file.id, 0..0), message))
    }
}
