use std::{collections::BTreeMap, sync::atomic::Ordering};

use turnlog_core::{BotName, Head, Key, Mark, PlayerId, Position, StreamId, Timestamp, Version};
use turnlog_runtime::{
    Appointment, Cell, Entry, Holding, LoggedEvent, PersonalValue, Projector, RosterKey, RowChanges, Seal, Select,
    Snapshot, Vocabulary, Wanted,
    store::{
        Agenda, AgendaLoad, Build, CommitError, Defect, Derived, Direction, EntryFilter, EntryPage, EventPage,
        LastSeal, Log, StorageError, StorageErrorKind, Stored, StreamFilter, StreamSummary, Surveyed, TimedEvent,
        Transaction, Versions,
    },
};

use super::{Fault, Shared, Step};

pub(super) struct FaultyTransaction<'a> {
    real: Box<dyn Transaction + 'a>,
    fault: Option<Fault>,
    open: Open<'a>,
}

struct Open<'a>(&'a Shared);

impl Drop for Open<'_> {
    fn drop(&mut self) {
        self.0.open.fetch_sub(1, Ordering::SeqCst);
    }
}

impl<'a> FaultyTransaction<'a> {
    pub(super) fn new(real: Box<dyn Transaction + 'a>, fault: Option<Fault>, faults: &'a Shared) -> Self {
        faults.begun.fetch_add(1, Ordering::SeqCst);
        faults.open.fetch_add(1, Ordering::SeqCst);
        Self { real, fault, open: Open(faults) }
    }

    fn allow_derived_read(&self) -> Stored<()> {
        if self.open.0.fails_derived_reads.load(Ordering::SeqCst) {
            return Err(StorageError::new(StorageErrorKind::Other, "injected timeout"));
        }
        Ok(())
    }
}

impl Transaction for FaultyTransaction<'_> {
    fn commit(self: Box<Self>) -> Result<(), CommitError> {
        let Some(fault) = self.fault else { return self.real.commit() };
        if fault.takes_effect() {
            self.real.commit()?;
        }
        Err(match fault {
            Fault::LostAnswer { .. } => CommitError::Interrupted(fault.error()),
            Fault::LostServer { .. } => {
                self.open.0.plan.lock().push_front(Step::Fail(Fault::NoLock));
                CommitError::Interrupted(fault.error())
            }
            Fault::FailedSync { .. } => CommitError::Unknown(fault.error()),
            _ => CommitError::Failed(fault.error()),
        })
    }
}

macro_rules! pass_on {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        $(fn $name(&self, $($argument: $type),*) -> Stored<$result> {
            self.real.$name($($argument),*)
        })*
    };
}

