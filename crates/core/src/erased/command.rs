use std::{
    any::{Any, TypeId},
    fmt,
    panic::RefUnwindSafe,
    sync::Arc,
};

use schemars::{Schema, SchemaGenerator};
use turnlog_json::{Object, introspect};

use super::{AnyEvent, AnyState};
use crate::{
    AnyRefusal, Command, Context, Impossible, Invalid, Loader, Name, Outdated, Place, PlayerId, RuleSet, StreamId,
    Unreadable, Version,
};

/// What a [`Loader`] reads from.
pub trait StateSource {
    /// A stream's state and version, or nothing if it does not exist.
    fn state(&self, stream: &StreamId) -> Result<Option<StateAt>, Halt>;
    /// The seats of a match, which must exist. Any other aggregate has none.
    fn seats(&self, stream: &StreamId) -> Result<Vec<Place>, Halt>;
}

/// One way to be among a command's [`Senders`](crate::Senders). Where a name is absent, any will do.
#[derive(Debug, Clone)]
pub enum Right {
    Seat {
        stream: StreamId,
        name: Option<Name>,
        is_confined: bool,
    },
    Player(Option<PlayerId>),
    Role(&'static str),
    /// One of `rights`, while the state of `stream` meets `condition`.
    OnlyIf {
        stream: StreamId,
        condition: Condition,
        rights: Vec<Right>,
    },
}

type Holds = dyn Fn(&dyn AnyState) -> bool + Send + Sync + RefUnwindSafe;

#[derive(Clone)]
pub struct Condition(pub Arc<Holds>);

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Condition(..)")
    }
}

type StateAt = (Arc<dyn AnyState>, Version);
type Events = Vec<(StreamId, Box<dyn AnyEvent>)>;

/// Why a command yields no entry.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("{0} is not loaded")]
    Missing(StreamId),
    #[error("there is no {} {}", .0.kind(), .0.id())]
    NotFound(StreamId),
    #[error("{} {} exists already", .0.kind(), .0.id())]
    AlreadyExists(StreamId),
    #[error("{0}")]
    Forbidden(String),
    #[error(transparent)]
    Refused(AnyRefusal),
    /// A refusal is not stored, so its caller can have the dice rolled again.
    #[error(transparent)]
    RefusedAfterRoll(AnyRefusal),
    #[error(transparent)]
    Unreadable(Unreadable),
    /// The rule panicked, or yielded an event that cannot be stored.
    #[error("{0}")]
    Bug(String),
}

/// Any [`Command`].
pub trait AnyCommand: Any + Send + Sync {
    fn command_type(&self) -> &'static str;
    fn rights(&self, rules_version: u32) -> Vec<Right>;
    fn owner_of_values(&self) -> Option<PlayerId>;
    fn run(&self, states: &dyn StateSource, context: &Context) -> Result<Events, Halt>;
    /// The clean form that the log stores.
    fn to_json(&self) -> Result<String, Invalid>;
}

impl<C: Command> AnyCommand for C {
    fn command_type(&self) -> &'static str {
        C::TYPE
    }

    fn rights(&self, rules_version: u32) -> Vec<Right> {
        self.senders(rules_version).rights
    }

    fn owner_of_values(&self) -> Option<PlayerId> {
        self.whose()
    }

    fn run(&self, states: &dyn StateSource, context: &Context) -> Result<Events, Halt> {
        let scene = self.load(&Loader { states }).map_err(|error| error.0)?;
        let changes =
            self.decide(&scene, context).map_err(|refusal| Halt::Refused(AnyRefusal::of::<C::Rules>(refusal)))?;
        Ok(changes.events)
    }

    fn to_json(&self) -> Result<String, Invalid> {
        let fields = serde_json::to_string(self).map_err(Invalid::new)?;
        let rest = fields.strip_prefix('{').ok_or_else(|| Invalid::new("a command is a struct with named fields"))?;
        Ok([r#"{"type":""#, C::TYPE, if rest == "}" { "\"" } else { "\"," }, rest].concat())
    }
}

type Parsed<E> = Result<Arc<dyn AnyCommand>, E>;

/// A registered command.
#[derive(Debug, Clone, Copy)]
pub struct CommandType {
    pub name: &'static str,
    pub rule_set: &'static str,
    pub rules_version: u32,
    /// Nothing if it is not a plain struct, which the registry refuses.
    pub fields: Option<&'static [&'static str]>,
    pub schema: Option<fn(&mut SchemaGenerator) -> Schema>,
    pub is_open_to_dry_runs: bool,
    pub type_id: TypeId,
    pub from_input: for<'a> fn(Object<'a>) -> Parsed<Invalid>,
    pub from_stored: for<'a> fn(Outdated<'a>) -> Parsed<Impossible>,
}

impl CommandType {
    pub(crate) fn of<C: Command>(schema: Option<fn(&mut SchemaGenerator) -> Schema>) -> Self {
        Self {
            name: C::TYPE,
            rule_set: C::Rules::NAME,
            rules_version: C::Rules::VERSION,
            fields: introspect::fields::<C>(),
            schema,
            is_open_to_dry_runs: C::OPEN_TO_DRY_RUNS,
            type_id: TypeId::of::<C>(),
            from_input: |fields| Ok(Arc::new(fields.read::<C>()?)),
            from_stored: |stored| {
                if stored.version() < C::Rules::VERSION {
                    Ok(Arc::new(C::upcast(&stored)?))
                } else {
                    Ok(Arc::new(stored.parse::<C>()?))
                }
            },
        }
    }
}
