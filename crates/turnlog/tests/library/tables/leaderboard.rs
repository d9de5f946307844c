use std::{io, sync::mpsc};

use turnlog::{Cursor, Error, Query};

use super::{Army, EVERYBODY, NOBODY, muster, troops, world};
use crate::support::Test;

fn largest_first() -> Query<Army> {
    Query::all().descending("size")
}

#[tokio::test]
async fn a_cursor_neither_repeats_nor_drops_a_row_while_others_arrive() -> Test {
    let world = world::<NOBODY>().await?;
    let (mut seen, mut query) = (Vec::new(), largest_first().limit(1));
    loop {
        let page = world.page(query.clone()).await?;
        seen.extend(page.rows);
        muster(&world, &format!("early{}", seen.len()), "ann").await?;
        let Some(cursor) = page.cursor else { break };
        query = query.after(cursor.to_string().parse()?);
    }
    assert_eq!(troops(&seen), ["dddd", "bbb", "ccc", "ee", "a", "f"]);
    Ok(())
}

#[tokio::test]
async fn a_cursor_serves_only_its_own_table_and_order() -> Test {
    let world = world::<NOBODY>().await?;
    let cursor = world.page(largest_first().limit(1)).await?.cursor.unwrap();

    let reversed = world.query(Query::<Army>::all().ascending("size").after(cursor.clone())).await;
    assert!(matches!(reversed, Err(Error::Invalid(_))));
    assert!(matches!(world.query_table("standings").after(cursor).await, Err(Error::Invalid(_))));
    assert!("no cursor".parse::<Cursor>().is_err());
    Ok(())
}

#[tokio::test]
async fn counts_and_ranks_go_by_the_filters_and_not_by_the_page() -> Test {
    for world in [world::<NOBODY>().await?, world::<EVERYBODY>().await?] {
        let page = largest_first().offset(1).limit(1);
        assert_eq!(world.count(page.clone()).await?, 6);
        assert_eq!(world.count(page.clone().at_least("size", 3)).await?, 3);
        for (rank, row) in (1..).zip(world.query(largest_first()).await?) {
            let ranked = world.rank(page.clone(), &row.troop).await?.unwrap();
            assert_eq!((ranked.rank, ranked.row), (rank, row));
        }
        assert_eq!(world.rank(page.clone().equal("owner", "ann"), "ee").await?.unwrap().rank, 2);
        assert_eq!(world.rank(page.clone().equal("owner", "bob"), "ee").await?, None);
        assert_eq!(world.rank(page, "nobody").await?, None);

        let by_name = world.query_table("armies").descending("size");
        assert_eq!(by_name.clone().not_equal("size", "3").count().await?, 4);
        assert_eq!(by_name.clone().rank(&[("troop", "ccc")]).await?.unwrap().rank, 3);
        assert!(by_name.rank(&[("owner", "ann")]).await.unwrap_err().to_string().contains("`troop`"));
        assert!(world.audit().await?.faults.is_empty());
    }
    Ok(())
}

#[tokio::test]
async fn rows_are_handed_over_once_each_until_the_visitor_fails() -> Test {
    let world = world::<NOBODY>().await?;
    let (sender, visited) = mpsc::channel();
    let visiting = world.query_json(largest_first()).for_each_row(move |row| {
        let row: Army = serde_json::from_str(row.get())?;
        match row.troop.as_str() {
            "a" => Err(io::Error::other("the disk is full")),
            _ => sender.send(row).map_err(io::Error::other),
        }
    });
    assert!(matches!(visiting.await, Err(Error::Io(_))));
    assert_eq!(troops(&Vec::from_iter(visited)), ["dddd", "bbb", "ccc", "ee"]);
    Ok(())
}
