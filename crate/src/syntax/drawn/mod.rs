//! Readers of programs that are drawn: PLCopen XML, the `<rung>` dialect and rung text.

/// The elements and wires of a ladder, FBD or SFC body.
#[derive(Clone, Debug, Default)]
pub struct Drawing {}
