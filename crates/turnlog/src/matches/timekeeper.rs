//! The one task that sends timers' commands and has bots move.

use std::time::Instant;

use futures_util::future::join_all;
use tokio::time::sleep;
use turnlog_engine::{Engine, LOOK_EVERY};
use turnlog_runtime::{Appointment, Errand, Request};

use super::{
    bots,
    errands::{Lookout, Outages},
};
use crate::{Actor, Caller, Error, Invalid, SubmitError, Timestamp, World};

/// How many timers are enqueued at once, and so the most that a caller's command waits behind.
const TIMERS_AT_ONCE: u64 = 128;
const LOOKS_BETWEEN_SURVEYS: u32 = 10;

impl World {
    /// Sends each [timer](crate::Timed)'s command when it falls due, and has [bots](crate::Bot) move, until the world is closed.
    ///
    /// Any number of processes may run it on one world: a timer takes effect once, and never early. What fell due while none
    /// ran is made up for. It outlasts failures of the database. What keeps failing is [listed](World::timers).
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// let timekeeper = tokio::spawn(world.keep_time());
    /// // Play.
    /// world.close().await?;
    /// timekeeper.await?;
    /// # Ok(()) }
    /// ```
    pub fn keep_time(&self) -> impl Future<Output = ()> + Send + use<> {
        let world = self.clone();
        async move {
            if world.engine().registry().agenda_editions().next().is_none() {
                while !world.is_closed() {
                    sleep(LOOK_EVERY).await;
                }
                return;
            }
            let bots = world.engine().settings().bots.iter().map(|(name, bot)| bots::play(&world, name, bot));
            tokio::join!(keep_agenda_complete(&world), fire_timers(&world), join_all(bots));
        }
    }

    /// One round of [`World::keep_time`]'s timers, for a test that must know the order of all things. When it returns, they
    /// are enqueued in the order of their streams.
    #[doc(hidden)]
    pub async fn send_due_timers(&self) -> Result<impl Future<Output = Result<bool, Error>>, Error> {
        let (_, mut due) = Lookout::new(self, None).look(TIMERS_AT_ONCE).await?;
        due.sort_by(|one, other| one.stream.cmp(&other.stream));
        Ok(send_timers(self, due))
    }
}

async fn keep_agenda_complete(world: &World) {
    let mut outages = Outages::of("the log could not be searched for timers");
    while !world.is_closed() {
        let start = Instant::now();
        match world.derive("_survey", Engine::survey_agenda).await {
            Ok(true) => {
                for _ in (0..LOOKS_BETWEEN_SURVEYS).take_while(|_| !world.is_closed()) {
                    sleep(LOOK_EVERY).await;
                }
            }
            // There is more to survey. Pause for as long as this step took, so that callers get at least half of the
            // time.
            Ok(false) => sleep(start.elapsed()).await,
            Err(error) => _ = outages.outlast(world, error).await,
        }
    }
}

async fn fire_timers(world: &World) {
    let (mut lookout, mut last_look) = (Lookout::new(world, None), None);
    let mut outages = Outages::of("timers could not be sent");
    world.0.readiness.note_that_timers_run();
    loop {
        if let Err(error) = fire_next(world, &mut lookout, &mut last_look).await {
            if !outages.outlast(world, error).await {
                return;
            }
        } else {
            world.0.readiness.note_that_timers_run();
        }
    }
}

async fn fire_next(world: &World, lookout: &mut Lookout, last_look: &mut Option<Timestamp>) -> Result<(), Error> {
    let (now, due) = lookout.look(TIMERS_AT_ONCE).await?;
    // Retry failed timers at once at the start, since a new program may have mended them, and after the clock has
    // jumped back, since their pauses would then last too long.
    if last_look.is_none_or(|last| last.since(now) > LOOK_EVERY) {
        world.on_agenda(Engine::end_pauses).await?;
    }
    *last_look = Some(now);

    if send_timers(world, due).await? {
        lookout.wait().await;
    }
    Ok(())
}

/// Enqueues at once. The future backs off those that fail, and tells whether there was nothing to do.
fn send_timers(world: &World, due: Vec<Appointment>) -> impl Future<Output = Result<bool, Error>> {
    let send = |timer| request_of(world, timer).map(|request| world.send_in_background(request, Some(timer)));
    let sent: Vec<_> = due.iter().map(send).collect();
    async move {
        let (mut has_fired, mut failed) = (false, Vec::new());
        for (timer, sent) in due.into_iter().zip(sent) {
            let reply = match sent {
                Ok(reply) => reply.await,
                Err(invalid) => Err(invalid.into()),
            };
            match reply {
                Ok(_) => has_fired = true,
                Err(SubmitError::Closed) => return Err(Error::Closed),
                Err(SubmitError::Storage(cause) | SubmitError::OutcomeUnknown(cause)) => return Err(cause.into()),
                Err(error) => {
                    // These two mostly mean that a move or another process came first, which leaves nothing to back off.
                    if !matches!(error, SubmitError::VersionConflict { .. } | SubmitError::Forbidden { .. }) {
                        tracing::warn!(stream = %timer.stream, %error, "a timer failed");
                    }
                    failed.push((timer, error.to_string()));
                }
            }
        }
        let is_idle = !has_fired && failed.is_empty();
        if !failed.is_empty() {
            world.on_agenda(move |engine| engine.back_off(failed)).await?;
        }
        Ok(is_idle)
    }
}

fn request_of(world: &World, timer: &Appointment) -> Result<Request, Invalid> {
    let Errand::Timer(command) = &timer.errand else { return Err(Invalid::new("its row of the agenda is damaged")) };
    Ok(Request {
        caller: Caller::timer_of(timer.stream.clone()),
        actor: Some(Actor::new("deadline")?),
        expect: [(timer.stream.clone(), timer.version)].into(),
        ..world.engine().registry().read_request(command, None)?
    })
}
