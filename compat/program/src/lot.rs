use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use turnlog::{Aggregate, Event, Id, Impossible, Name, Seat, Secret, Timestamp, Viewer};

use crate::purse::Purse;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LotEvent {
    Offered { lot: Id<Lot>, seller: Id<Purse>, bidders: Vec<Name>, number: u32, until: Timestamp },
    BidSealed { lot: Id<Lot>, bidder: Name, coins: Secret<u32> },
    Sold { buyer: Name, coins: u32 },
}

impl Event for LotEvent {
    fn describe(&self) -> String {
        match self {
            Self::Offered { .. } => "The lot was offered".to_owned(),
            Self::BidSealed { bidder, .. } => format!("{bidder} sealed a bid"),
            Self::Sold { buyer, coins } => format!("{buyer} bought it for {coins}"),
        }
    }

    fn confides_in(&self, seat: &Seat) -> bool {
        matches!(self, Self::BidSealed { lot, bidder, .. } if seat.is(lot, bidder))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lot {
    id: Id<Lot>,
    pub seller: Id<Purse>,
    pub bidders: Vec<Name>,
    pub bids: BTreeMap<Name, u32>,
    pub until: Timestamp,
    pub buyer: Option<Name>,
}

#[derive(Debug, Serialize)]
pub struct LotView {
    pub bidders: Vec<Name>,
    pub bids: BTreeMap<Name, Option<u32>>,
    pub buyer: Option<Name>,
}

impl Aggregate for Lot {
    const KIND: &'static str = "lot";
    type Event = LotEvent;
    type View = LotView;

    fn begin(event: &LotEvent) -> Result<Self, Impossible> {
        let LotEvent::Offered { lot, seller, bidders, until, .. } = event else {
            return Err(Impossible::new("it is not on offer"));
        };
        let (id, seller, bidders) = (lot.clone(), seller.clone(), bidders.clone());
        Ok(Self { id, seller, bidders, bids: BTreeMap::new(), until: *until, buyer: None })
    }

    fn evolve(&mut self, event: &LotEvent) -> Result<(), Impossible> {
        match event {
            LotEvent::Offered { .. } => return Err(Impossible::new("it is on offer already")),
            LotEvent::BidSealed { bidder, coins, .. } => _ = self.bids.insert(bidder.clone(), *coins.require()?),
            LotEvent::Sold { buyer, .. } => self.buyer = Some(buyer.clone()),
        }
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> LotView {
        let shown =
            |(bidder, coins): (&Name, &u32)| (bidder.clone(), viewer.may_see(&self.id, bidder).then_some(*coins));
        LotView {
            bidders: self.bidders.clone(),
            bids: self.bids.iter().map(shown).collect(),
            buyer: self.buyer.clone(),
        }
    }
}
