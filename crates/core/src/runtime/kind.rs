//! Aggregates and their events with the types erased.

use std::{any::Any, fmt, sync::Arc};

use serde_json::value::RawValue;

use super::{LoggedEvent, StoredEvent, contain, introspect, json};
use crate::{
    Aggregate, Event, Impossible, Outdated, Recorded, Seat, StreamId, Unreadable, Version, Viewer, values::secret,
};

/// Any [`Event`].
pub trait AnyEvent: Any + fmt::Debug + Send + Sync {
    fn sentence(&self) -> String;
    fn is_confided_in(&self, seat: &Seat) -> bool;
    /// Its variant's name, and its fields as a JSON object.
    fn encode(&self) -> Result<(String, String), Impossible>;
}

impl<E: Event> AnyEvent for E {
    fn sentence(&self) -> String {
        self.describe()
    }

    fn is_confided_in(&self, seat: &Seat) -> bool {
        self.confides_in(seat)
    }

    fn encode(&self) -> Result<(String, String), Impossible> {
        let tagged = serde_json::to_string(self).map_err(Impossible::new)?;
        let with_fields = || tagged.strip_prefix("{\"")?.strip_suffix('}')?.split_once("\":");
        let without_fields = || Some((tagged.strip_prefix('"')?.strip_suffix('"')?, "{}"));
        match with_fields().or_else(without_fields) {
            Some((variant, data)) if data.starts_with('{') => Ok((variant.to_owned(), data.to_owned())),
            _ => Err(Impossible::new("an event is an enum variant with named fields, a struct, or no fields")),
        }
    }
}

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
        serde_json::value::to_raw_value(&self.view(viewer))
    }
}

fn typed<A: Aggregate>(event: &dyn AnyEvent) -> Result<&A::Event, Impossible> {
    (event as &dyn Any).downcast_ref().ok_or_else(|| Impossible::new(format!("it is no event of a `{}`", A::KIND)))
}

fn parse<E: Event>(variant: &str, data: &str) -> Result<E, Impossible> {
    serde_json::from_str(&["{\"", variant, "\":", data, "}"].concat()).or_else(|error| {
        let without_fields = (data == "{}").then(|| serde_json::from_str(&format!("\"{variant}\"")).ok());
        without_fields.flatten().ok_or_else(|| json::misfit(&error))
    })
}

/// One variant of an aggregate's events.
#[derive(Debug)]
pub(super) struct EventType {
    pub(super) variant: &'static str,
    pub(super) name: Arc<str>,
    pub(super) schema: u32,
}

type MadeState = Result<Arc<dyn AnyState>, Impossible>;
type ReadEvent = Result<Arc<dyn AnyEvent>, Impossible>;

/// A registered aggregate.
#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    /// The [`Aggregate::VERSION`] that its snapshots carry.
    pub state_version: u32,
    pub(super) events: Vec<EventType>,
    pub(super) declared_schemas: &'static [(&'static str, u32)],
    pub(super) begin: fn(&dyn AnyEvent) -> MadeState,
    pub(super) restore: fn(&str) -> MadeState,
    parse: for<'a> fn((&'a str, &'a str)) -> ReadEvent,
    upcast: for<'a> fn(Outdated<'a>) -> ReadEvent,
}

