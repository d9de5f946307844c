//! Which players' tokens count.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};
use turnlog::World;
use turnlog_server::{Server, SignIn, Token};

use crate::{
    issuer::{Conduct, Key, Provider, SECRET, claims, hs256, jwt, mac, now},
    support::{Running, and, eventually, patient_limits, until},
};

async fn serve(sign_in: SignIn) -> Running {
    Running::on(World::in_memory().await.unwrap(), |server| server.sign_in(sign_in)).await
}

async fn trusting(jwks: &str) -> Running {
    serve(SignIn::default().jwks(jwks).audience("dice")).await
}

async fn ask_without_waiting(server: &Running, token: &str) -> TcpStream {
    let mut socket = TcpStream::connect(server.address).await.unwrap();
    let request = format!("GET /v1/me HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {token}\r\n\r\n");
    socket.write_all(request.as_bytes()).await.unwrap();
    socket
}

async fn status(server: &Running, token: &str) -> u16 {
    server.bearing(token).get("/v1/me").await.status
}

fn for_dice() -> Value {
    and(claims("p1"), "aud", "dice")
}

fn without(mut claims: Value, name: &str) -> Value {
    claims.as_object_mut().unwrap().remove(name);
    claims
}

#[tokio::test]
async fn the_present_secret_and_the_previous_one_sign_players_in() {
    let server = serve(SignIn::default().secret(SECRET).secret("the previous one")).await;
    for (secret, roles) in [(SECRET, json!(["support", 7, ""])), ("the previous one", json!("support"))] {
        let me = server.bearing(&hs256(secret, &and(claims("auth0|7"), "roles", roles))).get("/v1/me").await.ok();
        assert_eq!(
            [&me["role"], &me["player"], &me["roles"]],
            [&json!("player"), &json!("auth0|7"), &json!(["support"])]
        );
    }
    assert_eq!(status(&server, &hs256("another", &claims("p1"))).await, 401);
}

#[tokio::test]
async fn a_token_whose_claims_are_wrong_is_told_which() {
    let server = serve(SignIn::default().secret(SECRET).issuer("studio").audience("dice")).await;
    let good = || and(for_dice(), "iss", "studio");
    assert_eq!(status(&server, &hs256(SECRET, &and(good(), "iat", 1.5))).await, 200);

    let lacking = ["sub", "iat", "exp", "iss", "aud"].map(|name| (without(good(), name), name));
    let wrong = [
        (and(good(), "exp", now()), "expired"),
        (and(good(), "exp", "never"), "exp"),
        (and(good(), "nbf", now() + 3600), "nbf"),
        (and(good(), "iat", now() * 1000), "iat"),
        (and(good(), "iss", "other"), "iss"),
        (and(good(), "aud", json!(["other"])), "aud"),
        (and(good(), "sub", ""), "sub"),
        (and(good(), "sub", "p1 "), "sub"),
        (and(good(), "sub", "e\u{301}"), "sub"),
    ];
    for (claims, cause) in lacking.into_iter().chain(wrong) {
        let message = server.bearing(&hs256(SECRET, &claims)).get("/v1/me").await.fails(401, "unauthorized");
        assert!(message.contains(cause), "{claims}: {message}");
    }
}

