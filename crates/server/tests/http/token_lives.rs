//! How tokens are issued, expire and are revoked.

use serde_json::json;
use turnlog::{Timestamp, World};
use turnlog_server::{Server, SignIn, Token};

use crate::{
    dice,
    issuer::{SECRET, claims, hs256, now},
    support::{Running, and, choose, until},
};

#[tokio::test]
async fn the_hosts_token_for_a_player_lasts_an_hour_wherever_the_host_token_is_the_same() {
    let (server, before) = (Running::new().await, now());
    let issued = server.host.post("/v1/tokens", json!({ "player": 7 })).await.ok();
    let expires = issued["expires"].as_str().unwrap().parse::<Timestamp>().unwrap().unix_micros() as u64 / 1_000_000;
    assert!((before + 3600..=now() + 3601).contains(&expires));

    let (token, world) = (issued["token"].as_str().unwrap(), server.stop().await);
    let strict =
        Running::on(world.clone(), |server| server.sign_in(SignIn::default().secret(SECRET).audience("a"))).await;
    let me = strict.bearing(token).get("/v1/me").await.ok();
    assert_eq!((&me["player"], &me["expires"]), (&json!("7"), &issued["expires"]));
    let rotated = Running::on(world.clone(), |_| Server::new(world, Token::random().unwrap())).await;
    rotated.bearing(token).get("/v1/me").await.fails(401, "unauthorized");
}

#[tokio::test]
async fn a_bad_request_for_a_token_names_its_field() {
    let server = Running::new().await;
    for (field, value) in [
        ("player", json!(" ")),
        ("seconds", json!(0)),
        ("seconds", json!(-1)),
        ("seconds", json!(4_000_000_000_u32)),
        ("roles", json!(vec!["support"; 17])),
        ("role", json!("support")),
    ] {
        let answer = server.host.post("/v1/tokens", and(json!({ "player": "p1" }), field, value)).await;
        assert!(answer.fails(400, "invalid").contains(field), "{field}");
    }
}

#[tokio::test]
async fn an_event_stream_ends_when_its_token_expires() {
    let server = dice::serve().await;
    let outlive = async |route, request: serde_json::Value| {
        // On a busy machine a token may expire before it is used.
        for seconds in 1.. {
            let issued = server.host.post(route, and(request.clone(), "seconds", seconds)).await.ok();
            let client = server.bearing(issued["token"].as_str().unwrap());
            let answer = client.get("/v1/events?stream=dice/m1").await;
            assert!(client.get("/v1/me").await.fails(401, "unauthorized").contains("expired"));
            if answer.status == 200 {
                break;
            }
        }
    };
    tokio::join!(
        outlive("/v1/tokens", json!({ "player": "p1" })),
        outlive("/v1/seats", json!({ "stream": "dice/m1", "seat": "south" }))
    );
}

#[tokio::test]
async fn a_revocation_ends_one_players_tokens_and_streams_on_every_server() {
    let folder = tempfile::tempdir().unwrap();
    let serve = async || {
        let world = dice::worlds().open(folder.path().join("world.db")).await.unwrap();
        Running::on(world, |server| server.sign_in(SignIn::default().secret(SECRET))).await
    };
    let (here, there) = (serve().await, serve().await);
    dice::set_up(&here).await;
    let ended = [there.player("p1").await, there.bearing(&hs256(SECRET, &claims("p1")))];
    let mut streams =
        [ended[0].follow("?stream=dice/m1&after=now").await, ended[1].follow("?stream=dice/m1&after=now").await];
    let mut others = there.player("p2").await.follow("?stream=dice/m1&after=now").await;

    let revoked = here.host.post("/v1/revocations", json!({ "player": "p1" })).await.ok();
    let renewed = there.player("p1").await;
    assert_eq!(revoked["events"][0]["type"], "_tokens.revoked");
    for (client, stream) in ended.iter().zip(&mut streams) {
        assert_eq!(stream.next().await, None);
        until(async || client.get("/v1/me").await.status != 200).await;
        assert!(client.get("/v1/me").await.fails(401, "unauthorized").contains("revoked"));
    }
    let mut fresh = renewed.follow("?stream=dice/m1&after=now").await;
    renewed.submit(json!({ "type": "dice.call", "game": "m1", "seat": "north" })).await.ok();
    assert_eq!(
        [others.next().await.unwrap()["type"].take(), fresh.next().await.unwrap()["type"].take()],
        ["dice.ended"; 2]
    );
    assert!(here.world.audit().await.unwrap().is_clean());
}

#[tokio::test]
async fn a_revocation_reaches_to_the_end_of_its_second_and_no_further() {
    let clock = || Timestamp::from_unix_micros(1_700_000_000_200_000);
    let world = World::builder().clock(clock).in_memory().await.unwrap();
    let server = Running::on(world, |server| server.sign_in(SignIn::default().secret(SECRET))).await;
    server.host.post("/v1/revocations", json!({ "player": "p1" })).await.ok();

    for (issued, status) in [(1_699_999_999.0, 401), (1_700_000_000.9, 401), (1_700_000_001.0, 200)] {
        let token = hs256(SECRET, &and(claims("p1"), "iat", issued));
        assert_eq!(server.bearing(&token).get("/v1/me").await.status, status, "{issued}");
    }
}

#[tokio::test]
async fn a_seat_token_does_not_fit_another_match_of_the_same_id_after_a_restore() {
    let serve = async || {
        let stopped_clock = World::builder().built_in().clock(|| Timestamp::from_unix_micros(1));
        Running::on(stopped_clock.in_memory().await.unwrap(), |server| server).await
    };
    let (lost, restored) = (serve().await, serve().await);
    lost.duel("d7").await;
    let old = restored.bearing(&lost.seat_token("duel/d7", "attacker").await);
    old.get("/v1/me").await.fails(401, "unauthorized");

    restored.duel_between("d7", "others").await;
    old.submit(choose("d7", "attacker", "attack")).await.fails(401, "unauthorized");
    old.get("/v1/streams/duel/d7").await.fails(401, "unauthorized");
}

#[tokio::test]
async fn a_seat_token_of_the_first_release_works_unless_it_is_turned_off() {
    let (token, server) =
        ("seat1.ZHVlbC9kMQphdHRhY2tlcg.kyrTAXokbAUza_g2W1qjUCdxXSWKx-LlgLOWAUvGobI", Running::new().await);
    server.duel("d1").await;
    server.bearing(token).submit(choose("d1", "attacker", "attack")).await.ok();

    let strict = Running::on(server.stop().await, Server::bound_seats_only).await;
    strict.bearing(token).get("/v1/me").await.fails(401, "unauthorized");
    strict.bearing(&strict.seat_token("duel/d1", "attacker").await).get("/v1/me").await.ok();
}
