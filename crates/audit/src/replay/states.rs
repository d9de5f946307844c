//! Every stream's state, folded from the log alone.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
};

use turnlog_core::{StreamId, Unreadable};
use turnlog_runtime::{Entry, Folded, Halt, Registry, States};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    #[default]
    Sound,
    /// A faulty entry has touched it, so later entries may have been decided on another state than this.
    Tainted,
    /// One of its events could not be folded.
    Lost,
}

/// Gives a stream as it stood before the entries that are replayed. Nothing if that cannot be told.
type Earlier<'a> = dyn Fn(&StreamId) -> Option<Folded> + Sync + 'a;

#[derive(Default)]
pub(crate) struct Folds<'a> {
    /// `None` if the replay begins at the start of the log.
    earlier: Option<&'a Earlier<'a>>,
    streams: HashMap<StreamId, (Folded, Trust)>,
    met_doubt: Cell<bool>,
}

impl<'a> Folds<'a> {
    pub(crate) fn after(earlier: &'a Earlier<'a>) -> Self {
        Self { earlier: Some(earlier), ..Self::default() }
    }

    fn first_sight(&self, stream: &StreamId) -> (Folded, Trust) {
        match self.earlier.map_or(Some(Folded::default()), |earlier| earlier(stream)) {
            Some(folded) => (folded, Trust::Sound),
            None => (Folded::default(), Trust::Lost),
        }
    }

    fn meet(&mut self, stream: &StreamId) -> &mut (Folded, Trust) {
        let first = self.first_sight(stream);
        self.streams.entry(stream.clone()).or_insert(first)
    }

    /// Forgets every state but that of `stream`, so that the others are fetched from `earlier` again when they are
    /// needed.
    pub(crate) fn keep_only(&mut self, stream: &StreamId) {
        self.streams.retain(|known, _| known == stream);
    }

    /// Folds what can be folded, and says why a stream that was sound is now lost.
    pub(super) fn fold(&mut self, registry: &Registry, entry: &Entry) -> Option<Unreadable> {
        let mut first_loss = None;
        for logged in entry.logged_events() {
            let (folded, trust) = match self.streams.get_mut(&logged.event.stream) {
                Some(known) => known,
                None => self.meet(&logged.event.stream),
            };
            if *trust != Trust::Lost
                && let Err(cause) = folded.apply(registry, &logged)
            {
                if first_loss.is_none() && *trust == Trust::Sound {
                    first_loss = Some(cause);
                }
                (*folded, *trust) = (Folded::default(), Trust::Lost);
            }
        }
        first_loss
    }

    pub(super) fn taint(&mut self, stream: &StreamId) {
        let (_, trust) = self.meet(stream);
        *trust = Trust::Tainted.max(*trust);
    }

    /// Whether a tainted or lost stream was asked for since the last call.
    pub(super) fn take_doubt(&self) -> bool {
        self.met_doubt.take()
    }

    /// Whether each stream's first event in `entry` follows what has been folded. If not, the chain has said so.
    pub(super) fn lead_up_to(&self, entry: &Entry) -> bool {
        let mut seen = HashSet::new();
        let mut firsts = entry.events.iter().filter(|event| seen.insert(&event.stream));
        firsts.all(|event| self.folded(&event.stream).is_ok_and(|folded| folded.version.next() == event.version))
    }

    pub(crate) fn has_met(&self, stream: &StreamId) -> bool {
        self.streams.contains_key(stream)
    }

    /// Those that no fault has touched.
    pub(crate) fn sound_streams(&self) -> impl Iterator<Item = &StreamId> {
        self.streams.iter().filter(|(_, (_, trust))| *trust == Trust::Sound).map(|(stream, _)| stream)
    }

    /// The state, if the stream exists and all its events could be folded.
    pub(crate) fn get(&self, stream: &StreamId) -> Option<&Folded> {
        self.streams.get(stream).filter(|(_, trust)| *trust != Trust::Lost).map(|(folded, _)| folded)
    }
}

impl States for Folds<'_> {
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt> {
        let (folded, trust) = self.streams.get(stream).cloned().unwrap_or_else(|| self.first_sight(stream));
        self.met_doubt.set(self.met_doubt.get() || trust != Trust::Sound);
        if trust == Trust::Lost { Err(Halt::Missing(stream.clone())) } else { Ok(folded) }
    }
}
