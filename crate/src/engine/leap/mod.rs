//! Leaps over scans in which nothing happens but that clocks and counters advance.

mod symbolic;
mod walk;
mod wander;

pub use symbolic::LeapingBmc;
pub use walk::{Stride, Walk};
pub use wander::Wander;
