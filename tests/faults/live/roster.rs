use std::time::Duration;

use futures_util::future::try_join_all;
use turnlog::{Error, MatchCursor, World};
use turnlog_tests::{Faults, Site, assert_sound};

use super::parlour::{close, guess, open, parlour, player, seat};
use crate::support::Test;

on_both_stores!(
    running_matches_come_first_and_then_the_latest_page_by_page,
    an_ordinary_move_writes_no_row,
    it_is_filled_from_the_log_whatever_is_missing,
    a_match_that_moves_during_the_survey_is_listed,
    players_do_not_wait_for_the_survey_of_new_rules,
    the_audit_finds_a_row_that_is_wrong_missing_or_made_up,
);

async fn listed(world: &World, who: &str, page: u64) -> Vec<String> {
    let (mut all, mut after) = (Vec::new(), None::<MatchCursor>);
    loop {
        let listing = world.matches_of(&player(who)).limit(page);
        let seats = if let Some(after) = after { listing.after(after).await } else { listing.await }.unwrap();
        all.extend(
            seats.iter().map(|one| format!("{} {}{}", one.stream, one.seat, if one.over { " over" } else { "" })),
        );
        let Some(last) = seats.last() else { return all };
        after = Some(last.cursor().to_string().parse().unwrap());
    }
}

const ANNS: [&str; 5] = ["den/é a", "hall/two a", "hall/two b", "den/1 a over", "den/2 a over"];

async fn play(world: &World) -> Test {
    for name in ["den/1", "den/2", "den/é", "den/left", "purse/p"] {
        open(world, name, &[("a", "ann"), ("b", "bob")]).await?;
    }
    open(world, "hall/two", &[("b", "ann"), ("a", "ann")]).await?;
    close(world, "den/2").await?;
    close(world, "den/1").await?;
    seat(world, "den/left", "a", Some("cy")).await?;
    Ok(())
}

async fn running_matches_come_first_and_then_the_latest_page_by_page(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    assert!(listed(&world, "ann", 9).await.is_empty());
    play(&world).await?;
    for page in [1, 2, 9] {
        assert_eq!(listed(&world, "ann", page).await, ANNS);
    }
    assert_eq!(listed(&world, "cy", 9).await, ["den/left a"]);
    assert!(["", "den/1", "0..", "1.zz."].iter().all(|text| text.parse::<MatchCursor>().is_err()));
    assert_eq!(world.matches_of(&player("cy")).after("1.00.00".parse()?).await?.len(), 1);
    assert_sound(&world).await;
    Ok(())
}

#[tokio::test]
async fn a_late_page_is_sought_in_the_index_and_not_sorted() -> Test {
    let site = Site::file();
    play(&site.open_with(parlour()).await).await?;
    let page = "EXPLAIN QUERY PLAN SELECT stream, seat, player, ordinal FROM roster WHERE player = 'ann' \
                AND (ordinal, stream, seat) > (9, 'a', 'b') AND ordinal <= 99 ORDER BY ordinal, stream, seat LIMIT 9";
    let database = site.connect();
    let plan = database.prepare(page)?.query_map([], |row| row.get(3))?.collect::<Result<Vec<String>, _>>()?;
    assert!(
        matches!(&plan[..], [step] if step.contains("roster_by_player (player=? AND (ordinal,stream,seat)>")),
        "{plan:?}"
    );
    Ok(())
}

async fn an_ordinary_move_writes_no_row(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    open(&world, "den/d", &[("a", "ann")]).await?;
    site.run_sql("UPDATE roster SET player = 'marked' WHERE stream = 'den/d'")?;
    guess(&world, "den/d", 1).await?;
    guess(&site.open_with(parlour()).await, "den/d", 2).await?;
    assert_eq!(listed(&world, "marked", 9).await, ["den/d a"]);
    close(&world, "den/d").await?;
    assert_eq!(listed(&world, "ann", 9).await, ["den/d a over"]);
    Ok(())
}

async fn it_is_filled_from_the_log_whatever_is_missing(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    play(&world).await?;
    // More than one step of the survey.
    try_join_all((0..1100).map(|_| guess(&world, "den/left", 1).into_future())).await?;
    for loss in ["DELETE FROM roster", "DELETE FROM agenda", "DROP TABLE roster"] {
        site.run_sql(loss)?;
        assert_eq!(listed(&site.open_with(parlour()).await, "ann", 9).await, ANNS, "{loss}");
    }
    site.run_sql("UPDATE roster SET player = 'bob' WHERE stream <> ''")?;
    world.rebuild_named("indexes").await?;
    let hasty = site.open_with(parlour().query_timeout(Duration::ZERO)).await;
    assert!(matches!(hasty.matches_of(&player("ann")).await, Err(Error::Behind { .. })));
    assert_eq!(listed(&world, "ann", 9).await, ANNS);
    Ok(())
}

async fn a_match_that_moves_during_the_survey_is_listed(site: &Site) -> Test {
    let (faults, elsewhere) = (Faults::default(), site.open_with(parlour()).await);
    let world = site.open_with(faults.afflict(parlour())).await;
    open(&elsewhere, "den/d", &[("a", "ann")]).await?;
    open(&elsewhere, "den/e", &[("a", "ann")]).await?;
    site.run_sql("DELETE FROM roster WHERE stream <> ''; UPDATE roster SET ordinal = 0 WHERE seat = 'den'")?;
    site.run_sql("UPDATE agenda SET wake = 2 WHERE stream = '' AND seat = 'den'")?;

    let mut hold = faults.hold();
    let meanwhile = async {
        hold.reached().await;
        guess(&elsewhere, "den/d", 1).await.unwrap();
        close(&elsewhere, "den/e").await.unwrap();
        drop(hold);
    };
    assert_eq!(tokio::join!(listed(&world, "ann", 9), meanwhile).0, ["den/d a", "den/e a over"]);
    Ok(())
}

async fn players_do_not_wait_for_the_survey_of_new_rules(site: &Site) -> Test {
    let world = site.open_with(parlour().query_timeout(Duration::ZERO)).await;
    play(&world).await?;
    site.run_sql("UPDATE agenda SET version = version - 1 WHERE stream = ''")?;
    assert_eq!(listed(&world, "ann", 9).await, ANNS);
    world.timers(1).await?;
    assert_eq!(listed(&world, "ann", 9).await, ANNS);
    Ok(())
}

async fn the_audit_finds_a_row_that_is_wrong_missing_or_made_up(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    play(&world).await?;
    for damage in [
        "UPDATE roster SET player = 'cy' WHERE stream = 'purse/p'",
        "UPDATE roster SET ordinal = 1 WHERE stream = 'den/1'",
        "DELETE FROM roster WHERE stream = 'hall/two'",
        "INSERT INTO roster VALUES ('den/none', 'a', 'ann', 1)",
    ] {
        site.run_sql(damage)?;
        let report = serde_json::to_string(&world.audit().await?)?;
        assert_eq!(report.matches("in `roster`").count(), 1, "{damage}: {report}");
        world.rebuild_named("indexes").await?;
        assert_eq!(listed(&world, "ann", 9).await, ANNS);
        assert_sound(&world).await;
    }
    Ok(())
}
