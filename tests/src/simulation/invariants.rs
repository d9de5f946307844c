//! What the rules promise of any state, checked after every accepted command.

use serde_json::Value;
use turnlog::{
    character::{Character, Object},
    duel::{Duel, DuelResult, EndedBy, Side, Troop},
    game::{Game, Level},
};
use turnlog_runtime::StoredEvent;

use super::model::{Entry, Model};

pub(super) fn check(model: &Model, entry: &Entry) {
    for events in entry.events.chunk_by(|one, next| one.stream == next.stream) {
        let stream = &events[0].stream;
        let holds = match stream.kind() {
            "game" => holds_for_game(model, stream.id()),
            "character" => holds_for_character(model, stream.id()),
            "object" => holds_for_object(model, stream.id()),
            "troop" => holds_for_troop(model, stream.id()),
            "duel" => holds_for_duel(model, stream.id()),
            _ => true,
        };
        assert!(holds, "{entry:?} leaves {}", model.view_as_json(stream));
    }
}

fn holds_for_game(model: &Model, id: &str) -> bool {
    let game = model.view::<Game>(id).unwrap();
    let highest = game.survivors.iter().filter(|survivor| survivor.alive).map(|survivor| survivor.level).max();
    let levels = [(43, Level::Red), (19, Level::Orange), (7, Level::Yellow), (0, Level::Blue)];
    game.ended == (highest.is_none() && !game.survivors.is_empty())
        && highest.is_none_or(|level| level == game.level)
        && game.survivors.iter().all(|survivor| {
            let picks = [7, 19, 43, 61, 86, 129].iter().filter(|&&needed| survivor.experience >= needed).count();
            survivor.level == levels.iter().find(|(needed, _)| survivor.experience >= *needed).unwrap().1
                && survivor.skills.len() <= picks
                && survivor.wounds <= 2
                && survivor.alive == (survivor.wounds < 2)
                && survivor.actions_left <= survivor.actions
                && survivor.backpack.len() <= 5
                && game.survivors.iter().filter(|other| other.name == survivor.name).count() == 1
        })
}

fn holds_for_character(model: &Model, id: &str) -> bool {
    let character = model.view::<Character>(id).unwrap();
    character.alive == (character.health > 0)
        && character.health <= character.max_health
        && character.max_health == if character.level < 6 { 1000 } else { 1500 }
        && ((1 + character.factions_joined / 3).min(10)..=10).contains(&character.level)
        && character.factions.len() <= character.factions_joined as usize
}

fn holds_for_object(model: &Model, id: &str) -> bool {
    let object = model.view::<Object>(id).unwrap();
    object.health <= object.max_health && object.destroyed == (object.health == 0)
}

fn holds_for_troop(model: &Model, id: &str) -> bool {
    let troop = model.view::<Troop>(id).unwrap();
    troop.morale <= 100
        && troop.duel.is_none_or(|duel| {
            let duel = model.view::<Duel>(duel.as_str()).unwrap();
            let takes_part = [duel.attacker.troop, duel.defender.troop].contains(&troop.troop);
            takes_part && duel.result.is_none() && troop.general.is_some() && !troop.eliminated
        })
}

fn holds_for_duel(model: &Model, id: &str) -> bool {
    let duel = model.view::<Duel>(id).unwrap();
    let fought = match (duel.attacker.health, duel.defender.health) {
        (0, _) => Some(DuelResult::DefenderWon),
        (_, 0) => Some(DuelResult::AttackerWon),
        _ => (duel.turn == duel.tuning.max_turns.get()).then_some(DuelResult::Draw),
    };
    let result = duel.result;
    let has_right_result = match duel.ended_by {
        Some(EndedBy::Forfeit) => fought.is_none() && result.and_then(DuelResult::winner).is_some(),
        Some(EndedBy::Cancel) => fought.is_none() && result == Some(DuelResult::Draw),
        _ => result == fought,
    };
    has_right_result
        && duel.ended_by.is_some() == result.is_some()
        && duel.seed.is_some() == result.is_some()
        && duel.attacker.force != duel.defender.force
        && Side::BOTH.into_iter().all(|side| {
            let troop = model.view::<Troop>(duel.side(side).troop.as_str()).unwrap();
            (troop.duel.as_ref() == Some(&duel.duel)) == result.is_none()
        })
}

/// Names the deep state that an event shows to have been reached, if its type alone does not.
pub(super) fn milestone(event: &StoredEvent) -> Option<&'static str> {
    let has = |field: &str, value: Value| {
        serde_json::from_str::<Value>(&event.data).unwrap().pointer(field).is_some_and(|found| *found == value)
    };
    Some(match event.event_type.as_str() {
        "game.survivor_leveled_up" if has("/level", "red".into()) => "a red survivor",
        "character.leveled_up" if has("/level", 10.into()) => "a character of level 10",
        "duel.decisions_revealed" if has("/attacker/origin", "timed_out".into()) => "a missed deadline",
        "duel.ended" if has("/result", "draw".into()) && !has("/ended_by", "cancel".into()) => "a draw",
        _ => return None,
    })
}
