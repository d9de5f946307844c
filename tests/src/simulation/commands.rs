//! Makes commands that mostly fit the states, so that games go deep, and that now and then do not.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};
use turnlog::{
    Aggregate,
    character::{Character, Object},
    duel::{Duel, DuelView, Troop},
    game::Game,
};

use super::{
    callers::PLAYERS,
    model::{Model, Order},
};

const SURVIVORS: [&str; 5] = ["Ann", "ANN", "Bob", "Cy", "Dée"];
const ITEMS: [&str; 6] = ["Axe", "sword", "Torch", "Shield", "Dragon's bile", "Amulet"];
const SLOTS: [&str; 3] = ["left_hand", "right_hand", "body"];

/// A few roles of each kind. When an aggregate is done for, its role soon goes to a new one.
#[derive(Default)]
pub(super) struct Cast {
    generations: BTreeMap<(&'static str, u8), u32>,
}

/// The command that was meant, or else the one that creates something that it needs.
type Attempt<T = Value> = Result<T, Value>;

impl Cast {
    pub(super) fn next_command(&mut self, model: &Model, dice: &mut Rng) -> Value {
        let mut player = Player { cast: self, model, dice };
        let (Ok(command) | Err(command)) = match player.dice.u8(..3) {
            0 => player.in_a_game(),
            1 => player.as_a_character(),
            _ => player.in_a_duel(),
        };
        command
    }
}

struct Player<'a> {
    cast: &'a mut Cast,
    model: &'a Model,
    dice: &'a mut Rng,
}

