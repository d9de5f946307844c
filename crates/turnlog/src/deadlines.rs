//! The task that fights on in duels whose players take too long.

use std::{collections::HashMap, time::Duration};

use tokio::time::{Instant, sleep};

use crate::{
    Error, Id, SubmitError, World,
    duel::{Duel, Play},
    standings::WaitingDuel,
};

/// Deadlines are compared with the world's clock afresh each time, so that no jump of that clock leaves a timer wrong.
const LOOK_EVERY: Duration = Duration::from_millis(250);

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(2);

/// Fights on in each duel whose deadline has passed, also while no program was running, until the world is closed.
///
/// Players who have not chosen take their generals' defaults. The entries' actor is `deadline`. Any number of processes
/// may run this on one world. It outlasts failures of the database, and fails only if the world was opened without the
/// read model [`Standings`](crate::standings::Standings).
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let world = turnlog::World::in_memory().await?;
/// let deadlines = tokio::spawn(turnlog::duel::keep_deadlines(world.clone()));
/// // Play.
/// world.close().await?;
/// deadlines.await??;
/// # Ok(()) }
/// ```
pub async fn keep_deadlines(world: World) -> Result<(), Error> {
    let mut resting = HashMap::new();
    loop {
        match fight_overdue(&world, &mut resting).await {
            Ok(()) => sleep(LOOK_EVERY).await,
            Err(Error::Closed) => return Ok(()),
            Err(unregistered @ Error::Invalid(_)) => return Err(unregistered),
            Err(error) => {
                tracing::warn!(%error, "the duels' deadlines could not be read");
                sleep(PAUSE_AFTER_FAILURE).await;
            }
        }
    }
}

/// `resting` holds the duels that have failed lately, with when to try them again.
async fn fight_overdue(world: &World, resting: &mut HashMap<Id<Duel>, Instant>) -> Result<(), Error> {
    resting.retain(|_, until| *until > Instant::now());
    let mut fights = Vec::new();
    for waiting in world.query(WaitingDuel::due_by(world.now().await?)).await? {
        let duel = waiting.duel().clone();
        if !resting.contains_key(&duel) {
            // If a player or another process comes first, this must not fight the turns after theirs.
            let fight = world.submit(Play::new(&duel)?).actor("deadline").expect(duel.clone(), waiting.version());
            fights.push((duel, fight.enqueue().await));
        }
    }
    for (duel, fight) in fights {
        match fight.await {
            Ok(_) | Err(SubmitError::VersionConflict { .. } | SubmitError::Closed) => {}
            Err(error) => {
                tracing::warn!(%duel, %error, "an overdue duel could not go on");
                resting.insert(duel, Instant::now() + PAUSE_AFTER_FAILURE);
            }
        }
    }
    Ok(())
}
