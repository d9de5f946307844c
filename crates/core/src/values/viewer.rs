use crate::{Id, Name, StreamId};

/// Whom a state or an event is shown to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Viewer {
    /// Anybody. Sees no secret.
    #[default]
    Public,
    /// One player. Sees the secrets that the rules confide to this seat.
    Seat(Seat),
    /// Whoever runs the world. Sees the secrets in every event.
    Operator,
}

impl Viewer {
    /// The player called `name` at the match `id`.
    pub fn seat<A>(id: &Id<A>, name: Name) -> Self {
        Self::Seat(Seat::new(id.stream().clone(), name))
    }

    /// The name of this viewer's seat at the match `id`, if they have one there.
    pub fn seat_at<A>(&self, id: &Id<A>) -> Option<&Name> {
        match self {
            Self::Seat(seat) if seat.stream() == id.stream() => Some(seat.name()),
            _ => None,
        }
    }

    /// Whether this viewer may see the secrets of the player `name` at the match `id`: that player, or the operator.
    pub fn may_see<A>(&self, id: &Id<A>, name: &Name) -> bool {
        *self == Self::Operator || self.seat_at(id) == Some(name)
    }
}

/// One player's place at one match.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Seat {
    stream: StreamId,
    name: Name,
}

impl Seat {
    /// The seat called `name` at the match that `stream` records.
    pub fn new(stream: StreamId, name: Name) -> Self {
        Self { stream, name }
    }

    /// Whether this is the seat `name` at the match `id`. The same name at another match may be another person.
    pub fn is<A>(&self, id: &Id<A>, name: &Name) -> bool {
        self.stream == *id.stream() && self.name == *name
    }

    /// The match.
    pub fn stream(&self) -> &StreamId {
        &self.stream
    }

    /// What the rules call this seat.
    pub fn name(&self) -> &Name {
        &self.name
    }
}
