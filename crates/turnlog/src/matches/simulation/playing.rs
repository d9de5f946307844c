//! Plays one simulated match.

use std::{collections::BTreeMap, sync::Arc};

use tokio::runtime::Handle;
use turnlog_runtime::{Chance, Halt, Next, Registry, Request, Sandbox, States, contain, suggestion};

use super::tally::{Ending, PlayedMatch};
use crate::{Bot, BotName, Error, Invalid, JsonCommand, Name, Seat, StreamId};

pub(super) struct Setup {
    pub(super) registry: Arc<Registry>,
    pub(super) script: Vec<JsonCommand>,
    pub(super) seed: u64,
    pub(super) max_moves: u64,
    /// By seat.
    pub(super) bots: BTreeMap<Name, BotName>,
    pub(super) known_bots: BTreeMap<BotName, Arc<dyn Bot>>,
    pub(super) runtime: Handle,
}

impl Setup {
    /// Its chance depends on the seed and `number` alone, so it does not matter which thread plays it.
    pub(super) fn play(&self, number: u64) -> Result<PlayedMatch, Error> {
        let (mut world, mut chance) = (Sandbox::new(self.registry.clone()), Chance::new(&[self.seed, number]));
        for command in &self.script {
            let refused = |cause| {
                Invalid::new(format!("`{}` is not accepted: {cause}", command.command_type())).on_line(command.line())
            };
            world.submit(&command.request, chance.seed()).map_err(refused)?;
        }
        let stream = world.latest_match().ok_or_else(|| Invalid::new("the script starts no match"))?;
        let failed = |cause: Halt| Error::Defect(format!("match {} of seed {} failed: {cause}", number + 1, self.seed));
        self.check_bots(&self.seats(&world, &stream).map_err(failed)?)?;
        self.finish(world, &stream, &mut chance).map_err(failed)
    }

    /// Each with its bot.
    fn seats(&self, world: &Sandbox, stream: &StreamId) -> Result<Vec<(Name, BotName)>, Halt> {
        let mut seats = Vec::new();
        for place in self.registry.places(stream, world)? {
            let bot = self.bots.get(place.name()).or(place.bot()).cloned().unwrap_or_else(BotName::random);
            seats.push((place.name().clone(), bot));
        }
        Ok(seats)
    }

    fn check_bots(&self, seats: &[(Name, BotName)]) -> Result<(), Invalid> {
        if let Some(unknown) = self.bots.keys().find(|name| seats.iter().all(|(seat, _)| seat != *name)) {
            let names: Vec<_> = seats.iter().map(|(seat, _)| seat.as_str()).collect();
            return Err(Invalid::new(format!(
                "the match has no seat {unknown}; {}",
                suggestion(unknown.as_str(), &names)
            )));
        }
        if let Some((_, unknown)) = seats.iter().find(|(_, bot)| !self.known_bots.contains_key(bot)) {
            let names: Vec<_> = self.known_bots.keys().map(BotName::as_str).collect();
            return Err(Invalid::new(format!("unknown bot `{unknown}`; {}", suggestion(unknown.as_str(), &names))));
        }
        Ok(())
    }

    fn finish(&self, mut world: Sandbox, stream: &StreamId, chance: &mut Chance) -> Result<PlayedMatch, Halt> {
        let mut moves = 0;
        let ending = loop {
            let request = match world.next_in(stream)? {
                Next::Over => break world.as_match(stream)?.outcome()?.map_or(Ending::Stuck, Ending::Finished),
                Next::Nothing => break Ending::Stuck,
                _ if moves >= self.max_moves => break Ending::AtTheLimit,
                Next::Timer(stream, due) => world.reach(&stream, &due)?,
                Next::Seats(up) => {
                    let mut seats = self.seats(&world, stream)?;
                    seats.retain(|(seat, _)| up.contains(seat));
                    let Some((seat, bot)) = chance.pick(&seats) else { break Ending::Stuck };
                    self.ask(bot, Seat::new(stream.clone(), seat.clone()), &world, chance)?
                }
            };
            let refused = |cause| {
                Halt::Bug(format!("{} sent {}, which is not accepted: {cause}", request.caller, request.command.json))
            };
            world.submit(&request, chance.seed()).map_err(refused)?;
            moves += 1;
        };
        Ok(PlayedMatch { seats: self.seats(&world, stream)?, ending, moves })
    }

    fn ask(&self, name: &BotName, seat: Seat, world: &Sandbox, chance: &mut Chance) -> Result<Request, Halt> {
        let failed = |cause: String| Halt::Bug(format!("the bot {name} failed as {}: {cause}", seat.name()));
        let bot = self.known_bots.get(name).ok_or_else(|| failed("this program lacks it".to_owned()))?;
        let situation = self.registry.situation(seat.stream(), &world.folded(seat.stream())?, Some(seat.name()))?;
        let chosen =
            contain(|| self.runtime.block_on(bot.choose(&situation, chance.seed())).map_err(|cause| cause.to_string()));
        let request = self.registry.request_for(&chosen.flatten().map_err(failed)?, Some(chance.seed()));
        let request = request.map_err(|cause| failed(cause.to_string()))?;
        Ok(Request { caller: seat.into(), ..request })
    }
}
