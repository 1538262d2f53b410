//! Codes for names, types and the environment.

codes! {}