impl Kind {
    pub(crate) fn of<A: Aggregate>() -> Self {
        let schemas = A::Event::SCHEMAS;
        let event_type = |&variant: &&'static str| EventType {
            variant,
            name: format!("{}.{variant}", A::KIND).into(),
            schema: schemas.iter().find(|(name, _)| *name == variant).map_or(1, |&(_, schema)| schema),
        };
        Self {
            name: A::KIND,
            state_version: A::VERSION,
            events: introspect::variants::<A::Event>().unwrap_or_default().iter().map(event_type).collect(),
            declared_schemas: schemas,
            begin: |event| Ok(Arc::new(A::begin(typed::<A>(event)?)?)),
            restore: |json| Ok(Arc::new(serde_json::from_str::<A>(json).map_err(|error| json::misfit(&error))?)),
            parse: |(variant, data)| Ok(Arc::new(parse::<A::Event>(variant, data)?)),
            upcast: |old| Ok(Arc::new(A::Event::upcast(&old)?)),
        }
    }

    /// Its events' types, each with today's schema.
    pub fn event_types(&self) -> impl Iterator<Item = (&str, u32)> {
        self.events.iter().map(|event| (&*event.name, event.schema))
    }

    /// `event` as it is stored at this version of this stream.
    pub fn encode(&self, event: &dyn AnyEvent, stream: StreamId, version: Version) -> Result<StoredEvent, Impossible> {
        let (variant, data) = event.encode()?;
        let known = self.variant(&variant)?;
        Ok(StoredEvent { stream, version, event_type: known.name.to_string(), schema: known.schema, data })
    }

    fn variant(&self, variant: &str) -> Result<&EventType, Impossible> {
        let known = self.events.iter().find(|known| known.variant == variant);
        known.ok_or_else(|| Impossible::new(format!("`{}` has no event `{variant}`", self.name)))
    }

    /// The typed event with its secrets, upcast if need be.
    pub(super) fn decode(&self, logged: &LoggedEvent<'_>) -> Result<(Arc<dyn AnyEvent>, &EventType), Unreadable> {
        let StoredEvent { event_type, schema, data, .. } = logged.event;
        let Some(known) = self.events.iter().find(|known| *known.name == **event_type) else {
            return Err(Unreadable::unknown(logged, "this program does not know that type"));
        };
        if *schema > known.schema {
            let cause = format!("it has schema {schema}, and this program knows only up to {}", known.schema);
            return Err(Unreadable::unknown(logged, cause));
        }
        let decoded = contain(|| match *schema == known.schema {
            true => (self.parse)((known.variant, data)),
            false => self.upcast_as(known.variant, *schema, data),
        });
        match decoded.map_err(Impossible::new).flatten() {
            Ok(event) => Ok((event, known)),
            Err(cause) => Err(Unreadable::damaged(logged, cause)),
        }
    }

    /// Projections and subscriptions pick events by their stored type, and would miss one that turned into another.
    fn upcast_as(&self, variant: &str, schema: u32, data: &str) -> ReadEvent {
        let event = (self.upcast)(Outdated { name: variant, version: schema, json: data })?;
        match event.encode()? {
            (upcast, _) if upcast == variant => Ok(event),
            (other, _) => Err(Impossible::new(format!("its upcaster gives `{other}`, but must keep it a `{variant}`"))),
        }
    }

    /// The event as today's rules would store it.
    pub fn modernize(&self, logged: &LoggedEvent<'_>) -> Result<StoredEvent, Unreadable> {
        let (event, _) = self.decode(logged)?;
        self.encode(&*event, logged.event.stream.clone(), logged.event.version)
            .map_err(|cause| Unreadable::damaged(logged, cause))
    }

    /// The event as `viewer` may see it.
    pub(super) fn read(&self, logged: &LoggedEvent<'_>, viewer: &Viewer) -> Result<Recorded, Unreadable> {
        let damaged = |cause: &dyn fmt::Display| Unreadable::damaged(logged, cause);
        let (decoded, has_secrets) = secret::watching(|| self.decode(logged));
        let (mut event, known) = decoded?;
        let mut data = logged.event.data.clone();
        // An upcaster may wrap in a secret what was none when it was stored.
        if has_secrets || logged.event.schema != known.schema {
            let may_see = match viewer {
                Viewer::Operator => true,
                Viewer::Seat(seat) => event.is_confided_in(seat),
                Viewer::Public => false,
            };
            let encoded = if may_see { event.encode() } else { secret::concealed(|| event.encode()) };
            let (_, visible) = encoded.map_err(|cause| damaged(&cause))?;
            event = (self.parse)((known.variant, &visible)).map_err(|cause| damaged(&cause))?;
            data = visible;
        }
        Ok(Recorded {
            position: logged.position,
            time: logged.time.parse().map_err(|cause| damaged(&cause))?,
            stream: logged.event.stream.clone(),
            version: logged.event.version,
            event_type: known.name.clone(),
            data: RawValue::from_string(data).map_err(|cause| damaged(&cause))?,
            event,
        })
    }
}
