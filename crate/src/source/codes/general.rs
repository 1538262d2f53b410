//! Codes that any stage may raise.

codes! {
    SYNTAX = "syntax", Error, "The text cannot be parsed.";
    UNSUPPORTED = "unsupported", Error, "A construct cannot be modelled exactly, and cannot or may not be abstracted.";
    LIMIT = "limit", Error, "The input is past a stated limit.";
    INTERNAL = "internal-error", Warning, "An answer failed its confirmation, so it is reported as unknown.";
}

/// The same code as an error: a model that fails its validation gives no answer at all.
pub static INVALID_SCAN_BODY: crate::source::Code =
    crate::source::Code { severity: crate::source::Severity::Error, ..INTERNAL };
