//! A process dies in the middle of a rebuild. That process is this test program, started again.

use std::{
    env,
    io::{BufRead, BufReader, Read},
    iter::repeat_n,
    process::{Command, Stdio},
    thread,
};

use turnlog::{Health, Location};

use crate::{
    releases::{
        first::{self, roll},
        tally::{Doubled, Tally, totals},
    },
    support::{HANDED_OVER, Test, handover, play, start, status},
};

on_both_stores!(the_old_tables_go_on_serving_and_the_next_rebuild_is_whole);

/// More than a rebuild handles in one transaction.
const ENTRIES: u64 = 40_100;

async fn the_old_tables_go_on_serving_and_the_next_rebuild_is_whole(location: &Location) -> Test {
    if env::var_os(HANDED_OVER).is_some() {
        return rebuild_until_halfway(location).await;
    }
    let world = first::program().projection::<Tally>().open(location).await?;
    play(&world, [start("r1")].into_iter().chain(repeat_n(roll("r1"), ENTRIES as usize - 1))).await?;
    assert_eq!(totals(&world).await?, [ENTRIES; 2]);

    let mut child = Command::new(env::current_exe()?)
        .args([thread::current().name().ok_or("this test has no name")?, "--exact", "--include-ignored", "--nocapture"])
        .env(HANDED_OVER, handover(location))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut lines = BufReader::new(child.stdout.take().ok_or("no output")?).lines().map_while(Result::ok);
    let came_halfway = lines.any(|line| line.ends_with("halfway"));
    child.kill()?;
    child.wait()?;
    assert!(came_halfway);

    let left = status(&world, "tally").await?;
    assert_eq!(left.health, Health::Ok);
    assert!(left.rebuilding.is_some_and(|position| (1..ENTRIES).contains(&position.get())), "{left:?}");
    play(&world, [roll("r1")]).await?;
    assert_eq!(totals(&world).await?, [ENTRIES + 1; 2]);

    world.rebuild::<Tally>().await?;
    assert_eq!(totals(&world).await?, [ENTRIES + 1; 2], "none of the dead process's rows is left");
    assert_eq!(status(&world, "tally").await?.rebuilding, None);
    Ok(())
}

async fn rebuild_until_halfway(location: &Location) -> Test {
    let world = first::program().projection::<Doubled>().open_existing(location).await?;
    let rebuild = world.rebuild::<Doubled>().on_progress(|progress| {
        if progress.done > 0 {
            println!("halfway");
            // Standard input ends only if the test that started this process is gone.
            let _ = std::io::stdin().read(&mut [0]);
        }
    });
    Ok(rebuild.await.map(drop)?)
}
