//! What is kept of a player beside the log: showing it, listing it and erasing it.

mod forget;
mod kept;
pub(crate) mod rules;
pub(crate) mod showing;

pub use forget::{ForgetError, Forgetting};
pub use kept::KeptValue;
