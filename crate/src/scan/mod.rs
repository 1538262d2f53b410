//! The scan body: the one typed form that every language lowers to, and that is shown, run and proved.

mod body;
mod expr;
mod stimulus;
mod types;

pub use body::*;
pub use expr::*;
pub use stimulus::*;
pub use types::*;
