use serde_json::json;
use turnlog_character::{Character, CharacterEvent, Create, Heal, Rules};
use turnlog_factions::{Factions, Membership};
use turnlog_runtime::contain;
use turnlog_testkit::{Outcome, Scenario};

/// Checks that `test` fails in a world with Ann in it, with a message that has all of `words`.
#[track_caller]
fn fails<T>(words: &[&str], test: impl FnOnce(&mut Scenario) -> T) {
    let mut world = Scenario::new::<Rules>();
    world.given(Create::new("ann").unwrap().level(6).unwrap());
    let message = contain(|| drop(test(&mut world))).unwrap_err();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

fn heal<'a>(world: &'a mut Scenario, character: &str) -> Outcome<'a> {
    world.when(Heal::new(character, 5).unwrap())
}

fn death() -> CharacterEvent {
    serde_json::from_value(json!({"died": {"character": "bob", "attacker": "ann"}})).unwrap()
}

#[test]
fn an_unexpected_outcome_is_told_in_full() {
    fails(&["accepted, but it was refused with `not_found`: there is no character bob"], |world| {
        heal(world, "bob").then_types(&[]);
    });
    fails(&["`target_dead`", "was accepted", "character.healed"], |world| {
        heal(world, "ann").then_refused("target_dead")
    });
    fails(&["`target_dead`", "`not_found`"], |world| heal(world, "bob").then_refused("target_dead"));
    fails(&["mentions \"level\"", "is invalid: line 1: missing field `type`"], |world| {
        world.when_json("{}").then_invalid("level");
    });
    fails(&["`already_exists`"], |world| world.given(Create::new("ann").unwrap()).now());
}

#[test]
fn wrong_events_are_shown_as_a_difference() {
    fails(&["--- expected", "-  \"character.died\"", "+  \"character.healed\""], |world| {
        heal(world, "ann").then_types(&["character.died"]);
    });
    fails(&["-    \"died\"", "+    \"healed\""], |world| {
        heal(world, "ann").then_events::<Character>([death()]);
    });
    fails(&["-      \"health\": 1\n", "+      \"health\": 1005\n"], |world| {
        heal(world, "ann").then_json(json!([{"data": {"health": 1}}]));
    });
}

#[test]
fn a_partial_expectation_overlooks_no_misspelt_member_and_no_missing_or_extra_item() {
    fails(&["-  \"helth\": null"], |world| world.then_shows::<Character>("ann", json!({"helth": null})).now());
    fails(&["character.healed"], |world| heal(world, "ann").then_json(json!([])).is_accepted());
    fails(&["the rows differ"], |world| {
        world.project::<Factions>().then_rows::<Membership>(json!([{}]));
    });
}

#[test]
fn an_impossible_setting_names_its_cause() {
    fails(&["has not been created"], |world| world.given_events::<Character>("bob", [death()]).now());
    fails(&["no such stream: character/bob"], |world| world.view::<Character>("bob"));
    fails(&["`character` is registered twice"], |_| Scenario::new::<Rules>().with_rules::<Rules>());
}
