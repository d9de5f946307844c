use serde_json::json;

use crate::support::{HOST_TOKEN, Running, VIEWER_TOKEN};

/// Each route: its method, its path in the OpenAPI document, a URL, and the statuses for host, viewer, seat and nobody.
pub(crate) const ROUTES: &[(&str, &str, &str, [u16; 4])] = &[
    ("GET", "/healthz", "/healthz", [200, 200, 200, 200]),
    ("GET", "/metrics", "/metrics", [200, 200, 403, 401]),
    ("GET", "/openapi.json", "/openapi.json", [200, 200, 200, 401]),
    ("GET", "/v1/me", "/v1/me", [200, 200, 200, 401]),
    ("GET", "/v1/catalog", "/v1/catalog", [200, 200, 403, 401]),
    ("POST", "/v1/commands", "/v1/commands", [409, 403, 409, 401]),
    ("POST", "/v1/seats", "/v1/seats", [200, 403, 403, 401]),
    ("POST", "/v1/tokens", "/v1/tokens", [200, 403, 403, 401]),
    ("POST", "/v1/revocations", "/v1/revocations", [200, 403, 403, 401]),
    ("GET", "/v1/streams/{kind}", "/v1/streams/duel", [200, 200, 403, 401]),
    ("GET", "/v1/streams/{kind}/{id}", "/v1/streams/duel/d1", [200, 200, 200, 401]),
    ("GET", "/v1/streams/{kind}/{id}", "/v1/streams/duel/d1?secrets=true", [200, 403, 403, 401]),
    ("GET", "/v1/streams/{kind}/{id}", "/v1/streams/duel/d1?seat=defender", [200, 403, 403, 401]),
    ("GET", "/v1/streams/{kind}/{id}", "/v1/streams/troop/shu-d1", [200, 200, 403, 401]),
    ("GET", "/v1/streams/{kind}/{id}", "/v1/streams/duel/none", [404, 404, 403, 401]),
    ("GET", "/v1/streams/{kind}/{id}/history", "/v1/streams/duel/d1/history", [200, 200, 200, 401]),
    ("GET", "/v1/streams/{kind}/{id}/history", "/v1/streams/troop/shu-d1/history", [200, 200, 403, 401]),
    ("GET", "/v1/streams/{kind}/{id}/moves", "/v1/streams/duel/d1/moves", [200, 200, 200, 401]),
    ("GET", "/v1/streams/{kind}/{id}/moves", "/v1/streams/duel/d1/moves?seat=defender", [200, 403, 403, 401]),
    ("GET", "/v1/matches", "/v1/matches?player=p1", [200, 403, 403, 401]),
    ("GET", "/v1/live", "/v1/live", [200, 200, 200, 401]),
    ("GET", "/v1/live", "/v1/live?watch=troop/shu-d1", [200, 200, 403, 401]),
    ("GET", "/v1/streams/{kind}/{id}/receipt", "/v1/streams/duel/d1/receipt?seat=defender", [404, 403, 403, 401]),
    ("GET", "/v1/receipts/{id}", "/v1/receipts/d1", [200, 200, 200, 401]),
    ("GET", "/v1/receipts/{id}", "/v1/receipts/none", [404, 404, 403, 401]),
    ("GET", "/v1/events", "/v1/events", [200, 200, 200, 401]),
    ("GET", "/v1/events", "/v1/events?stream=troop/shu-d1", [200, 200, 403, 401]),
    ("GET", "/v1/events", "/v1/events?secrets=true", [200, 403, 403, 401]),
    ("GET", "/v1/tables/history", "/v1/tables/history", [200, 200, 403, 401]),
    ("GET", "/v1/tables/levels", "/v1/tables/levels", [200, 200, 403, 401]),
    ("GET", "/v1/tables/factions", "/v1/tables/factions", [200, 200, 403, 401]),
    ("GET", "/v1/tables/standings", "/v1/tables/standings", [200, 200, 403, 401]),
    ("GET", "/v1/tables/waiting_duels", "/v1/tables/waiting_duels", [200, 200, 403, 401]),
    ("GET", "/v1/log", "/v1/log", [200, 403, 403, 401]),
    ("GET", "/v1/head", "/v1/head", [200, 403, 403, 401]),
    ("GET", "/v1/projections", "/v1/projections", [200, 403, 403, 401]),
    ("POST", "/v1/jobs", "/v1/jobs", [202, 403, 403, 401]),
    ("GET", "/v1/jobs", "/v1/jobs", [200, 403, 403, 401]),
    ("GET", "/v1/jobs/{id}", "/v1/jobs/none", [404, 403, 403, 401]),
    ("DELETE", "/v1/jobs/{id}", "/v1/jobs/none", [404, 403, 403, 401]),
];

#[tokio::test]
async fn each_route_lets_in_exactly_the_tokens_that_it_should() {
    let server = Running::new().await;
    let [seat, _] = server.duel("d1").await;
    server.finish_duel("d1").await;
    let wrong = server.bearing("not-a-token");

    for &(method, _, url, [host, viewer, seated, nobody]) in ROUTES {
        let body = match (method, url) {
            ("POST", "/v1/commands") => json!({ "type": "duel.play", "duel": "d1" }).to_string(),
            ("POST", "/v1/seats") => json!({ "stream": "duel/d1", "seat": "defender" }).to_string(),
            ("POST", "/v1/tokens" | "/v1/revocations") => json!({ "player": "p9" }).to_string(),
            ("POST", _) => json!({ "type": "audit" }).to_string(),
            _ => String::new(),
        };
        let callers = [
            (&server.host, host),
            (&server.viewer, viewer),
            (&seat, seated),
            (&server.stranger, nobody),
            (&wrong, nobody),
        ];
        for (number, (caller, expected)) in callers.into_iter().enumerate() {
            assert_eq!(caller.begin(method, url, &body).await.status(), expected, "caller {number}: {method} {url}");
        }
    }
}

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
