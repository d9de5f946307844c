//! Has one bot move wherever it is its turn.

use std::{collections::HashMap, sync::Arc, thread, time::Duration};

use tokio::{runtime::Handle, sync::oneshot, task::JoinSet, time::timeout};
use turnlog_runtime::{Appointment, Errand, Request, contain};

use super::errands::{Lookout, Outages};
use crate::{Bot, BotName, Caller, Error, Move, Seat, Seed, Situation, SubmitError, World};

/// How many turns one bot may think about at once. The limit is per bot, so that a slow one holds up no other.
const TURNS_AT_ONCE: usize = 64;
const TIME_TO_THINK: Duration = Duration::from_secs(30);

pub(super) async fn play(world: &World, name: &BotName, bot: &Arc<dyn Bot>) {
    let mut lookout = Lookout::new(world, Some(name.clone()));
    let (mut turns, mut thinking) = (JoinSet::new(), HashMap::new());
    let mut outages = Outages::of("bots could not look for their turns");
    loop {
        // Turns that are being thought about are still on the agenda, so ask for twice the limit to find enough new
        // ones.
        let due = match lookout.look(2 * TURNS_AT_ONCE as u64).await {
            Ok((_, due)) => due,
            Err(error) => {
                if outages.outlast(world, error).await {
                    continue;
                }
                return;
            }
        };
        for appointment in due {
            let Errand::Bot { seat, .. } = &appointment.errand else { continue };
            let seat = Seat::new(appointment.stream.clone(), seat.clone());
            if thinking.len() < TURNS_AT_ONCE && thinking.values().all(|taken| *taken != seat) {
                let turn = Turn { world: world.clone(), name: name.clone(), bot: bot.clone(), seat: seat.clone() };
                thinking.insert(turns.spawn(turn.take(appointment)).id(), seat);
            }
        }
        let mut ended = tokio::select! {
            Some(ended) = turns.join_next_with_id() => Some(ended),
            () = lookout.wait() => None,
        };
        while let Some(turn) = ended {
            thinking.remove(&turn.map_or_else(|error| error.id(), |(id, ())| id));
            ended = turns.try_join_next_with_id();
        }
    }
}

impl World {
    /// One move as [`World::keep_time`] would have it made, for a test that must know the order of all things. The inner
    /// error says why the bot did not move.
    #[doc(hidden)]
    pub async fn move_bot(&self, name: BotName, seat: Seat) -> Result<Result<(), String>, Error> {
        let Some((_, bot)) = self.engine().settings().bots.iter().find(|(known, _)| **known == name) else {
            return Ok(Err("this program lacks the bot".to_owned()));
        };
        Turn { world: self.clone(), name, bot: bot.clone(), seat }.try_to_move(None).await
    }
}

struct Turn {
    world: World,
    name: BotName,
    bot: Arc<dyn Bot>,
    seat: Seat,
}

impl Turn {
    async fn take(self, appointment: Appointment) {
        let settled = match self.try_to_move(Some(&appointment)).await {
            Ok(Ok(())) => Ok(()),
            Ok(Err(cause)) => self.world.on_agenda(|engine| engine.back_off(vec![(appointment, cause)])).await,
            Err(error) => Err(error),
        };
        if let Err(error) = settled {
            Outages::of("a bot's move could not be stored").outlast(&self.world, error).await;
        }
    }

    /// The outer error is the world's, and the inner one is this turn's own.
    async fn try_to_move(&self, appointment: Option<&Appointment>) -> Result<Result<(), String>, Error> {
        let (name, seat) = (self.name.clone(), self.seat.clone());
        let situation = match self.world.derive("_bots", move |engine| engine.turn_of(&name, &seat)).await {
            Ok(Some(situation)) => situation,
            Ok(None) => return Ok(Err("it is not this bot's move".to_owned())),
            Err(error @ (Error::Storage(_) | Error::Closed)) => return Err(error),
            Err(error) => return Ok(Err(error.to_string())),
        };
        let expect = [(situation.stream().clone(), situation.version())].into();
        let chosen = self.think(situation, self.world.engine().draw_seed()?).await;
        let request =
            chosen.and_then(|chosen| self.world.engine().request_for(&chosen).map_err(|cause| cause.to_string()));
        let cause = match request {
            Ok(request) => {
                let caller = Caller::bot_at(self.seat.clone(), self.name.clone());
                match self.world.send_in_background(Request { caller, expect, ..request }, appointment).await {
                    // After a conflict the agenda tells whether it is still this bot's move.
                    Ok(_) | Err(SubmitError::VersionConflict { .. }) => return Ok(Ok(())),
                    Err(SubmitError::Closed) => return Err(Error::Closed),
                    Err(SubmitError::Storage(cause) | SubmitError::OutcomeUnknown(cause)) => return Err(cause.into()),
                    Err(error) => format!("its move was not accepted: {error}"),
                }
            }
            Err(cause) => cause,
        };
        tracing::warn!(bot = %self.name, stream = %self.seat.stream(), cause, "a bot failed");
        Ok(Err(cause))
    }

    /// On a thread of its own, since a bot that computes or blocks would hold up a worker of the runtime.
    async fn think(&self, situation: Situation, chance: Seed) -> Result<Move, String> {
        let (bot, runtime, (mut answer, answered)) = (self.bot.clone(), Handle::current(), oneshot::channel());
        let think = move || {
            let choice = async {
                tokio::select! {
                    biased;
                    () = answer.closed() => Err("nobody waits for it".to_owned()),
                    chosen = timeout(TIME_TO_THINK, bot.choose(&situation, chance)) => match chosen {
                        Ok(chosen) => chosen.map_err(|cause| cause.to_string()),
                        Err(_) => Err(format!("it took more than {} seconds", TIME_TO_THINK.as_secs())),
                    },
                }
            };
            let chosen = contain(|| runtime.block_on(choice)).flatten();
            let _ = answer.send(chosen);
        };
        thread::Builder::new().name("turnlog-bot".to_owned()).spawn(think).map_err(|cause| cause.to_string())?;
        answered.await.unwrap_or_else(|_| Err("its thread has ended".to_owned()))
    }
}
