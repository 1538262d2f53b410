//! Layout and SVG of graphical bodies.
