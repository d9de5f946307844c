//! A game's own page, and the guests who try it out.

use turnlog::World;
use turnlog_server::{Server, Token, WebPage};

use crate::support::{Running, until};

#[tokio::test]
async fn a_games_page_is_served_beside_the_console_and_nothing_else_is() {
    let page = WebPage::default().file("index.html", "<h1>Play</h1>").file("art/a cup.PNG", b"picture");
    let server = Running::on(World::in_memory().await.unwrap(), |server| server.web_page(page)).await;

    let index = server.stranger.get("/play/").await;
    assert_eq!(index.text, "<h1>Play</h1>");
    assert!(index.headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'self'"));
    assert_eq!(server.stranger.get("/play").await.headers["location"], "play/");
    assert_eq!(server.stranger.get("/play/art/a%20cup.PNG").await.headers["content-type"], "image/png");
    assert_eq!(server.stranger.get("/play/../Cargo.toml").await.status, 404);
    assert!(server.stranger.get("/").await.text.contains("console/"));
    assert_eq!(Running::new().await.stranger.get("/play/").await.status, 404);
}

#[tokio::test]
async fn a_page_without_an_index_is_refused_at_the_start() {
    let server = Server::new(World::in_memory().await.unwrap(), Token::random().unwrap());
    let error = server.web_page(WebPage::default().file("main.js", "")).bind("127.0.0.1:0").await.unwrap_err();
    assert!(error.to_string().contains("index.html"));
}

#[tokio::test]
async fn guests_are_let_in_only_if_asked_for_and_each_is_a_new_player_without_roles() {
    Running::new().await.stranger.send("POST", "/v1/guests", "").await.fails(404, "not_found");

    let server = Running::on(World::in_memory().await.unwrap(), Server::guests).await;
    let first = server.stranger.send("POST", "/v1/guests", "").await.ok();
    let second = server.stranger.send("POST", "/v1/guests", r#"{"player":"p1","roles":["support"]}"#).await.ok();
    assert_ne!(first["player"], second["player"]);

    let me = server.bearing(second["token"].as_str().unwrap()).get("/v1/me").await.ok();
    assert!(me["player"] == second["player"] && me["player"].as_str().unwrap().starts_with("guest-"));
    assert!(me["role"] == "player" && me["roles"].is_null());
}

#[tokio::test]
async fn guests_who_come_too_fast_are_told_to_wait_while_those_inside_play_on() {
    let server = Running::on(World::in_memory().await.unwrap(), Server::guests).await;
    let arrive = async || server.stranger.send("POST", "/v1/guests", "").await;
    let first = server.bearing(arrive().await.ok()["token"].as_str().unwrap());

    until(async || arrive().await.status == 429).await;
    first.get("/v1/me").await.ok();
    until(async || arrive().await.status == 200).await;
}
