use std::fmt;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Event, Id, Viewer};

/// The state of one thing in a game, folded from the events of its stream.
///
/// An aggregate only evolves; [`Command`](crate::Command)s decide. A fold uses no rule constant, so that changing a rule
/// never changes what an old log means: what the rules worked out belongs in the event. The state is serialized for
/// snapshots, and should hold no hash map or hash set, whose order differs from run to run.
pub trait Aggregate: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The first part of its streams' names and of its events' types, such as `game`: a-z, 0-9 and `_`.
    const KIND: &'static str;

    /// Raise it whenever the state's fields or the fold change. Snapshots with another version are not used.
    const VERSION: u32 = 1;

    /// What can happen to it.
    type Event: Event;

    /// What it looks like from outside: a struct with named fields. JSON adds the stream's `version` to them.
    type View: Serialize + Send + 'static;

    /// The state after the stream's first event. Write this or [`Aggregate::begin_with_id`].
    fn begin(event: &Self::Event) -> Result<Self, Impossible> {
        let _ = event;
        Err(Impossible::new(format!("`{}` has neither `begin` nor `begin_with_id`", Self::KIND)))
    }

    /// Like [`Aggregate::begin`], for a state that keeps its own id, which its events then need not repeat.
    fn begin_with_id(id: &Id<Self>, event: &Self::Event) -> Result<Self, Impossible> {
        let _ = id;
        Self::begin(event)
    }

    /// Applies a later event.
    fn evolve(&mut self, event: &Self::Event) -> Result<(), Impossible>;

    /// What `viewer` may see of the state.
    fn view(&self, viewer: &Viewer) -> Self::View;
}

/// An event that cannot stand where it does, such as a wound for a survivor who never joined.
///
/// A command that yields one fails and stores nothing. In the log, one makes its stream unreadable.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Impossible(String);

impl Impossible {
    /// Says why. Players may get to read it, so keep secrets out.
    pub fn new(reason: impl fmt::Display) -> Self {
        Self(reason.to_string())
    }
}
