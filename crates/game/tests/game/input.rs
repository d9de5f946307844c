//! What is invalid, and how typed commands and JSON correspond.

use schemars::schema_for;
use serde_json::{Value, json};
use turnlog_core::{Command, Invalid};
use turnlog_game::{
    Act, Action, AddSurvivor, ChooseSkill, Discard, EndTurn, Equip, EquipSlot, ItemKind, KillZombie, PickUp, SkillTree,
    Slot, Start, Unequip, Wound,
};

use crate::play::{Play, command};

#[test]
fn wounds_and_kills_count_from_one_to_a_thousand() {
    for (verb, field) in [("wound", "wounds"), ("kill_zombie", "count")] {
        for valid in [1, 1000] {
            Play::with_ann().when(verb, json!({field: valid})).then_accepted();
        }
        for invalid in [-1, 0, 1001] {
            Play::with_ann().when(verb, json!({field: invalid})).then_invalid("from 1 to 1000");
        }
    }
}

#[test]
fn the_backpack_is_no_slot_to_equip_or_unequip() {
    let mut play = Play::with_ann().given_packed(&["Axe"]);
    play.when("equip", json!({"item": "Axe", "slot": "backpack"})).then_invalid("field `slot`");
    play.when("unequip", json!({"slot": "backpack"})).then_invalid("field `slot`");
    play.when("pick_up", json!({"item": "Axe", "discard": "Axe", "equip": "backpack"})).then_invalid("field `equip`");
}

#[test]
fn equip_without_discard_is_invalid_even_where_it_would_be_ignored() {
    Play::with_ann()
        .when("pick_up", json!({"item": "Axe", "equip": "left_hand"}))
        .then_invalid("`equip` needs `discard`");
}

#[test]
fn a_tree_has_two_orange_and_three_red_skills_and_six_different_names() {
    let trees = [
        ("A", "C D E", "field `skills.orange`"),
        ("A B F", "C D E", "field `skills.orange`"),
        ("A B", "C D", "field `skills.red`"),
        ("A B", "C D E F", "field `skills.red`"),
        ("A A", "C D E", "twice"),
        ("A B", "C D a", "twice"),
    ];
    for (orange, red, words) in trees {
        let [orange, red] = [orange, red].map(|names| names.split(' ').collect::<Vec<_>>());
        Play::empty().when("add_survivor", json!({"skills": {"orange": orange, "red": red}})).then_invalid(words);
    }
    assert!(SkillTree::new(["A", "B"], ["C", "D", "+1 ACTION"]).unwrap_err().to_string().contains("twice"));
}

#[test]
fn constructors_name_the_bad_field() -> Result<(), Invalid> {
    let errors = [
        (Start::new(" ").err(), "game"),
        (AddSurvivor::new("g", "").err(), "survivor"),
        (AddSurvivor::new("g", "Ann")?.special("\n").err(), "special"),
        (Wound::new("g", "Ann")?.wounds(0).err(), "wounds"),
        (KillZombie::new("g", "Ann")?.count(1001).err(), "count"),
        (Discard::new("g", "Ann", "x".repeat(129)).err(), "item"),
    ];
    for (error, field) in errors {
        assert_eq!(error.as_ref().and_then(Invalid::field), Some(field));
    }
    Ok(())
}

/// Both are stored alike, so an idempotency key takes them for the same command.
#[track_caller]
fn then_same<C: Command>(typed: C, verb: &str, fields: Value) {
    let json = command(verb, fields);
    assert_eq!(json["type"], C::TYPE);
    assert_eq!(json!(typed).to_string(), json!(serde_json::from_value::<C>(json).unwrap()).to_string());
}

#[test]
fn builders_make_the_same_commands_as_json() -> Result<(), Invalid> {
    let tree = SkillTree::new(["A", "B"], ["C", "D", "E"])?;
    let custom = json!({"special": "Bow", "skills": {"orange": ["A", "B"], "red": ["C", "D", "E"]}});
    then_same(Start::new("g")?, "start", json!({}));
    then_same(AddSurvivor::new("g", "Ann")?, "add_survivor", json!({}));
    then_same(AddSurvivor::new("g", "Ann")?.special("Bow")?.skills(tree), "add_survivor", custom);
    then_same(Wound::new("g", "Ann")?, "wound", json!({"wounds": 1}));
    then_same(Wound::new("g", "Ann")?.wounds(2)?, "wound", json!({"wounds": 2}));
    then_same(KillZombie::new("g", "Ann")?, "kill_zombie", json!({"count": 1}));
    then_same(KillZombie::new("g", "Ann")?.count(7)?, "kill_zombie", json!({"count": 7}));
    then_same(ChooseSkill::new("g", "Ann", "A")?, "choose_skill", json!({"skill": "A"}));
    then_same(Act::new("g", "Ann", Action::Magic)?.turn(2), "act", json!({"action": "magic", "turn": 2}));
    then_same(EndTurn::new("g")?.turn(2), "end_turn", json!({"turn": 2}));
    then_same(Equip::new("g", "Ann", "Axe", EquipSlot::Body)?, "equip", json!({"item": "Axe", "slot": "body"}));
    then_same(Unequip::new("g", "Ann", EquipSlot::LeftHand)?, "unequip", json!({"slot": "left_hand"}));
    then_same(Discard::new("g", "Ann", "Axe")?, "discard", json!({"item": "Axe"}));

    let bow = PickUp::new("g", "Ann", "Bow")?;
    let held = json!({"item": "Bow", "kind": "weapon", "slot": "right_hand"});
    let making_room = json!({"item": "Bow", "discard": "Axe", "equip": "body"});
    then_same(bow.clone().kind(ItemKind::Weapon).slot(Slot::RightHand), "pick_up", held);
    then_same(bow.clone().discard("Axe")?, "pick_up", json!({"item": "Bow", "discard": "Axe"}));
    then_same(bow.equip("Axe", EquipSlot::Body)?, "pick_up", making_room);
    Ok(())
}

#[test]
fn checked_types_show_their_fields_in_the_schema() {
    assert_eq!(json!(schema_for!(PickUp))["required"], json!(["game", "survivor", "item"]));
    assert_eq!(json!(schema_for!(SkillTree))["properties"]["red"]["minItems"], 3);
}
