//! Typed commands and JSON take the same values.

use fastrand::Rng;
use serde_json::{Value, json};
use turnlog::{
    Catalog, Command, Invalid, Name, Seat, SeatBot, character,
    duel::{self, Decision, General, Side, Tuning},
    game::{self, Action, EquipSlot, SkillTree},
};
use turnlog_tests::Site;

const PIECES: [&str; 12] = ["a", "B", "7", "-", " ", "\t", "\0", "\u{85}", "\u{a0}", "e\u{301}", "🐉", "\"/\\"];
const LIMITS: [u32; 11] = [1, 10, 30, 95, 100, 120, 500, 1000, 2_592_000, 1_000_000_000, u32::MAX];

/// Mostly valid, and otherwise near a limit.
fn text(dice: &mut Rng) -> String {
    match dice.u8(..8) {
        0 => dice.choice(PIECES).unwrap().repeat(dice.choice([0, 64, 65, 128, 129]).unwrap()),
        1..3 => (0..3).map(|_| dice.choice(PIECES).unwrap()).collect(),
        _ => dice.alphabetic().to_string(),
    }
}

fn number(dice: &mut Rng) -> u32 {
    if dice.bool() { 1 } else { dice.choice(LIMITS).unwrap().saturating_add_signed(dice.i32(-1..=1)) }
}

/// Gives the command's type, and whether it was valid.
fn compare<C: Command>(
    catalog: &Catalog,
    typed: impl Fn() -> Result<C, Invalid>,
    mut json: Value,
) -> (&'static str, bool) {
    json["type"] = C::TYPE.into();
    let typed = typed().map(|command| json!(command));
    let parsed = catalog.parse(json.to_string()).map(|command| {
        let mut fields: Value = serde_json::from_str(command.as_json()).unwrap();
        fields.as_object_mut().unwrap().remove("type");
        fields
    });
    // Only in JSON is an empty string a way to leave an optional field out.
    let mut set = json.clone();
    set.as_object_mut().unwrap().retain(|_, value| value != "");
    if typed.is_err() && parsed.is_ok() && set != json {
        let clean = |json: &Value| catalog.parse(json.to_string()).unwrap().as_json().to_owned();
        assert_eq!(clean(&json), clean(&set));
        return (C::TYPE, false);
    }
    assert_eq!(typed.as_ref().ok(), parsed.as_ref().ok(), "{json}: {typed:?} but {parsed:?}");
    (C::TYPE, typed.is_ok())
}

#[test]
fn a_typed_command_holds_exactly_the_values_that_json_input_takes() {
    let (catalog, mut dice) = (Site::builder().catalog().unwrap(), Rng::with_seed(1));
    let mut met = std::collections::BTreeSet::new();
    macro_rules! same {
        ($($typed:expr => $json:tt;)*) => { $(met.insert(compare(&catalog, || Ok($typed), json!($json)));)* };
    }
    for _ in 0..200 {
        let ([a, b, c], [m, n]) = (&[(); 3].map(|()| text(&mut dice)), [(); 2].map(|()| number(&mut dice)));
        let general = json!({"name": c, "strength": m, "intelligence": 1, "command": n});
        let skills = json!({"orange": [c, "a"], "red": ["b", "c", "d"]});
        same! {
            game::Start::new(a)? => {"game": a};
            game::AddSurvivor::new(a, b)?.special(c)? => {"game": a, "survivor": b, "special": c};
            game::AddSurvivor::new(a, b)?.skills(SkillTree::new([c, "a"], ["b", "c", "d"])?)
                => {"game": a, "survivor": b, "skills": skills};
            game::Wound::new(a, b)?.wounds(n)? => {"game": a, "survivor": b, "wounds": n};
            game::KillZombie::new(a, b)?.count(n)? => {"game": a, "survivor": b, "count": n};
            game::ChooseSkill::new(a, b, c)? => {"game": a, "survivor": b, "skill": c};
            game::Act::new(a, b, Action::Move)?.turn(n.into()) => {"game": a, "survivor": b, "action": "move", "turn": n};
            game::EndTurn::new(a)?.turn(n.into()) => {"game": a, "turn": n};
            game::PickUp::new("g", a, b)?.equip(c, EquipSlot::Body)?
                => {"game": "g", "survivor": a, "item": b, "discard": c, "equip": "body"};
            game::Equip::new(a, b, c, EquipSlot::Body)? => {"game": a, "survivor": b, "item": c, "slot": "body"};
            game::Unequip::new(a, b, EquipSlot::Body)? => {"game": a, "survivor": b, "slot": "body"};
            game::Discard::new(a, b, c)? => {"game": a, "survivor": b, "item": c};
            character::Create::new(a)?.level(n)? => {"character": a, "level": n};
            character::Attack::with_damage(a, b, n)? => {"attacker": a, "target": b, "damage": n};
            character::Attack::with_weapon(a, b, c)? => {"attacker": a, "target": b, "weapon": c};
            character::Heal::new(a, n)?.target(b)? => {"healer": a, "target": b, "amount": n};
            character::Join::new(a, b)? => {"character": a, "faction": b};
            character::Leave::new(a, b)? => {"character": a, "faction": b};
            character::DrawHealth::new(a, b)?.amount(n)? => {"character": a, "object": b, "amount": n};
            character::StrikeObject::new(a, b, n)? => {"character": a, "object": b, "damage": n};
            character::CreateObject::weapon(a, m, n)? => {"object": a, "kind": "weapon", "health": m, "damage": n};
            character::CreateObject::healing(a, m)? => {"object": a, "kind": "healing", "health": m};
            duel::Muster::new(a, b, General::new(c, m, 1, n)?)?.morale(n)?
                => {"troop": a, "force": b, "general": general, "morale": n};
            duel::Appoint::new(a, General::new(c, m, 1, n)?)? => {"troop": a, "general": general};
            duel::Start::new(a, b, c)?.decision_seconds(n)? => {"duel": a, "attacker": b, "defender": c, "decision_seconds": n};
            duel::Start::new("d", "a", "b")?.tuning(Tuning::default().hit_percent(m)?.max_turns(n)?)
                => {"duel": "d", "attacker": "a", "defender": "b", "tuning": {"hit_percent": m, "max_turns": n}};
            duel::Choose::new(a, Side::Attacker, Decision::Skill)?.nonce(b)?.turn(n)
                => {"duel": a, "side": "attacker", "decision": "skill", "nonce": b, "turn": n};
            duel::Forfeit::new(a, Side::Attacker)? => {"duel": a, "side": "attacker"};
            duel::Cancel::new(a)? => {"duel": a};
            game::Start::new(a)?.turn_seconds(n)? => {"game": a, "turn_seconds": n};
            SeatBot::new(&Seat::new("duel/d".parse()?, Name::new(a)?), None) => {"stream": "duel/d", "seat": a};
            duel::Turn::new(a)? => {"duel": a};
            duel::Play::new(a)? => {"duel": a};
        }
    }
    assert_eq!(met.len(), 2 * catalog.commands().count(), "each command must come up valid and invalid: {met:?}");
}