impl Log for FaultyTransaction<'_> {
    fn append(&self, entries: &[&Entry]) -> Stored<()> {
        self.real.append(entries)?;
        self.fault.filter(|&fault| fault == Fault::FailedWrite).map_or(Ok(()), |fault| Err(fault.error()))
    }

    fn entries(&self, filter: &EntryFilter, after: Position, until: Position, limit: u64) -> Stored<EntryPage> {
        if self.open.0.has_conflict.swap(false, Ordering::SeqCst) {
            return Err(StorageError::new(StorageErrorKind::Conflict, "injected conflict"));
        }
        self.real.entries(filter, after, until, limit)
    }

    fn times(
        &self,
        after: Position,
        until: Position,
        direction: Direction,
        limit: u64,
    ) -> Stored<Vec<(Position, Timestamp)>> {
        let times = self.real.times(after, until, direction, limit)?;
        self.open.0.times_read.fetch_add(times.len(), Ordering::SeqCst);
        Ok(times)
    }

    fn personal_at(&self, positions: &[Position]) -> Stored<Vec<PersonalValue>> {
        self.open.0.personal_reads.fetch_add(usize::from(!positions.is_empty()), Ordering::SeqCst);
        self.real.personal_at(positions)
    }

    pass_on! {
        fn head() -> Head;
        fn now() -> Option<Timestamp>;
        fn entries_with_keys(keys: &[&Key]) -> Vec<Entry>;
        fn events(wanted: &Wanted, after: Position, until: Position, limit: u64) -> EventPage;
        fn visit_streams(streams: &[(StreamId, Version)], until: Position, visit: &mut dyn FnMut(&LoggedEvent<'_>)) -> ();
        fn streams(filter: &StreamFilter) -> Vec<StreamSummary>;
        fn add_seals(seals: &[Seal]) -> ();
        fn seals(after: Position, until: Position, limit: u64) -> Vec<Seal>;
        fn last_seal() -> Option<LastSeal>;
        fn add_personal(values: &[PersonalValue]) -> ();
        fn personal_of(player: &PlayerId) -> Vec<PersonalValue>;
        fn inspect_log() -> Vec<Defect>;
    }
}

impl Derived for FaultyTransaction<'_> {
    fn inspect_indexes(&self) -> Stored<Vec<String>> {
        self.allow_derived_read()?;
        self.real.inspect_indexes()
    }

    fn select(&self, build: &Build, select: &Select) -> Stored<Vec<Vec<Cell>>> {
        self.allow_derived_read()?;
        self.real.select(build, select)
    }

    pass_on! {
        fn scan(build: &Build, select: &Select, visit: &mut dyn FnMut(Vec<Cell>) -> std::ops::ControlFlow<()>) -> ();
        fn count(build: &Build, select: &Select) -> u64;
        fn snapshots(streams: &[&StreamId]) -> Vec<Snapshot>;
        fn snapshots_after(stream: Option<&StreamId>, limit: u64) -> Vec<Snapshot>;
        fn save_snapshots(snapshots: &[Snapshot]) -> ();
        fn delete_snapshots() -> ();
        fn versions() -> Versions;
        fn derive_versions() -> Versions;
        fn vocabulary(rule_set: &str, version: u32) -> Option<Vocabulary>;
        fn save_vocabularies(vocabularies: &[Vocabulary]) -> ();
        fn rebuild_indexes(is_stopped: &dyn Fn() -> bool) -> ();
        fn builds() -> Vec<Build>;
        fn has_tables(build: &Build) -> bool;
        fn create_build(projector: &Projector, is_live: bool) -> Build;
        fn advance_build(build: &Build, changes: &[RowChanges], events: &[TimedEvent]) -> ();
        fn promote_build(projector: &Projector, build: &Build) -> ();
        fn has_discarded() -> bool;
        fn sweep_discarded(rows: u64) -> ();
        fn consumers() -> BTreeMap<String, Mark>;
        fn save_consumer(name: &str, mark: Option<Mark>) -> ();
    }
}

impl Agenda for FaultyTransaction<'_> {
    pass_on! {
        fn appointments_of(bot: Option<&BotName>, until: Timestamp, limit: u64) -> Vec<Appointment>;
        fn appointments_after(stream: Option<&StreamId>, limit: u64) -> Vec<Appointment>;
        fn replace_appointments(streams: &[&StreamId], appointments: &[Appointment]) -> ();
        fn lower_edition(kind: &str, edition: Option<u64>) -> ();
        fn postpone(earlier: &Appointment, later: &Appointment) -> ();
        fn end_pauses() -> ();
        fn holdings_of(player: &PlayerId, after: &RosterKey, until: u64, limit: u64) -> Vec<Holding>;
        fn holdings_after(stream: Option<&StreamId>, limit: u64) -> Vec<Holding>;
        fn replace_holdings(streams: &[&StreamId], holdings: &[Holding]) -> ();
        fn surveyed() -> BTreeMap<String, Surveyed>;
        fn save_surveyed(kind: &str, surveyed: Surveyed) -> ();
        fn delete_agenda() -> ();
        fn agenda_load() -> AgendaLoad;
    }
}
