//! A seat token ends when its seat goes to another player.

use serde_json::{Value, json};

use crate::{
    client::Client,
    dice,
    support::{Running, patient_limits, until},
};

async fn north(server: &Running) -> Client {
    server.bearing(&server.seat_token("dice/m1", "north").await)
}

async fn hand_over(server: &Running) {
    server.host.submit(json!({ "type": "dice.replace", "game": "m1", "player": "p3" })).await.ok();
}

fn call() -> Value {
    json!({ "type": "dice.call", "game": "m1", "seat": "north", "key": "k1" })
}

#[tokio::test]
async fn the_former_players_seat_token_neither_reads_nor_moves() {
    let server = dice::serve().await;
    let former = north(&server).await;
    former.get("/v1/streams/dice/m1").await.ok();
    hand_over(&server).await;

    for path in ["streams/dice/m1", "streams/dice/m1/moves", "streams/dice/m1/history", "events", "live", "me"] {
        assert_eq!(former.begin("GET", &format!("/v1/{path}"), "").await.status(), 401, "{path}");
    }
    server.host.submit(json!({ "type": "dice.register", "purse": "p3" })).await.ok();
    former.submit(call()).await.fails(403, "forbidden");

    north(&server).await.submit(call()).await.ok();
    assert_eq!(server.last_entry().await["caller"], json!({ "stream": "dice/m1", "seat": "north" }));
    former.submit(call()).await.fails(401, "unauthorized");
    // A wrong guess at the move under that key gets the same answer as the right one.
    let guess = json!({ "type": "dice.call", "game": "m1", "seat": "south", "key": "k1" });
    former.submit(guess).await.fails(401, "unauthorized");
    assert!(server.world.audit().await.unwrap().is_clean());
}

#[tokio::test]
async fn a_seat_token_has_none_of_its_players_own_rights() {
    let server = dice::serve().await;
    hand_over(&server).await;
    north(&server).await.submit(json!({ "type": "dice.register", "purse": "p3" })).await.fails(403, "forbidden");
}

#[tokio::test]
async fn the_former_players_streams_end_before_they_show_the_next_players_die() {
    let server = dice::serve().await;
    let mut views = north(&server).await.open_stream("/v1/live").await;
    let mut events = north(&server).await.follow("?after=now").await;
    views.next().await.unwrap();
    hand_over(&server).await;
    assert_eq!([views.next().await, events.next().await], [None, None]);
}

#[tokio::test]
async fn the_former_players_seat_token_spends_a_share_of_its_own() {
    let limits = patient_limits().requests_per_second(1);
    let server = Running::on(dice::worlds().in_memory().await.unwrap(), |server| server.limits(limits)).await;
    dice::set_up(&server).await;
    let former = north(&server).await;
    hand_over(&server).await;

    until(async || former.get("/v1/me").await.status == 429).await;
    north(&server).await.get("/v1/me").await.ok();
}
