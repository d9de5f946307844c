//! What the key signs beside commits. It vouches only for entries whose seals it has just checked.

use turnlog_core::{Head, Invalid, Position, StreamId, Version};
use turnlog_runtime::{
    Entry, Seal,
    store::{Access, EntryFilter, PAGE_ENTRIES, StorageError},
};
use turnlog_seal::{Breach, KeptHead, Note, SigningKey, Statement, Trust, check_covering, check_onward};

use crate::{
    Engine, Error, Observer, Progress,
    writer::{require_kept, require_sealable},
};

impl From<Breach> for Error {
    fn from(Breach { position, cause, .. }: Breach) -> Self {
        Self::NotSealed { position, cause }
    }
}

impl Engine {
    fn signer(&self) -> Result<(&SigningKey, Trust), Error> {
        let key = self.settings.key.as_ref().ok_or_else(|| Invalid::new("nothing can be signed without a key"))?;
        Ok((key, Trust::of_signer(key, &self.settings.trusted)))
    }

    /// Fails if it has a key, and the log has entries but no seals.
    pub fn require_sealable(&self) -> Result<(), Error> {
        if self.settings.key.is_some() {
            require_sealable(&*self.reading()?)?;
        }
        Ok(())
    }

    /// Signs the log's head. If its own key has signed `earlier`, only the entries after that are checked.
    pub fn sign_head(&self, earlier: Option<&KeptHead>, observer: &Observer<'_>) -> Result<KeptHead, Error> {
        let (key, trust) = self.signer()?;
        // Whoever has stolen a retired key could sign a head of any chain, so only this program's own key counts here.
        let is_own = |note: &Note| note.open([key.public_key()]).is_ok();
        let start =
            earlier.filter(|earlier| earlier.note().is_some_and(is_own)).map(KeptHead::head).unwrap_or_default();
        require_kept(&*self.reading()?, start)?;
        let mut goes_on =
            |done: Position, end: Position| Progress::report(observer, "seals", done.get(), Some(end.get())).is_ok();
        let head = check_onward(self.store(), &trust, start, &mut goes_on)?.ok_or(Error::Interrupted)??;
        Ok(Note::of_head(head, key).try_into()?)
    }

    /// Signs the JSON object that `write` makes of the entries that have events of `stream`, which are in order.
    ///
    /// `write` must go by these entries alone: no seal covers a snapshot, and the store may have changed since.
    pub fn sign_stream(
        &self,
        stream: &StreamId,
        write: impl FnOnce(&[Entry]) -> Result<String, Error>,
    ) -> Result<Note, Error> {
        let (key, trust) = self.signer()?;
        let entries = check_covering(self.store(), &trust, &self.positions_of(stream)?)??;
        // The entries were found through an index that no seal covers, so check that it left no version out.
        let mut version = Version::ZERO;
        for entry in &entries {
            for event in entry.events.iter().filter(|event| event.stream == *stream) {
                version = version.next();
                if event.version != version {
                    let cause = format!("version {version} of {stream} is missing");
                    return Err(Error::NotSealed { position: entry.position, cause });
                }
            }
        }
        if version == Version::ZERO {
            return Err(Error::NotFound(stream.clone()));
        }
        Ok(Note::of_json(&write(&entries)?, key)?)
    }

    fn positions_of(&self, stream: &StreamId) -> Result<Vec<Position>, Error> {
        let (reading, mut positions) = (self.reading()?, Vec::new());
        let until = reading.head()?.position();
        reading
            .visit_streams(&[(stream.clone(), Version::ZERO)], until, &mut |logged| positions.push(logged.position))?;
        positions.sort_unstable();
        positions.dedup();
        Ok(positions)
    }

