//! The figures by which an operator watches a world's timers, seals and kept heads.

use std::time::Duration;

use turnlog_runtime::store::Access;

use crate::{Error, Position, World};

/// How a world's work in the background stands. All that concerns kept heads is about this process alone.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vitals {
    /// The log's last entry.
    pub position: Position,
    /// How many timers are running, and bots are to move.
    pub timers: u64,
    /// Those of them that have failed at their last try.
    pub failing_timers: u64,
    /// How long the earliest of the other timers has been due.
    pub timer_lag: Duration,
    /// The entry that has the last seal. No signature is checked for this.
    pub sealed: Option<Position>,
    /// The last head that every [keeper](World::keep_heads) has. It is absent if there is no keeper.
    pub kept_head: Option<Position>,
    /// How often a head could not be signed or kept.
    pub head_failures: u64,
}

impl World {
    /// Its time depends on the number of running timers, and not on the size of the log.
    pub async fn vitals(&self) -> Result<Vitals, Error> {
        let (kept_head, head_failures) = (self.0.keepers.least_kept(), self.0.keepers.failures());
        self.read(move |engine| {
            let (now, reading) = (engine.now()?, engine.store().begin(Access::Read)?);
            let load = reading.agenda_load()?;
            Ok(Vitals {
                position: reading.head()?.position(),
                timers: load.appointments,
                failing_timers: load.failing,
                timer_lag: load.first_due.map_or(Duration::ZERO, |due| now.since(due)),
                sealed: reading.last_seal()?.filter(|last| !last.is_fork).map(|last| last.position),
                kept_head,
                head_failures,
            })
        })
        .await
    }
}
