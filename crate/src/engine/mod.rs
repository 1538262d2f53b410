//! Algorithms that decide whether a circuit output can ever be true.