#[tokio::test]
async fn a_file_of_keys_signs_players_in_by_each_algorithm_and_by_no_other() {
    let (rsa, folder) =
        (serde_json::from_str::<Value>(include_str!("rs256.json")).unwrap(), tempfile::tempdir().unwrap());
    let (curve, edwards, encrypting) = (Key::es256("curve"), Key::eddsa("edwards"), Key::es256("encrypting"));
    let shared = json!({ "kid": "shared", "kty": "oct", "k": "c2hhcmVk" });
    let keys = json!([rsa["keys"][0], curve.jwk(), edwards.jwk(), and(encrypting.jwk(), "use", "enc"), shared, {}]);
    let path = folder.path().join("jwks.json");
    std::fs::write(&path, json!({ "keys": keys }).to_string()).unwrap();
    let server = trusting(path.to_str().unwrap()).await;

    let by_rsa = rsa["token"].as_str().unwrap();
    for token in [by_rsa, &curve.sign(&for_dice()), &edwards.sign(&for_dice())] {
        assert_eq!(status(&server, token).await, 200);
        let (header, signature) = (token.split_once('.').unwrap().0, token.rsplit_once('.').unwrap().1);
        let others = hs256(SECRET, &and(for_dice(), "sub", "p2"));
        assert_eq!(status(&server, &[header, others.split('.').nth(1).unwrap(), signature].join(".")).await, 401);
    }
    for token in [
        curve.sign(&claims("p1")),
        encrypting.sign(&for_dice()),
        Key::es256("curve").sign(&for_dice()),
        jwt(json!({ "alg": "none" }), &for_dice(), |_| Vec::new()),
        jwt(json!({ "alg": "HS256", "kid": "edwards" }), &for_dice(), mac(edwards.public())),
        jwt(json!({ "alg": "HS256", "kid": "shared" }), &for_dice(), mac("shared")),
        jwt(json!({ "alg": "HS256", "kid": "turnlog-host" }), &for_dice(), mac("")),
    ] {
        assert_eq!(status(&server, &token).await, 401, "{token}");
    }
}

#[tokio::test]
async fn a_providers_new_key_counts_at_once_and_its_old_one_no_longer() {
    let keys = [Key::es256("first"), Key::eddsa("second"), Key::es256("third")];
    let provider = Provider::new(Conduct::Lists(vec![keys[0].jwk()])).await;
    let server = trusting(&provider.url).await;

    for key in &keys {
        provider.now(Conduct::Lists(vec![key.jwk()]));
        // On a busy machine the reading may be too late.
        until(async || {
            let status = status(&server, &key.sign(&for_dice())).await;
            assert_ne!(status, 401);
            status == 200
        })
        .await;
    }
    assert_ne!(status(&server, &keys[0].sign(&for_dice())).await, 200);
}

#[tokio::test]
async fn a_provider_that_fails_or_hangs_locks_out_nobody_whose_key_is_known() {
    let (known, new) = (Key::es256("known"), Key::es256("new"));
    let fail = async |conduct| {
        let provider = Provider::new(Conduct::Lists(vec![known.jwk()])).await;
        let server = trusting(&provider.url).await;
        until(async || status(&server, &known.sign(&for_dice())).await == 200).await;
        provider.now(conduct);

        server.bearing(&new.sign(&for_dice())).get("/v1/me").await.fails(503, "keys_unavailable");
        assert_eq!(status(&server, &known.sign(&for_dice())).await, 200);
        provider.now(Conduct::Lists(vec![new.jwk()]));
        until(async || status(&server, &new.sign(&for_dice())).await == 200).await;
    };
    tokio::join!(
        fail(Conduct::Hangs),
        fail(Conduct::Answers("500 Broken", json!({ "keys": [] }).to_string())),
        fail(Conduct::Answers("200 OK", "<html>".to_owned())),
        fail(Conduct::Answers("200 OK", json!({ "keys": [], "padding": "x".repeat(2 << 20) }).to_string())),
    );
}

#[tokio::test]
async fn a_key_without_a_name_is_looked_for_too() {
    let (old, new) = (Key::es256("old"), Key::es256("new"));
    let nameless = |key: &Key| Conduct::Lists(vec![and(key.jwk(), "kid", json!(null))]);
    let provider = Provider::new(nameless(&old)).await;
    let server = trusting(&provider.url).await;
    until(async || status(&server, &old.sign(&for_dice())).await == 200).await;

    provider.now(Conduct::Answers("500 Broken", String::new()));
    server.bearing(&new.sign(&for_dice())).get("/v1/me").await.fails(503, "keys_unavailable");
    provider.now(nameless(&new));
    until(async || status(&server, &new.sign(&for_dice())).await == 200).await;
}

