//! A room is one match: what can happen in it, the state that this adds up to, and what each seat sees of that.

mod bid;
mod events;
mod state;
mod view;

pub use bid::{Bid, Die};
pub use events::{RoomEvent, Showdown};
pub use state::{Cup, Room};
pub use view::{Phase, RoomView, SeatBid, SeatView};
