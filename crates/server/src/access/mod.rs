//! Who is calling, and what they may do.

mod caller;
mod envelope;
mod keyring;
mod quota;
mod seats;
mod token;

pub(crate) use caller::{Access, Caller, Role};
pub(crate) use envelope::Envelope;
pub(crate) use keyring::Keyring;
pub(crate) use quota::{Quota, Slot};
pub use seats::Seats;
pub(crate) use seats::{Seating, has_duels};
pub use token::Token;
