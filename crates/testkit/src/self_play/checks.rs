//! What must hold at each step of any match.

use serde_json::Value;
use turnlog_core::{Seat, Seed, StreamId, Viewer, erased::check_dice};
use turnlog_runtime::{Chance, Entry, Folded, Halt, Request, Sandbox, StoredEvent};

use crate::difference::ROLLED_AND_REFUSED;

/// What is wrong with the rules.
pub(super) struct Mistake(pub(super) String);

impl From<Halt> for Mistake {
    fn from(halt: Halt) -> Self {
        Self(halt.to_string())
    }
}

pub(super) fn accepted(world: &Sandbox, request: &Request, seed: Seed) -> Result<Vec<StoredEvent>, Mistake> {
    let Request { caller, command, .. } = request;
    match world.propose(request, seed) {
        Ok(proposal) => Ok(proposal.events),
        Err(Halt::Bug(cause)) => Err(Mistake(format!("the rule failed on {}: {cause}", command.json))),
        Err(Halt::RefusedAfterRoll(refusal)) => {
            Err(Mistake(format!("on {} {ROLLED_AND_REFUSED}: {refusal}", command.json)))
        }
        Err(refusal) => Err(Mistake(format!("{caller} has {} to send, which is refused: {refusal}", command.json))),
    }
}

/// `restored` is `world` as [`through_snapshots`] gives it.
pub(super) fn decide_twice(
    world: &Sandbox,
    restored: &Sandbox,
    request: &Request,
    seed: Seed,
) -> Result<Vec<StoredEvent>, Mistake> {
    let events = accepted(world, request, seed)?;
    let gives_the_same = |world: &Sandbox| world.propose(request, seed).is_ok_and(|again| again.events == events);
    if gives_the_same(restored) {
        return Ok(events);
    }
    // A rule that is not deterministic may give the same result twice by chance, so it is tried many times.
    let is_steady = (0..20).all(|_| gives_the_same(world) && !gives_the_same(restored));
    let cause = if is_steady { "on a state that has been through a snapshot" } else { "the second time" };
    Err(Mistake(format!("the last command is decided differently {cause}, so no audit could replay it")))
}

/// The world with every state written as a snapshot and read back. Each must look as it did.
pub(super) fn through_snapshots(world: &Sandbox, played: &StreamId) -> Result<Sandbox, Mistake> {
    let (registry, mut restored) = (&world.registry, world.clone());
    for (stream, folded) in &mut restored.streams {
        let read_back = folded.snapshot(registry, stream).and_then(|snapshot| Folded::restore(registry, &snapshot));
        let read_back = read_back.filter(|read_back| operators_view(read_back) == operators_view(folded));
        *folded = read_back.ok_or_else(|| Mistake(format!("the snapshot of {stream} differs from its fold")))?;
    }
    if how_it_stands(world, played)? != how_it_stands(&restored, played)? {
        return Err(Mistake(format!("the snapshot of {played} differs from its fold in its seats, outcome or timer")));
    }
    Ok(restored)
}

/// The operator's view as a JSON value. Its text would not compare, since a hash map is written in any order.
fn operators_view(folded: &Folded) -> Option<serde_json::Value> {
    serde_json::from_str(folded.state.as_ref()?.view_as_json(&Viewer::Operator).ok()?.get()).ok()
}

fn how_it_stands(world: &Sandbox, stream: &StreamId) -> Result<impl PartialEq + use<>, Halt> {
    let state = world.as_match(stream)?;
    let due = world.next_timer()?.map(|(stream, due)| (stream, due.time(), due.command().to_json(None)));
    Ok((state.seats()?, state.waiting_for()?, state.outcome()?, due))
}

pub(super) fn seats_are_known(world: &Sandbox, stream: &StreamId) -> Result<(), Mistake> {
    let state = world.as_match(stream)?;
    let (places, outcome) = (state.seats()?, state.outcome()?);
    let ranked = outcome.iter().flat_map(|outcome| outcome.ranks()).map(|(seat, _)| seat.clone());
    match state.waiting_for()?.into_iter().chain(ranked).find(|name| places.iter().all(|place| place.name() != name)) {
        Some(name) => Err(Mistake(format!("{name} is waited for or ranked, but is not among the seats"))),
        None => Ok(()),
    }
}

/// The fair dice of a finished match, as one seat's receipt would show them.
pub(super) fn dice_verify(
    world: &Sandbox,
    log: &[Entry],
    played: &StreamId,
    chance: &mut Chance,
) -> Result<(), Mistake> {
    let places = world.as_match(played)?.seats()?;
    let Some(place) = chance.pick(&places) else { return Ok(()) };
    let viewer = Viewer::Seat(Seat::new(played.clone(), place.name().clone()));
    let mut shown: Vec<Value> = Vec::new();
    for logged in log.iter().flat_map(Entry::logged_events) {
        if logged.event.stream == *played && logged.event.data.contains("fair_dice") {
            let event = world.registry.read_event(&logged, &viewer).map_err(|cause| Mistake(cause.to_string()))?;
            shown.extend(serde_json::from_str::<Value>(event.data().get()).ok());
        }
    }
    match check_dice(&shown) {
        Ok(_) => Ok(()),
        Err(cause) => Err(Mistake(format!("{}'s receipt would not verify: {cause}", place.name()))),
    }
}
