//! Engines, reductions and confirmation.
