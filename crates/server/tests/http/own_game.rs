use serde_json::{Value, json};
use turnlog::{Name, World};
use turnlog_server::Seats;

use crate::{
    cards::{Cards, Draw, Drawers, Round},
    openapi::assert_references_resolve,
    support::{Running, column},
};

async fn with_a_round() -> Running {
    let world = World::builder().rules::<Cards>().projection::<Drawers>().in_memory().await.unwrap();
    let seats = Seats::<Round>::new(|round| round.players.clone())
        .may::<Draw>(|draw, round, seat| draw.round == *round && draw.player == *seat);
    let server = Running::on(world, |server| server.seats(seats)).await;
    server.host.submit(json!({ "type": "cards.open", "round": "r1", "players": ["Ann", "Bob"] })).await.ok();
    server
}

fn draw(player: &str) -> Value {
    json!({ "type": "cards.draw", "round": "r1", "player": player })
}

#[tokio::test]
async fn a_world_without_the_built_in_games_shows_its_own() {
    let server = with_a_round().await;
    server.host.submit(draw("Ann")).await.ok();

    let catalog = server.viewer.get("/v1/catalog").await.ok();
    assert_eq!((&catalog["kinds"], &catalog["seated_kinds"]), (&json!(["round"]), &json!(["round"])));
    assert_eq!(column(&server.viewer.get("/v1/tables/drawers").await.ok(), "player"), json!(["Ann"]));

    let document = server.viewer.get("/openapi.json").await;
    let schemas = &document.json["components"]["schemas"];
    assert_eq!(schemas["cards.draw"]["properties"]["player"]["type"], "string");
    assert_eq!(schemas["cards.open"]["properties"]["players"], json!({}));
    assert!(document.json["paths"]["/v1/tables/drawers"].is_object());
    assert!(document.json["paths"]["/v1/receipts/{id}"].is_null());
    assert_references_resolve(&document.json, &document.json);
}

#[tokio::test]
async fn seats_take_closures_and_function_pointers() {
    let world = World::builder().rules::<Cards>().in_memory().await.unwrap();
    let roster: fn(&Round) -> Vec<Name> = |round| round.players.clone();
    let banned = Name::new("Bob").unwrap();
    let seats = Seats::<Round>::new(roster).may::<Draw>(move |_, _, seat| *seat != banned);
    let server = Running::on(world, |server| server.seats(seats)).await;
    server.host.submit(json!({ "type": "cards.open", "round": "r1", "players": ["Ann", "Bob"] })).await.ok();

    server.bearing(&server.seat_token("round/r1", "bob").await).submit(draw("Bob")).await.fails(403, "forbidden");
    server.bearing(&server.seat_token("round/r1", "ann").await).submit(draw("Ann")).await.ok();
}

#[tokio::test]
async fn a_seat_sees_the_secrets_that_the_rules_confide_to_it() {
    let server = with_a_round().await;
    let ann = server.bearing(&server.seat_token("round/r1", "ann").await);
    let bob = server.bearing(&server.seat_token("round/r1", "bob").await);

    bob.submit(draw("Ann")).await.fails(403, "forbidden");
    assert_eq!(ann.submit(draw("Ann")).await.ok()["events"][0]["data"]["card"], "joker");

    for (caller, query, sees_it) in [
        (&ann, "", true),
        (&bob, "", false),
        (&server.viewer, "", false),
        (&server.host, "", false),
        (&server.host, "seat=Ann", true),
        (&server.host, "seat=Bob", false),
    ] {
        assert_eq!(caller.get(&format!("/v1/streams/round/r1?{query}")).await.text.contains("joker"), sees_it);
        let events = caller.follow(&format!("?stream=round/r1&{query}")).await.through("round.drew").await;
        assert_eq!(json!(events).to_string().contains("joker"), sees_it);
    }
}

#[tokio::test]
async fn those_who_wait_for_an_event_share_no_secret_through_it() {
    let server = with_a_round().await;
    let mut waiting = Vec::new();
    for (query, sees_it) in [("secrets=true", true), ("seat=Ann", true), ("seat=Bob", false), ("", false)] {
        let mut events = server.host.follow(&format!("?stream=round/r1&{query}")).await;
        events.next().await.unwrap();
        waiting.push((events, sees_it));
    }
    server.host.submit(draw("Ann")).await.ok();
    for (mut events, sees_it) in waiting {
        assert_eq!(json!(events.through("round.drew").await).to_string().contains("joker"), sees_it);
    }
}
