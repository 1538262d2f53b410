//! The scan body: the one typed form that every language lowers to, and that is shown, run and proved.

mod arithmetic;
mod body;
mod expr;
mod format;
mod machine;
mod replay;
mod stimulus;
mod types;

pub use arithmetic::Computed;
pub use body::*;
pub use expr::*;
pub use machine::{Ending, Machine, Observer, PASS_LIMIT, Recording, ScanOutcome};
pub use replay::{Hit, Miss, replay};
pub use stimulus::*;
pub use types::*;
