//! XML, ladder, FBD and SFC.
