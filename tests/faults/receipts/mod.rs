//! What a receipt holds, what it is signed over, and what becomes of it on its way.

mod disputes;
mod later_release;
mod wager;

use serde_json::{Value, json};
use turnlog::{
    Error, KeptHead, MatchReceipt, PublicKey, SigningKey, StreamId, TrustedKey, World, WorldBuilder, character::Create,
};
use turnlog_tests::Site;

use crate::{seals::forge, support::Test};

on_both_stores!(a_receipt_holds_what_its_seat_saw_and_no_hash_of_the_chain, nothing_is_signed_over_a_forged_entry);

const CLIENT_TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/server/client/test");

fn new_key() -> SigningKey {
    SigningKey::generate("example.org/arena").unwrap()
}

fn with(key: &SigningKey) -> WorldBuilder {
    Site::builder().rules::<wager::Wagers>().key(key.clone())
}

fn w1() -> StreamId {
    "wager/w1".parse().unwrap()
}

/// Five entries, of which the second is of another stream.
fn script() -> [Value; 5] {
    let shake = |seat, nonce| json!({"type": "wager.shake", "wager": "w1", "seat": seat, "nonce": nonce});
    [
        json!({"type": "wager.open", "wager": "w1", "stake": 10, "key": "private-key", "meta": {"private": 1}}),
        json!({"type": "character.create", "character": "private"}),
        shake("Bob", "tails"),
        shake("Åke", "heads"),
        json!({"type": "wager.settle", "wager": "w1"}),
    ]
}

async fn play(world: &World, commands: &[Value]) {
    for command in commands {
        world.submit_json(command.to_string()).await.unwrap();
    }
}

async fn played(key: &SigningKey) -> World {
    let world = with(key).in_memory().await.unwrap();
    play(&world, &script()).await;
    world
}

async fn a_receipt_holds_what_its_seat_saw_and_no_hash_of_the_chain(site: &Site) -> Test {
    let (key, script) = (new_key(), script());
    let world = site.open_with(with(&key)).await;
    play(&world, &script[..4]).await;
    assert!(matches!(world.receipt(w1()).await, Err(Error::NotEnded(_))));
    play(&world, &script[4..]).await;

    let (own, public) = (world.receipt(w1()).of("åke").await?, world.receipt(w1()).await?);
    let shown = |receipt: &MatchReceipt| -> Vec<_> {
        receipt.verify([key.public_key()]).unwrap().dice[0].draws.iter().map(|draw| draw.was_shown).collect()
    };
    assert_eq!(shown(&own), [true, false, false, true, true, true]);
    assert_eq!(shown(&public), [false, false, false, false, true, true]);
    let verified = own.verify([key.public_key()])?;
    assert_eq!(json!(verified.dice[0].nonces), json!({"Åke": "heads", "Bob": "tails", "Eve": ""}));
    assert_eq!(json!([verified.seat.as_ref(), verified.outcome.winner()]), json!(["Åke", "Bob"]));

    let text = own.note().unverified_text();
    assert!(text.is_ascii() && !text.contains("private"), "{text}");
    assert_eq!(serde_json::from_str::<Value>(text)?["events"].as_array().unwrap().len(), 13);
    let export = String::from_utf8(world.export(Vec::new()).await?)?;
    let lines: Vec<Value> = export.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let kept: Vec<_> =
        lines.iter().flat_map(|line| [&line["hash"], &line["entry"]["seed"]]).filter_map(Value::as_str).collect();
    assert!(kept.len() == 6 && kept.iter().all(|digits| !text.contains(digits)));
    Ok(())
}

async fn nothing_is_signed_over_a_forged_entry(site: &Site) -> Test {
    let (key, script) = (new_key(), script());
    let world = site.open_with(with(&key)).await;
    play(&world, &script).await;
    let unvouched = async || match world.receipt(w1()).await {
        Err(Error::NotSealed { position, .. }) => Some(position.get()),
        other => other.map(|_| None).unwrap(),
    };
    forge(site, "DELETE FROM seals WHERE position = 2");
    assert_eq!(unvouched().await, None, "another stream's entries are not even read");
    forge(site, "DELETE FROM seals WHERE position = 4");
    assert_eq!(unvouched().await, Some(4));
    forge(site, r#"UPDATE events SET data = replace(data, '"stake":10', '"stake":99') WHERE position = 1"#);
    assert_eq!(unvouched().await, Some(1));
    Ok(())
}

#[tokio::test]
async fn a_receipt_and_a_head_do_not_pass_for_each_other() -> Test {
    let world = played(&new_key()).await;
    let (head, receipt) = (world.signed_head().await?, world.receipt(w1()).await?);
    assert!(head.to_string().parse::<MatchReceipt>().unwrap_err().to_string().contains("no receipt"));
    assert!(MatchReceipt::try_from(head.note().unwrap().clone()).is_err());
    assert!(KeptHead::try_from(receipt.note().clone()).is_err());
    Ok(())
}

#[tokio::test]
async fn only_a_key_that_was_in_force_counts() -> Test {
    let (key, script) = (new_key(), script());
    let world = with(&key).in_memory().await?;
    play(&world, &script[..4]).await;
    let before = world.head().await?;
    play(&world, &script[4..]).await;
    world.submit(Create::new("later")?).await?;
    let (receipt, after) = (world.receipt(w1()).await?, world.head().await?);
    let retired = |head| [TrustedKey::retired(key.public_key().clone(), head)];
    assert_eq!(receipt.verify(retired(after))?.signer.retired_at(), Some(after));
    assert!(receipt.verify(retired(before)).unwrap_err().to_string().contains("retired"));
    assert!(receipt.verify([new_key().public_key()]).is_err());
    Ok(())
}

#[tokio::test]
async fn a_receipt_outlasts_saving_and_mailing_but_no_change() -> Test {
    let key = new_key();
    let receipt = played(&key).await.receipt(w1()).of("Åke").await?;
    let text = receipt.to_string();
    let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let copies = [
        format!("\u{feff}\n{text}\n\n"),
        format!("> {}", text.replace('\n', " \r\n> ")),
        text.replace('—', "â€”").trim_end().to_owned(),
        text.replace(' ', "\u{a0}"),
        json!({"note": text}).to_string(),
    ];
    for saved in copies.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(MatchReceipt::from_saved(saved)?, receipt);
    }
    let verifies =
        |bytes: &[u8]| MatchReceipt::from_saved(bytes).and_then(|read| read.verify([key.public_key()])).is_ok();
    for at in (0..text.find("\n\n").unwrap()).step_by(37) {
        let mut bytes = text.clone().into_bytes();
        bytes[at] ^= 1;
        assert!(!verifies(&bytes) && !verifies(&text.as_bytes()[..at]), "{at}");
    }
    Ok(())
}

#[test]
fn a_receipt_that_was_saved_long_ago_still_verifies() -> Test {
    let key: PublicKey = std::fs::read_to_string(format!("{CLIENT_TESTS}/wager.pub"))?.parse()?;
    let receipt = MatchReceipt::from_saved(std::fs::read(format!("{CLIENT_TESTS}/wager.receipt"))?)?;
    assert_eq!(receipt.verify([key])?.dice[0].draws.len(), 6);
    Ok(())
}
