//! Who is calling, and what they may do.

mod attribution;
mod audience;
mod bearer;
mod clearance;
mod keyring;
mod seat_token;
mod seats;
mod shares;
mod sign_in;
mod staff;
mod standing;
mod token;

pub(crate) use attribution::Attribution;
pub(crate) use audience::Audience;
pub(crate) use bearer::{Bearer, BearerKind, Holder, PlayerClaim};
pub(crate) use clearance::Clearance;
pub(crate) use keyring::Keyring;
pub(crate) use seat_token::{Origin, SeatClaim};
pub(crate) use seats::Seating;
pub use seats::Seats;
pub(crate) use shares::{EventStreams, RequestRates};
pub use sign_in::SignIn;
pub(crate) use staff::Grants;
pub use staff::Staff;
pub(crate) use standing::{admit, ensure_not_ended, ensure_seat_kept, until_ended};
pub use token::Token;
