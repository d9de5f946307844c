//! The name under which the task that keeps time was first released.

use crate::{Error, World};

/// Runs [`World::keep_time`], which fights on in each duel whose deadline has passed, until the world is closed.
///
/// Players who have not chosen take their generals' defaults. The entries' actor is `deadline`. It keeps the world's other
/// timers and bots too, and never fails.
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
    world.keep_time().await;
    Ok(())
}
