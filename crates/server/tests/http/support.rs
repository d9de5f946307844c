//! A running server, and what several tests do with it.

use std::{net::SocketAddr, path::Path, time::Duration};

use serde_json::{Value, json};
use tokio::{sync::oneshot, task::JoinHandle};
use turnlog::World;
use turnlog_server::{Limits, Server, Token};

use crate::client::Client;

pub(crate) const HOST_TOKEN: &str = "host-token-for-tests";
pub(crate) const VIEWER_TOKEN: &str = "viewer-token-for-tests";
pub(crate) const SEED: &str = "5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed5eed";

/// Long enough for the busiest machine.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Running {
    pub(crate) world: World,
    pub(crate) address: SocketAddr,
    pub(crate) host: Client,
    pub(crate) viewer: Client,
    pub(crate) stranger: Client,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

pub(crate) fn patient_limits() -> Limits {
    Limits::default()
        .requests_per_second(100_000)
        .read_timeout(PATIENCE)
        .write_timeout(PATIENCE)
        .shutdown_timeout(PATIENCE)
}

impl Running {
    pub(crate) async fn new() -> Self {
        Self::on(World::in_memory().await.unwrap(), |server| server).await
    }

    pub(crate) async fn limited(limits: Limits) -> Self {
        Self::on(World::in_memory().await.unwrap(), |server| server.limits(limits)).await
    }

    pub(crate) async fn on(world: World, adjust: impl FnOnce(Server) -> Server) -> Self {
        let server = Server::new(world.clone(), Token::new(HOST_TOKEN).unwrap())
            .viewer_token(Token::new(VIEWER_TOKEN).unwrap())
            .limits(patient_limits());
        let listening = adjust(server).bind("127.0.0.1:0").await.unwrap();
        let (address, (stop, stopped)) = (listening.address(), oneshot::channel());
        let task = tokio::spawn(listening.run(async { drop(stopped.await) }));
        let stranger = Client::new(address);
        let [host, viewer] = [HOST_TOKEN, VIEWER_TOKEN].map(|token| bearing(&stranger, token));
        Self { world, address, host, viewer, stranger, stop, task }
    }

    pub(crate) async fn stop(self) -> World {
        self.stop.send(()).unwrap();
        eventually(self.task).await.unwrap();
        self.world
    }

    pub(crate) fn bearing(&self, token: &str) -> Client {
        bearing(&self.stranger, token)
    }

    pub(crate) async fn seat_token(&self, stream: &str, seat: &str) -> String {
        let issued = self.host.post("/v1/seats", json!({ "stream": stream, "seat": seat })).await.ok();
        issued["token"].as_str().unwrap().to_owned()
    }

    pub(crate) async fn player(&self, player: &str) -> Client {
        self.staff(player, &[]).await
    }

    pub(crate) async fn staff(&self, player: &str, roles: &[&str]) -> Client {
        let issued = self.host.post("/v1/tokens", json!({ "player": player, "roles": roles })).await.ok();
        self.bearing(issued["token"].as_str().unwrap())
    }

    /// Starts a duel that waits for both players at once, and gives the attacker's seat and the defender's.
    pub(crate) async fn duel(&self, id: &str) -> [Client; 2] {
        self.duel_between(id, &id.chars().take(20).collect::<String>()).await
    }

    /// Like [`Running::duel`], with troops whose ids end in `troops`.
    pub(crate) async fn duel_between(&self, id: &str, troops: &str) -> [Client; 2] {
        let [attacker, defender] = ["shu", "wei"].map(|force| format!("{force}-{troops}"));
        for (troop, force) in [(&attacker, "Shu"), (&defender, "Wei")] {
            let general =
                json!({ "name": format!("General of {force}"), "strength": 80, "intelligence": 60, "command": 70 });
            let muster =
                json!({ "type": "troop.muster", "troop": troop, "force": force, "general": general, "player": true });
            self.host.submit(muster).await.ok();
        }
        let start = json!({
            "type": "duel.start", "duel": id, "attacker": attacker, "defender": defender, "seed": SEED,
            "decision_seconds": 3600, "tuning": { "decide_first": true },
        });
        self.host.submit(start).await.ok();
        let stream = format!("duel/{id}");
        [
            self.bearing(&self.seat_token(&stream, "attacker").await),
            self.bearing(&self.seat_token(&stream, "defender").await),
        ]
    }

    pub(crate) async fn finish_duel(&self, id: &str) -> Value {
        self.host.submit(json!({ "type": "duel.play", "duel": id, "auto": true })).await.ok()
    }

    pub(crate) async fn last_entry(&self) -> Value {
        let after = self.world.head().await.unwrap().position().previous();
        self.host.get(&format!("/v1/log?after={after}")).await.ok()["items"][0]["entry"].clone()
    }
}

fn bearing(client: &Client, token: &str) -> Client {
    client.with("authorization", &format!("Bearer {token}"))
}

pub(crate) fn choose(duel: &str, side: &str, decision: &str) -> Value {
    json!({ "type": "duel.choose", "duel": duel, "side": side, "decision": decision })
}

pub(crate) fn create(character: &str) -> Value {
    json!({ "type": "character.create", "character": character })
}

/// `object` with one more field.
pub(crate) fn and(mut object: Value, field: &str, value: impl Into<Value>) -> Value {
    object[field] = value.into();
    object
}

/// One field of each item of a page.
pub(crate) fn column(page: &Value, field: &str) -> Value {
    page["items"].as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// Changes stored events, as somebody with the database file could.
pub(crate) fn tamper(path: &Path, change: &str) {
    let sql = format!("DROP TRIGGER events_refuse_update; UPDATE events SET {change}");
    rusqlite::Connection::open(path).unwrap().execute_batch(&sql).unwrap();
}

/// Turns a wait that would never end into a failure. It measures nothing.
pub(crate) async fn eventually<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(PATIENCE, work).await.unwrap()
}

pub(crate) async fn until(holds: impl AsyncFn() -> bool) {
    eventually(async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    })
    .await;
}
