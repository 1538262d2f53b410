//! Codes for XML, ladder, FBD and SFC.

codes! {}
