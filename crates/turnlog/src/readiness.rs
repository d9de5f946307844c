//! Whether this process should be sent players.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until, timeout};
use turnlog_engine::Engine;

use crate::{Error, Health, World};

const TIME_TO_CHECK: Duration = Duration::from_secs(3);
/// Checks are spaced out, since each takes the write lock and anybody may ask a server for one.
const PAUSE_BETWEEN_CHECKS: Duration = Duration::from_millis(100);
/// A round of the timers begins every second, unless the last one waits for the database.
const LONGEST_ROUND: Duration = Duration::from_secs(15);

/// Why a world is not [ready](World::ensure_ready). It may name paths and quote stored data.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotReady(String);

type Verdict = Result<(), NotReady>;

#[derive(Default)]
pub(crate) struct Readiness {
    /// When the last check began, and what it found unless it was given up. It is held during a check.
    last_check: tokio::sync::Mutex<Option<(Instant, Option<Verdict>)>>,
    timers_ran: Mutex<Option<Instant>>,
}

impl Readiness {
    pub(crate) fn note_that_timers_run(&self) {
        *self.timers_ran.lock() = Some(Instant::now());
    }
}

impl World {
    /// Fails unless commands can be stored, this process [keeps time](World::keep_time) if the rules have timers or
    /// matches, and no read model is stalled or outdated. It answers within 3 seconds, whatever the database does.
    ///
    /// A full disk is found by the first commit that fails, and is then tried by each check. Callers that ask at the same
    /// time share one check.
    pub async fn ensure_ready(&self) -> Result<(), NotReady> {
        let late = |_| NotReady(format!("the database did not answer within {} seconds", TIME_TO_CHECK.as_secs()));
        timeout(TIME_TO_CHECK, self.verdict_from(Instant::now())).await.map_err(late)??;
        let has_timers = self.engine().registry().agenda_editions().next().is_some();
        if has_timers && self.0.readiness.timers_ran.lock().is_none_or(|time| time.elapsed() > LONGEST_ROUND) {
            return Err(NotReady("timers are not running in this process".to_owned()));
        }
        Ok(())
    }

    /// The verdict of a check that began at `asked` or later. It runs one, unless another caller just has.
    async fn verdict_from(&self, asked: Instant) -> Verdict {
        let mut last_check = self.0.readiness.last_check.lock().await;
        match &*last_check {
            Some((began, Some(verdict))) if *began > asked => return verdict.clone(),
            Some((began, _)) => sleep_until(*began + PAUSE_BETWEEN_CHECKS).await,
            None => {}
        }
        let (_, kept) = last_check.insert((Instant::now(), None));
        // `derive` has a queue apart from ordinary reads, so that busy readers do not make the world look unready.
        let verdict = self.derive("_readiness", |engine| Ok(check(engine))).await;
        kept.insert(verdict.unwrap_or_else(|error| Err(NotReady(error.to_string())))).clone()
    }
}

fn check(engine: &Engine) -> Verdict {
    let failed = |what: &'static str| move |error: Error| NotReady(format!("{what}: {error}"));
    if let Some(obstacle) = engine.obstacle_to_writing().unwrap_or_else(|error| Some(error.to_string())) {
        return Err(NotReady(format!("commands cannot be stored: {obstacle}")));
    }
    engine.probe_agenda().map_err(failed("timers cannot be read"))?;
    for status in engine.probe_read_models().map_err(failed("the read models cannot be read"))? {
        if matches!(status.health, Health::Stalled | Health::Outdated) {
            let cause = status.cause.unwrap_or_default();
            return Err(NotReady(format!("the read model `{}` is {}: {cause}", status.name, status.health)));
        }
    }
    Ok(())
}
