//! Whether this writer may append to the log as it finds it, and the seal for what it appends.

use std::sync::Arc;

use parking_lot::Mutex;
use turnlog_core::{Head, Position};
use turnlog_runtime::store::{Log, StorageError, StorageErrorKind, Stored};
use turnlog_seal::{SigningKey, Statement};

use crate::seen::holds;

/// A head that is kept outside the database. Nothing is written to a log that lacks it.
pub(crate) type Floor = Arc<Mutex<Option<Head>>>;

pub(super) struct Sealing {
    key: Option<SigningKey>,
    floor: Floor,
    /// The floor, and the log's head when the floor was last found in it. While both are unchanged, it is not looked up
    /// again.
    found: Option<(Head, Head)>,
    has_warned: bool,
}

impl Sealing {
    pub(super) fn new(key: Option<SigningKey>, floor: Floor) -> Self {
        Self { key, floor, found: None, has_warned: false }
    }

    /// Fails if this writer must not append to `log`. The log is locked, so its head and its last seal are known
    /// without a round trip.
    pub(super) fn admit(&mut self, log: &dyn Log) -> Stored<()> {
        let (head, floor) = (log.head()?, *self.floor.lock());
        if let Some(floor) = floor.filter(|&floor| floor != head && self.found != Some((floor, head))) {
            require_kept(log, floor)?;
        }
        self.found = floor.map(|floor| (floor, head));

        let last = log.last_seal()?;
        if let Some(last) = last.filter(|last| last.position > head.position()) {
            let (sealed, end) = (last.position, head.position());
            let cause = format!("the log has a seal at position {sealed}, but ends at {end}: audit it");
            return Err(StorageError::new(StorageErrorKind::HeadLost, cause));
        }
        if self.key.is_none() {
            let cause = "the world is sealed, so only a program with a key can write to it";
            let is_sealed = last.is_some_and(|last| !last.is_fork);
            return if is_sealed { Err(StorageError::new(StorageErrorKind::Sealed, cause)) } else { Ok(()) };
        }
        require_sealable(log)?;
        // Unsealed entries at the end only get a warning: refusing would let one forged row stop the game. The next
        // seal covers only its own commit, so it does not vouch for them.
        let is_covered = last.is_none_or(|last| last.position == head.position());
        if !is_covered && !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(position = head.position().get(), "the log ends in entries that have no seal: audit it");
        }
        Ok(())
    }

    /// Signs the entries between the two heads, in the transaction that appends them.
    pub(super) fn seal(&mut self, log: &dyn Log, after: Head, through: Head) -> Stored<()> {
        self.found = self.found.map(|(floor, _)| (floor, through));
        match &self.key {
            Some(key) => log.add_seals(&[Statement::Commit { after, through }.seal(key)]),
            None => Ok(()),
        }
    }
}

/// Fails as a writer with this key and this floor would on the locked `log`.
pub(crate) fn require_admitted(log: &dyn Log, key: Option<SigningKey>, floor: Floor) -> Stored<()> {
    Sealing { has_warned: true, ..Sealing::new(key, floor) }.admit(log)
}

/// Fails if the log has entries but no seals. Otherwise a forger could delete the seals, rewrite the log, and wait for
/// the writer to seal on top of it.
pub(crate) fn require_sealable(log: &dyn Log) -> Stored<()> {
    let has_seals = match log.last_seal()? {
        Some(last) if last.is_fork => log.seals(Position::ZERO, last.position, 1)?.iter().any(|seal| !seal.is_fork()),
        last => last.is_some(),
    };
    if has_seals || log.head()?.position() == Position::ZERO {
        return Ok(());
    }
    let cause = "the world has entries but no seals, so a key is refused: if it was never sealed, adopt its log; \
                 if it was, somebody has removed the seals";
    Err(StorageError::new(StorageErrorKind::Unsealed, cause))
}

pub(crate) fn require_kept(log: &dyn Log, kept: Head) -> Stored<()> {
    if holds(log, kept)? {
        return Ok(());
    }
    let cause = format!(
        "the log no longer has its entry {}, whose head was kept: it was cut short or rewritten, so nothing is written to it",
        kept.position()
    );
    Err(StorageError::new(StorageErrorKind::HeadLost, cause))
}
