//! What must happen without a caller: worked out from the manual and the log, not from the rules' own timers and moves.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use serde_json::{Value, json};
use turnlog::{
    Name, StreamId, Timestamp,
    duel::{Duel, Side},
    game::{Game, SurvivorView},
};
use turnlog_runtime::StoredEvent;

use super::{
    callers::Sender,
    model::{Model, Order},
};

#[derive(Clone, Default)]
pub(super) struct Agenda {
    /// Of the matches that have a time limit, and have not ended.
    clocks: BTreeMap<StreamId, MatchClock>,
    bots: BTreeSet<(StreamId, Name)>,
}

#[derive(Clone)]
struct MatchClock {
    limit: Duration,
    due: Option<Timestamp>,
    /// How many turns in a row have had nothing in them, this one included.
    quiet_turns: u32,
}

impl Agenda {
    pub(super) fn note(&mut self, event: &StoredEvent, now: Timestamp) {
        let data = || serde_json::from_str::<Value>(&event.data).unwrap();
        match (event.event_type.as_str(), self.clocks.get_mut(&event.stream)) {
            ("_bots.seated", _) => {
                let data = data();
                let seat = serde_json::from_value(json!([data["stream"], data["seat"]])).unwrap();
                let _ = if data["bot"].is_null() { self.bots.remove(&seat) } else { self.bots.insert(seat) };
            }
            (started @ ("game.started" | "duel.started"), _) => {
                let is_game = started == "game.started";
                if let Some(seconds) = data()[if is_game { "turn_seconds" } else { "decision_seconds" }].as_u64() {
                    let limit = Duration::from_secs(seconds);
                    let clock = MatchClock { limit, due: is_game.then(|| now.plus(limit)), quiet_turns: 1 };
                    self.clocks.insert(event.stream.clone(), clock);
                }
            }
            ("game.ended" | "duel.ended", _) => drop(self.clocks.remove(&event.stream)),
            ("duel.decision_required", Some(clock)) if data()["waiting_for"] != json!([]) => {
                clock.due = Some(now.plus(clock.limit));
            }
            ("game.turn_ended", Some(clock)) => {
                clock.due = (clock.quiet_turns < 10).then(|| now.plus(clock.limit));
                clock.quiet_turns += 1;
            }
            (_, Some(clock)) if event.stream.kind() == "game" => {
                clock.due.get_or_insert(now.plus(clock.limit));
                clock.quiet_turns = 0;
            }
            _ => {}
        }
    }

    pub(super) fn timers(&self) -> impl Iterator<Item = (&StreamId, Timestamp)> {
        self.clocks.iter().filter_map(|(stream, clock)| Some((stream, clock.due?)))
    }
}

impl Model {
    /// What the timers send that are due by `now`, each with its time.
    pub(super) fn due_orders(&self, now: Timestamp) -> Vec<(Timestamp, Order)> {
        let order = |stream: &StreamId| {
            let id = stream.id();
            let command = match stream.kind() {
                "game" => json!({"type": "game.end_turn", "game": id, "turn": self.view::<Game>(id).unwrap().turn}),
                _ => json!({"type": "duel.play", "duel": id}),
            };
            let expect = Some((stream.clone(), self.version(stream)));
            Order { command, sender: Sender::Timer(stream.clone()), key: None, expect, is_valid: true }
        };
        self.agenda.timers().filter(|(_, due)| *due <= now).map(|(stream, due)| (due, order(stream))).collect()
    }

    /// The seats at which a bot must move: those that are waited for, or if none is, those that have any move.
    pub(super) fn bots_turns(&self) -> Vec<(StreamId, Name)> {
        let is_up = |(stream, seat): &&(StreamId, Name)| {
            if stream.kind() == "duel" {
                let (duel, side) = (self.view::<Duel>(stream.id()).unwrap(), seat.as_str().parse::<Side>().unwrap());
                return duel.result.is_none() && (duel.side(side).waiting || !duel.side(side.opponent()).waiting);
            }
            let game = self.view::<Game>(stream.id()).unwrap();
            let may_act = |survivor: &SurvivorView| survivor.actions_left > 0 || !survivor.free_actions_left.is_empty();
            let own = game.survivor(seat).unwrap();
            let mut things = [&own.left_hand, &own.right_hand, &own.body].into_iter().flatten().chain(&own.backpack);
            let has_other_move = own.alive && (things.next().is_some() || !own.skill_choices.is_empty());
            may_act(own) || (has_other_move && !game.survivors.iter().any(may_act))
        };
        self.agenda.bots.iter().filter(is_up).cloned().collect()
    }
}
