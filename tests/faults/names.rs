//! Names stay text in SQL.

use serde_json::json;
use turnlog::{
    HistoryLine, Id,
    character::{Character, Create},
    factions::Membership,
};
use turnlog_tests::{Site, assert_sound};

use crate::support::{Test, submit};

on_both_stores!(names_that_mean_something_in_sql_stay_text, a_search_folds_case_and_form_as_names_do);

const NAMES: [&str; 16] = [
    "plain",
    "O'Brien",
    "'; DROP TABLE entries; --",
    "x' OR '1'='1",
    r#"say "hi""#,
    r#"":1,"plain"#,
    r"back\slash\",
    r"\u0070lain",
    "<script>alert(1)</script>",
    "100%",
    "p_ain",
    "no!",
    "a/b/../c",
    "=1+1",
    "$1 ?2 :three",
    "Åke 🐉",
];

async fn names_that_mean_something_in_sql_stay_text(site: &Site) -> Test {
    // Without a cache, each name is also looked up among the snapshots and the events.
    let world = site.open_with(Site::builder().cache_bytes(0).snapshot_every(2)).await;
    let join = |name: &str| submit(&world, json!({"type": "character.join", "character": name, "faction": name}));
    for name in NAMES {
        submit(&world, json!({"type": "character.create", "character": name})).await?;
        join(name).key(name).actor(name).meta(json!({name: name})).await?;
    }
    for name in NAMES {
        let id = Id::<Character>::new(name)?;
        assert!(join(name).key(name).await?.is_repeat(), "{name}");
        assert_eq!(json!(world.state::<Character>(name).await?)["factions"], json!([name]));
        assert_eq!(world.query(HistoryLine::of(id.clone())).await?.len(), 2, "{name}");
        assert_eq!(world.log().stream(id.clone()).first(9).await?.len(), 2, "{name}");
        assert_eq!(world.log().of_type(name).first(9).await?.len(), 0, "{name}");
        assert_eq!(world.query_table("levels").equal("name", name).await?.len(), 1, "{name}");
        assert!(world.query_table("levels").ascending(name).await.is_err() && world.query_table(name).await.is_err());

        let members = world.query(Membership::of_faction(name)?).await?;
        assert_eq!(Vec::from_iter(members.iter().map(Membership::character)), [&id]);
        let entries = world.log().actor(name.parse()?).first(9).await?;
        assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.key())), [Some(name)]);
    }
    for part in NAMES.into_iter().chain(["%", "_", "!", "\\", "'", "character"]) {
        let mut expected =
            Vec::from_iter(NAMES.into_iter().filter(|name| name.to_lowercase().contains(&part.to_lowercase())));
        expected.sort_unstable();
        let listed = world.list("character").containing(part).await?;
        assert_eq!(Vec::from_iter(listed.iter().map(|stream| &stream.id)), expected);
    }
    assert_sound(&world).await;
    Ok(())
}

async fn a_search_folds_case_and_form_as_names_do(site: &Site) -> Test {
    let world = site.open().await;
    // More ids than one step of a search reads, between the first hit and the others.
    let fillers = (0..2100).map(|number| format!("filler-{number}"));
    let mut pending = Vec::new();
    for id in fillers.chain(["Café", "Ночь", "ПОЛНОЧЬ", "ΟΔΟΣΑ", "the CAFÉ"].map(String::from)) {
        pending.push(world.submit(Create::new(id)?).enqueue().await);
    }
    for created in pending {
        created.await?;
    }
    let ids =
        async |listing: turnlog::Listing| Vec::from_iter(listing.await.unwrap().into_iter().map(|found| found.id));
    let search = |text: &str| world.list("character").containing(text);
    assert_eq!(ids(search("ночь")).await, ["Ночь", "ПОЛНОЧЬ"]);
    assert_eq!(ids(search("cafe\u{301}")).await, ["Café", "the CAFÉ"]);
    assert_eq!(ids(search("ΟΔΟΣ")).await, ["ΟΔΟΣΑ"]);
    assert_eq!(ids(search("é").limit(1)).await, ["Café"]);
    assert_eq!(ids(search("é").after("Café")).await, ["the CAFÉ"]);
    assert_eq!(ids(search("FILLER")).await.len(), 2100);
    Ok(())
}
