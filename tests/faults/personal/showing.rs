//! Who is shown a value, and what they read once it is gone.

use std::sync::{Arc, mpsc};

use serde_json::{Value, json};
use turnlog::{Live, LiveUpdate, Name, Query, SigningKey, Viewer, World};
use turnlog_runtime::{Registry, Sandbox};
use turnlog_tests::{Faults, Site, assert_sound, eventually};

use super::{
    builder, c1,
    chat::{Address, Chat, ChatEvent, Quote},
    chatting, open_chat, player, say, saying, sentences,
};
use crate::support::{Test, hit, listening, submit};

on_both_stores!(
    views_sentences_and_rows_show_a_value_until_it_is_erased,
    a_secret_value_is_shown_only_to_those_who_may_see_the_secret,
    what_was_read_ahead_or_shared_does_not_outlast_another_processs_erasure,
    a_long_query_has_every_value_once,
    a_timer_passes_on_a_value_that_has_been_erased,
);

const AWKWARD: &str = "\"Zoë\" \\ 100% \0\n\u{1f}<b>😀 ";

async fn views_sentences_and_rows_show_a_value_until_it_is_erased(site: &Site) -> Test {
    let world = chatting(site).await;
    let accepted = say(&world, "ann", AWKWARD).await?;
    say(&world, "bob", "hi").await?;
    assert_eq!(json!(accepted)["events"][0]["data"]["text"], AWKWARD);

    for value in [Some(AWKWARD), None] {
        let words = value.unwrap_or("(erased)");
        let state = world.state::<Chat>("c1").await?;
        assert_eq!(state.messages[0].text.value().map(String::as_str), value);
        assert_eq!(state.headline, format!("ann: {words}"));
        let situation = world.situation(c1()).of("bob").await?;
        let past = world.state_json(c1()).at(accepted.position()).await?;
        for view in [json!(state), json!(past), situation.view()?] {
            assert_eq!((&view["messages"][0]["text"], &view["headline"]), (&json!(value), &json!(state.headline)));
        }

        assert_eq!(sentences(&world).await, [words, "hi"]);
        let rows = world.query(Query::<Quote>::all()).await?;
        assert_eq!(rows[0].text.value().map(String::as_str), value);
        assert_eq!(rows[0].sentence, format!("ann said {words}"));
        assert_eq!(world.rank(Query::<Quote>::all(), 2).await?.unwrap().row.text.to_string(), words);
        assert_eq!(json!(world.query_table("quotes").page().await?.rows)[0]["text"], json!(value));

        let event = world.subscribe().after(1).next().await.unwrap()?;
        let Some(ChatEvent::Said(message)) = event.of::<Chat>() else { panic!("{event:?}") };
        assert_eq!(message.text.value().map(String::as_str), value);
        let event: Value = serde_json::from_str(event.json())?;
        assert_eq!((&event["text"], &event["data"]["text"]), (&json!(words), &json!(value)));
        world.forget(&player("ann")).await?;
    }
    say(&world, "ann", "I am back").await?;
    assert_eq!(sentences(&world).await, ["(erased)", "hi", "I am back"]);
    assert_sound(&world).await;
    Ok(())
}

async fn a_secret_value_is_shown_only_to_those_who_may_see_the_secret(site: &Site) -> Test {
    let world = chatting(site).await;
    let address = Address { street: "Elm".to_owned(), number: 7 };
    let accepted = submit(&world, saying("ann", "hi", json!({"address": address}))).sent_by(player("ann")).await?;
    assert_eq!(json!(accepted)["events"][0]["data"]["address"], json!(address));
    let seat = |name| Viewer::seat(&c1().id_of::<Chat>().unwrap(), Name::literal(name));
    for (viewer, sees) in [(Viewer::Public, false), (seat("bob"), false), (seat("ann"), true), (Viewer::Operator, true)]
    {
        let event = world.subscribe().after(1).seen_by(viewer.clone()).next().await.unwrap()?;
        assert_eq!(json!(event)["data"]["address"], json!(sees.then_some(&address)), "{viewer:?}");
        let state = world.state::<Chat>("c1").seen_by(viewer.clone()).await?;
        let typed = state.messages[0].address.as_ref().and_then(|address| address.expose()?.value());
        assert_eq!(typed, (viewer == Viewer::Operator).then_some(&address));
        assert_eq!(json!(state)["messages"][0]["address"], json!(typed));
    }
    assert_eq!(json!(world.query_table("history").await?)[1]["data"]["address"], Value::Null);
    assert_eq!(world.query(Query::<Quote>::all()).await?[0].address, Some(address.into()));
    Ok(())
}

async fn next_headline(live: &mut Live) -> String {
    let LiveUpdate::View(view) = eventually(live.next()).await.unwrap().unwrap() else { panic!("it is no view") };
    let shown: Value = serde_json::from_str(view.json()).unwrap();
    assert_eq!(shown["view"], view.situation().view::<Value>().unwrap());
    shown["view"]["headline"].as_str().unwrap().to_owned()
}

