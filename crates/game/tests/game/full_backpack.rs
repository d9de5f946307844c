//! Picking up when five items are packed.

use serde_json::json;

use crate::play::{FIVE_ITEMS, Play};

fn full() -> Play {
    Play::with_ann().given_packed(&FIVE_ITEMS)
}

#[test]
fn the_backpack_takes_five_items_in_order_and_no_sixth() {
    let mut play = full();
    play.then_ann(json!({"backpack": FIVE_ITEMS}));
    play.refuses("pick_up", json!({"item": "Heal"}), "backpack_full");
    play.refuses("pick_up", json!({"item": "Spoon"}), "unknown_item");
}

#[test]
fn discard_and_equip_are_ignored_while_there_is_room() {
    let mut play = Play::with_ann().given_packed(&["Torch"; 4]);
    play.yields("pick_up", json!({"item": "Axe", "discard": "Torch", "equip": "body"}), "equipment_acquired");
    play.then_ann(json!({"body": null, "backpack": ["Torch", "Torch", "Torch", "Torch", "Axe"]}));
}

#[test]
fn discard_and_equip_are_ignored_on_the_way_to_a_hand() {
    let mut play = full();
    let pick_up = json!({"item": "Heal", "slot": "left_hand", "discard": "Shield", "equip": "body"});
    play.yields("pick_up", pick_up, "equipment_acquired");
    play.then_ann(json!({"left_hand": "Heal", "body": null, "backpack": FIVE_ITEMS}));
}

#[test]
fn a_backpack_item_can_be_lost() {
    let mut play = full();
    play.yields("pick_up", json!({"item": "Heal", "discard": "torch"}), "equipment_discarded equipment_acquired");
    play.then_ann(json!({"backpack": ["Sword", "Shield", "Dragon's bile", "Axe", "Heal"]}));
}

#[test]
fn a_backpack_item_can_be_equipped() {
    let mut play = full();
    play.yields(
        "pick_up",
        json!({"item": "Heal", "discard": "Shield", "equip": "body"}),
        "equipment_moved equipment_acquired",
    );
    play.then_ann(json!({"body": "Shield", "backpack": ["Sword", "Torch", "Dragon's bile", "Axe", "Heal"]}));
}

#[test]
fn the_new_item_can_be_lost_and_its_twin_in_a_hand_stays() {
    let mut play = full().given_held("Heal", "left_hand");
    play.when("pick_up", json!({"item": "Heal", "discard": "heal"})).then_json(json!([{
        "type": "game.equipment_discarded",
        "text": "Ann had no room for Heal and left it behind",
        "data": {"item": "Heal", "from": null},
    }]));
    play.then_ann(json!({"left_hand": "Heal", "backpack": FIVE_ITEMS}));
}

#[test]
fn the_new_item_can_be_equipped() {
    let mut play = full();
    play.yields("pick_up", json!({"item": "Heal", "discard": "Heal", "equip": "right_hand"}), "equipment_acquired");
    play.then_ann(json!({"right_hand": "Heal", "backpack": FIVE_ITEMS}));
}

#[test]
fn the_first_backpack_item_goes_before_a_new_one_of_the_same_name() {
    let mut play = Play::with_ann().given_packed(&["Heal", "AXE", "Heal", "axe", "Heal"]);
    play.yields("pick_up", json!({"item": "Axe", "discard": "Axe"}), "equipment_discarded equipment_acquired");
    play.then_ann(json!({"backpack": ["Heal", "Heal", "axe", "Heal", "Axe"]}));
}

#[test]
fn an_item_in_a_hand_cannot_make_room() {
    let mut play = full().given_held("Lightning", "left_hand");
    play.refuses("pick_up", json!({"item": "Heal", "discard": "Lightning", "equip": "body"}), "item_not_carried");
}

#[test]
fn what_is_equipped_must_fit_and_then_find_the_slot_empty() {
    let mut play = full().given_held("Lightning", "left_hand");
    let cases = [
        ("Heal", "Shield", "wrong_slot"),
        ("Plate Armor", "Plate Armor", "wrong_slot"),
        ("Plate Armor", "Sword", "slot_taken"),
        ("Heal", "Heal", "slot_taken"),
    ];
    for (item, discard, code) in cases {
        play.refuses("pick_up", json!({"item": item, "discard": discard, "equip": "left_hand"}), code);
    }
}
