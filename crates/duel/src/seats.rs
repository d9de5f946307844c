//! A duel as a match: its seats, their moves, its outcome and its timer.

use turnlog_core::{Due, Id, Match, MatchOutcome, Move, Moves, Name, Place, Seat, Timed};

use crate::{Choose, Decision, Duel, DuelView, EndedBy, Forfeit, Play, Side, Turn};

impl Match for Duel {
    const SPECTATORS: bool = true;
    // The last turn tells what became of the troops.
    const SEATS_SEE_WHOLE_RESULTS: bool = true;

    fn seats(&self) -> Vec<Place> {
        let place = |side: Side| {
            let duelist = &self.terms.duelists[side];
            Place::new(side.seat()).held_by(duelist.owner.clone()).automatic(!duelist.player)
        };
        Side::BOTH.map(place).into()
    }

    fn waiting_for(&self) -> Vec<Name> {
        self.undecided().iter().map(|side| side.seat()).collect()
    }

    fn moves(view: &DuelView, seat: &Seat) -> Moves {
        let Ok(side) = seat.name().as_str().parse::<Side>() else { return Moves::none() };
        let mut moves = Vec::new();
        if view.side(side).waiting {
            for decision in Decision::ALL {
                let choose = Choose::at(view.duel.clone(), side, decision).turn(view.turn);
                moves.push(Move::new(choose).with_nonce_in("nonce"));
            }
        } else if !view.side(side.opponent()).waiting {
            moves.push(Turn::at(view.duel.clone()).into());
            moves.push(Play::at(view.duel.clone()).into());
        }
        if view.may_forfeit {
            moves.push(Move::new(Forfeit { duel: view.duel.clone(), side }).conceding());
        }
        moves.into_iter().collect()
    }

    fn outcome(&self) -> Option<MatchOutcome> {
        let (ending, seats) = (self.ending?, Side::BOTH.map(Side::seat));
        Some(match (ending.ended_by, ending.result.winner()) {
            (EndedBy::Cancel, _) => MatchOutcome::cancelled(),
            (_, Some(winner)) => MatchOutcome::won_by(&winner.seat(), &seats),
            (_, None) => MatchOutcome::ranked(seats.map(|seat| (seat, 1))),
        })
    }
}

impl Timed for Duel {
    fn due(&self, id: &Id<Self>) -> Option<Due> {
        Some(Due::at(self.round_deadline?, Play::at(id.clone())))
    }
}
