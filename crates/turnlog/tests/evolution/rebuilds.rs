//! Read models are built anew while the world is in use.

use std::sync::{Mutex, mpsc};

use turnlog::{History, Location, Progress, World};

use crate::{
    releases::{
        first::{self, Paces, roll},
        tally::{Doubled, Tally, totals},
    },
    support::{Test, assert_clean, play, start, status},
};

on_both_stores!(
    rebuilds_in_any_order_give_the_rows_that_following_gave,
    commands_and_queries_go_on_and_the_tables_change_over_together,
    no_query_sees_a_half_built_model_while_two_programs_rebuild,
    new_tables_catch_up_with_the_old_ones_before_they_take_over,
);

async fn all_rows(world: &World) -> Test<Vec<String>> {
    let mut rows = Vec::new();
    for table in ["history", "paces", "by_stream", "by_type"] {
        rows.extend(world.query_table(table).await?.iter().map(|row| format!("{table} {row}")));
    }
    Ok(rows)
}

async fn rebuilds_in_any_order_give_the_rows_that_following_gave(location: &Location) -> Test {
    let program = first::program().projection::<Paces>().projection::<Tally>();
    let program = program.entropy(|| [7; 32].into()).clock(turnlog::Timestamp::default);
    let (rebuilt, followed) = (program.open(location).await?, program.in_memory().await?);
    // The log holds 0, 1, 3 and then 5 entries.
    for commands in [vec![], vec![start("r1")], vec![roll("r1"), start("r2")], vec![roll("r2"), roll("r1")]] {
        play(&rebuilt, commands.clone()).await?;
        play(&followed, commands).await?;
        let (head, expected) = (rebuilt.head().await?.position(), all_rows(&followed).await?);
        assert_eq!(expected.is_empty(), head.get() == 0);
        for name in ["paces", "tally", "history", "paces"] {
            assert_eq!(rebuilt.rebuild_named(name).await?, head);
            assert_eq!(all_rows(&rebuilt).await?, expected, "after rebuilding {name} at {head}");
        }
    }
    assert_clean(&rebuilt).await
}

async fn commands_and_queries_go_on_and_the_tables_change_over_together(location: &Location) -> Test {
    let miscounting = first::program().projection::<Doubled>().open(location).await?;
    play(&miscounting, [start("r1"), roll("r1")]).await?;
    miscounting.close().await?;

    // The rebuild waits at each of its reports until this test lets it go on.
    let world = first::program().projection::<Tally>().open(location).await?;
    let ((report, mut reports), (go_on, may_go_on)) = (tokio::sync::mpsc::unbounded_channel(), mpsc::channel());
    let may_go_on = Mutex::new(may_go_on);
    let rebuild = world.rebuild::<Tally>().on_progress(move |progress| {
        let _ = report.send(progress);
        let _ = may_go_on.lock().map(|signal| signal.recv());
    });
    let rebuild = tokio::spawn(rebuild.into_future());

    let mut seen = Vec::new();
    while let Some(Progress { task, done, total, .. }) = reports.recv().await {
        assert_eq!((task.as_str(), total), ("tally", Some(2)));
        play(&world, [roll("r1")]).await?;
        seen.push((done, totals(&world).await?));
        go_on.send(())?;
    }
    rebuild.await??;
    // The old tables are two too high: before the new ones are filled, and after. Then the new ones serve.
    assert_eq!(seen, [(0, [5, 5]), (2, [6, 6]), (2, [5, 5])]);
    assert_clean(&world).await
}

async fn no_query_sees_a_half_built_model_while_two_programs_rebuild(location: &Location) -> Test {
    let program = first::program().projection::<Tally>();
    let (world, other) = (program.open(location).await?, program.open(location).await?);
    play(&world, [start("r1")]).await?;
    let rebuilders = [world.clone(), other].map(|world| {
        tokio::spawn(async move {
            for _ in 0..10 {
                world.rebuild::<Tally>().await?;
                world.rebuild::<History>().on_progress(|step| println!("{}: {}", step.task, step.done)).await?;
            }
            Ok::<_, turnlog::Error>(())
        })
    });
    loop {
        let entries = world.submit_json(roll("r1")).await?.position().get();
        assert_eq!(totals(&world).await?, [entries; 2]);
        if rebuilders.iter().all(|rebuilder| rebuilder.is_finished()) {
            break;
        }
    }
    for rebuilder in rebuilders {
        rebuilder.await??;
    }
    assert_clean(&world).await
}

async fn new_tables_catch_up_with_the_old_ones_before_they_take_over(location: &Location) -> Test {
    let world = first::program().projection::<Tally>().catch_up_every(None).open(location).await?;
    let (begun, mut has_begun) = tokio::sync::mpsc::unbounded_channel();
    let (go_on, may_go_on) = mpsc::channel::<()>();
    let may_go_on = Mutex::new(may_go_on);
    let rebuild = world.rebuild::<Tally>().on_progress(move |_| {
        let _ = begun.send(());
        let _ = may_go_on.lock().map(|signal| signal.recv());
    });
    totals(&world).await?;
    let rebuild = tokio::spawn(rebuild.into_future());

    has_begun.recv().await;
    play(&world, (0..1100).map(|race| start(&format!("r{race}")))).await?;
    assert_eq!(totals(&world).await?, [1100; 2]);
    drop(go_on);
    rebuild.await??;

    let tally = status(&world, "tally").await?;
    // The last 1,000 entries may be left to the next query, since the old tables might never stand still.
    assert!(tally.lag <= 1000 && tally.rebuilding.is_none(), "{tally:?}");
    Ok(())
}
