//! Which events a subscription takes, and for whom.

use turnlog_runtime::{
    LoggedEvent, Registry, Wanted,
    store::{EntryFilter, Log, Stored},
};

use super::{
    source::{Items, PAGE, Page, Source},
    tail::SharedEntry,
};
use crate::{Error, Mark, Position, Recorded, StreamId, Unreadable, Viewer};

#[derive(Clone, Default)]
pub(super) struct Events {
    pub(super) stream: Option<StreamId>,
    pub(super) kinds: Vec<&'static str>,
    pub(super) viewer: Viewer,
}

impl Events {
    fn takes(&self, logged: &LoggedEvent<'_>) -> bool {
        self.stream.as_ref().is_none_or(|stream| *stream == logged.event.stream)
            && (self.kinds.is_empty() || self.kinds.contains(&logged.event.stream.kind()))
    }

    fn items<'a>(&self, registry: &Registry, events: impl Iterator<Item = LoggedEvent<'a>>) -> Items<Self> {
        let taken = events.filter(|logged| self.takes(logged));
        taken.map(|logged| marked(registry.read_event(&logged, &self.viewer))).collect()
    }
}

fn marked(event: Result<Recorded, Unreadable>) -> (Mark, Result<Recorded, Error>) {
    match event {
        Ok(event) => (Mark::new(event.position(), event.time()), Ok(event)),
        Err(event) => (Mark::new(event.position(), event.time()), Err(event.into())),
    }
}

impl Source for Events {
    type Item = Recorded;

    fn stream(&self) -> Option<&StreamId> {
        self.stream.as_ref()
    }

    fn read(&self, log: &dyn Log, registry: &Registry, after: Position, until: Position) -> Stored<Page<Self>> {
        // The stream's index skips other streams' entries, but is read from the stream's start each time. So it is used
        // only when more than a page of the log remains.
        if self.stream.is_some() && until.since(after) > PAGE {
            let filter = EntryFilter { stream: self.stream.clone(), ..EntryFilter::default() };
            let page = log.entries(&filter, after, until, PAGE)?;
            let events = page.entries.iter().flat_map(|entry| entry.logged_events());
            return Ok(Page { items: self.items(registry, events), through: page.through });
        }
        let wanted = Wanted { everything: self.kinds.is_empty(), kinds: self.kinds.clone(), types: Vec::new() };
        let page = log.events(&wanted, after, until, PAGE)?;
        Ok(Page { items: self.items(registry, page.events.iter().map(|event| event.logged())), through: page.through })
    }

    fn as_event(event: &mut Recorded) -> Option<&mut Recorded> {
        Some(event)
    }

    fn pick(&self, shared: &SharedEntry, registry: &Registry, items: &mut Items<Self>) {
        let taken = shared.events().filter(|event| self.takes(&event.logged));
        items.extend(taken.map(|event| marked(event.seen_by(&self.viewer, registry))));
    }
}