async fn what_was_read_ahead_or_shared_does_not_outlast_another_processs_erasure(site: &Site) -> Test {
    let (world, other) = (chatting(site).await, site.open_with(builder()).await);
    let mut prompt = listening(world.subscribe(), &world).await;
    let mut slow = listening(world.subscribe(), &world).await;
    for text in ["one", "two"] {
        say(&world, "ann", text).await?;
        assert_eq!(eventually(prompt.next()).await.unwrap()?.describe(), text);
    }
    let mut paging = world.subscribe().after(1);
    assert_eq!(paging.next().await.unwrap()?.describe(), "one");
    let mut live = world.live().player(player("bob")).await?;
    assert_eq!(next_headline(&mut live).await, "ann: one");

    other.forget(&player("ann")).await?;
    assert_eq!(next_headline(&mut live).await, "ann: (erased)");
    assert_eq!(paging.next().await.unwrap()?.describe(), "(erased)");
    assert!(!slow.next().await.unwrap()?.json().contains("one"));
    Ok(())
}

async fn a_long_query_has_every_value_once(site: &Site) -> Test {
    let world = chatting(site).await;
    for number in 0..6 {
        say(&world, "ann", &format!("text {number}")).await?;
    }
    let history = world.query_table("history");
    for query in [history.clone(), history.clone().descending("position").offset(1).limit(3), history.limit(2)] {
        let (sender, rows) = mpsc::channel();
        query.clone().for_each_row(move |row| sender.send(row).map_err(std::io::Error::other)).await?;
        let rows = json!(Vec::from_iter(rows.try_iter()));
        assert!(rows[1]["text"].as_str().unwrap().starts_with("text "));
        assert_eq!(rows, json!(query.await?));
    }
    Ok(())
}

async fn a_timer_passes_on_a_value_that_has_been_erased(site: &Site) -> Test {
    let world = chatting(site).await;
    submit(&world, saying("ann", "farewell", json!({"plain": "bye"}))).sent_by(player("ann")).await?;
    let position = world.forget(&player("ann")).await?.position();
    let mut events = world.subscribe().after(position);
    tokio::select! {
        closed = eventually(events.next()) => assert_eq!(closed.unwrap()?.describe(), "It closed with “(erased)”"),
        _ = world.keep_time() => panic!("it has stopped keeping time"),
    }
    assert_sound(&world).await;
    Ok(())
}

#[tokio::test]
async fn a_receipt_holds_handles_only_and_outlasts_the_erasure() -> Test {
    let key = SigningKey::generate("example.org/chat")?;
    let world = builder().key(key.clone()).in_memory().await?;
    open_chat(&world, "c1").await;
    submit(&world, saying("ann", "Marker", json!({"address": {"street": "Marker", "number": 1}})))
        .sent_by(player("ann"))
        .await?;
    submit(&world, json!({"type": "chat.close", "chat": "c1"})).await?;
    let receipt = world.receipt(c1()).of("ann").await?;
    assert!(receipt.to_string().contains("personal=2:2:") && !receipt.to_string().contains("Marker"));

    world.forget(&player("ann")).await?;
    assert_eq!(world.receipt(c1()).of("ann").await?.to_string(), receipt.to_string());
    assert!(world.audit().trust(key.public_key()).receipt(receipt).await?.is_clean());
    Ok(())
}

async fn reads_of_values(faults: &Faults, work: impl Future<Output = ()>) -> usize {
    let before = faults.personal_reads();
    work.await;
    faults.personal_reads() - before
}

#[tokio::test]
async fn values_are_read_only_where_there_are_any_and_once_for_all_live_views() -> Test {
    let faults = Faults::default();
    let world: World = faults.afflict(builder()).in_memory().await?;
    for id in ["ann", "bob"] {
        world.submit(turnlog::character::Create::new(id)?).await?;
    }
    let plain = async {
        hit(&world, 1).key("k").await.unwrap();
        hit(&world, 1).key("k").await.unwrap();
        world.state_json("character/bob".parse::<turnlog::StreamId>().unwrap()).await.unwrap();
        world.subscribe().next().await.unwrap().unwrap();
        assert_sound(&world).await;
    };
    assert_eq!(reads_of_values(&faults, plain).await, 0);

    open_chat(&world, "c1").await;
    say(&world, "ann", "hi").await?;
    let watch = async {
        for _ in 0..5 {
            assert_eq!(next_headline(&mut world.live().player(player("bob")).await.unwrap()).await, "ann: hi");
        }
    };
    assert_eq!(reads_of_values(&faults, watch).await, 1);
    Ok(())
}

#[test]
fn a_timer_passes_on_plain_text_as_it_is() {
    let registry = {
        let mut registry = Registry::default();
        registry.add_rules::<super::chat::Chats>();
        Arc::new(registry)
    };
    let mut world = Sandbox::new(registry.clone());
    let open = json!({"type": "chat.open", "chat": "c1", "players": ["ann"]});
    for command in [open, saying("ann", "hi", json!({"about": "ann", "plain": "bye now"}))] {
        world.submit(&registry.request_from_json(&command.to_string(), 1).unwrap(), [0; 32].into()).unwrap();
    }
    let (stream, due) = world.next_timer().unwrap().unwrap();
    let request = world.reach(&stream, &due).unwrap();
    assert_eq!(world.submit(&request, [0; 32].into()).unwrap()[0].data, r#"{"last_words":"bye now"}"#);
}
