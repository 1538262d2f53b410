//! Codes for text languages, property files and trace files.

codes! {}
