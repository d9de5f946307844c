//! The seats of the built-in games: their moves, their rights, their timers and their outcomes.

use serde_json::{Value, json};
use turnlog::{Caller, Move, StreamId, World};

use crate::{
    forgery::{Outcome, play},
    support::{Clock, Test},
};

/// Between the troops of `p1` and `p2`, who are asked to choose at once.
async fn duel(may_forfeit: bool) -> Outcome<World> {
    let world = Clock::new().builder().in_memory().await?;
    for owner in ["p1", "p2"] {
        let general = json!({"name": owner, "strength": 50, "intelligence": 50, "command": 50});
        let muster =
            json!({"type": "troop.muster", "troop": owner, "force": owner, "general": general, "owner": owner});
        world.submit_json(muster.to_string()).await?;
    }
    let start = json!({"type": "duel.start", "duel": "d", "attacker": "p1", "defender": "p2", "decision_seconds": 60,
        "may_forfeit": may_forfeit, "tuning": {"decide_first": true, "max_turns": 3}});
    world.submit_json(start.to_string()).await?;
    Ok(world)
}

async fn situation(world: &World, stream: &str, seat: &str) -> Outcome<Value> {
    Ok(json!(world.situation(stream.parse::<StreamId>()?).of(seat).await?))
}

async fn answer(world: &World, caller: &str, command: &Value) -> Outcome<String> {
    let answer = world.submit_json(command.to_string()).sent_by(caller.parse::<Caller>()?).await;
    Ok(answer.map_or_else(|error| error.code().to_owned(), |_| "accepted".to_owned()))
}

#[tokio::test]
async fn two_owners_play_a_duel_by_its_listed_moves() -> Test {
    let world = duel(false).await?;
    let first = situation(&world, "duel/d", "attacker").await?;
    let choose =
        |decision| json!({"type": "duel.choose", "duel": "d", "side": "attacker", "decision": decision, "turn": 0});
    assert_eq!(first["moves"], json!(["attack", "defend", "skill"].map(choose)));
    assert_eq!(first["nonces"], json!({"duel.choose": "nonce"}));
    assert_eq!((&first["waiting_for"], &first["due"]), (&json!(["attacker", "defender"]), &first["view"]["deadline"]));

    assert_eq!(answer(&world, "player:p2", &choose("skill")).await?, "forbidden");
    assert_eq!(answer(&world, "player:p1", &choose("skill")).await?, "accepted");
    assert_eq!(situation(&world, "duel/d", "attacker").await?["moves"], json!([]));
    let reply = situation(&world, "duel/d", "defender").await?;
    assert_eq!(answer(&world, "player:p2", &reply["moves"][0]).await?, "accepted");

    let ready = situation(&world, "duel/d", "defender").await?;
    let fight = |verb, auto| json!({"type": verb, "duel": "d", "auto": auto});
    assert_eq!(ready["moves"], json!([fight("duel.turn", false), fight("duel.play", false)]));
    assert_eq!(answer(&world, "player:p2", &fight("duel.play", true)).await?, "forbidden");
    assert_eq!(answer(&world, "player:p3", &fight("duel.play", false)).await?, "forbidden");
    assert_eq!(answer(&world, "player:p2", &json!({"type": "duel.cancel", "duel": "d"})).await?, "forbidden");
    assert_eq!(answer(&world, "player:p2", &fight("duel.turn", false)).await?, "accepted");
    assert_eq!(situation(&world, "duel/d", "defender").await?["due"], first["due"]);
    assert_eq!(answer(&world, "player:p1", &fight("duel.play", false)).await?, "accepted");

    let over = situation(&world, "duel/d", "attacker").await?;
    assert_eq!((&over["outcome"], &over["due"]), (&json!({"ranks": {"attacker": 1, "defender": 1}}), &Value::Null));
    assert!(world.audit().await?.is_clean());
    Ok(())
}

