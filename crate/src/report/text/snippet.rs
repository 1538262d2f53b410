//! A diagnostic with the source text that it points at.

use super::Terminal;
use crate::report::Diagnostic;
use crate::source::words::printable;
use crate::source::{Severity, TextRange};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

/// How many bytes of a long line are shown before a span, and from its start. A whole export may be one line.
const CONTEXT_BEFORE: usize = 60;
const CONTEXT_AFTER: usize = 100;

impl Terminal<'_> {
    pub(super) fn diagnostic(&self, diagnostic: &Diagnostic) -> String {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut group = Group::with_title(level.primary_title(&diagnostic.message).id(&diagnostic.code));
        let label = diagnostic.unit.as_ref().map(|unit| match diagnostic.network {
            Some(network) => printable(&format!("in network {network} of {unit}")),
            None => printable(&format!("in {unit}")),
        });
        let file = diagnostic.file.and_then(|id| self.files.iter().find(|file| file.id == id));
        let mut places = None;
        if let (Some(file), Some(range), Some(column)) = (file, diagnostic.range, diagnostic.column) {
            let (line, marked) = excerpt(file.text(), range);
            let (path, shown) = (printable(file.name), line[..marked.start].chars().count() + 1);
            // The renderer counts columns from the start of the excerpt.
            places = Some([shown, column as usize].map(|column| format!("{path}:{}:{column}", range.line)));
            let mark = AnnotationKind::Primary.span(marked).label(label);
            group = group.element(Snippet::source(line).path(path).line_start(range.line as usize).annotation(mark));
        } else if let Some(label) = label {
            group = group.element(Level::NOTE.message(label));
        }
        if let Some(engine) = &diagnostic.proved_by {
            group = group.element(Level::NOTE.message(format!("proved for all scans ({engine})")));
        }
        if let Some(hint) = &diagnostic.hint {
            group = group.element(Level::HELP.message(printable(hint)));
        }
        let mut text = Renderer::styled().render(&[group]) + "\n";
        if let Some([shown, real]) = places {
            text = text.replacen(&shown, &real, 1);
        }
        text.extend(diagnostic.trace.iter().map(super::trace_table));
        text
    }
}

/// The part of its first line that surrounds a range, and the range within that.
fn excerpt(text: &str, range: TextRange) -> (&str, Range<usize>) {
    let start = text.floor_char_boundary(range.offset as usize);
    let earliest = text.floor_char_boundary(start.saturating_sub(CONTEXT_BEFORE));
    let latest = text.floor_char_boundary(start + CONTEXT_AFTER);
    let from = text[earliest..start].rfind(['\n', '\r']).map_or(earliest, |at| earliest + at + 1);
    let to = text[start..latest].find(['\n', '\r']).map_or(latest, |at| start + at);
    let end = text.floor_char_boundary((range.end_offset as usize).clamp(start, to));
    (&text[from..to], start - from..end - from)
}
