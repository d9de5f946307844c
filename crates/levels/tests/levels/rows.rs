use serde_json::{Value, json};
use turnlog_character::{Attack, Create};
use turnlog_core::Invalid;
use turnlog_game::{AddSurvivor, KillZombie, Start, Wound};
use turnlog_levels::{LevelRow, LevelValue, Levels};
use turnlog_testkit::Scenario;

use crate::world;

#[track_caller]
fn then_rows(world: &Scenario, expected: Value) {
    world.project::<Levels>().then_rows::<LevelRow>(expected);
}

fn ann_and_bob() -> Result<Scenario, Invalid> {
    let mut world = world();
    world.given(Start::new("g")?).given(AddSurvivor::new("g", "Ann")?).given(AddSurvivor::new("g", "Bob")?);
    Ok(world)
}

#[test]
fn a_game_and_its_survivors_begin_blue_and_active() -> Result<(), Invalid> {
    let row = |kind, name| json!({"kind": kind, "id": "g", "name": name, "level": "blue", "active": true, "rank": 1});
    then_rows(&ann_and_bob()?, json!([row("game", "g"), row("survivor", "Ann"), row("survivor", "Bob")]));
    Ok(())
}

#[test]
fn a_survivor_has_one_row_however_commands_spell_the_name() -> Result<(), Invalid> {
    for (kills, level, rank) in [(7, "yellow", 2), (19, "orange", 3), (43, "red", 4)] {
        let mut world = ann_and_bob()?;
        world.given(KillZombie::new("g", "ANN")?.count(kills)?);
        let risen = |name| json!({"name": name, "level": level, "rank": rank, "active": true});
        then_rows(&world, json!([risen("g"), risen("Ann"), {"name": "Bob", "level": "blue"}]));
    }
    Ok(())
}

#[test]
fn the_dead_and_the_ended_keep_their_levels_and_are_not_active() -> Result<(), Invalid> {
    let row = |level, active| json!({"level": level, "active": active});
    let mut world = ann_and_bob()?;
    world.given(KillZombie::new("g", "Ann")?.count(19)?).given(KillZombie::new("g", "Bob")?.count(7)?);
    world.given(Wound::new("g", "Ann")?.wounds(2)?);
    then_rows(&world, json!([row("yellow", true), row("orange", false), row("yellow", true)]));
    world.given(Wound::new("g", "Bob")?.wounds(2)?);
    then_rows(&world, json!([row("yellow", false), row("orange", false), row("yellow", false)]));
    Ok(())
}

#[test]
fn a_character_has_a_number_that_rises_and_outlasts_death() -> Result<(), Invalid> {
    let row = |id, level, active| json!({"kind": "character", "id": id, "name": id, "level": level, "active": active, "rank": level});
    let mut world = world();
    world.given(Create::new("ann")?).given(Create::new("bob")?.level(10)?);
    then_rows(&world, json!([row("ann", 1, true), row("bob", 10, true)]));
    for faction in ["Reds", "Greens", "Blues"] {
        world.given_json(json!({"type": "character.join", "character": "ann", "faction": faction}));
    }
    then_rows(&world, json!([row("ann", 2, true), row("bob", 10, true)]));
    world.given(Attack::with_damage("bob", "ann", 1000)?);
    then_rows(&world, json!([row("ann", 2, false), row("bob", 10, true)]));
    Ok(())
}

#[test]
fn a_game_a_survivor_and_a_character_of_one_name_have_a_row_each() -> Result<(), Invalid> {
    let mut world = world();
    world.given(Start::new("7")?).given(AddSurvivor::new("7", "7")?).given(Create::new("7")?);
    then_rows(
        &world,
        json!(["character", "game", "survivor"].map(|kind| json!({"kind": kind, "id": "7", "name": "7"}))),
    );
    Ok(())
}

#[test]
fn a_level_reads_back_from_json_and_displays_as_it_stands_there() {
    let shown = |level| serde_json::from_value::<LevelValue>(level).ok().map(|level| level.to_string());
    assert_eq!(shown(json!("orange")).as_deref(), Some("orange"));
    assert_eq!(shown(json!(10)).as_deref(), Some("10"));
    for bad in [json!("purple"), json!(-1), json!(1_u64 << 32), json!(null)] {
        assert_eq!(shown(bad), None);
    }
}
