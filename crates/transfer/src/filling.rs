use turnlog_core::{Head, Position};
use turnlog_engine::Error;
use turnlog_runtime::{
    Entry, PersonalValue, Seal,
    store::{Access, StorageError, Store, Transaction},
};

const ENTRIES_PER_COMMIT: usize = 131_072;

/// How a destination is kept from being seen half filled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Commits {
    /// It is filled in one transaction.
    Once,
    /// Nobody sees it before it is whole, so its journal can be kept short.
    Often,
}

/// A world that was empty, and is locked while entries go in. Dropping it takes back what is not committed.
pub(crate) struct Filling<'a> {
    store: &'a dyn Store,
    pub(crate) transaction: Box<dyn Transaction + 'a>,
    commits: Commits,
    uncommitted: usize,
}

impl<'a> Filling<'a> {
    /// The caller puts the destination's name before the message of an [`Error::Occupied`].
    pub(crate) fn begin(store: &'a dyn Store, commits: Commits) -> Result<Self, Error> {
        let transaction = store.begin(Access::Append)?;
        match transaction.head()?.position() {
            Position::ZERO => {
                transaction.allow_pauses()?;
                Ok(Self { store, transaction, commits, uncommitted: 0 })
            }
            head => Err(Error::Occupied(format!("holds a world already, whose log ends at position {head}"))),
        }
    }

    pub(crate) fn append(
        mut self,
        entries: Vec<&Entry>,
        seals: &[Seal],
        personal: &[PersonalValue],
    ) -> Result<Self, Error> {
        self.transaction.add_personal(personal)?;
        if !entries.is_empty() {
            self.transaction.append(&entries)?;
        }
        self.transaction.add_seals(seals)?;
        self.uncommitted += entries.len();
        if self.commits == Commits::Often && self.uncommitted >= ENTRIES_PER_COMMIT {
            self.transaction.commit().map_err(StorageError::from)?;
            (self.transaction, self.uncommitted) = (self.store.begin(Access::Append)?, 0);
        }
        Ok(self)
    }

    pub(crate) fn finish(self) -> Result<Head, Error> {
        let head = self.transaction.head()?;
        self.transaction.commit().map_err(StorageError::from)?;
        Ok(head)
    }
}
