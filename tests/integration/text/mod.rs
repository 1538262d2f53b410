//! Text languages, properties and trace files.
