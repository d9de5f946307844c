//! Which of a projection's stored builds this program can use.

use turnlog_core::{
    Position,
    runtime::{
        Projector, Registry,
        store::{Build, Stored, Transaction},
    },
};

use crate::Error;

pub(super) struct Builds<'a> {
    registry: &'a Registry,
    pub(super) projector: &'a Projector,
    pub(super) head: Position,
    pub(super) live: Option<Build>,
    pub(super) next: Option<Build>,
}

/// What a read model needs next.
pub(super) enum Need {
    Nothing,
    Create { is_live: bool },
    Advance(Build),
    Promote(Build),
}

impl<'a> Builds<'a> {
    pub(super) fn of(transaction: &dyn Transaction, registry: &'a Registry, projector: &'a Projector) -> Stored<Self> {
        let (mut live, mut next) = (None, None);
        for build in transaction.builds()?.into_iter().filter(|build| build.name == projector.name) {
            let place = if build.is_live { &mut live } else { &mut next };
            *place = Some(build);
        }
        // Read after the checkpoints, so that it is not behind them even where each statement sees a later moment.
        Ok(Self { registry, projector, head: transaction.head()?.position(), live, next })
    }

    /// Whether it holds what this program would have derived.
    pub(super) fn fits(&self, build: &Build) -> bool {
        build.version == self.projector.version
            && build.position <= self.head
            && build.tables.iter().eq(self.projector.tables().iter().map(|known| known.table.name))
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

    /// During a rebuild only the build `since`, or one that was begun after it, will do.
    pub(super) fn need(
        &self,
        transaction: &dyn Transaction,
        target: Position,
        since: Option<&Build>,
    ) -> Result<Need, Error> {
        self.ensure_not_newer(&self.live)?;
        let is_behind = |build: &Build| build.position < target.min(self.head);
        let is_recent = |live: &Build| since.is_none_or(|since| live.id >= since.id);
        if let Some(live) = self.usable(transaction, &self.live)?.filter(is_recent) {
            return Ok(if is_behind(&live) { Need::Advance(live) } else { Need::Nothing });
        }
        self.ensure_not_newer(&self.next)?;
        Ok(match self.usable(transaction, &self.next)? {
            Some(next) if is_behind(&next) => Need::Advance(next),
            Some(next) => Need::Promote(next),
            None => Need::Create { is_live: self.live.is_none() && since.is_none() },
        })
    }
}
