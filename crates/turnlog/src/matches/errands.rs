//! What sending a timer's command and a bot's move have in common.

use std::time::{Duration, Instant};

use tokio::{
    sync::{oneshot, watch},
    time::timeout,
};
use turnlog_engine::{Engine, LOOK_EVERY, Queued, Reply};
use turnlog_runtime::{Appointment, Request};

use crate::{BotName, Error, SubmitError, Timestamp, World};

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
const LOG_AGAIN_AFTER: Duration = Duration::from_secs(600);

/// Follows the timers, or the turns of one bot.
pub(super) struct Lookout {
    world: World,
    bot: Option<BotName>,
    urgent: watch::Receiver<()>,
    /// How long nothing more will be due, as far as the last look could tell.
    quiet_for: Duration,
}

impl Lookout {
    pub(super) fn new(world: &World, bot: Option<BotName>) -> Self {
        Self { world: world.clone(), bot, urgent: world.engine().urgent_appointments(), quiet_for: Duration::ZERO }
    }

    /// The clock, and the first appointments that are due by it.
    pub(super) async fn look(&mut self, limit: u64) -> Result<(Timestamp, Vec<Appointment>), Error> {
        self.urgent.mark_unchanged();
        let bot = self.bot.clone();
        let (now, mut upcoming) = self.world.on_agenda(move |engine| engine.upcoming(bot.as_ref(), limit)).await?;
        let later = upcoming.split_off(upcoming.partition_point(|appointment| appointment.wake <= now));
        self.quiet_for = later.first().map_or(LOOK_EVERY, |next| next.wake.since(now));
        Ok((now, upcoming))
    }

    /// Never sleeps for long, since other processes write too, and the world's clock may jump.
    pub(super) async fn wait(&mut self) {
        let _ = timeout(self.quiet_for, self.urgent.changed()).await;
    }
}

impl World {
    /// Like [`World::read`], but queued apart from ordinary reads, so that busy readers make no timer late.
    pub(crate) async fn on_agenda<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Engine) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.derive("_agenda", work).await
    }

    /// Enqueues at once, without using up the queue's capacity for callers' commands.
    pub(super) fn send_in_background(
        &self,
        request: Request,
        appointment: Option<&Appointment>,
    ) -> impl Future<Output = Reply> + use<> {
        let (reply, replied) = oneshot::channel();
        self.engine().enqueue_in_background(Queued {
            request,
            sequence: None,
            appointment: appointment.cloned().map(Box::new),
            reply,
        });
        async { replied.await.unwrap_or(Err(SubmitError::Closed)) }
    }
}

/// Failures of the database. One that lasts, as on a standby, is logged once in a while and not at each attempt.
pub(super) struct Outages {
    what: &'static str,
    last_logged: Option<(String, Instant)>,
}

impl Outages {
    pub(super) fn of(what: &'static str) -> Self {
        Self { what, last_logged: None }
    }

    /// Waits before the next attempt. Tells whether there is any point in going on.
    pub(super) async fn outlast(&mut self, world: &World, error: Error) -> bool {
        if world.is_closed() {
            return false;
        }
        let cause = error.to_string();
        if self.last_logged.as_ref().is_none_or(|(last, time)| *last != cause || time.elapsed() > LOG_AGAIN_AFTER) {
            tracing::warn!(%error, "{}", self.what);
            self.last_logged = Some((cause, Instant::now()));
        }
        tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
        !world.is_closed()
    }
}
