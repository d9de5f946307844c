//! How a value comes in: whose it is, what is refused, and what counts as the same command.

use serde_json::{Value, json};
use turnlog::{Caller, Hash, Name, Personal, Seat, SubmitError};
use turnlog_tests::{Faults, Site, assert_sound};

use super::{builder, c1, chat, chatting, exported, open_chat, player, say, saying, sentences};
use crate::support::{Test, assert_says, code, codes, entries, in_one_batch, submit};

on_both_stores!(
    a_retry_is_a_repeat_before_and_after_an_erasure,
    a_value_belongs_to_the_player_who_is_named_or_sends_it
);

async fn a_retry_is_a_repeat_before_and_after_an_erasure(site: &Site) -> Test {
    let faults = Faults::default();
    let world = site.open_with(faults.afflict(builder())).await;
    open_chat(&world, "c1").await;
    let send =
        |text, plain| submit(&world, saying("ann", text, json!({"plain": plain}))).sent_by(player("ann")).key("k");
    let batch =
        in_one_batch((&world, &faults), None, [send("hello", "a"), send("hello", "a"), send("other", "a")]).await;
    assert_eq!(codes(&batch), ["accepted", "repeat", "key_reused"]);
    let repeat = send("hello", "a").await?;
    assert!(repeat.is_repeat() && repeat.events()[0].describe() == "hello");
    assert_eq!(code(&send("other", "a").await), "key_reused");

    world.forget(&player("ann")).await?;
    for text in ["hello", "other"] {
        let repeat = send(text, "a").await?;
        assert!(repeat.is_repeat());
        assert_eq!(json!(repeat)["events"][0]["data"]["text"], Value::Null);
    }
    assert_eq!(code(&send("hello", "b").await), "key_reused");
    assert_eq!((entries(&world).await, world.personal(&player("ann")).await?), (3, Vec::new()));
    assert_sound(&world).await;
    Ok(())
}

async fn a_value_belongs_to_the_player_who_is_named_or_sends_it(site: &Site) -> Test {
    let world = chatting(site).await;
    let (support, seat) = (Caller::staff(player("sue"), ["support".parse()?]), Seat::new(c1(), Name::new("ann")?));
    let full = json!({"address": {"street": "Elm", "number": "7"}, "nicknames": [" A ", "B"]});
    submit(&world, saying("ann", "by her seat", full)).sent_by(seat).await?;
    submit(&world, saying("bob", "about her", json!({"about": "ann"}))).sent_by(support.clone()).await?;
    say(&world, "bob", "his own").await?;
    say(&world, "ann", "only tried").dry_run().await?;
    for caller in [Caller::host(), support] {
        let nobodys = submit(&world, saying("ann", "nobody's", json!({}))).sent_by(caller).await;
        assert_says(nobodys.unwrap_err(), "neither names its player nor comes from one");
    }

    let kept = world.personal(&player("ann")).await?;
    let kept: Vec<_> = kept.iter().map(|kept| json!([kept.position, kept.command, kept.field, kept.value])).collect();
    let expected = json!([
        [2, "chat.say", "text", "by her seat"],
        [2, "chat.say", "address", {"street": "Elm", "number": 7}],
        [2, "chat.say", "nicknames.0", "A"],
        [2, "chat.say", "nicknames.1", "B"],
        [3, "chat.say", "text", "about her"],
    ]);
    assert_eq!(json!(kept), expected);
    assert_eq!((world.personal(&player("bob")).await?.len(), world.personal(&player("sue")).await?.len()), (1, 0));
    Ok(())
}

#[tokio::test]
async fn input_is_always_a_value_and_never_a_handle() -> Test {
    let site = Site::file();
    let world = chatting(&site).await;
    let position = say(&world, "ann", "private").await?.position();
    let stored: Value = serde_json::from_str(world.entry(position).await?.unwrap().command())?;
    let handle = stored["text"].as_str().unwrap();
    let in_words = format!("look: {}", handle.replace('=', "~"));
    for (more, words) in [
        (json!({"text": handle}), "never their handles"),
        (json!({"text": in_words}), "never their handles"),
        (json!({"plain": handle}), "never their handles"),
        (json!({"plain": in_words.to_uppercase()}), "never their handles"),
        (json!({"plain": format!(" {handle}")}), "never their handles"),
        (json!({"plain": handle.get(..20).unwrap()}), "never their handles"),
        (json!({"type": "_personal.forget"}), "unknown type"),
        (json!({"text": null}), "missing field `text`"),
        (json!({"nicknames": [null]}), "cannot be null"),
        (json!({"nicknames": [""]}), "1 to 128 characters"),
        (json!({"address": {"street": "Elm"}}), "number"),
    ] {
        let refused = submit(&world, saying("bob", "x", more)).sent_by(player("bob")).await.unwrap_err();
        assert!(matches!(refused, SubmitError::Invalid(_)), "{refused}");
        assert_says(refused, words);
    }
    let typed = |text| chat::Say {
        chat: c1().id_of().unwrap(),
        seat: Name::literal("bob"),
        about: Some(player("bob")),
        text,
        address: None,
        nicknames: Vec::new(),
        plain: String::new(),
    };
    assert!(matches!(world.submit(typed(serde_json::from_value(handle.into())?)).await, Err(SubmitError::Invalid(_))));

    // Text that only spells a handle's escape is plain text.
    let spelled = json!(in_words).to_string();
    submit(&world, saying("bob", &spelled, json!({"plain": spelled}))).sent_by(player("bob")).await?;
    world.submit(typed(Personal::new("typed".to_owned()))).await?;
    assert_eq!(sentences(&world).await, ["private", &spelled, "typed"]);
    assert_eq!(world.state::<chat::Chat>("c1").await?.messages[1].plain, spelled);
    Ok(())
}

#[tokio::test]
async fn nothing_in_the_log_lets_anybody_test_a_guess() -> Test {
    let site = Site::file();
    let world = chatting(&site).await;
    let mut digests = Vec::new();
    for _ in 0..2 {
        let position = say(&world, "ann", "the same").await?.position();
        let entry = world.entry(position).await?.unwrap();
        assert_eq!(entry.seed(), None);
        digests.push(entry.command().rsplit(':').find(|part| part.len() > 64).unwrap().get(..64).unwrap().to_owned());
    }
    assert_ne!(digests[0], digests[1]);
    let before = exported(&world).await;
    let salt = before.split(r#""salt":""#).nth(1).unwrap().get(..64).unwrap();
    let (owner, digest) = (Hash::of(&[b"ann"]), Hash::of(&[salt.as_bytes(), b"ann\n\"the same\""]));
    assert_says(&before, &format!(r#""text":"\u001fpersonal=2:1:{owner:.16}:{digest}""#));

    world.forget(&player("ann")).await?;
    assert!(!exported(&world).await.contains(salt));
    assert_eq!(super::erasing::files_with(site.folder(), salt), [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_refusal_shows_neither_a_value_nor_a_handle() -> Test {
    let site = Site::file();
    let world = chatting(&site).await;
    submit(&world, json!({"type": "chat.close", "chat": "c1"})).await?;
    let refused = json!(say(&world, "ann", "late").await.unwrap_err());
    assert_eq!(refused["message"], "it is too late to say (personal)");
    assert_eq!(refused["details"], json!({"text": null}));
    assert_eq!(world.personal(&player("ann")).await?, []);
    Ok(())
}
