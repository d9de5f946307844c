//! No caller can use up another's share, or lock itself out.

use std::time::Duration;

use serde_json::json;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::TcpStream,
};

use crate::{
    client::Client,
    support::{HOST_TOKEN, PATIENCE, Running, choose, eventually, patient_limits, until},
};

/// A connection that is kept alive.
struct Kept(BufReader<TcpStream>);

impl Kept {
    async fn to(server: &Running) -> Self {
        Self(BufReader::new(TcpStream::connect(server.address).await.unwrap()))
    }

    /// The status, unless the server has hung up.
    async fn ask(&mut self, start: &str, token: &str, more: &str) -> Option<u16> {
        let request = format!("{start} HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {token}\r\n{more}\r\n");
        self.0.write_all(request.as_bytes()).await.ok()?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            eventually(self.0.read_line(&mut head)).await.ok().filter(|&bytes| bytes > 0)?;
        }
        head[9..12].parse().ok()
    }

    async fn ask_as(&mut self, token: &str) -> Option<u16> {
        self.ask("HEAD /v1/me", token, "").await
    }

    /// On a busy machine a new connection may be closed before its token is read, if there is no room.
    async fn of(server: &Running, token: &str) -> Self {
        loop {
            let mut kept = Self::to(server).await;
            if let Some(status) = kept.ask_as(token).await {
                assert_eq!(status, 200);
                return kept;
            }
        }
    }

    async fn until_closed(mut self) {
        assert!(matches!(eventually(self.0.read(&mut [0])).await, Ok(0) | Err(_)));
    }
}

async fn flood(client: &Client) {
    until(async || client.get("/v1/me").await.status == 429).await;
}

#[tokio::test]
async fn a_caller_past_its_requests_a_second_is_slowed_down_alone() {
    let server = Running::limited(patient_limits().requests_per_second(1)).await;
    let [seat, other_seat] = server.duel("d1").await;
    let (player, same_player) = (server.player("p1").await, server.staff("p1", &["other"]).await);
    flood(&seat).await;
    flood(&player).await;

    until(async || {
        let answer = same_player.get("/v1/me").await;
        answer.headers.get("retry-after").is_some_and(|seconds| seconds == "1")
            && answer.fails(429, "too_many_requests").contains("slow down")
    })
    .await;
    other_seat.get("/v1/me").await.ok();
    server.player("p2").await.get("/v1/me").await.ok();
    for _ in 0..20 {
        server.host.get("/v1/me").await.ok();
    }
    until(async || player.get("/v1/me").await.status == 200).await;
}

#[tokio::test]
async fn a_revoked_token_spends_nothing_of_its_players_share() {
    let server = Running::limited(patient_limits().requests_per_second(1)).await;
    let stolen = server.player("p1").await;
    server.host.post("/v1/revocations", json!({ "player": "p1" })).await.ok();
    let renewed = server.player("p1").await;
    for _ in 0..20 {
        stolen.get("/v1/me").await.fails(401, "unauthorized");
    }
    renewed.get("/v1/me").await.ok();
}

#[tokio::test]
async fn a_seats_ninth_event_stream_replaces_its_oldest() {
    let server = Running::new().await;
    let ([seat, _], mut open) = (server.duel("d1").await, Vec::new());
    for _ in 0..9 {
        open.push(seat.follow("?after=now").await);
    }
    assert_eq!(open.remove(0).next().await, None);
    seat.submit(choose("d1", "attacker", "attack")).await.ok();
    for stream in &mut open {
        assert!(stream.next().await.is_some());
    }
}

#[tokio::test]
async fn when_event_streams_run_out_those_who_have_most_give_way() {
    let server = Running::limited(patient_limits().event_streams(3)).await;
    let ([greedy, second], [third, fourth]) = (server.duel("d1").await, server.duel("d2").await);
    let mut many =
        [greedy.follow("?after=now").await, greedy.follow("?after=now").await, greedy.follow("?after=now").await];

    let _others = [second.follow("").await, third.follow("").await];
    assert_eq!([many[0].next().await, many[1].next().await], [None, None]);
    fourth.get("/v1/events").await.fails(503, "overloaded");
    let _again = greedy.follow("").await;
    assert_eq!(many[2].next().await, None);
}

#[tokio::test]
async fn a_seat_that_hoards_connections_loses_its_own_and_nobody_elses() {
    let server = Running::limited(patient_limits().connections(48)).await;
    server.duel("d1").await;
    let [greedy, modest] =
        [server.seat_token("duel/d1", "attacker").await, server.seat_token("duel/d1", "defender").await];
    let (mut one, mut hoard) = (Kept::of(&server, &modest).await, Vec::new());
    for _ in 0..60 {
        hoard.push(Kept::of(&server, &greedy).await);
    }
    for lost in hoard.drain(..48) {
        lost.until_closed().await;
    }
    assert_eq!([hoard[0].ask_as(&greedy).await, one.ask_as(&modest).await], [Some(200); 2]);
}

#[tokio::test]
async fn a_seat_whose_connections_are_all_busy_is_told_to_wait() {
    let server = Running::limited(patient_limits().connections(48)).await;
    let ([greedy, other], mut busy) = (server.duel("d1").await, Vec::new());
    let token = server.seat_token("duel/d1", "attacker").await;
    for _ in 0..12 {
        let mut kept = Kept::to(&server).await;
        let status = kept.ask("POST /v1/commands", &token, "content-length: 9\r\nexpect: 100-continue\r\n").await;
        assert_eq!(status, Some(100));
        busy.push(kept);
    }
    greedy.get("/v1/me").await.fails(429, "too_many_requests");
    other.get("/v1/me").await.ok();
    busy.pop();
    until(async || greedy.get("/v1/me").await.status == 200).await;
}

#[tokio::test]
async fn connections_without_a_token_crowd_out_none_that_has_one() {
    let server = Running::limited(patient_limits().connections(16)).await;
    let (mut idle, mut strangers) = (Kept::of(&server, HOST_TOKEN).await, Vec::new());
    for number in 0..60 {
        let mut stranger = Kept::to(&server).await;
        if number % 2 == 0 {
            stranger.ask_as("not-a-token").await;
        }
        strangers.push(stranger);
    }
    Kept::of(&server, HOST_TOKEN).await;
    assert_eq!(idle.ask_as(HOST_TOKEN).await, Some(200));
    strangers.remove(0).until_closed().await;
}

#[tokio::test]
async fn an_idle_connection_lasts_as_long_as_the_idle_timeout_says() {
    let briefly = Duration::from_millis(100);
    let hasty = Running::limited(patient_limits().idle_timeout(briefly)).await;
    let patient = Running::limited(patient_limits().read_timeout(briefly).idle_timeout(PATIENCE)).await;
    let mut kept = Kept::of(&patient, HOST_TOKEN).await;

    Kept::of(&hasty, HOST_TOKEN).await.until_closed().await;
    tokio::time::sleep(briefly).await;
    assert_eq!(kept.ask_as(HOST_TOKEN).await, Some(200));
}
