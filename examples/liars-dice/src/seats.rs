//! What the server, the terminal, bots, the test kit and the audit learn of this game. None of them knows more.

use turnlog::{Due, Id, Match, MatchOutcome, Move, Moves, Name, Nonce, Place, Seat, Timed};

use crate::{
    commands::{
        ending::{Settle, Void},
        lobby::{Leave, Start},
        play::{Call, Forfeit, Raise, Shake, TimeOut},
    },
    room::{Bid, Cup, Phase, Room, RoomView},
};

impl Match for Room {
    const SPECTATORS: bool = true;

    fn seats(&self) -> Vec<Place> {
        let place = |cup: &Cup| Place::new(cup.seat.clone()).held_by(cup.player.clone()).played_by(cup.bot.clone());
        self.cups.iter().map(place).collect()
    }

    fn waiting_for(&self) -> Vec<Name> {
        self.awaited()
    }

    fn moves(view: &RoomView, at: &Seat) -> Moves {
        let Some(id) = at.stream().id_of::<Room>() else { return Moves::none() };
        let (room, seat) = (|| id.clone(), || at.name().clone());
        let is_awaited = view.waiting_for.contains(at.name());
        let has_dice = view.seats.iter().any(|one| one.seat == seat() && one.dice_left > 0);

        let mut moves = Vec::new();
        match view.phase {
            Phase::Gathering => {
                moves.push(Move::new(Start { room: room() }));
                moves.push(Move::new(Leave { room: room(), seat: seat() }).conceding());
            }
            Phase::Shaking if is_awaited => {
                let shake = Shake { room: room(), seat: seat(), nonce: Nonce::default() };
                moves.push(Move::new(shake).with_nonce_in("nonce"));
            }
            Phase::Bidding if has_dice => {
                if is_awaited {
                    let round = Some(view.round);
                    let higher = Bid::all(view.dice_in_play()).filter(|bid| Some(*bid) > view.last_bid());
                    moves.extend(higher.map(|bid| Move::new(Raise { room: room(), seat: seat(), bid, round })));
                    moves.extend(view.last_bid().map(|_| Move::new(Call { room: room(), seat: seat(), round })));
                }
                moves.push(Move::new(Forfeit { room: room(), seat: seat() }).conceding());
            }
            _ => {}
        }
        Moves::from_iter(moves)
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        let ranks = self.cups.iter().filter_map(|cup| Some((cup.seat.clone(), cup.rank?)));
        match self.phase {
            Phase::Settled => Some(MatchOutcome::ranked(ranks)),
            Phase::Cancelled => Some(MatchOutcome::cancelled()),
            _ => None,
        }
    }
}

impl Timed for Room {
    fn due(&self, id: &Id<Self>) -> Option<Due> {
        let room = id.clone();
        match self.phase {
            Phase::Gathering => Some(Due::at(self.deadline, Void { room })),
            Phase::Shaking | Phase::Bidding => Some(Due::at(self.deadline, TimeOut { room })),
            Phase::Won => Some(Due::at_once(Settle { room })),
            Phase::Settled | Phase::Cancelled => None,
        }
    }
}
