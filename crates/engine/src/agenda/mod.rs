//! Reads and postpones appointments, for the tasks that fire timers and run bots. The writer keeps the agenda in step
//! with the log.

mod roster;
mod survey;

use tokio::sync::watch;
use turnlog_core::{BotName, Seed, StreamId, Timestamp};
use turnlog_runtime::{
    Appointment,
    store::{Access, StorageError},
};

use crate::{Engine, Error, LOOK_EVERY};

impl Engine {
    /// The time now, and the first timers (or turns of `bot`, if given) that wake within [`LOOK_EVERY`] of it.
    pub fn upcoming(&self, bot: Option<&BotName>, limit: u64) -> Result<(Timestamp, Vec<Appointment>), Error> {
        let reading = self.reading()?;
        let now = self.settings.now(&*reading)?;
        Ok((now, reading.appointments_of(bot, now.plus(LOOK_EVERY), limit)?))
    }

    /// A page of the agenda, in the order of the streams' names.
    pub fn appointments_after(&self, stream: Option<&StreamId>) -> Result<Vec<Appointment>, Error> {
        Ok(self.reading()?.appointments_after(stream, 1024)?)
    }

    /// Changes when this process has made something due before the next look at the agenda.
    pub fn urgent_appointments(&self) -> watch::Receiver<()> {
        self.listeners.agenda.subscribe()
    }

    /// Backs off appointments that have failed, each with its cause, unless somebody has dealt with them meanwhile.
    pub fn back_off(&self, failed: Vec<(Appointment, String)>) -> Result<(), Error> {
        let writing = self.store.begin(Access::Append)?;
        // What fails in an outdated program may well work in the newer one, which the pause would hold up.
        if let Some((rules, version)) = self.registry.newer_rules(&writing.versions()?).pop_first() {
            return Err(Error::Outdated(format!(
                "the world is at version {version} of the rules `{rules}`: upgrade this program"
            )));
        }
        let now = self.settings.now(&*writing)?;
        for (appointment, cause) in failed {
            writing.postpone(&appointment, &appointment.backed_off(cause, now))?;
        }
        Ok(writing.commit().map_err(StorageError::from)?)
    }

    /// Has whatever is backed off tried again at once.
    pub fn end_pauses(&self) -> Result<(), Error> {
        let writing = self.store.begin(Access::Append)?;
        writing.end_pauses()?;
        Ok(writing.commit().map_err(StorageError::from)?)
    }

    /// A seed for a bot, from the same source of entropy as commands' seeds.
    pub fn draw_seed(&self) -> Result<Seed, Error> {
        Ok(self.settings.draw_seeds(1)?.pop().unwrap_or([0; 32].into()))
    }
}
