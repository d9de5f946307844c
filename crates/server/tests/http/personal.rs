//! What is kept of a player, and forgetting it.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use turnlog::{
    Aggregate, Changes, Command, Context, Event, Id, Impossible, LoadError, Loader, Personal, Registrar, RuleSet,
    Senders, Vacant, Viewer, World, WorldBuilder,
};
use turnlog_server::Staff;

use crate::support::{Running, column};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Badge {
    name: Personal<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum BadgeEvent {
    Printed { name: Personal<String> },
}

impl Event for BadgeEvent {
    fn describe(&self) -> String {
        let Self::Printed { name } = self;
        format!("{name} got a badge")
    }
}

impl Aggregate for Badge {
    const KIND: &'static str = "badge";
    type Event = BadgeEvent;
    type View = Self;

    fn begin(BadgeEvent::Printed { name }: &BadgeEvent) -> Result<Self, Impossible> {
        Ok(Self { name: name.clone() })
    }

    fn evolve(&mut self, _: &BadgeEvent) -> Result<(), Impossible> {
        Err(Impossible::new("it is printed once"))
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Print {
    badge: Id<Badge>,
    name: Personal<String>,
}

#[derive(Debug, Serialize, thiserror::Error)]
enum Never {}

impl Command for Print {
    const TYPE: &'static str = "badge.print";
    type Rules = Badge;
    type Scene = Vacant<Badge>;

    fn senders(&self, _: u32) -> Senders {
        Senders::any_player()
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.badge)
    }

    fn decide(&self, badge: &Self::Scene, _: &Context) -> Result<Changes, Never> {
        Ok(Changes::to(badge, [BadgeEvent::Printed { name: self.name.clone() }]))
    }
}

impl RuleSet for Badge {
    const NAME: &'static str = "badges";
    const VERSION: u32 = 1;
    type Refusal = Never;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate_with_schema::<Self>().command_with_schema::<Print>();
    }
}

fn worlds() -> WorldBuilder {
    World::builder().rules::<Badge>()
}

#[tokio::test]
async fn a_granted_role_reads_what_is_kept_and_forgets_the_player_with_their_tokens() {
    let privacy = Staff::role("privacy").reads_personal_data().forgets_players();
    let server = Running::on(worlds().in_memory().await.unwrap(), |server| server.staff(privacy)).await;
    let (player, staff, path) =
        (server.player("a/b").await, server.staff("s1", &["privacy"]).await, "/v1/players/a%2Fb");
    player.submit(json!({ "type": "badge.print", "badge": "b1", "name": "Ann" })).await.ok();
    assert_eq!(column(&staff.get(path).await.ok(), "value"), json!(["Ann"]));
    assert_eq!(server.viewer.follow("?after=0").await.next().await.unwrap()["text"], "Ann got a badge");

    assert_eq!(staff.send("DELETE", path, "").await.ok()["events"][1]["type"], "_personal.forgotten");
    assert_eq!(server.last_entry().await["actor"], "s1");
    assert_eq!(player.get("/v1/me").await.status, 401);
    assert_eq!(staff.get(path).await.ok(), json!({ "player": "a/b", "items": [] }));
    assert_eq!(server.host.get("/v1/streams/badge/b1").await.ok(), json!({ "name": null, "version": 1 }));
    assert_eq!(
        column(&server.host.get("/v1/streams/badge/b1/history").await.ok(), "text"),
        json!(["(erased) got a badge"])
    );
    staff.send("DELETE", "/v1/players/%00", "").await.fails(400, "invalid");

    let schemas = &server.viewer.get("/openapi.json").await.ok()["components"]["schemas"];
    assert_eq!(schemas["badge.print"]["properties"]["name"], json!({ "type": "string", "x-personal": true }));
    assert!(schemas.to_string().contains(r#"{"anyOf":[{"type":"string"},{"type":"null"}],"x-personal":true}"#));
}

#[tokio::test]
async fn an_erasure_that_a_reader_holds_up_is_unfinished_until_it_is_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let (path, hasty) = (folder.path().join("world.db"), worlds().storage_timeout(Duration::from_millis(50)));
    let server = Running::on(hasty.catch_up_every(None).open(&path).await.unwrap(), |server| server).await;
    let reader = rusqlite::Connection::open(&path).unwrap();
    reader.execute_batch("BEGIN; SELECT count(*) FROM personal").unwrap();
    server.host.send("DELETE", "/v1/players/p1", "").await.fails(503, "unfinished");
    reader.execute_batch("COMMIT").unwrap();
    server.host.send("DELETE", "/v1/players/p1", "").await.ok();
}
