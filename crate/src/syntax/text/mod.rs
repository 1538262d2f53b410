//! Readers of text: Structured Text, Instruction List, property files and trace files.
