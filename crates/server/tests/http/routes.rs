//! Every route with every kind of token. A test of the OpenAPI document fails when a route has no row here.

use serde_json::json;
use turnlog_server::{Server, SignIn, Token};

use crate::{
    client::Client,
    dice,
    issuer::{SECRET, claims, hs256, now},
    support::{Running, and, until},
};

/// The seats are the attacker at `duel/d1` and north at `dice/m1`, which the player holds too.
const BEARERS: [&str; 8] = ["host", "viewer", "duel's seat", "dice's seat", "player", "outsider", "support", "referee"];
/// All other routes give 401 without a good token.
const OPEN: [&str; 2] = ["/healthz", "/readyz"];

/// The status for each of [`BEARERS`], the method, the path in the OpenAPI document, and a URL with any command's type.
#[rustfmt::skip]
pub(crate) const ROUTES: &[([u16; 8], &str, &str, &str)] = &[
    ([200, 200, 200, 200, 200, 200, 200, 200], "GET", "/healthz", "/healthz"),
    ([200, 200, 200, 200, 200, 200, 200, 200], "GET", "/readyz", "/readyz"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/metrics", "/metrics"),
    ([200, 200, 200, 200, 200, 200, 200, 200], "GET", "/openapi.json", "/openapi.json"),
    ([200, 200, 200, 200, 200, 200, 200, 200], "GET", "/v1/me", "/v1/me"),
    ([200, 200, 403, 403, 403, 403, 200, 200], "GET", "/v1/catalog", "/v1/catalog"),
    ([409, 403, 409, 403, 403, 403, 403, 403], "POST", "/v1/commands", "/v1/commands"),
    ([200, 403, 403, 200, 200, 403, 403, 403], "POST", "/v1/commands", "/v1/commands dice.call"),
    ([200, 403, 403, 403, 403, 403, 200, 403], "POST", "/v1/commands", "/v1/commands dice.void"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "POST", "/v1/commands", "/v1/commands?dry_run=true dice.call"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "POST", "/v1/seats", "/v1/seats"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}/seats", "/v1/streams/duel/d1/seats"),
    ([200, 403, 403, 403, 403, 403, 200, 200], "GET", "/v1/streams/{kind}/{id}/seats", "/v1/streams/dice/m1/seats"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/search/{kind}", "/v1/search/troop?text=shu"),
    ([200, 200, 403, 403, 403, 403, 200, 200], "GET", "/v1/search/{kind}", "/v1/search/dice?text=north"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/play", "/v1/play"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/timers", "/v1/timers"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "POST", "/v1/tokens", "/v1/tokens"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "POST", "/v1/revocations", "/v1/revocations"),
    ([200, 403, 403, 403, 403, 403, 403, 200], "GET", "/v1/players/{id}", "/v1/players/p1"),
    ([200, 403, 403, 403, 403, 403, 200, 403], "DELETE", "/v1/players/{id}", "/v1/players/p9"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}", "/v1/streams/duel"),
    ([200, 200, 403, 403, 403, 403, 200, 200], "GET", "/v1/streams/{kind}", "/v1/streams/dice"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}", "/v1/streams/purse"),
    ([200, 200, 200, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/duel/d1"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/duel/d1?secrets=true"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/duel/d1?seat=defender"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/troop/shu-d1"),
    ([404, 404, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/duel/none"),
    ([200, 200, 403, 200, 200, 403, 200, 200], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/dice/m1"),
    ([200, 403, 403, 403, 200, 403, 403, 200], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/dice/m1?seat=north"),
    ([200, 403, 403, 403, 403, 403, 403, 200], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/dice/m1?seat=south"),
    ([200, 403, 403, 403, 403, 403, 403, 200], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/dice/m1?secrets=true"),
    ([404, 404, 403, 403, 403, 403, 404, 404], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/dice/none"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/purse/p2"),
    ([200, 200, 403, 403, 200, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/purse/p1"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}", "/v1/streams/purse/p1?secrets=true"),
    ([200, 200, 200, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}/history", "/v1/streams/duel/d1/history"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}/history", "/v1/streams/troop/shu-d1/history"),
    ([200, 200, 403, 200, 200, 403, 200, 200], "GET", "/v1/streams/{kind}/{id}/history", "/v1/streams/dice/m1/history"),
    ([200, 200, 200, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}/moves", "/v1/streams/duel/d1/moves"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}/moves", "/v1/streams/duel/d1/moves?seat=defender"),
    ([200, 200, 403, 200, 200, 403, 200, 200], "GET", "/v1/streams/{kind}/{id}/moves", "/v1/streams/dice/m1/moves"),
    ([200, 403, 403, 403, 403, 403, 403, 200], "GET", "/v1/streams/{kind}/{id}/moves", "/v1/streams/dice/m1/moves?seat=south"),
    ([400, 403, 403, 403, 200, 200, 200, 200], "GET", "/v1/matches", "/v1/matches"),
    ([200, 403, 403, 403, 200, 403, 200, 200], "GET", "/v1/matches", "/v1/matches?player=p1"),
    ([200, 200, 200, 200, 200, 200, 200, 200], "GET", "/v1/live", "/v1/live"),
    ([200, 200, 200, 403, 200, 200, 200, 200], "GET", "/v1/live", "/v1/live?watch=duel/d1"),
    ([200, 200, 403, 200, 200, 404, 200, 200], "GET", "/v1/live", "/v1/live?watch=dice/m1"),
    ([404, 404, 403, 403, 404, 404, 404, 404], "GET", "/v1/live", "/v1/live?watch=dice/none"),
    ([200, 200, 403, 403, 404, 404, 404, 404], "GET", "/v1/live", "/v1/live?watch=purse/p2"),
    ([200, 200, 403, 403, 404, 404, 404, 404], "GET", "/v1/live", "/v1/live?watch=troop/shu-d1"),
    // This server has no key to sign with, which only those learn who may read the match.
    ([404, 404, 403, 404, 404, 403, 404, 404], "GET", "/v1/streams/{kind}/{id}/receipt", "/v1/streams/dice/m1/receipt"),
    ([404, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/streams/{kind}/{id}/receipt", "/v1/streams/duel/d1/receipt?seat=defender"),
    ([200, 200, 200, 403, 403, 403, 403, 403], "GET", "/v1/receipts/{id}", "/v1/receipts/d1"),
    ([404, 404, 403, 403, 403, 403, 403, 403], "GET", "/v1/receipts/{id}", "/v1/receipts/none"),
    ([200, 200, 200, 200, 403, 403, 403, 403], "GET", "/v1/events", "/v1/events"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/events", "/v1/events?stream=troop/shu-d1"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/events", "/v1/events?secrets=true"),
    ([200, 200, 403, 200, 200, 403, 200, 200], "GET", "/v1/events", "/v1/events?stream=dice/m1"),
    ([200, 403, 403, 403, 403, 403, 403, 200], "GET", "/v1/events", "/v1/events?stream=dice/m1&secrets=true"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/events", "/v1/events?stream=_tokens/p1"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/tables/history", "/v1/tables/history"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/tables/levels", "/v1/tables/levels"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/tables/factions", "/v1/tables/factions"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/tables/standings", "/v1/tables/standings"),
    ([200, 200, 403, 403, 403, 403, 403, 403], "GET", "/v1/tables/waiting_duels", "/v1/tables/waiting_duels"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/log", "/v1/log"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/head", "/v1/head"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/projections", "/v1/projections"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/rules", "/v1/rules"),
    ([202, 403, 403, 403, 403, 403, 403, 403], "POST", "/v1/jobs", "/v1/jobs"),
    ([200, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/jobs", "/v1/jobs"),
    ([404, 403, 403, 403, 403, 403, 403, 403], "GET", "/v1/jobs/{id}", "/v1/jobs/none"),
    ([404, 403, 403, 403, 403, 403, 403, 403], "DELETE", "/v1/jobs/{id}", "/v1/jobs/none"),
];

fn body_for(method: &str, request: &str) -> String {
    match (method, request) {
        ("POST", "/v1/commands") => json!({ "type": "duel.play", "duel": "d1" }),
        ("POST", _) if request.ends_with("dice.call") => json!({ "type": "dice.call", "game": "m1", "seat": "north" }),
        ("POST", "/v1/commands dice.void") => json!({ "type": "dice.void", "game": "m1" }),
        ("POST", "/v1/seats") => json!({ "stream": "duel/d1", "seat": "defender" }),
        ("POST", "/v1/tokens" | "/v1/revocations") => json!({ "player": "p9" }),
        ("POST", _) => json!({ "type": "audit" }),
        _ => return String::new(),
    }
    .to_string()
}

/// But for one thing, most of them would be the player's, with every role.
async fn bad_tokens(server: &Running) -> Vec<(&'static str, Client)> {
    let mighty = || and(claims("p1"), "roles", json!(["support", "referee"]));
    let revoked = server.staff("p1", &["support", "referee"]).await;
    server.host.post("/v1/revocations", json!({ "player": "p1" })).await.ok();

    let other_host = Token::random().unwrap();
    let other = Running::on(server.world.clone(), |_| Server::new(server.world.clone(), other_host.clone())).await;
    let foreign = other.bearing(other_host.expose()).post("/v1/tokens", json!({ "player": "p2" })).await.ok();

    let brief = server.host.post("/v1/seats", json!({ "stream": "dice/m1", "seat": "north", "seconds": 1 })).await.ok();
    let expired_seat = server.bearing(brief["token"].as_str().unwrap());
    until(async || expired_seat.get("/v1/me").await.status == 401).await;
    vec![
        ("none", server.stranger.clone()),
        ("made up", server.bearing("not-a-token")),
        ("another secret's", server.bearing(&hs256("another secret", &and(mighty(), "sub", "p2")))),
        ("another server's", server.bearing(foreign["token"].as_str().unwrap())),
        ("expired", server.bearing(&hs256(SECRET, &and(and(mighty(), "sub", "p2"), "exp", now() - 1)))),
        ("expired seat", expired_seat),
        ("revoked", revoked),
    ]
}

#[tokio::test]
async fn each_route_lets_in_exactly_the_tokens_that_it_should() {
    let adjust = |server| dice::with_staff(server).sign_in(SignIn::default().secret(SECRET));
    let server = Running::on(dice::worlds().in_memory().await.unwrap(), adjust).await;
    dice::set_up(&server).await;
    let [duels_seat, _] = server.duel("d1").await;
    server.finish_duel("d1").await;
    let bad = bad_tokens(&server).await;
    let good = [
        server.host.clone(),
        server.viewer.clone(),
        duels_seat,
        server.bearing(&server.seat_token("dice/m1", "north").await),
        server.player("p1").await,
        server.player("p3").await,
        server.staff("s1", &["support"]).await,
        server.staff("s2", &["referee"]).await,
    ];

    let mut wrong = Vec::new();
    for &(statuses, method, path, request) in ROUTES {
        let (url, body, is_open) =
            (request.split(' ').next().unwrap(), body_for(method, request), OPEN.contains(&path));
        let bad = bad.iter().map(|(name, client)| ((*name, client), if is_open { 200 } else { 401 }));
        for ((name, client), expected) in BEARERS.into_iter().zip(&good).zip(statuses).chain(bad) {
            if is_open {
                // On a busy machine a health check may be late.
                until(async || client.get(url).await.status == expected).await;
                continue;
            }
            let status = client.begin(method, url, &body).await.status();
            if status != expected {
                wrong.push(format!("{method} {request} gives {name} {status}, and not {expected}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
