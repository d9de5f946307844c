//! One random match.

use std::fmt::Write;

use turnlog_core::{Caller, Move, Name, Seat, StreamId};
use turnlog_runtime::{Chance, Entry, Halt, Next, Request, Sandbox, States as _, StoredEvent, contain};

use super::{
    SelfPlay, States,
    checks::{self, Mistake},
    leaks,
};

/// Trying every listed move at every step would take too long, and thousands of matches come to them all.
const MOVES_TRIED_PER_SEAT: usize = 2;
/// How many timers of other streams may fire without changing the match, before it is assumed that none will.
const OTHERS_TIMERS: u64 = 100;
const ONE_IN_SO_MANY_TIMES_OUT: usize = 16;
const ONE_IN_SO_MANY_CONCEDES: usize = 128;

pub(super) enum Ending {
    Finished,
    Unfinished,
}

pub(super) struct Playout<'a> {
    settings: &'a SelfPlay<'a>,
    stream: &'a StreamId,
    seed: u64,
    chance: Chance,
    world: Sandbox,
    log: Vec<Entry>,
    /// Each command after the scenario's, with its caller.
    sent: Vec<String>,
}

impl<'a> Playout<'a> {
    pub(super) fn new(settings: &'a SelfPlay<'a>, stream: &'a StreamId, seed: u64) -> Self {
        let world = Sandbox::new(settings.scenario.world.registry.clone());
        Self { settings, stream, seed, chance: Chance::new(&[seed]), world, log: Vec::new(), sent: Vec::new() }
    }

    fn set_up(&mut self) -> Result<(), Mistake> {
        let scenario = self.settings.scenario;
        self.world.rules_version = scenario.world.rules_version;
        if !self.deal_anew()? || self.world.as_match(self.stream).is_err() {
            (self.world, self.log) = (scenario.world.clone(), scenario.log.clone());
        }
        self.world.now = scenario.world.now;
        Ok(())
    }

    /// Gives `false` if the scenario has a step that fits only its own dice.
    fn deal_anew(&mut self) -> Result<bool, Mistake> {
        let scenario = self.settings.scenario;
        for (step, entry) in scenario.steps.iter().zip(&scenario.log) {
            self.world.now = step.now;
            let Some(request) = &step.request else {
                if self.append(entry.events.clone()).is_err() {
                    return Ok(false);
                }
                continue;
            };
            let seed = step.seed.unwrap_or_else(|| self.chance.seed());
            match self.world.propose(request, seed) {
                Ok(_) | Err(Halt::Bug(_)) => {
                    self.append(checks::decide_twice(&self.world, &self.world, request, seed)?)?
                }
                Err(_) => return Ok(false),
            }
        }
        Ok(true)
    }

    fn append(&mut self, events: Vec<StoredEvent>) -> Result<(), Halt> {
        self.world.append(&events)?;
        let Sandbox { position, now, .. } = self.world;
        self.log.push(Entry { position, time: now.to_string(), events, ..Entry::default() });
        Ok(())
    }

    pub(super) fn moves(&self) -> u64 {
        self.sent.len() as u64
    }

    pub(super) fn run(&mut self) -> Result<Ending, Mistake> {
        contain(|| self.play()).map_err(Mistake).flatten()
    }

    fn play(&mut self) -> Result<Ending, Mistake> {
        self.set_up()?;
        loop {
            let restored = checks::through_snapshots(&self.world, self.stream)?;
            self.check_invariants()?;
            checks::seats_are_known(&self.world, self.stream)?;
            let folded = self.world.folded(self.stream)?;
            let next = match self.world.next_in(self.stream)? {
                // A finished match must have no timer left, since its command would be refused for ever.
                Next::Over => match self.world.registry.due(self.stream, &folded)? {
                    Some(due) => Next::Timer(self.stream.clone(), due),
                    None => {
                        checks::dice_verify(&self.world, &self.log, self.stream, &mut self.chance)?;
                        return Ok(Ending::Finished);
                    }
                },
                Next::Timer(..) if self.world.position.since(folded.position) > OTHERS_TIMERS => Next::Nothing,
                next => next,
            };
            if self.world.as_match(self.stream)?.outcome()?.is_none() {
                leaks::probe(&self.world, &self.log, self.stream, &mut self.chance)?;
            }
            self.try_listed_moves()?;
            if self.moves() >= self.settings.max_moves {
                return Ok(Ending::Unfinished);
            }
            let Some(request) = self.choose(next)? else { return Ok(Ending::Unfinished) };
            self.sent.push(format!("{}: {}", request.caller, request.command.json));
            let restored = Sandbox { now: self.world.now, ..restored };
            let events = checks::decide_twice(&self.world, &restored, &request, self.chance.seed())?;
            self.append(events)?;
        }
    }