impl Player<'_> {
    fn one_in(&mut self, chances: u32) -> bool {
        self.dice.u32(..chances) == 0
    }

    /// An aggregate in one of `roles`, or the id of one to create, which may be taken.
    fn pick<A: Aggregate>(&mut self, roles: u8, is_over: fn(&A::View) -> bool) -> Result<(String, A::View), String> {
        let role = self.dice.u8(..roles);
        let generation = self.cast.generations.entry((A::KIND, role)).or_default();
        let id = format!("{role}.{generation}");
        match self.model.view::<A>(&id) {
            Some(view) if is_over(&view) && self.dice.u8(..4) > 0 => {
                *generation += 1;
                Err(format!("{role}.{generation}"))
            }
            Some(view) if self.dice.u8(..200) > 0 => Ok((id, view)),
            _ => Err(id),
        }
    }

    fn owner(&mut self) -> Option<&'static str> {
        self.dice.choice(PLAYERS).filter(|_| !self.one_in(3))
    }

    fn seat_bot(&mut self, stream: &str, seat: &str) -> Value {
        let seat = if self.one_in(10) { "Nobody" } else { seat };
        json!({"type": "_bots.seat", "stream": stream, "seat": seat, "bot": (!self.one_in(4)).then_some("random")})
    }

    fn in_a_game(&mut self) -> Attempt {
        let (id, game) =
            self.pick::<Game>(3, |game| game.ended).map_err(|id| {
json!({"type": "game.start", "game": id, "turn_seconds": self.dice.choice([None, Some(1), Some(60)]).flatten()})
})?;
        let careless = self.one_in(10);
        let candidates: Vec<_> = game.survivors.iter().filter(|survivor| survivor.alive || careless).collect();
        let Some(survivor) = self.dice.choice(candidates).filter(|_| !self.one_in(50)) else {
            let (name, special) = (self.dice.choice(SURVIVORS), self.dice.bool().then_some("Amulet"));
            let owner = self.owner();
            return Ok(
                json!({"type": "game.add_survivor", "game": id, "survivor": name, "special": special, "owner": owner}),
            );
        };
        if self.one_in(40) {
            return Ok(self.seat_bot(&format!("game/{id}"), survivor.name.as_str()));
        }
        let (item, slot) = (self.dice.choice(ITEMS), self.dice.choice(SLOTS));
        let packed = self.dice.choice(&survivor.backpack).map(|item| item.as_str()).filter(|_| !careless).or(item);
        let turn = game.turn + u64::from(careless);
        let (verb, mut command) = match (self.dice.u8(..40), self.dice.choice(&survivor.skill_choices)) {
            (0..2, _) => return Ok(json!({"type": "game.end_turn", "game": id, "turn": turn})),
            (2, _) => ("wound", json!({})),
            (3..8, Some(skill)) => ("choose_skill", json!({"skill": if careless { "Flight" } else { skill.as_str() }})),
            (3..14, _) => ("kill_zombie", json!({"count": self.dice.u32(1..25)})),
            (14..22, _) => ("act", json!({"action": self.dice.choice(["move", "melee", "search"]), "turn": turn})),
            (22..31, _) => {
                let discard = packed.filter(|_| !careless);
                (
                    "pick_up",
                    json!({"item": item, "discard": discard, "equip": discard.and(slot).filter(|_| self.one_in(4))}),
                )
            }
            (31..33, _) => ("pick_up", json!({"item": item, "slot": slot})),
            (33..36, _) => ("equip", json!({"item": packed, "slot": slot})),
            (36..38, _) => ("unequip", json!({"slot": slot})),
            _ => ("discard", json!({"item": packed})),
        };
        command["type"] = format!("game.{verb}").into();
        command["game"] = id.into();
        command["survivor"] = if self.one_in(50) { "Nobody" } else { survivor.name.as_str() }.into();
        Ok(command)
    }

    fn character(&mut self) -> Attempt<(String, <Character as Aggregate>::View)> {
        self.pick::<Character>(4, |character| !character.alive).map_err(|id| {
            let (level, curve) = (self.dice.choice([1, 1, 5, 9]), self.dice.choice(["steady", "rising"]));
            json!({"type": "character.create", "character": id, "level": level, "curve": curve})
        })
    }

    fn object(&mut self) -> Attempt<String> {
        self.pick::<Object>(4, |object| object.destroyed).map(|(id, _)| id).map_err(|id| match self.dice.bool() {
            true => json!({"type": "object.create", "object": id, "kind": "weapon", "health": 3, "damage": 300}),
            false => json!({"type": "object.create", "object": id, "kind": "healing", "health": 700}),
        })
    }

    fn as_a_character(&mut self) -> Attempt {
        let ((id, character), (other, _)) = (self.character()?, self.character()?);
        let factions = self.dice.choice([10, 1000, 1000, 1000, 1000, 1000]).unwrap();
        let (points, faction) = (self.dice.u32(..500), format!("Faction {}", self.dice.u32(..factions)));
        Ok(match self.dice.u8(..23) {
            0..4 => {
                // One role is spared the hard blows, so that somebody lives to reach the last level.
                let damage = if other.starts_with("0.") { points / 2 } else { 2 * points };
                json!({"type": "character.attack", "attacker": id, "target": other, "damage": damage})
            }
            4..6 => json!({"type": "character.attack", "attacker": id, "target": other, "weapon": self.object()?}),
            6..11 => json!({"type": "character.heal", "healer": id, "amount": 3 * points}),
            11 => json!({"type": "character.heal", "healer": id, "target": other, "amount": points}),
            12..15 | 20..22 => json!({"type": "character.join", "character": id, "faction": faction}),
            15..17 => {
                let faction = self.dice.choice(&character.factions).map_or(faction, ToString::to_string);
                json!({"type": "character.leave", "character": id, "faction": faction})
            }
            17..19 => json!({"type": "character.draw_health", "character": id, "object": self.object()?}),
            19 => {
                json!({"type": "character.strike_object", "character": id, "object": self.object()?, "damage": points})
            }
            _ => json!({"type": "character.attack", "attacker": id, "target": "nobody", "damage": points}),
        })
    }

    fn general(&mut self) -> Value {
        let [strength, intelligence, command] = [(); 3].map(|()| self.dice.u8(1..=120));
        json!({"name": format!("General {strength}"), "strength": strength, "intelligence": intelligence, "command": command})
    }

    fn troop(&mut self) -> Attempt<String> {
        let (id, troop) = self.pick::<Troop>(10, |troop| troop.eliminated).map_err(|id| {
            let (force, player) = (self.dice.choice(["Shu", "Wei", "Wu", "Han", "WU"]), !self.one_in(3));
let (general, owner) = (self.general(), self.owner().filter(|_| player));
            json!({"type": "troop.muster", "troop": id, "force": force, "general": general, "player": player, "owner": owner})
        })?;
        match troop.general.is_none() != self.one_in(20) {
            true => Err(json!({"type": "troop.appoint", "troop": id, "general": self.general()})),
            false => Ok(id),
        }
    }

    fn in_a_duel(&mut self) -> Attempt {
        let id = match self.pick::<Duel>(3, |duel| duel.result.is_some()) {
            Ok((id, duel)) => return Ok(self.fight(&id, &duel)),
            Err(id) => id,
        };
        let tuning = json!({
            "health": self.dice.u32(20..120),
            "max_turns": self.dice.u32(2..20),
            "decide_every": self.dice.u32(1..4),
            "decide_first": self.dice.bool(),
        });
        Ok(json!({
            "type": "duel.start", "duel": id, "attacker": self.troop()?, "defender": self.troop()?, "tuning": tuning,
            "seed": self.one_in(4).then(|| format!("{:064x}", self.dice.u128(..))),
            "decision_seconds": self.dice.choice([None, Some(1), Some(60)]).flatten(),
            "may_forfeit": self.dice.bool(),
        }))
    }

    fn fight(&mut self, id: &str, duel: &DuelView) -> Value {
        let side = self.dice.choice(["attacker", "defender"]).unwrap();
        match self.dice.u8(..60) {
            0 => return json!({"type": "duel.cancel", "duel": id}),
            1..3 => return json!({"type": "duel.forfeit", "duel": id, "side": side}),
            3..7 => return self.seat_bot(&format!("duel/{id}"), side),
            _ => {}
        }
        let sides = [("attacker", duel.attacker.waiting), ("defender", duel.defender.waiting)];
        let careless = self.one_in(10);
        let choosers: Vec<_> = sides.into_iter().filter(|(_, is_waiting)| *is_waiting || careless).collect();
        match self.dice.choice(choosers).filter(|_| !self.one_in(4)) {
            Some((side, _)) => json!({
                "type": "duel.choose", "duel": id, "side": side, "turn": duel.turn + u32::from(self.one_in(20)),
                "decision": self.dice.choice(["attack", "defend", "skill"]), "nonce": self.dice.u32(..).to_string(),
            }),
            None => json!({"type": self.dice.choice(["duel.turn", "duel.play"]), "duel": id, "auto": self.one_in(8)}),
        }
    }
}

/// Makes a command invalid, whichever it is.
pub(super) fn spoil(mut order: Order, dice: &mut Rng) -> Order {
    let ids = ["game", "character", "attacker", "healer", "object", "duel", "troop", "stream"];
    let id = ids.into_iter().find(|id| order.command.get(id).is_some()).unwrap();
    let (field, value) = match dice.u8(..6) {
        0 => ("type", json!("game.cheat")),
        1 => ("dammage", json!(1)),
        2 => ("meta", json!([])),
        3 => (id, json!(1.5)),
        4 => (id, json!("a\u{0}b")),
        _ => (id, Value::Null),
    };
    order.command[field] = value;
    Order { is_valid: false, ..order }
}
