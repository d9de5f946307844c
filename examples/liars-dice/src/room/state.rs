use serde::{Deserialize, Serialize};
use turnlog::{Aggregate, BotName, FairDice, Id, Impossible, Name, Personal, PlayerId, Timestamp, Viewer};

use super::{Die, Phase, RoomEvent, RoomView, SeatBid, SeatView, Showdown};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Room {
    pub id: Id<Room>,
    pub phase: Phase,
    pub size: u32,
    dice_each: u32,
    pub fee: u32,
    /// In the order of play.
    pub cups: Vec<Cup>,
    pub dice: FairDice,
    pub round: u32,
    pub turn: Option<Name>,
    pub deadline: Timestamp,
    pub bids: Vec<SeatBid>,
    showdown: Option<Showdown>,
}

/// One seat, with its dice.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cup {
    pub seat: Name,
    pub player: Option<PlayerId>,
    name: Option<Personal<Name>>,
    pub bot: Option<BotName>,
    pub dice_left: u32,
    pub dice: Vec<Die>,
    pub rank: Option<u32>,
}

impl Aggregate for Room {
    const KIND: &'static str = "room";
    type Event = RoomEvent;
    type View = RoomView;

    fn begin_with_id(id: &Id<Self>, event: &RoomEvent) -> Result<Self, Impossible> {
        let RoomEvent::Opened { size, dice: dice_each, fee, deadline } = *event else {
            return Err(Impossible::new("the room is not open"));
        };
        let (id, phase, (cups, dice, round, turn, bids, showdown)) = (id.clone(), Phase::Gathering, Default::default());
        Ok(Self { id, phase, size, dice_each, fee, cups, dice, round, turn, deadline, bids, showdown })
    }

    fn evolve(&mut self, event: &RoomEvent) -> Result<(), Impossible> {
        match event.clone() {
            RoomEvent::Opened { .. } => return Err(Impossible::new("the room is open already")),
            RoomEvent::Joined { seat, player, name } => {
                self.cups.push(Cup { player: Some(player), name: Some(name), ..self.new_cup(seat) });
            }
            RoomEvent::BotJoined { seat, bot } => self.cups.push(Cup { bot: Some(bot), ..self.new_cup(seat) }),
            RoomEvent::Left { seat } => self.cups.retain(|cup| cup.seat != seat),
            RoomEvent::Started { deadline } => (self.phase, self.deadline) = (Phase::Shaking, deadline),
            RoomEvent::Dice(step) => {
                self.dice.apply(&step)?;
                if let Some((seat, dice)) = step.hand() {
                    self.cup_mut(seat)?.dice = dice.to_vec();
                }
            }
            RoomEvent::RoundBegan { turn, deadline } => {
                (self.phase, self.turn, self.deadline) = (Phase::Bidding, Some(turn), deadline);
                self.round += 1;
            }
            RoomEvent::Raised { seat, bid, turn, deadline } => {
                self.bids.push(SeatBid { seat, bid });
                (self.turn, self.deadline) = (Some(turn), deadline);
            }
            RoomEvent::Called(showdown) => {
                self.end_round(&showdown.loser, 1)?;
                self.showdown = Some(showdown);
            }
            RoomEvent::Forfeited { seat, .. } => {
                self.end_round(&seat, self.dice_each)?;
                self.showdown = None;
            }
            RoomEvent::Settled { .. } => self.phase = Phase::Settled,
            RoomEvent::Cancelled => (self.phase, self.turn) = (Phase::Cancelled, None),
        }
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> RoomView {
        let seat_view = |cup: &Cup| SeatView {
            seat: cup.seat.clone(),
            name: cup.name.clone(),
            bot: cup.bot.is_some(),
            dice_left: cup.dice_left,
            dice: (viewer.may_see(&self.id, &cup.seat) && !cup.dice.is_empty()).then(|| cup.dice.clone()),
            rank: cup.rank,
        };
        RoomView {
            phase: self.phase,
            size: self.size,
            pot: self.pot(),
            seats: self.cups.iter().map(seat_view).collect(),
            waiting_for: self.awaited(),
            round: self.round,
            bids: self.bids.clone(),
            showdown: self.showdown.clone(),
            commitment: self.dice.commitment(),
        }
    }
}

impl Room {
    /// The house pays its bots' fees, and keeps what they win.
    pub fn pot(&self) -> u32 {
        self.fee * self.cups.len() as u32
    }

    /// The seats that have yet to shake, or the one whose turn it is.
    pub fn awaited(&self) -> Vec<Name> {
        self.dice.waiting_for().iter().chain(&self.turn).cloned().collect()
    }

    /// The cups that still hold dice.
    pub fn playing(&self) -> impl Iterator<Item = &Cup> {
        self.cups.iter().filter(|cup| cup.dice_left > 0)
    }

    /// The first seat after `seat` that still has dice.
    pub fn next_after(&self, seat: &Name) -> Name {
        let mut later = self.cups.iter().skip_while(|cup| cup.seat != *seat).skip(1).chain(&self.cups);
        later.find(|cup| cup.dice_left > 0).map_or(seat, |cup| &cup.seat).clone()
    }

    fn new_cup(&self, seat: Name) -> Cup {
        Cup { seat, player: None, name: None, bot: None, dice_left: self.dice_each, dice: Vec::new(), rank: None }
    }

    fn cup_mut(&mut self, seat: &Name) -> Result<&mut Cup, Impossible> {
        self.cups.iter_mut().find(|cup| cup.seat == *seat).ok_or_else(|| Impossible::new("there is no such seat"))
    }

    fn end_round(&mut self, loser: &Name, dice_lost: u32) -> Result<(), Impossible> {
        let last_place = self.playing().count() as u32;
        let lost = self.cup_mut(loser)?;
        lost.dice_left = lost.dice_left.saturating_sub(dice_lost);
        lost.rank = (lost.dice_left == 0).then_some(last_place);

        let is_won = self.playing().count() == 1;
        for cup in &mut self.cups {
            cup.dice.clear();
            cup.rank = cup.rank.or(is_won.then_some(1));
        }
        if is_won {
            self.phase = Phase::Won;
        }
        (self.turn, self.bids) = (None, Vec::new());
        Ok(())
    }
}
