use std::error::Error;

use async_trait::async_trait;
use turnlog_core::{Context, Move, Seed, Timestamp};
use turnlog_runtime::Situation;

/// Why a [`Bot`] has no move. It is listed among the world's timers, for the operator.
pub type BotError = Box<dyn Error + Send + Sync>;

/// Plays a seat. It sees what that seat sees, and never the state.
///
/// Each choice runs on a thread of its own, so a bot may compute or block. One that fails, panics or still awaits
/// something after 30 seconds is asked again after a pause. One that blocks cannot be stopped. Neither holds up anything else.
/// Several servers may ask their bots at once, but only
/// one move counts.
#[async_trait]
pub trait Bot: Send + Sync + 'static {
    /// Picks one of the situation's moves, or makes its own where the list is not complete.
    ///
    /// A bot that takes its random numbers from `chance` plays the same way when a simulation is repeated.
    async fn choose(&self, situation: &Situation, chance: Seed) -> Result<Move, BotError>;
}

/// Picks any listed move that does not concede, each equally likely. Every world has it, under the name `random`.
#[derive(Debug, Clone, Copy, Default)]
pub struct RandomBot;

#[async_trait]
impl Bot for RandomBot {
    async fn choose(&self, situation: &Situation, chance: Seed) -> Result<Move, BotError> {
        let moves: Vec<_> = situation.moves().playing_on().collect();
        let index = Context::new(Timestamp::default(), 1, chance).roll(u32::try_from(moves.len())?);
        Ok(Move::clone(moves.get(index as usize).ok_or("no move is listed")?))
    }
}
