use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{
    Bounded, Changes, Command, Context, Id, Impossible, LoadError, Loaded, Loader, Lookup, Name, Outdated, Registrar,
    RuleSet, Secret, Vacant,
};

use crate::{
    lot::{Lot, LotEvent},
    purse::{Purse, PurseEvent},
};

pub struct Auction;

impl RuleSet for Auction {
    const NAME: &'static str = "auction";
    const VERSION: u32 = 2;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Purse>().aggregate::<Lot>();
        rules.command_with_schema::<Fill>().command::<Offer>().command::<Bid>().command::<Close>();
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[error("the bidding is over")]
    TooLate,
    #[error("nobody has bid")]
    NoBids,
    #[error("{buyer} cannot pay")]
    TooPoor { buyer: Name },
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Fill {
    pub purse: Id<Purse>,
    pub coins: Bounded<1, 1000>,
}

impl Command for Fill {
    const TYPE: &'static str = "auction.fill";
    type Rules = Auction;
    type Scene = Lookup<Purse>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.find(&self.purse)
    }

    fn decide(&self, purse: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        let filled = PurseEvent::Filled { coins: self.coins.get() };
        Ok(match purse {
            Lookup::Vacant(purse) => Changes::to(purse, [filled]),
            Lookup::Found(purse) => {
                let mut after = purse.draft();
                after.record(filled);
                after.into()
            }
        })
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        old.parse()
    }
}

#[derive(Serialize, Deserialize)]
pub struct Offer {
    pub lot: Id<Lot>,
    pub seller: Id<Purse>,
    pub bidders: Vec<Name>,
}

impl Command for Offer {
    const TYPE: &'static str = "auction.offer";
    type Rules = Auction;
    type Scene = (Vacant<Lot>, Loaded<Purse>);

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        Ok((streams.vacant(&self.lot)?, streams.get(&self.seller)?))
    }

    fn decide(&self, (lot, seller): &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        let mut bidders = self.bidders.clone();
        context.shuffle(&mut bidders);
        let (number, until) = (context.roll(1000), context.now().plus(Duration::from_secs(3600)));
        let offered = LotEvent::Offered { lot: lot.id().clone(), seller: seller.id().clone(), bidders, number, until };
        Ok(Changes::to(lot, [offered]))
    }
}

/// Its fields have names that a later envelope might want, and they stay the game's.
#[derive(Serialize, Deserialize)]
pub struct Bid {
    pub lot: Id<Lot>,
    pub bidder: Name,
    pub coins: u32,
    #[serde(default)]
    pub caller: Option<Name>,
    #[serde(default)]
    pub seat: Option<u32>,
}

impl Command for Bid {
    const TYPE: &'static str = "auction.bid";
    type Rules = Auction;
    type Scene = Loaded<Lot>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.lot)
    }

    fn decide(&self, lot: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        if lot.buyer.is_some() || (context.rules_version() >= 2 && context.now() > lot.until) {
            return Err(Refusal::TooLate);
        }
        let (bidder, coins) = (self.bidder.clone(), Secret::new(self.coins));
        let mut changes = Changes::none();
        changes.push(lot, LotEvent::BidSealed { lot: lot.id().clone(), bidder, coins });
        Ok(changes)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Close {
    pub lot: Id<Lot>,
    pub payer: Id<Purse>,
}

impl Command for Close {
    const TYPE: &'static str = "auction.close";
    type Rules = Auction;
    type Scene = (Loaded<Lot>, Loaded<Purse>, Loaded<Purse>);

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        let lot = streams.get(&self.lot)?;
        let seller = streams.get(&lot.seller)?;
        Ok((lot, seller, streams.get(&self.payer)?))
    }

    fn decide(&self, (lot, seller, payer): &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        let (buyer, &coins) = lot.bids.iter().max_by_key(|(_, coins)| **coins).ok_or(Refusal::NoBids)?;
        if payer.coins < coins {
            return Err(Refusal::TooPoor { buyer: buyer.clone() });
        }
        Ok(Changes::to(lot, [LotEvent::Sold { buyer: buyer.clone(), coins }])
            .and(payer, [PurseEvent::Paid { coins }])
            .and(seller, [PurseEvent::Filled { coins }]))
    }
}
