use std::{any::Any, sync::Arc};

use schemars::{Schema, SchemaGenerator};
use serde_json::value::RawValue;
use turnlog_json::{introspect, misfit};

use super::{AnyEvent, show};
use crate::{Aggregate, Event, Impossible, Outdated, StreamId, Viewer};

/// Any [`Aggregate`].
pub trait AnyState: Any + Send + Sync {
    fn copy(&self) -> Arc<dyn AnyState>;
    fn apply(&mut self, event: &dyn AnyEvent) -> Result<(), Impossible>;
    fn to_json(&self) -> serde_json::Result<String>;
    fn view_as_json(&self, viewer: &Viewer) -> serde_json::Result<Box<RawValue>>;
}

impl<A: Aggregate> AnyState for A {
    fn copy(&self) -> Arc<dyn AnyState> {
        Arc::new(self.clone())
    }

    fn apply(&mut self, event: &dyn AnyEvent) -> Result<(), Impossible> {
        self.evolve(typed::<A>(event)?)
    }

    fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }

    fn view_as_json(&self, viewer: &Viewer) -> serde_json::Result<Box<RawValue>> {
        RawValue::from_string(show(self, viewer).json?)
    }
}

fn typed<A: Aggregate>(event: &dyn AnyEvent) -> Result<&A::Event, Impossible> {
    (event as &dyn Any).downcast_ref().ok_or_else(|| Impossible::new(format!("it is no event of a `{}`", A::KIND)))
}

fn parse<E: Event>(variant: &str, data: &str) -> Result<E, Impossible> {
    serde_json::from_str(&["{\"", variant, "\":", data, "}"].concat()).or_else(|error| {
        let without_fields = (data == "{}").then(|| serde_json::from_str(&format!("\"{variant}\"")).ok());
        without_fields.flatten().ok_or_else(|| Impossible::new(misfit(&error)))
    })
}

type MadeState = Result<Arc<dyn AnyState>, Impossible>;
type ReadEvent = Result<Arc<dyn AnyEvent>, Impossible>;

/// One type of [`Aggregate`], with its events.
#[derive(Debug)]
pub struct AggregateType {
    pub kind: &'static str,
    pub version: u32,
    pub variants: &'static [&'static str],
    pub schemas: &'static [(&'static str, u32)],
    pub view_schema: Option<fn(&mut SchemaGenerator) -> Schema>,
    pub begin: fn(&StreamId, &dyn AnyEvent) -> MadeState,
    pub restore: fn(&str) -> MadeState,
    /// Takes a variant's name and its fields.
    pub parse: for<'a> fn((&'a str, &'a str)) -> ReadEvent,
    pub upcast: for<'a> fn(Outdated<'a>) -> ReadEvent,
}

impl AggregateType {
    pub(crate) fn of<A: Aggregate>() -> Self {
        Self {
            kind: A::KIND,
            version: A::VERSION,
            variants: introspect::variants::<A::Event>().unwrap_or_default(),
            schemas: A::Event::SCHEMAS,
            view_schema: None,
            begin: |stream, event| {
                let id = stream.id_of().ok_or_else(|| Impossible::new(format!("{stream} is no `{}`", A::KIND)))?;
                Ok(Arc::new(A::begin_with_id(&id, typed::<A>(event)?)?))
            },
            restore: |json| {
                Ok(Arc::new(serde_json::from_str::<A>(json).map_err(|error| Impossible::new(misfit(&error)))?))
            },
            parse: |(variant, data)| Ok(Arc::new(parse::<A::Event>(variant, data)?)),
            upcast: |old| Ok(Arc::new(A::Event::upcast(&old)?)),
        }
    }
}
