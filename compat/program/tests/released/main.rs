mod built_in;
mod kit;
mod library;
mod programs;

use auction::rules::{Bid, Close, Fill, Offer};
use turnlog::{Bounded, Id, Name, World};

fn fill(purse: &str, coins: u32) -> Fill {
    Fill { purse: Id::new(purse).unwrap(), coins: Bounded::new(coins).unwrap() }
}

fn offer() -> Offer {
    let bidders = vec![Name::literal("Ann"), Name::literal("Bob")];
    Offer { lot: Id::new("vase").unwrap(), seller: Id::new("house").unwrap(), bidders }
}

fn bid(bidder: &str, coins: u32) -> Bid {
    Bid { lot: Id::new("vase").unwrap(), bidder: Name::new(bidder).unwrap(), coins, caller: None, seat: None }
}

fn close() -> Close {
    Close { lot: Id::new("vase").unwrap(), payer: Id::new("ann").unwrap() }
}

/// Makes three entries.
async fn open_bidding(world: &World) {
    world.submit(fill("house", 1)).await.unwrap();
    world.submit(fill("ann", 50)).await.unwrap();
    world.submit(offer()).await.unwrap();
}
