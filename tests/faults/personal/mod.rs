//! Personal values, and forgetting a player.

mod auditing;
mod chat;
mod copies;
mod erasing;
mod holding;
mod input;
mod showing;

use serde_json::{Value, json};
use turnlog::{AnyRefusal, PlayerId, StreamId, Submission, World, WorldBuilder};
use turnlog_tests::Site;

use crate::support::submit;

fn builder() -> WorldBuilder {
    Site::builder().rules::<chat::Chats>().projection::<chat::Quote>().snapshot_every(2)
}

fn player(id: &str) -> PlayerId {
    id.parse().unwrap()
}

fn c1() -> StreamId {
    "chat/c1".parse().unwrap()
}

async fn open_chat(world: &World, chat: &str) {
    submit(world, json!({"type": "chat.open", "chat": chat, "players": ["ann", "bob"]})).await.unwrap();
}

/// A world in which Ann and Bob sit at `c1`.
async fn chatting(site: &Site) -> World {
    let world = site.open_with(builder()).await;
    open_chat(&world, "c1").await;
    world
}

/// What `seat` says in `c1`, with these fields besides.
fn saying(seat: &str, text: &str, more: Value) -> Value {
    let mut command = json!({"type": "chat.say", "chat": "c1", "seat": seat, "text": text});
    command.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    command
}

fn say(world: &World, seat: &str, text: &str) -> Submission<AnyRefusal> {
    submit(world, saying(seat, text, json!({}))).sent_by(player(seat))
}

async fn sentences(world: &World) -> Vec<String> {
    let lines = world.query(turnlog::HistoryLine::of(c1())).await.unwrap();
    lines.iter().skip(1).map(|line| line.text().to_owned()).collect()
}

async fn exported(world: &World) -> String {
    String::from_utf8(world.export(Vec::new()).await.unwrap()).unwrap()
}
