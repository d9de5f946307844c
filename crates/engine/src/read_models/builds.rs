//! Which of a projection's stored builds this program can use.

use turnlog_core::Position;
use turnlog_runtime::{
    Projector, Registry,
    store::{Build, Stored, Transaction},
};

use crate::Error;

/// How far behind the live build its successor may be when it takes over. The live one may never stand still.
const MAX_SETBACK: u64 = 1000;

pub(super) struct Builds<'a> {
    registry: &'a Registry,
    pub(super) projector: &'a Projector,
    pub(super) head: Position,
    pub(super) live: Option<Build>,
    pub(super) next: Option<Build>,
    /// Whether the live build is left to an older release, while this program answers from the next one.
    is_staged: bool,
}

/// What a read model needs next.
pub(super) enum Need {
    Nothing,
    Create { is_live: bool },
    Advance { build: Build, until: Position },
    Promote(Build),
}

impl<'a> Builds<'a> {
    pub(super) fn of(
        transaction: &dyn Transaction,
        registry: &'a Registry,
        projector: &'a Projector,
        is_holding: bool,
    ) -> Stored<Self> {
        let (mut live, mut next) = (None, None);
        for build in transaction.builds()?.into_iter().filter(|build| build.name == projector.name) {
            let place = if build.is_live { &mut live } else { &mut next };
            *place = Some(build);
        }
        let is_staged = is_holding && live.as_ref().is_some_and(|live| live.version < projector.version);
        // Read after the checkpoints, so that it is not behind them even where each statement sees a later moment.
        Ok(Self { registry, projector, head: transaction.head()?.position(), live, next, is_staged })
    }

    /// The build that this program's queries read.
    pub(super) fn serving(&self) -> &Option<Build> {
        if self.is_staged { &self.next } else { &self.live }
    }

    /// Whether `next` answers queries, and has come as far as the older release's build.
    pub(super) fn is_ready_beside_live(&self, next: &Build) -> bool {
        self.is_staged && self.live.as_ref().is_some_and(|live| live.position.since(next.position) <= MAX_SETBACK)
    }

    /// Whether `build` holds the rows that this program would have derived.
    pub(super) fn fits(&self, build: &Build) -> bool {
        build.version == self.projector.version
            && build.position <= self.head
            && build.tables.iter().eq(self.projector.tables().iter().map(|known| known.table.name))
            && build.is_private == self.projector.is_private()
            && self.projector.tallied_tables().all(|table| build.tallied.iter().any(|name| name == table))
            && !build.unknown.iter().any(|(event_type, schema)| self.registry.can_read(event_type, *schema))
    }

    pub(super) fn usable(&self, transaction: &dyn Transaction, build: &Option<Build>) -> Stored<Option<Build>> {
        match build {
            Some(build) if self.fits(build) && transaction.has_tables(build)? => Ok(Some(build.clone())),
            _ => Ok(None),
        }
    }

    pub(super) fn ensure_not_newer<'b>(&self, builds: impl IntoIterator<Item = &'b Build>) -> Result<(), Error> {
        let Projector { name, version, .. } = self.projector;
        match builds.into_iter().find(|build| build.version > *version) {
            None => Ok(()),
            Some(Build { version: newer, .. }) => Err(Error::Outdated(format!(
                "the read model `{name}` is at version {newer}, and this program has version {version}: upgrade it"
            ))),
        }
    }

    /// The next step towards `target`. During a rebuild, only the build `since` or a later one counts as up to date.
    pub(super) fn need(
        &self,
        transaction: &dyn Transaction,
        target: Position,
        since: Option<&Build>,
    ) -> Result<Need, Error> {
        self.ensure_not_newer(&self.live)?;
        let (until, live) = (target.min(self.head), self.usable(transaction, &self.live)?);
        let served = match live {
            Some(live) if since.is_some_and(|since| live.id < since.id) => live.position,
            Some(live) if live.position < until => return Ok(Need::Advance { build: live, until }),
            Some(_) => return Ok(Need::Nothing),
            None => Position::ZERO,
        };
        self.ensure_not_newer(&self.next)?;
        Ok(match self.usable(transaction, &self.next)? {
            Some(next) if next.position < until => Need::Advance { build: next, until },
            Some(next) if served.since(next.position) > MAX_SETBACK => Need::Advance { build: next, until: served },
            Some(_) if self.is_staged => Need::Nothing,
            Some(next) => Need::Promote(next),
            None => Need::Create { is_live: self.live.is_none() && since.is_none() },
        })
    }
}