    /// A seal for the entries up to `at` of the commit that holds it. Nothing without a key that can vouch for them.
    pub fn seal_part_of_commit(&self, at: Position) -> Result<Option<Seal>, Error> {
        let Ok((key, trust)) = self.signer() else { return Ok(None) };
        let seals = self.reading()?.seals(at.previous(), u64::MAX.into(), Seal::KINDS.len() as u64)?;
        let holds_it = |seal: &&Seal| seal.kind == Seal::COMMIT && seal.after < at && at < seal.position;
        let Some(after) = seals.iter().find(holds_it).map(|seal| seal.after) else { return Ok(None) };
        // Every entry that the new seal covers is checked, and its heads are taken from the checked ones.
        let positions: Vec<_> = (after.get().max(1)..=at.get()).take(Seal::MAX_ENTRIES).map(Position::new).collect();
        let Ok(entries) = check_covering(self.store(), &trust, &positions)? else { return Ok(None) };
        let head_at = |position| entries.iter().find(|entry| entry.position == position).map(Entry::head);
        let after = if after == Position::ZERO { Some(Head::default()) } else { head_at(after) };
        Ok(after.zip(head_at(at)).map(|(after, through)| Statement::Commit { after, through }.seal(key)))
    }

    /// From now on nothing is written to a log that lacks `kept`. It fails if the log lacks that, or an earlier such head.
    pub fn hold_to(&self, kept: Head) -> Result<(), Error> {
        let reading = self.reading()?;
        // The writer takes this lock for every batch, so it is not held while the store is asked.
        let earlier = *self.listeners.floor.lock();
        if let Some(earlier) = earlier {
            require_kept(&*reading, earlier)?;
        }
        let found = require_kept(&*reading, kept);
        let mut floor = self.listeners.floor.lock();
        if found.is_err() || floor.is_none_or(|floor| floor.position() < kept.position()) {
            *floor = Some(kept);
        }
        Ok(found?)
    }

    /// Vouches for the log up to `head`, which must be where it ends.
    pub fn adopt(&self, head: Head, observer: &Observer<'_>) -> Result<(), Error> {
        let (key, _) = self.signer()?;
        let adoption = Statement::Adoption(head).seal(key);
        require_end(self.head()?, head)?;
        self.check_hashes(head, observer)?;

        let writing = self.store.begin(Access::Append)?;
        require_end(writing.head()?, head)?;
        let here = writing.seals(head.position().previous(), head.position(), u64::MAX)?;
        match here.iter().find(|seal| seal.kind == Seal::ADOPTION) {
            Some(earlier) if *earlier == adoption => {}
            Some(_) => return Err(Error::Occupied("another key has adopted the log at this head".to_owned())),
            None => writing.add_seals(&[adoption])?,
        }
        Ok(writing.commit().map_err(StorageError::from)?)
    }

    fn check_hashes(&self, end: Head, observer: &Observer<'_>) -> Result<(), Error> {
        let (mut head, mut json) = (Head::default(), String::new());
        while head != end {
            let page = self.entries(&EntryFilter::default(), head.position(), end.position(), PAGE_ENTRIES)?;
            let before = head;
            for entry in page.entries {
                if entry.position == head.position().next() && entry.hash == entry.hash_after(head.hash(), &mut json) {
                    head = entry.head();
                }
            }
            if head == before {
                let cause = "the entry is missing, or does not match its hash".to_owned();
                return Err(Error::NotSealed { position: head.position().next(), cause });
            }
            Progress::report(observer, "adopt", head.position().get(), Some(end.position().get()))?;
        }
        Ok(())
    }
}

/// Fails unless the log ends at the `named` head. The error leaves out the actual hash, so that an operator takes the
/// head to adopt from an audit.
fn require_end(actual: Head, named: Head) -> Result<(), Error> {
    let (position, end) = (named.position(), actual.position());
    if actual == named {
        if end == Position::ZERO {
            return Err(Invalid::new("an empty log needs no adoption").into());
        }
        return Ok(());
    }
    let cause = if end == position {
        "the log has another hash there than the head that was named".to_owned()
    } else {
        format!("the log ends at position {end}, and only its end can be adopted")
    };
    Err(Error::NotSealed { position, cause })
}