#[tokio::test]
async fn a_seat_forfeits_only_for_itself_and_only_where_the_duel_allows_it() -> Test {
    let forfeit = json!({"type": "duel.forfeit", "duel": "d", "side": "defender"});
    let world = duel(false).await?;
    assert_eq!(answer(&world, "seat:duel/d:defender", &forfeit).await?, "forbidden");
    assert_eq!(answer(&world, "host", &forfeit).await?, "accepted");

    let world = duel(true).await?;
    let offered = situation(&world, "duel/d", "defender").await?;
    assert_eq!((&offered["conceding"], &offered["moves"][3]), (&json!([3]), &forfeit));
    assert_eq!(answer(&world, "player:p1", &forfeit).await?, "forbidden");
    assert_eq!(answer(&world, "player:p2", &forfeit).await?, "accepted");
    let over = situation(&world, "duel/d", "defender").await?;
    assert_eq!((&over["outcome"], &over["due"]), (&json!({"ranks": {"attacker": 1, "defender": 2}}), &Value::Null));
    assert!(world.audit().await?.is_clean());
    Ok(())
}

#[tokio::test]
async fn a_cancelled_duel_has_no_ranks() -> Test {
    let world = duel(true).await?;
    play(&world, r#"{"type":"duel.cancel","duel":"d"}"#).await?;
    assert_eq!(situation(&world, "duel/d", "attacker").await?["outcome"], json!({"cancelled": true}));
    Ok(())
}

const ANN_WITH_LUGGAGE: &str = r#"
    {"type":"game.start","game":"g"}
    {"type":"game.add_survivor","game":"g","survivor":"Ann","owner":"p1","special":"Amulet"}
    {"type":"game.add_survivor","game":"g","survivor":"Bob","owner":"p2"}
    {"type":"game.kill_zombie","game":"g","survivor":"Ann","count":19}
    {"type":"game.pick_up","game":"g","survivor":"Ann","item":"Axe","slot":"left_hand"}
    {"type":"game.pick_up","game":"g","survivor":"Ann","item":"Amulet"}
    {"type":"game.pick_up","game":"g","survivor":"Ann","item":"Axe"}
    {"type":"game.pick_up","game":"g","survivor":"Ann","item":"AXE","kind":"armor"}"#;

#[tokio::test]
async fn a_survivors_owner_and_nobody_else_may_send_each_listed_move() -> Test {
    let world = World::in_memory().await?;
    play(&world, ANN_WITH_LUGGAGE).await?;
    let offered = world.situation("game/g".parse::<StreamId>()?).of("ann").await?;
    let types: Vec<_> = offered.moves().as_slice().iter().map(Move::command_type).collect();
    let counts =
        [("game.act", 6), ("game.choose_skill", 2), ("game.equip", 3), ("game.unequip", 1), ("game.discard", 2)];
    assert_eq!(types, counts.map(|(name, count)| vec![name; count]).concat());

    for listed in offered.moves().as_slice() {
        let world = World::in_memory().await?;
        play(&world, ANN_WITH_LUGGAGE).await?;
        assert_eq!(answer(&world, "player:p2", &json!(listed)).await?, "forbidden");
        assert_eq!(answer(&world, "player:p1", &json!(listed)).await?, "accepted", "{}", json!(listed));
    }
    for hosts in [
        json!({"type": "game.kill_zombie", "game": "g", "survivor": "Ann"}),
        json!({"type": "game.pick_up", "game": "g", "survivor": "Ann", "item": "Axe"}),
        json!({"type": "game.end_turn", "game": "g"}),
    ] {
        assert_eq!(answer(&world, "player:p1", &hosts).await?, "forbidden");
    }
    Ok(())
}

#[tokio::test]
async fn a_game_waits_for_the_living_who_have_actions_left() -> Test {
    let world = World::in_memory().await?;
    play(&world, ANN_WITH_LUGGAGE).await?;
    assert_eq!(situation(&world, "game/g", "Bob").await?["waiting_for"], json!(["Ann", "Bob"]));
    play(&world, &r#"{"type":"game.act","game":"g","survivor":"Bob","action":"move"}"#.repeat(3)).await?;
    let spent = situation(&world, "game/g", "Bob").await?;
    assert_eq!((&spent["waiting_for"], &spent["moves"]), (&json!(["Ann"]), &json!([])));

    play(&world, r#"{"type":"game.wound","game":"g","survivor":"Ann","wounds":2}"#).await?;
    let dead = situation(&world, "game/g", "Ann").await?;
    assert_eq!((&dead["waiting_for"], &dead["moves"], &dead["outcome"]), (&json!([]), &json!([]), &Value::Null));
    play(&world, r#"{"type":"game.wound","game":"g","survivor":"Bob","wounds":2}"#).await?;
    assert_eq!(situation(&world, "game/g", "Ann").await?["outcome"], json!({"ranks": {"Ann": 1, "Bob": 1}}));
    Ok(())
}
