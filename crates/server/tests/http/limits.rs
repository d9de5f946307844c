use std::time::Duration;

use serde_json::json;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

use crate::support::{HOST_TOKEN, Running, and, create, eventually, patient_limits, until};

const BRIEFLY: Duration = Duration::from_millis(200);

fn head_of_command(more: &str) -> String {
    format!("POST /v1/commands HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {HOST_TOKEN}\r\n{more}\r\n\r\n")
}

/// Sends `request`, and gives all that comes back until the server hangs up.
async fn exchange(server: &Running, request: &str) -> String {
    let (mut socket, mut answer) = (TcpStream::connect(server.address).await.unwrap(), String::new());
    socket.write_all(request.as_bytes()).await.unwrap();
    eventually(socket.read_to_string(&mut answer)).await.unwrap();
    answer
}

#[tokio::test]
async fn a_command_past_its_limits_is_too_large() {
    let server = Running::new().await;
    let padded = |bytes| and(create("ann"), "meta", json!({ "padding": "x".repeat(bytes) }));

    server.host.submit(padded(66_000)).await.fails(413, "too_large");
    let nested = (0..40).fold(json!({}), |inner, _| json!({ "inner": inner }));
    server.host.submit(and(create("ann"), "meta", nested)).await.fails(413, "too_large");
    server.host.submit(padded(65_000)).await.ok();
}

#[tokio::test]
async fn a_huge_body_is_refused_without_waiting_for_its_end() {
    let server = Running::new().await;
    let announced = head_of_command("content-length: 10000000000");
    let unannounced = head_of_command("transfer-encoding: chunked") + "fffffff\r\n" + &" ".repeat(70_000);

    assert!(exchange(&server, &announced).await.starts_with("HTTP/1.1 413"));
    assert!(exchange(&server, &unannounced).await.starts_with("HTTP/1.1 413"));
}

#[tokio::test]
async fn a_client_that_never_finishes_its_request_is_dropped() {
    let server = Running::limited(patient_limits().read_timeout(BRIEFLY)).await;
    assert_eq!(exchange(&server, "").await, "");
    assert_eq!(exchange(&server, "GET /healthz HTTP/1.1\r\nhos").await, "");

    // On a busy machine even the headers may be too late, which is no answer at all.
    let half_a_body = head_of_command("content-length: 50") + "{";
    until(async || exchange(&server, &half_a_body).await.contains(r#""code":"too_slow""#)).await;
}

#[tokio::test]
async fn a_client_that_stops_reading_is_dropped_and_makes_room() {
    let server = Running::limited(patient_limits().write_timeout(BRIEFLY).connections(1)).await;
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_recv_buffer_size(4096).unwrap();
    let mut stalled = socket.connect(server.address).await.unwrap();
    let request = format!("GET /openapi.json HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {HOST_TOKEN}\r\n\r\n");
    stalled.write_all(request.repeat(500).as_bytes()).await.unwrap();

    assert_eq!(server.stranger.get("/healthz").await.status, 200);
}

#[tokio::test]
async fn a_connection_past_the_limit_waits_for_another_to_close() {
    let server = Running::limited(patient_limits().connections(1)).await;
    let first = server.viewer.follow("").await;
    let mut second = Box::pin(server.stranger.get("/healthz"));

    assert!(tokio::time::timeout(BRIEFLY, &mut second).await.is_err());
    drop(first);
    assert_eq!(second.await.status, 200);
}

#[tokio::test]
async fn event_streams_are_limited_for_each_kind_of_caller() {
    let server = Running::limited(patient_limits().event_streams(1)).await;
    let open = server.viewer.follow("").await;
    server.viewer.get("/v1/events").await.fails(503, "overloaded");
    server.host.follow("").await;

    drop(open);
    until(async || server.viewer.begin("GET", "/v1/events", "").await.status() == 200).await;
}
