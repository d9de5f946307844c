//! Writes and reads the stored events of one kind of aggregate.

use std::{fmt, sync::Arc};

use serde_json::value::RawValue;
use turnlog_core::{
    Impossible, Outdated, Recorded, RuleSet, StreamId, Unreadable, Version, Viewer,
    erased::{AggregateType, AnyEvent, EventLabel, concealed, watching},
};

use crate::{LoggedEvent, StoredEvent, contain};

/// One variant of an aggregate's events.
#[derive(Debug)]
pub(crate) struct EventType {
    pub(crate) variant: &'static str,
    pub(crate) name: Arc<str>,
    pub(crate) schema: u32,
}

/// A registered aggregate.
#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    /// The `Aggregate::VERSION` that its snapshots carry.
    pub state_version: u32,
    pub rule_set: &'static str,
    pub rules_version: u32,
    pub(crate) events: Vec<EventType>,
    pub(crate) aggregate: AggregateType,
}

impl Kind {
    pub(crate) fn new<R: RuleSet>(aggregate: AggregateType) -> Self {
        let event_type = |&variant: &&'static str| EventType {
            variant,
            name: format!("{}.{variant}", aggregate.kind).into(),
            schema: aggregate.schemas.iter().find(|(name, _)| *name == variant).map_or(1, |&(_, schema)| schema),
        };
        let events = aggregate.variants.iter().map(event_type).collect();
        Self {
            name: aggregate.kind,
            state_version: aggregate.version,
            rule_set: R::NAME,
            rules_version: R::VERSION,
            events,
            aggregate,
        }
    }

    pub fn view_schema(&self, generator: &mut schemars::SchemaGenerator) -> Option<schemars::Schema> {
        self.aggregate.view_schema.map(|schema| schema(generator))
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
    pub(crate) fn decode(&self, logged: &LoggedEvent<'_>) -> Result<(Arc<dyn AnyEvent>, &EventType), Unreadable> {
        let StoredEvent { event_type, schema, data, .. } = logged.event;
        let Some(known) = self.events.iter().find(|known| *known.name == **event_type) else {
            return Err(Unreadable::unknown(logged.label(), "this program does not know that type"));
        };
        if *schema > known.schema {
            let cause = format!("it has schema {schema}, and this program knows only up to {}", known.schema);
            return Err(Unreadable::unknown(logged.label(), cause));
        }
        let decoded = contain(|| {
            if *schema == known.schema {
                (self.aggregate.parse)((known.variant, data))
            } else {
                self.upcast_as(known.variant, *schema, data)
            }
        });
        match decoded.map_err(Impossible::new).flatten() {
            Ok(event) => Ok((event, known)),
            Err(cause) => Err(Unreadable::damaged(logged.label(), cause)),
        }
    }

    /// Projections and subscriptions pick events by their stored type, and would miss one that turned into another.
    fn upcast_as(&self, variant: &str, schema: u32, data: &str) -> Result<Arc<dyn AnyEvent>, Impossible> {
        let event = (self.aggregate.upcast)(Outdated::new(variant, schema, data))?;
        match event.encode()? {
            (upcast, _) if upcast == variant => Ok(event),
            (other, _) => Err(Impossible::new(format!("its upcaster gives `{other}`, but must keep it a `{variant}`"))),
        }
    }

    /// The event as today's rules would store it.
    pub fn modernize(&self, logged: &LoggedEvent<'_>) -> Result<StoredEvent, Unreadable> {
        let (event, _) = self.decode(logged)?;
        self.encode(&*event, logged.event.stream.clone(), logged.event.version)
            .map_err(|cause| Unreadable::damaged(logged.label(), cause))
    }

    /// The event as `viewer` may see it.
    pub(crate) fn read(&self, logged: &LoggedEvent<'_>, viewer: &Viewer) -> Result<Recorded, Unreadable> {
        let damaged = |cause: &dyn fmt::Display| Unreadable::damaged(logged.label(), cause);
        let (decoded, has_secrets) = watching(|| self.decode(logged));
        let (mut event, known) = decoded?;
        let mut data = logged.event.data.clone();
        // An upcaster may wrap in a secret what was none when it was stored.
        if has_secrets || logged.event.schema != known.schema {
            let may_see = match viewer {
                Viewer::Operator => true,
                Viewer::Seat(seat) => event.is_confided_in(seat, &logged.event.stream),
                _ => false,
            };
            let encoded = if may_see { event.encode() } else { concealed(|| event.encode()) };
            let (_, visible) = encoded.map_err(|cause| damaged(&cause))?;
            event = (self.aggregate.parse)((known.variant, &visible)).map_err(|cause| damaged(&cause))?;
            data = visible;
        }
        let label = EventLabel {
            position: logged.position,
            time: logged.time.parse().map_err(|cause| damaged(&cause))?,
            stream: logged.event.stream.clone(),
            version: logged.event.version,
            event_type: known.name.clone(),
        };
        Ok(Recorded::new(label, RawValue::from_string(data).map_err(|cause| damaged(&cause))?, event))
    }
}
