//! One stream, folded so far.

use std::{fmt, sync::Arc};

use turnlog_core::{Hash, Impossible, Position, StreamId, Unreadable, Version};

use crate::{AnyState, LoggedEvent, Registry, contain};

/// A stream's state at some version. The default is a stream that does not exist.
#[derive(Clone, Default)]
pub struct Folded {
    pub version: Version,
    /// The entry that holds its last event.
    pub position: Position,
    pub state: Option<Arc<dyn AnyState>>,
    /// How many events were folded since the snapshot that it started from.
    pub since_snapshot: u64,
}

impl Folded {
    /// Folds the stream's next event. After an error the state is of no use.
    pub fn apply(&mut self, registry: &Registry, logged: &LoggedEvent<'_>) -> Result<(), Unreadable> {
        let kind = registry.kind_of(logged)?;
        if logged.event.version != self.version.next() {
            let cause = format!("it has version {}, but follows version {}", logged.event.version, self.version);
            return Err(Unreadable::damaged(logged.label(), cause));
        }
        let (event, _) = kind.decode(logged)?;
        let folded = contain(|| {
            let Some(mut state) = self.state.take() else {
                return (kind.aggregate.begin)(&logged.event.stream, &*event);
            };
            if Arc::get_mut(&mut state).is_none() {
                state = state.copy();
            }
            if let Some(unshared) = Arc::get_mut(&mut state) {
                unshared.apply(&*event)?;
            }
            Ok(state)
        });
        self.state = Some(
            folded.map_err(Impossible::new).flatten().map_err(|cause| Unreadable::damaged(logged.label(), cause))?,
        );
        self.version = logged.event.version;
        self.position = logged.position;
        self.since_snapshot = self.since_snapshot.saturating_add(1);
        Ok(())
    }

    /// The state as JSON, if it exists and can be serialized.
    pub fn to_json(&self) -> Option<String> {
        contain(|| self.state.as_ref()?.to_json().ok()).ok().flatten()
    }

    /// A snapshot of the state, if it exists and can be serialized.
    pub fn snapshot(&self, registry: &Registry, stream: &StreamId) -> Option<Snapshot> {
        let mut snapshot = Snapshot {
            stream: stream.clone(),
            version: self.version,
            position: self.position,
            state_version: registry.kind(stream.kind())?.state_version,
            state: self.to_json()?,
            checksum: Hash::default(),
        };
        snapshot.checksum = snapshot.expected_checksum();
        Some(snapshot)
    }

    /// The state in `snapshot`, unless that is damaged or comes from another fold.
    pub fn restore(registry: &Registry, snapshot: &Snapshot) -> Option<Self> {
        let kind = registry.kind(snapshot.stream.kind())?;
        if kind.state_version != snapshot.state_version || !snapshot.is_intact() {
            return None;
        }
        let state = contain(|| (kind.aggregate.restore)(&snapshot.state)).ok()?.ok()?;
        Some(Self { version: snapshot.version, position: snapshot.position, state: Some(state), since_snapshot: 0 })
    }
}

/// A stored state, which spares folding a long stream from its start.
#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    pub stream: StreamId,
    pub version: Version,
    pub position: Position,
    pub state_version: u32,
    /// JSON, with the state's secrets.
    pub state: String,
    /// Guards against accidents. A forger can redo it, which the audit then finds by folding the log.
    pub checksum: Hash,
}

impl Snapshot {
    pub fn is_intact(&self) -> bool {
        self.checksum == self.expected_checksum()
    }

    pub fn expected_checksum(&self) -> Hash {
        let place = format!("{}\n{}\n{}\n{}\n", self.stream, self.version, self.position, self.state_version);
        Hash::of(&[place.as_bytes(), self.state.as_bytes()])
    }
}

// Both leave out the state, which may hold secrets.
impl fmt::Debug for Folded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Folded(version {})", self.version)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Snapshot({}@{})", self.stream, self.version)
    }
}
