//! What a move costs is counted, and not timed.

use std::time::Instant;

use turnlog::LiveUpdate;
use turnlog_tests::{Faults, Site};

use super::parlour::{Calls, calls, guess, hear, next, open, parlour, player, stream};
use crate::support::Test;

on_both_stores!(a_move_is_folded_once_and_each_view_made_once_however_many_look_on, a_move_takes_no_read_in_any_match);

async fn a_move_is_folded_once_and_each_view_made_once_however_many_look_on(site: &Site) -> Test {
    let (world, room) = (site.open_with(parlour()).await, fastrand::u64(..).to_string());
    let name = format!("hall/{room}");
    open(&world, &name, &[("a", "ann"), ("b", "bob")]).await?;
    let mut readers = Vec::new();
    for who in ["ann", "ann", "bob"].map(str::to_owned).into_iter().chain((0..1000).map(|number| number.to_string())) {
        readers.push(world.live().player(player(&who)).watch(stream(&name)).await?);
    }
    for reader in &mut readers {
        next(reader).await;
    }
    assert_eq!(calls(&room).views, 3);

    let before = calls(&room);
    guess(&world, &name, 1).await?;
    let mut texts = std::collections::HashMap::new();
    for reader in &mut readers {
        let LiveUpdate::View(view) = next(reader).await else { panic!("no view") };
        assert_eq!(view.situation().version().get(), 4);
        texts.insert(view.json().as_ptr(), view.clone());
    }
    assert_eq!(texts.len(), 3);
    // The writer folds it too.
    assert_eq!(calls(&room), Calls { views: before.views + 3, folds: before.folds + 2 });
    Ok(())
}

async fn a_move_takes_no_read_in_any_match(site: &Site) -> Test {
    const MATCHES: usize = 30;
    let (faults, elsewhere) = (Faults::default(), site.open_with(parlour()).await);
    let world = site.open_with(faults.afflict(parlour())).await;
    let (mut matches, mut unfollowed) = (Vec::new(), Vec::new());
    for number in 0..MATCHES {
        let (name, players) = (format!("den/{number}"), [format!("a{number}"), format!("b{number}")]);
        open(&world, &name, &[("a", &players[0]), ("b", &players[1])]).await?;
        let mut readers = Vec::new();
        for who in players {
            let mut live = world.live().player(player(&who)).await?;
            next(&mut live).await;
            readers.push(live);
        }
        matches.push((name, readers));
        unfollowed.push(format!("hall/{number}"));
        open(&world, &unfollowed[number], &[("a", "absent")]).await?;
    }
    // On PostgreSQL each commit is announced, and the tail then looks for those of other processes.
    let looks = usize::from(!site.is_file());
    for (writer, version, per_commit) in [(&world, 4, 1 + looks), (&elsewhere, 5, looks)] {
        let (began, before) = (Instant::now(), faults.transactions_begun());
        for ((name, readers), unfollowed) in matches.iter_mut().zip(&unfollowed) {
            guess(writer, unfollowed, 1).await?;
            guess(writer, name, 1).await?;
            for (reader, seat) in readers.iter_mut().zip(["a", "b"]) {
                assert_eq!(hear(reader).await, format!("{name} {seat} @{version}"));
            }
        }
        let polls = usize::try_from(began.elapsed().as_millis() / 100)? + 2;
        let begun = faults.transactions_begun() - before;
        assert!(begun <= 2 * MATCHES * per_commit + polls, "{begun} transactions, with {polls} polls");
    }
    Ok(())
}
