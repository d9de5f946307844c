//! Kinds, slots, and moving items between them.

use serde_json::{Value, json};

use crate::play::{FIVE_ITEMS, Play};

fn with_specials() -> Play {
    Play::empty()
        .given("add_survivor", json!({"special": "Amulet"}))
        .given("add_survivor", json!({"survivor": "Bob", "special": "Crown"}))
        .given("add_survivor", json!({"survivor": "Cy", "special": "Axe"}))
}

#[track_caller]
fn then_kind(pick_up: Value, kind: &str) {
    let data = json!({"item": pick_up["item"], "kind": kind, "slot": "backpack"});
    with_specials().when("pick_up", pick_up).then_json(json!([{"type": "game.equipment_acquired", "data": data}]));
}

#[test]
fn the_catalogue_knows_its_items_in_any_case() {
    let catalogue = [
        ("weapon", &["Sword", "Axe", "Lightning", "Lightening", "Heal"][..]),
        ("armor", &["Shield", "Leather Armor", "Plate Armor"]),
        ("torch", &["Torch"]),
        ("other", &["Dragon's bile", "Dragon’s bile"]),
    ];
    for (kind, items) in catalogue {
        for item in items {
            then_kind(json!({"item": item}), kind);
            then_kind(json!({"item": item.to_uppercase()}), kind);
        }
    }
}

#[test]
fn the_kind_is_the_given_one_else_the_catalogues_else_other_for_anyones_special() {
    then_kind(json!({"item": "Axe", "kind": "armor"}), "armor");
    then_kind(json!({"item": "Amulet", "kind": "torch"}), "torch");
    then_kind(json!({"item": "Axe"}), "weapon");
    then_kind(json!({"item": "amulet"}), "other");
    then_kind(json!({"item": "Crown"}), "other");
}

#[test]
fn an_unknown_item_needs_its_kind_each_time() {
    let mut play = with_specials().given("pick_up", json!({"item": "Bow", "kind": "weapon", "slot": "left_hand"}));
    play.refuses("pick_up", json!({"item": "Bow", "slot": "left_hand"}), "unknown_item");
}

#[test]
fn hands_take_weapons_and_torches_and_the_body_armor_or_ones_own_special() {
    let fits = [
        ("Sword", true, false),
        ("Torch", true, false),
        ("Shield", false, true),
        ("Dragon's bile", false, false),
        ("amulet", false, true),
        ("Crown", false, false),
    ];
    for (item, hand, body) in fits {
        for (slot, fits) in [("left_hand", hand), ("right_hand", hand), ("body", body)] {
            for (verb, mut play) in [("pick_up", with_specials()), ("equip", with_specials().given_packed(&[item]))] {
                let outcome = play.when(verb, json!({"item": item, "slot": slot}));
                assert_eq!(outcome.refusal_code(), (!fits).then_some("wrong_slot"), "{verb} {item} to {slot}");
                play.then_ann(json!({slot: fits.then_some(item)}));
            }
        }
    }
}

#[test]
fn a_special_weapon_fits_both_hand_and_body() {
    let play = Play::empty().given("add_survivor", json!({"special": "Sword"}));
    let play = play.given_held("Sword", "body").given_held("Sword", "left_hand");
    play.then_ann(json!({"body": "Sword", "left_hand": "Sword"}));
}

#[test]
fn a_slot_holds_one_item_and_a_misfit_is_named_first() {
    let mut play = with_specials().given_held("Sword", "left_hand").given_held("Shield", "body");
    let message = play.refuses("pick_up", json!({"item": "Torch", "slot": "left_hand"}), "slot_taken");
    assert_eq!(message, "Ann's left hand already holds Sword");
    play.refuses("pick_up", json!({"item": "Amulet", "slot": "body"}), "slot_taken");
    play.refuses("pick_up", json!({"item": "Torch", "slot": "body"}), "wrong_slot");
    play.yields("pick_up", json!({"item": "Torch", "slot": "right_hand"}), "equipment_acquired");
}

#[test]
fn equipping_takes_the_first_of_that_name_from_the_backpack() {
    let mut play = Play::with_ann().given_packed(&["AXE", "Torch", "axe"]);
    play.yields("equip", json!({"item": "Axe", "slot": "right_hand"}), "equipment_moved");
    play.then_ann(json!({"right_hand": "AXE", "backpack": ["Torch", "axe"]}));
}

#[test]
fn only_a_backpack_item_can_be_equipped() {
    let mut play = Play::with_ann().given_held("Axe", "left_hand");
    for slot in ["right_hand", "body"] {
        let message = play.refuses("equip", json!({"item": "Axe", "slot": slot}), "item_not_carried");
        assert_eq!(message, "Ann carries no Axe in the backpack");
    }
}

#[test]
fn a_swapped_out_item_goes_to_the_end_even_of_a_full_backpack() {
    for held in ["Heal", "SWORD"] {
        let mut play = Play::with_ann().given_packed(&FIVE_ITEMS).given_held(held, "left_hand");
        play.when("equip", json!({"item": "sword", "slot": "left_hand"})).then_json(json!([
            {"type": "game.equipment_moved", "data": {"item": "Sword", "from": "backpack", "to": "left_hand"}},
            {"type": "game.equipment_moved", "data": {"item": held, "from": "left_hand", "to": "backpack"}},
        ]));
        play.then_ann(json!({"left_hand": "Sword", "backpack": ["Shield", "Torch", "Dragon's bile", "Axe", held]}));
    }
}

#[test]
fn unequipping_needs_an_item_and_then_room_in_the_backpack() {
    let mut play =
        Play::with_ann().given_held("Heal", "left_hand").given_held("Shield", "body").given_packed(&["Axe"; 4]);
    play.yields("unequip", json!({"slot": "left_hand"}), "equipment_moved");
    play.then_ann(json!({"left_hand": null, "backpack": ["Axe", "Axe", "Axe", "Axe", "Heal"]}));
    play.refuses("unequip", json!({"slot": "left_hand"}), "slot_empty");
    play.refuses("unequip", json!({"slot": "body"}), "backpack_full");
}

#[test]
fn discarding_looks_in_backpack_left_hand_right_hand_and_body() {
    let play = Play::empty().given("add_survivor", json!({"special": "Axe"})).given_held("aXe", "body");
    let mut play =
        play.given_held("axE", "right_hand").given_held("AXe", "left_hand").given_packed(&["AXE", "Heal", "axe"]);
    let order =
        [("AXE", "backpack"), ("axe", "backpack"), ("AXe", "left_hand"), ("axE", "right_hand"), ("aXe", "body")];
    for (item, from) in order {
        let discarded = json!({"type": "game.equipment_discarded", "data": {"item": item, "from": from}});
        play.when("discard", json!({"item": "Axe"})).then_json([discarded]);
    }
    assert_eq!(play.refuses("discard", json!({"item": "Axe"}), "item_not_carried"), "Ann carries no Axe");
    play.then_ann(json!({"left_hand": null, "right_hand": null, "body": null, "backpack": ["Heal"]}));
}
