use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use turnlog::{Timestamp, World};
use turnlog_server::{BindError, Server, Token};

use crate::support::{HOST_TOKEN, Running, create, eventually};

#[tokio::test]
async fn a_duel_goes_on_once_its_deadline_has_passed() {
    let micros = Arc::new(AtomicI64::new(1_800_000_000_000_000));
    let clock = micros.clone();
    let builder = World::builder().built_in().clock(move || Timestamp::from_unix_micros(clock.load(Ordering::Relaxed)));
    let server = Running::on(builder.in_memory().await.unwrap(), |server| server).await;
    let [seat, _] = server.duel("d1").await;

    micros.fetch_add(3_601_000_000, Ordering::Relaxed);
    let events = seat.follow("").await.through("duel.decisions_revealed").await;
    assert_eq!(events.last().unwrap()["data"]["attacker"]["origin"], "timed_out");
}

#[tokio::test]
async fn a_shutdown_ends_event_streams_and_finishes_a_command_that_has_begun() {
    let server = Running::new().await;
    let mut events = server.viewer.follow("").await;
    let (body, mut socket) = (create("ann").to_string(), TcpStream::connect(server.address).await.unwrap());
    let head = format!(
        "POST /v1/commands HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {HOST_TOKEN}\r\nexpect: 100-continue\r\n\
         content-length: {}\r\n\r\n",
        body.len()
    );
    socket.write_all(head.as_bytes()).await.unwrap();
    socket.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).await.unwrap();

    let mut answer = String::new();
    let client = async {
        assert_eq!(events.next().await, None);
        socket.write_all(body.as_bytes()).await.unwrap();
        eventually(socket.read_to_string(&mut answer)).await.unwrap();
    };
    let (world, ()) = tokio::join!(server.stop(), client);
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    assert_eq!(world.head().await.unwrap().position().get(), 1);
}

#[tokio::test]
async fn a_server_whose_world_is_closed_is_unhealthy() {
    let server = Running::new().await;
    server.world.close().await.unwrap();
    server.stranger.get("/healthz").await.fails(503, "unhealthy");
    server.host.submit(create("ann")).await.fails(503, "closed");
    assert!(server.host.get("/metrics").await.text.contains("turnlog_storage_up 0"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_whose_file_is_deleted_takes_no_command_and_its_health_check_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let server = Running::on(World::open(&path).await.unwrap(), |server| server).await;
    std::fs::remove_file(&path).unwrap();
    let health = server.stranger.get("/healthz").await;
    assert!(health.text.contains("files were deleted") && !health.text.contains("world.db"), "{}", health.text);
    health.fails(503, "unhealthy");
    server.host.submit(create("ann")).await.fails(503, "storage");
}

#[tokio::test]
async fn unsafe_settings_are_refused() {
    let world = World::in_memory().await.unwrap();
    let server = |token| Server::new(world.clone(), Token::new(token).unwrap());
    let is_refused = async |server: Server, address| matches!(server.bind(address).await, Err(BindError::Settings(_)));

    assert!(is_refused(server(HOST_TOKEN).viewer_token(Token::new(HOST_TOKEN).unwrap()), "127.0.0.1:0").await);
    assert!(is_refused(server(HOST_TOKEN).allow_origin("*"), "127.0.0.1:0").await);
    assert!(is_refused(server("short"), "0.0.0.0:0").await);
    assert!(server("short").bind("127.0.0.1:0").await.is_ok());
    assert!(["", " ", "two words", "nön-ascii"].iter().all(|text| Token::new(text).is_err()));
}

#[tokio::test]
async fn a_token_shows_in_a_link_s_fragment_and_in_no_debug_output() {
    let token = Token::new("a+secret&of/some=length").unwrap();
    let listening = Server::new(World::in_memory().await.unwrap(), token.clone()).bind("127.0.0.1:0").await.unwrap();

    assert_eq!(listening.console_link(&token), format!("{}/#token=a%2Bsecret%26of%2Fsome%3Dlength", listening.url()));
    assert!(!format!("{listening:?}").contains("secret&"));
}
