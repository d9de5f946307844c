use std::{
    fs,
    io::{Read, Write},
    net::{SocketAddr, TcpStream},
    process::Command,
    time::Duration,
};

use serde_json::{Value, json};
use turnlog_server::{Limits, Server, Token};

use crate::open_bidding;

#[test]
fn the_game_has_a_command_line_under_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| {
        let mut auction = Command::new(env!("CARGO_BIN_EXE_auction"));
        let output = auction.args(arguments).current_dir(&folder).env("AUCTION_DB", "bids.db").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    fs::write(folder.path().join("moves"), r#"{"type":"auction.fill","purse":"ann","coins":5}"#).unwrap();
    assert!(run(&["run", "moves", "--json"]).contains(r#""status":"accepted""#));
    assert!(folder.path().join("bids.db").exists());
    assert!(run(&["show", "purse", "ann", "--json"]).contains(r#""coins":5"#));
    assert!(run(&["history", "purse", "ann"]).contains("5 coins came in"));
    assert!(run(&["audit", "--json"]).contains(r#""ok":true"#));
    assert_eq!(run(&["--version"]).trim(), "auction 7.1");
}

async fn post(address: SocketAddr, token: &str, path: &str, body: Value) -> (u16, Value) {
    let body = body.to_string();
    let headers = format!("Host: {address}\r\nAuthorization: Bearer {token}\r\nContent-Length: {}", body.len());
    let request = format!("POST {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n{body}");
    let exchange = move || {
        let (mut connection, mut response) = (TcpStream::connect(address).unwrap(), String::new());
        connection.write_all(request.as_bytes()).unwrap();
        connection.read_to_string(&mut response).unwrap();
        response
    };
    let response = tokio::task::spawn_blocking(exchange).await.unwrap();
    (response[9..12].parse().unwrap(), serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap())
}

#[tokio::test]
async fn a_seat_sends_its_own_bids_and_no_others() {
    let world = auction::worlds().in_memory().await.unwrap();
    open_bidding(&world).await;
    let host = Token::random().unwrap();
    let limits = Limits::default().connections(20).event_streams(4).jobs(1).read_timeout(Duration::from_secs(600));
    let server = Server::new(world.clone(), host.clone()).seats(auction::seats()).limits(limits);
    let server = server.viewer_token(Token::new("a-token-for-viewers").unwrap()).allow_origin("https://game.example");
    let listening = server.bind("127.0.0.1:0").await.unwrap();
    let address = listening.address();
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let serving = tokio::spawn(listening.run(async move { _ = stopped.await }));

    let (_, seat) = post(address, host.expose(), "/v1/seats", json!({"stream": "lot/vase", "seat": "Ann"})).await;
    let seat = seat["token"].as_str().unwrap();
    let bid = |bidder| json!({"type": "auction.bid", "lot": "vase", "bidder": bidder, "coins": 15});
    let (status, result) = post(address, seat, "/v1/commands", bid("Ann")).await;
    assert_eq!((status, &result["events"][0]["data"]["coins"]), (200, &json!(15)));
    assert_eq!(post(address, seat, "/v1/commands", bid("Bob")).await.0, 403);

    stop.send(()).unwrap();
    serving.await.unwrap();
    assert!(world.audit().await.unwrap().is_clean());
}
