use std::sync::OnceLock;

use turnlog_runtime::{Entry, LoggedEvent, Registry};

use crate::{Recorded, Unreadable, Viewer};

/// Roughly what an entry or an event takes beside its JSON.
const OVERHEAD_BYTES: usize = 256;

/// An entry of the tail. Each of its events is decoded once for all who see the same of it.
pub(crate) struct SharedEntry {
    entry: Entry,
    decoded: Vec<Decoded>,
}

#[derive(Default)]
struct Decoded {
    public: OnceLock<Result<Recorded, Unreadable>>,
    with_secrets: OnceLock<Result<Recorded, Unreadable>>,
}

/// One event of a [`SharedEntry`].
pub(crate) struct SharedEvent<'a> {
    pub(crate) logged: LoggedEvent<'a>,
    decoded: &'a Decoded,
}

impl SharedEntry {
    pub(super) fn new(entry: Entry) -> Self {
        Self { decoded: entry.events.iter().map(|_| Decoded::default()).collect(), entry }
    }

    /// As it is stored, with its secrets.
    pub(crate) fn entry(&self) -> &Entry {
        &self.entry
    }

    pub(crate) fn events(&self) -> impl Iterator<Item = SharedEvent<'_>> {
        self.entry.logged_events().zip(&self.decoded).map(|(logged, decoded)| SharedEvent { logged, decoded })
    }

    pub(super) fn bytes(&self) -> usize {
        let Entry { command, meta, events, .. } = &self.entry;
        let texts = events.iter().map(|event| &event.data).chain([command]).chain(meta);
        texts.map(|text| text.len() + OVERHEAD_BYTES).sum()
    }
}

impl SharedEvent<'_> {
    pub(crate) fn seen_by(&self, viewer: &Viewer, registry: &Registry) -> Result<Recorded, Unreadable> {
        let read = |viewer| registry.read_event(&self.logged, viewer);
        let public = || self.decoded.public.get_or_init(|| read(&Viewer::Public));
        let withholds_nothing = || public().as_ref().is_ok_and(|event| event.data().get() == self.logged.event.data);
        match viewer {
            Viewer::Public => public().clone(),
            Viewer::Operator => self.decoded.with_secrets.get_or_init(|| read(viewer)).clone(),
            _ if withholds_nothing() => public().clone(),
            // Not cached: only the rules know which seats may see which secrets.
            _ => read(viewer),
        }
    }
}