#[tokio::test]
async fn a_reading_of_the_keys_that_was_given_up_refuses_no_token() {
    let (known, new) = (Key::es256("known"), Key::es256("new"));
    let provider = Provider::new(Conduct::Lists(vec![known.jwk()])).await;
    let server = trusting(&provider.url).await;
    until(async || status(&server, &known.sign(&for_dice())).await == 200).await;
    provider.now(Conduct::Hangs);

    let (token, asked) = (new.sign(&for_dice()), provider.times_asked());
    let impatient = ask_without_waiting(&server, &token).await;
    until(async || provider.times_asked() > asked).await;
    drop(impatient);
    server.bearing(&token).get("/v1/me").await.fails(503, "keys_unavailable");
}

#[tokio::test]
async fn a_connection_that_waits_for_the_provider_gives_way_like_any_without_a_token() {
    let (known, unknown) = (Key::es256("known"), Key::es256("unknown"));
    let provider = Provider::new(Conduct::Lists(vec![known.jwk()])).await;
    let sign_in = SignIn::default().jwks(&provider.url).audience("dice");
    let adjust = |server: Server| server.sign_in(sign_in).limits(patient_limits().connections(1));
    let server = Running::on(World::in_memory().await.unwrap(), adjust).await;
    until(async || status(&server, &known.sign(&for_dice())).await == 200).await;
    provider.now(Conduct::Hangs);

    // On a busy machine the provider's time may run out first, and then the token is answered.
    until(async || {
        let asked = provider.times_asked();
        let (mut waiting, mut answer) = (ask_without_waiting(&server, &unknown.sign(&for_dice())).await, Vec::new());
        let has_begun = timeout(Duration::from_secs(1), until(async || provider.times_asked() > asked)).await.is_ok();
        server.host.get("/v1/me").await.ok();
        let _ = eventually(waiting.read_to_end(&mut answer)).await;
        has_begun && answer.is_empty()
    })
    .await;
}

#[tokio::test]
async fn a_server_starts_while_its_provider_hangs() {
    let (provider, key) = (Provider::new(Conduct::Hangs).await, Key::eddsa("only"));
    let server = trusting(&provider.url).await;
    server.host.get("/v1/me").await.ok();
    provider.now(Conduct::Lists(vec![key.jwk()]));
    until(async || status(&server, &key.sign(&for_dice())).await == 200).await;
}

#[tokio::test]
async fn tokens_with_unknown_keys_do_not_flood_the_provider() {
    let provider = Provider::new(Conduct::Lists(vec![Key::eddsa("only").jwk()])).await;
    let (began, server) = (Instant::now(), trusting(&provider.url).await);
    for _ in 0..40 {
        assert_ne!(status(&server, &Key::eddsa("unknown").sign(&for_dice())).await, 200);
    }
    assert!(provider.times_asked() as u64 <= 3 + began.elapsed().as_secs() / 2);
}

#[tokio::test]
async fn a_sign_in_that_is_unsafe_or_cannot_work_is_refused() {
    let (world, new) = (World::in_memory().await.unwrap(), SignIn::default);
    for (sign_in, address, cause) in [
        (new().jwks("jwks.json"), "127.0.0.1:0", "audience"),
        (new().jwks("no-such-file.json").audience("dice"), "127.0.0.1:0", "no-such-file.json"),
        (new().jwks("Cargo.toml").audience("dice"), "127.0.0.1:0", "no JWKS"),
        (new().jwks("ftp://127.0.0.1/keys").audience("dice"), "127.0.0.1:0", "https://"),
        (new().issuer("studio"), "127.0.0.1:0", "a secret or a JWKS"),
        (new().secret(""), "127.0.0.1:0", "empty"),
        (new().secret("short"), "0.0.0.0:0", "guessed"),
    ] {
        let bound = Server::new(world.clone(), Token::random().unwrap()).sign_in(sign_in).bind(address).await;
        let message = bound.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
