//! Bidders seal their bids for a lot, and the highest pays the seller.

pub mod lot;
pub mod purse;
pub mod rules;
pub mod sales;

use turnlog::{Id, Name, World, WorldBuilder};
use turnlog_server::Seats;

pub fn worlds() -> WorldBuilder {
    World::builder().rules::<rules::Auction>().projection::<sales::Sales>()
}

/// The closures' parameters have no types, so these must go on being inferred.
pub fn seats() -> Seats<lot::Lot> {
    Seats::<lot::Lot>::new(|lot| lot.bidders.clone())
        .may::<rules::Bid>(|bid, lot, seat| bid.lot == *lot && bid.bidder == *seat)
        .may::<rules::Close>(is_own_lot as fn(&rules::Close, &Id<lot::Lot>, &Name) -> bool)
}

fn is_own_lot(close: &rules::Close, lot: &Id<lot::Lot>, _: &Name) -> bool {
    close.lot == *lot
}
