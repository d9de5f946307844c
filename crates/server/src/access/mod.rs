//! Who is calling, and what they may do.

mod attribution;
mod caller;
mod keyring;
mod quota;
mod seats;
mod token;

pub(crate) use attribution::Attribution;
pub(crate) use caller::{Audience, Caller, Role};
pub(crate) use keyring::Keyring;
pub(crate) use quota::{Quota, Reservation};
pub use seats::Seats;
pub(crate) use seats::{Seating, has_duels};
pub use token::Token;
