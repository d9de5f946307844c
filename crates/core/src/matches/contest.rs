use crate::{Aggregate, MatchOutcome, Moves, Name, Place, Seat};

/// An aggregate that players sit at. Register it with [`Registrar::matches`](crate::Registrar::matches).
///
/// The server, the terminal, bots, the test kit and the audit all learn a game from this. Who may send a move is said by
/// its command, in [`Command::senders`](crate::Command::senders).
pub trait Match: Aggregate {
    /// Whether it may rest without a move or a timer until the host sends something. If not, the test kit takes that for
    /// a match that is stuck.
    const MAY_WAIT_FOR_HOST: bool = false;

    /// Whether any player may look on. A spectator gets the [public](crate::Viewer::Public) view and events.
    const SPECTATORS: bool = false;

    /// Whether the result of a seat token's command holds the public events of every stream that it changed. If not, it
    /// holds only the match's, so that a payout shows nobody's wallet.
    const SEATS_SEE_WHOLE_RESULTS: bool = false;

    /// Its seats, and who holds them.
    ///
    /// The audit asks again whose an old entry's seat was, so like a fold this uses no rule constant.
    fn seats(&self) -> Vec<Place>;

    /// The seats whose move it is: several in a simultaneous round. Everybody who may look at the match learns them.
    fn waiting_for(&self) -> Vec<Name>;

    /// What `seat` may send now. It gets that seat's view, so the list cannot give a secret away.
    ///
    /// It is not asked once the match is over.
    fn moves(view: &Self::View, seat: &Seat) -> Moves;

    /// How it ended, once it has.
    fn outcome(&self) -> Option<MatchOutcome>;
}
