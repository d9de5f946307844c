//! Which seats a match has, and which commands their players may send.

use std::{collections::BTreeMap, fmt};

use futures_util::future::BoxFuture;
use turnlog::{Aggregate, Command, Error, Id, Invalid, JsonCommand, Name, Seat, World};

use crate::http::Problem;

type Roster<A> = Box<dyn Fn(&<A as Aggregate>::View) -> Vec<Name> + Send + Sync>;
type Permit<A> = Box<dyn Fn(&JsonCommand, &Id<A>, &Name) -> bool + Send + Sync>;

/// The seats at each aggregate of type `A`, and what their players may do.
///
/// A [`Match`](turnlog::Match) needs none of this. If its kind is given some, they replace its own for seat tokens.
///
/// A seat token lets its holder read one stream as [`Viewer::Seat`](turnlog::Viewer::Seat), so with the secrets that
/// the rules confide to that seat, and send the commands that are allowed here.
///
/// ```
/// use turnlog::game::{Game, Wound};
/// use turnlog_server::Seats;
///
/// // Each survivor is a seat, whose player may own up to a wound and do nothing else.
/// let seats = Seats::<Game>::new(|game| game.survivors.iter().map(|survivor| survivor.name.clone()).collect())
///     .may::<Wound>(|wound, game, seat| Wound::new(game, seat).is_ok_and(|own| own == *wound));
/// ```
#[must_use = "give it to `Server::seats`"]
pub struct Seats<A: Aggregate> {
    roster: Roster<A>,
    permits: BTreeMap<&'static str, Permit<A>>,
}

impl<A: Aggregate> Seats<A> {
    /// Seats whose players may only watch. `roster` names those that a match has, from its public view.
    ///
    /// It is asked when the host wants a token. The token stays good if the name leaves the roster later.
    pub fn new(roster: impl Fn(&A::View) -> Vec<Name> + Send + Sync + 'static) -> Self {
        Self { roster: Box::new(roster), permits: BTreeMap::new() }
    }

    /// Lets a player send each `C` of which `allows` says so, given the match's id and the seat's name.
    ///
    /// Check both against the command, or the player can move at other matches or for other players.
    pub fn may<C: Command>(mut self, allows: impl Fn(&C, &Id<A>, &Name) -> bool + Send + Sync + 'static) -> Self {
        let permit = move |command: &JsonCommand, id: &Id<A>, seat: &Name| {
            command.get().is_some_and(|command| allows(command, id, seat))
        };
        self.permits.insert(C::TYPE, Box::new(permit));
        self
    }
}

impl<A: Aggregate> fmt::Debug for Seats<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seats").field("kind", &A::KIND).field("may", &self.permits.keys()).finish()
    }
}

trait AnySeats: fmt::Debug + Send + Sync {
    fn roster<'a>(&'a self, world: &'a World, id: &'a str) -> BoxFuture<'a, Result<Vec<Name>, Error>>;
    /// Nothing if no command of that type is allowed.
    fn allows(&self, seat: &Seat, command: &JsonCommand) -> Option<bool>;
}

impl<A: Aggregate> AnySeats for Seats<A> {
    fn roster<'a>(&'a self, world: &'a World, id: &'a str) -> BoxFuture<'a, Result<Vec<Name>, Error>> {
        Box::pin(async move { Ok((self.roster)(&*world.state::<A>(id).await?)) })
    }

    fn allows(&self, seat: &Seat, command: &JsonCommand) -> Option<bool> {
        let permit = self.permits.get(command.command_type())?;
        Some(permit(command, &seat.stream().id_of()?, seat.name()))
    }
}

/// The [`Seats`] of every kind that has any.
#[derive(Debug, Default)]
pub(crate) struct Seating(BTreeMap<&'static str, Box<dyn AnySeats>>);

impl Seating {
    pub(crate) fn add<A: Aggregate>(&mut self, seats: Seats<A>) {
        self.0.insert(A::KIND, Box::new(seats));
    }

    pub(crate) fn has(&self, kind: &str) -> bool {
        self.0.contains_key(kind)
    }

    /// The seats that the match `kind/id` has now.
    pub(crate) async fn roster(&self, world: &World, kind: &str, id: &str) -> Result<Vec<Name>, Error> {
        let seats = self.0.get(kind).ok_or_else(|| Invalid::new(format!("the kind `{kind}` has no seats")))?;
        seats.roster(world, id).await
    }

    pub(crate) fn ensure_allows(&self, seat: &Seat, command: &JsonCommand) -> Result<(), Problem> {
        let (name, stream, command_type) = (seat.name(), seat.stream(), command.command_type());
        match self.0.get(stream.kind()).and_then(|seats| seats.allows(seat, command)) {
            Some(true) => Ok(()),
            Some(false) => Err(Problem::forbidden(format!("{name} at {stream} may not send this `{command_type}`"))),
            None => Err(Problem::forbidden(format!("a seat may not send `{command_type}`"))),
        }
    }
}
