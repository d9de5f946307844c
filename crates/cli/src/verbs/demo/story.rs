//! The commands that the demo plays.

pub(super) const GAME: &[&str] = &[
    r#"{"type":"game.start","game":"night"}"#,
    r#"{"type":"game.add_survivor","game":"night","survivor":"Ann"}"#,
    r#"{"type":"game.add_survivor","game":"night","survivor":"Bob"}"#,
    r#"{"type":"game.pick_up","game":"night","survivor":"Ann","item":"Axe","slot":"right_hand"}"#,
    r#"{"type":"game.kill_zombie","game":"night","survivor":"Ann","count":7}"#,
    r#"{"type":"game.wound","game":"night","survivor":"Bob","wounds":2}"#,
];

/// A command that is refused, since Bob is dead by then.
pub(super) const GAME_REFUSED: &str = r#"{"type":"game.act","game":"night","survivor":"Bob","action":"move"}"#;

pub(super) const CHARACTER: &[&str] = &[
    r#"{"type":"character.create","character":"Mira"}"#,
    r#"{"type":"character.create","character":"Troll","level":6}"#,
    r#"{"type":"character.attack","attacker":"Troll","target":"Mira","damage":400}"#,
    r#"{"type":"character.heal","healer":"Mira","target":"Mira","amount":500}"#,
    CHARACTER_REPEATED,
];

pub(super) const CHARACTER_REPEATED: &str =
    r#"{"type":"character.attack","attacker":"Troll","target":"Mira","damage":400,"key":"blow-2"}"#;

pub(super) const DUEL_ID: &str = "fancheng";

/// The seed is fixed, so that the duel is short and goes the same way every time.
pub(super) const DUEL: &[&str] = &[
    r#"{"type":"troop.muster","troop":"shu","force":"Shu","player":true,
        "general":{"name":"Guan Yu","strength":96,"intelligence":72,"command":91}}"#,
    r#"{"type":"troop.muster","troop":"wei","force":"Wei",
        "general":{"name":"Pang De","strength":92,"intelligence":66,"command":79}}"#,
    r#"{"type":"duel.start","duel":"fancheng","attacker":"shu","defender":"wei","tuning":{"base_damage":20},
        "seed":"210e3b160c355818509425b9d9e9fd3ea2e287f2c43a13e5be8817140db0b9e6"}"#,
    r#"{"type":"duel.play","duel":"fancheng"}"#,
    r#"{"type":"duel.choose","duel":"fancheng","side":"attacker","decision":"defend"}"#,
    r#"{"type":"duel.play","duel":"fancheng","auto":true}"#,
];

/// A forgery that breaks the rules: the first text, where it first occurs in the log, becomes the second.
pub(super) const FORGERY: (&str, &str) = (r#""count":7"#, r#""count":70"#);

/// A forgery that keeps to the rules: the first text becomes the second wherever it occurs.
pub(super) const LEGAL_FORGERY: (&str, &str) = ("Ann", "Eve");
