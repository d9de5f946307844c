//! Every stream's state, folded from the log alone. When they are many, those not in use wait on a shelf.

use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
    io,
};

use turnlog_core::{StreamId, Unreadable};
use turnlog_runtime::{Entry, Folded, Halt, Registry, States};

use crate::shelf::{Shelf, pack, unpack};

/// The states are shelved when there are more than so many, and so many bytes of events and of shelved states have gone
/// into them. Their own size is not known, but is seldom more than that.
const STREAMS_IN_MEMORY: usize = 1500;
const BYTES_IN_MEMORY: usize = 16 << 20;
const BYTES_FOR_ANY_STREAM: usize = 300;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    #[default]
    Sound,
    /// A faulty entry has touched it, so later entries may have been decided on another state than this.
    Tainted,
    /// One of its events could not be folded.
    Lost,
}

impl Trust {
    /// What a stream's text on the shelf begins with. Its snapshot follows, if it has a state.
    fn sign(self) -> char {
        match self {
            Self::Sound => '+',
            Self::Tainted => '?',
            Self::Lost => '-',
        }
    }
}

/// Gives a stream as it stood before the entries that are replayed. Nothing if that cannot be told.
type Earlier<'a> = dyn Fn(&StreamId) -> Option<Folded> + Sync + 'a;

#[derive(Default)]
pub(crate) struct Folds<'a> {
    /// `None` if the replay begins at the start of the log.
    earlier: Option<&'a Earlier<'a>>,
    streams: HashMap<StreamId, (Folded, Trust)>,
    /// What has gone into `streams` since they were last shelved.
    bytes: usize,
    /// It may hold an earlier state of one that is in `streams`.
    shelf: Shelf,
    /// What reads the shelved states.
    registry: Option<&'a Registry>,
    met_doubt: Cell<bool>,
}

impl<'a> Folds<'a> {
    pub(crate) fn after(earlier: &'a Earlier<'a>) -> Self {
        Self { earlier: Some(earlier), ..Self::default() }
    }

    fn shelve(&mut self, registry: &'a Registry) {
        let mut streams: Vec<_> = self.streams.drain().collect();
        streams.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        for (stream, (folded, trust)) in streams {
            let snapshot =
                folded.snapshot(registry, &stream).filter(|taken| Folded::restore(registry, taken).is_some());
            // A state that does not read back from its JSON stays in memory.
            if snapshot.is_none() && folded.state.is_some() {
                self.streams.insert(stream, (folded, trust));
            } else {
                let snapshot = snapshot.as_ref().map(pack).unwrap_or_default();
                self.shelf.put(stream.as_str(), &format!("{}{snapshot}", trust.sign()));
            }
        }
        (self.bytes, self.registry) = (0, Some(registry));
    }

    fn read_shelved(&self, text: &str) -> Option<(Folded, Trust)> {
        let trust =
            [Trust::Sound, Trust::Tainted, Trust::Lost].into_iter().find(|trust| text.starts_with(trust.sign()))?;
        match text.get(1..)? {
            "" => Some((Folded::default(), trust)),
            snapshot => Some((Folded::restore(self.registry?, &unpack(snapshot)?)?, trust)),
        }
    }

    /// The stream as the replay has left it, if it has met it.
    fn known(&self, stream: &StreamId) -> Option<(Folded, Trust)> {
        self.streams.get(stream).cloned().or_else(|| self.read_shelved(&self.shelf.get(stream.as_str())?))
    }

    pub(crate) fn ensure_intact(&self) -> io::Result<()> {
        self.shelf.ensure_intact()
    }

    fn first_sight(&self, stream: &StreamId) -> (Folded, Trust) {
        match self.earlier.map_or(Some(Folded::default()), |earlier| earlier(stream)) {
            Some(folded) => (folded, Trust::Sound),
            None => (Folded::default(), Trust::Lost),
        }
    }

    fn meet(&mut self, stream: &StreamId) -> &mut (Folded, Trust) {
        let shelved = self.shelf.get(stream.as_str());
        self.bytes += BYTES_FOR_ANY_STREAM + shelved.as_ref().map_or(0, String::len);
        let first = shelved.and_then(|text| self.read_shelved(&text)).unwrap_or_else(|| self.first_sight(stream));
        self.streams.entry(stream.clone()).or_insert(first)
    }

    /// Forgets every state but that of `stream`, so that the others are fetched from `earlier` again when they are
    /// needed.
    pub(crate) fn keep_only(&mut self, stream: &StreamId) {
        self.streams.retain(|known, _| known == stream);
    }

    /// Folds what can be folded, and says why a stream that was sound is now lost.
    pub(super) fn fold(&mut self, registry: &'a Registry, entry: &Entry) -> Option<Unreadable> {
        if self.streams.len() > STREAMS_IN_MEMORY && self.bytes > BYTES_IN_MEMORY {
            self.shelve(registry);
        }
        self.bytes += entry.events.iter().map(|event| event.data.len()).sum::<usize>();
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
        self.streams.contains_key(stream) || self.shelf.get(stream.as_str()).is_some()
    }

    /// Those that no fault has touched.
    pub(crate) fn sound_streams(&self) -> impl Iterator<Item = StreamId> {
        let in_memory = self.streams.iter().filter(|(_, (_, trust))| *trust == Trust::Sound);
        let shelved = self.shelf.iter().filter(|(_, text)| text.starts_with(Trust::Sound.sign()));
        let shelved = shelved.map(|(stream, _)| StreamId::from_stored(&stream));
        in_memory.map(|(stream, _)| stream.clone()).chain(shelved.filter(|stream| !self.streams.contains_key(stream)))
    }

    /// The state, if the stream exists and all its events could be folded.
    pub(crate) fn get(&self, stream: &StreamId) -> Option<Folded> {
        self.known(stream).filter(|(_, trust)| *trust != Trust::Lost).map(|(folded, _)| folded)
    }
}

impl States for Folds<'_> {
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt> {
        let (folded, trust) = self.known(stream).unwrap_or_else(|| self.first_sight(stream));
        self.met_doubt.set(self.met_doubt.get() || trust != Trust::Sound);
        if trust == Trust::Lost { Err(Halt::Missing(stream.clone())) } else { Ok(folded) }
    }
}
