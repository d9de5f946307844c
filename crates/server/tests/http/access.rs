use crate::support::{HOST_TOKEN, Running, VIEWER_TOKEN};

#[tokio::test]
async fn a_token_counts_only_whole_and_in_the_authorization_header() {
    let server = Running::new().await;
    for near_miss in [&HOST_TOKEN[1..], &HOST_TOKEN[..8], &format!("{HOST_TOKEN}x"), &HOST_TOKEN.to_uppercase(), ""] {
        server.bearing(near_miss).get("/v1/me").await.fails(401, "unauthorized");
    }
    server.stranger.with("authorization", HOST_TOKEN).get("/v1/me").await.fails(401, "unauthorized");

    let in_the_query = server.stranger.get(&format!("/v1/me?token={HOST_TOKEN}")).await;
    assert_eq!(in_the_query.headers["www-authenticate"], "Bearer");
    assert!(!in_the_query.fails(401, "unauthorized").contains(HOST_TOKEN));

    let lower_case = server.stranger.with("authorization", &format!("bearer {VIEWER_TOKEN}"));
    assert_eq!(lower_case.get("/v1/me").await.ok()["role"], "viewer");
}

#[tokio::test]
async fn mistakes_in_a_url_get_json_errors_that_name_them() {
    let host = &Running::new().await;
    let host = &host.host;
    host.get("/v1/nothing").await.fails(404, "not_found");
    host.get("/v1/commands").await.fails(405, "wrong_method");
    host.get("/v1/streams/game/%FF").await.fails(400, "invalid");
    host.get("/v1/streams/game/a%00b").await.fails(400, "invalid");
    assert!(host.get("/v1/streams/gmae").await.fails(404, "not_found").contains("game"));
    assert!(host.get("/v1/streams/game?limt=3").await.fails(400, "invalid").contains("limit"));
    assert!(host.get("/v1/streams/game?limit=1&limit=2").await.fails(400, "invalid").contains("twice"));
}

#[tokio::test]
async fn only_an_allowed_origin_may_call_from_a_browser() {
    let world = turnlog::World::in_memory().await.unwrap();
    let server = Running::on(world, |server| server.allow_origin("https://Game.example/")).await;

    let friend = server.stranger.with("origin", "https://game.example");
    let preflight = friend.send("OPTIONS", "/v1/commands", "").await;
    assert_eq!(preflight.status, 204);
    assert!(preflight.headers["access-control-allow-headers"].to_str().unwrap().contains("idempotency-key"));
    let without_token = friend.get("/v1/me").await;
    assert_eq!(without_token.headers["access-control-allow-origin"], "https://game.example");
    without_token.fails(401, "unauthorized");

    let other = server.host.with("origin", "https://other.example").get("/v1/me").await;
    assert!(!other.headers.contains_key("access-control-allow-origin"));
}