    /// Nothing if only the host, or a move that is not listed, could go on.
    fn choose(&mut self, next: Next) -> Result<Option<Request>, Mistake> {
        let seats = match next {
            Next::Seats(seats) => seats,
            Next::Timer(stream, due) => return Ok(Some(self.world.reach(&stream, &due)?)),
            _ if self.world.as_match(self.stream)?.match_type.may_wait_for_host => return Ok(None),
            _ => {
                let hint = "if the host is to go on from here, set `MAY_WAIT_FOR_HOST`";
                return Err(Mistake(format!("the match is not over, but has no move and no timer; {hint}")));
            }
        };
        let Some(seat) = self.chance.pick(&seats) else { return Ok(None) };
        let moves = self.world.as_match(self.stream)?.moves(seat)?;
        let may_concede = self.chance.below(ONE_IN_SO_MANY_CONCEDES) == 0;
        let open: Vec<_> = moves.as_slice().iter().filter(|listed| may_concede || !listed.is_conceding()).collect();
        let chosen = self.chance.pick(&open);
        if let Some((stream, due)) = self.world.next_timer()?
            && (chosen.is_none() || self.chance.below(ONE_IN_SO_MANY_TIMES_OUT) == 0)
        {
            return Ok(Some(self.world.reach(&stream, &due)?));
        }
        chosen.map(|chosen| self.request_for(seat, chosen)).transpose()
    }

    /// Half of the moves that take a nonce go without, since a move can be posted as it is listed.
    fn request_for(&mut self, seat: &Name, listed: &Move) -> Result<Request, Mistake> {
        let nonce = (listed.nonce_field().is_some() && self.chance.below(2) == 0).then(|| self.chance.seed());
        let request = self.world.registry.request_for(listed, nonce);
        let request = request
            .map_err(|cause| Mistake(format!("{seat}'s listed `{}` is invalid: {cause}", listed.command_type())))?;
        Ok(Request { caller: Caller::from(Seat::new(self.stream.clone(), seat.clone())), ..request })
    }

    /// Tries some of each seat's listed moves, even of a seat that the match is not waiting for.
    fn try_listed_moves(&mut self) -> Result<(), Mistake> {
        for place in self.world.as_match(self.stream)?.seats()? {
            let moves = self.world.as_match(self.stream)?.moves(place.name())?;
            for _ in 0..MOVES_TRIED_PER_SEAT.min(moves.as_slice().len()) {
                if let Some(listed) = self.chance.pick(moves.as_slice()) {
                    let request = self.request_for(place.name(), listed)?;
                    checks::accepted(&self.world, &request, self.chance.seed())?;
                }
            }
        }
        Ok(())
    }

    fn check_invariants(&self) -> Result<(), Mistake> {
        for (stream, folded) in &self.world.streams {
            for (claim, holds) in &self.settings.invariants {
                if folded.state.as_deref().and_then(holds) == Some(false) {
                    return Err(Mistake(format!("the invariant \"{claim}\" does not hold of {stream}")));
                }
            }
        }
        for (claim, holds) in &self.settings.invariants_across {
            if !holds(&States(&self.world)) {
                return Err(Mistake(format!("the invariant \"{claim}\" does not hold")));
            }
        }
        Ok(())
    }

    pub(super) fn report(&self, Mistake(mistake): &Mistake) -> String {
        let Self { stream, seed, .. } = self;
        let mut report = format!("self-play of {stream} failed with seed {seed}: {mistake}\n");
        report += if self.sent.is_empty() { "No move had been made.\n" } else { "The moves that led there:\n" };
        for (number, sent) in (1..).zip(&self.sent) {
            let _ = writeln!(report, "{number:4}. {sent}");
        }
        report + &format!("Repeat it with `.seed({seed}).matches(1)`.")
    }
}
