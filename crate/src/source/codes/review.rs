//! Codes for findings and comparisons.

codes! {}
