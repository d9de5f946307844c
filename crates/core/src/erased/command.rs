use std::{
    any::{Any, TypeId},
    sync::Arc,
};

use schemars::{Schema, SchemaGenerator};
use turnlog_json::{Object, introspect};

use super::{AnyEvent, AnyState};
use crate::{
    AnyRefusal, Command, Context, Impossible, Invalid, Loader, Outdated, RuleSet, StreamId, Unreadable, Version,
};

/// Gives a stream's state and version, or nothing if it does not exist.
pub type StateSource<'a> = dyn Fn(&StreamId) -> Result<Option<(Arc<dyn AnyState>, Version)>, Halt> + 'a;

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
    #[error(transparent)]
    Refused(AnyRefusal),
    #[error(transparent)]
    Unreadable(Unreadable),
    /// The rule panicked, or yielded an event that cannot be stored.
    #[error("{0}")]
    Bug(String),
}

/// Any [`Command`].
pub trait AnyCommand: Any + Send + Sync {
    fn run(&self, states: &StateSource<'_>, context: &Context) -> Result<Events, Halt>;
    /// The clean form that the log stores.
    fn to_json(&self) -> Result<String, Invalid>;
}

impl<C: Command> AnyCommand for C {
    fn run(&self, states: &StateSource<'_>, context: &Context) -> Result<Events, Halt> {
        let scene = self.load(&Loader { states }).map_err(|error| error.0)?;
        let changes = self.decide(&scene, context).map_err(|refusal| Halt::Refused(AnyRefusal::new(refusal)))?;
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
            type_id: TypeId::of::<C>(),
            from_input: |fields| Ok(Arc::new(fields.read::<C>()?)),
            from_stored: |stored| match stored.version() < C::Rules::VERSION {
                true => Ok(Arc::new(C::upcast(&stored)?)),
                false => Ok(Arc::new(stored.parse::<C>()?)),
            },
        }
    }
}
