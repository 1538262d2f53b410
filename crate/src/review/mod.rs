//! Answers that need no properties.
