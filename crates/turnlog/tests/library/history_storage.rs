//! On SQLite the history keeps only what the log lacks, and reads like a table all the same.

use rusqlite::Connection;
use turnlog::{History, HistoryLine, Readers, World, character};

use crate::support::{Scratch, Test, start_duel};

fn texts(scratch: &Scratch, sql: &str) -> rusqlite::Result<Vec<String>> {
    Connection::open(&scratch.path)?.prepare(sql)?.query_map([], |row| row.get(0))?.collect()
}

const KIND: &str = "SELECT type FROM sqlite_schema WHERE name = 'view_history'";
const ROWS: &str = "SELECT json_array(stream, version, position, time, type, text, data) FROM view_history \
                    ORDER BY stream, version";

#[tokio::test]
async fn only_an_event_with_a_secret_is_stored_twice_and_sql_is_not_shown_the_secret() -> Test {
    let scratch = Scratch::new()?;
    let world = World::open(&scratch.path).await?;
    start_duel(&world, "d", 60).await?;
    world.close().await?;
    let copied = "SELECT events.type FROM extras_view_history AS extras JOIN events USING (position, ordinal) \
                  WHERE extras.data <> '' OR extras.time <> '' OR extras.type <> ''";
    assert_eq!(texts(&scratch, copied)?, ["duel.started"]);
    let seed =
        |table| texts(&scratch, &format!("SELECT json_type(data, '$.seed') FROM {table} WHERE type = 'duel.started'"));
    assert_eq!([seed("events")?, seed("view_history")?], [["text"], ["null"]]);
    Ok(())
}

#[tokio::test]
async fn a_released_world_keeps_its_table_until_a_rebuild_which_changes_no_row() -> Test {
    let scratch = Scratch::new()?;
    std::fs::write(&scratch.path, include_bytes!("../fixtures/format-1/world.db"))?;
    let world = World::open(&scratch.path).await?;
    start_duel(&world, "a new one", 60).await?;
    world.catch_up().await?;
    let rows = texts(&scratch, ROWS)?;
    assert_eq!(texts(&scratch, KIND)?, ["table"]);
    assert!(rows.len() > 20 && world.audit().await?.is_clean());

    for _ in 0..2 {
        world.rebuild::<History>().await?;
        assert_eq!((texts(&scratch, KIND)?, &texts(&scratch, ROWS)?), (vec!["view".to_owned()], &rows));
        assert!(world.audit().await?.is_clean());
    }
    Ok(())
}

#[tokio::test]
async fn a_granted_history_is_a_plain_table_since_it_needs_tallies() -> Test {
    let scratch = Scratch::new()?;
    let builder = || World::builder().rules::<character::Rules>();
    let world = builder().open(&scratch.path).await?;
    world.submit(character::Create::new("ann")?).await?;
    world.close().await?;

    let world = builder().grant::<HistoryLine>(Readers::Everybody).open(&scratch.path).await?;
    assert_eq!(world.query_table("history").count().await?, 1);
    assert_eq!(
        texts(&scratch, "SELECT type FROM sqlite_schema WHERE name LIKE '%view_history' ORDER BY name")?,
        ["table"; 2]
    );
    assert!(world.audit().await?.is_clean());
    Ok(())
}

#[tokio::test]
async fn a_streams_lines_are_found_by_index_and_in_order() -> Test {
    let scratch = Scratch::new()?;
    let world = World::open(&scratch.path).await?;
    start_duel(&world, "d", 60).await?;
    world.close().await?;
    let connection = Connection::open(&scratch.path)?;
    for pages in ["stream = 'duel/d' AND version > 5", "stream > 'duel/d'"] {
        let plan =
            format!("EXPLAIN QUERY PLAN SELECT * FROM view_history WHERE {pages} ORDER BY stream, version LIMIT 9");
        let steps: Vec<String> =
            connection.prepare(&plan)?.query_map([], |row| row.get(3))?.collect::<Result<_, _>>()?;
        assert!(steps.iter().all(|step| step.starts_with("SEARCH") || step.contains("SUBQUERY")), "{steps:?}");
    }
    Ok(())
}
