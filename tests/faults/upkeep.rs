//! Rebuilds, audits and backups say truly how they ended.

use std::sync::mpsc;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use turnlog::{Error, FaultKind, Location, Position, Progress, Task};
use turnlog_tests::{Site, assert_sound};

use crate::support::{Test, ann_and_bob, drop_read_model_table, hit};

on_both_stores!(
    a_check_that_could_not_run_is_not_called_damage,
    a_table_that_lacks_a_column_is_damage,
    a_rebuild_of_the_indexes_says_that_commands_will_wait_before_they_do,
    a_page_of_the_log_that_meets_a_conflict_is_read_again,
    a_stopped_task_ends_only_once_it_has_let_go_and_says_whether_it_took_effect,
);

async fn a_check_that_could_not_run_is_not_called_damage(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    world.catch_up().await?;
    faults.fail_reads_of_derived_data();
    let report = world.audit().await?;
    assert!(!report.is_clean());
    assert!(report.faults.iter().all(|fault| fault.kind == FaultKind::NotCompared && fault.repair.is_none()));
    for subject in ["indexes", "`history`"] {
        assert!(report.faults.iter().any(|fault| fault.message.contains(subject)), "{subject}");
    }
    Ok(())
}

async fn a_page_of_the_log_that_meets_a_conflict_is_read_again(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    let head = world.head().await?;
    faults.conflict_with_next_page();
    assert_eq!(world.backup(Location::memory()).await?, head);
    faults.conflict_with_next_page();
    assert_sound(&world).await;
    Ok(())
}

async fn a_table_that_lacks_a_column_is_damage(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    world.catch_up().await?;
    for name in ["history", "levels"] {
        site.run_sql(&format!("{}; CREATE TABLE view_{name} (other TEXT)", drop_read_model_table(site, name)))?;
    }
    let kinds: Vec<_> = world.audit().await?.faults.iter().map(|fault| fault.kind).collect();
    assert_eq!(kinds, [FaultKind::WrongReadModel; 2]);
    Ok(())
}

async fn a_rebuild_of_the_indexes_says_that_commands_will_wait_before_they_do(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    let (tell, told) = mpsc::channel();
    let note = move |step: Progress| drop(tell.send((step.task, faults.transactions_open())));
    world.rebuild_named("indexes").on_progress(note).await?;
    let steps = Vec::from_iter(told.try_iter());
    let unlocked = [("indexes".to_owned(), 0), ("indexes, while commands wait".to_owned(), 0)];
    assert!(steps.starts_with(&unlocked), "{steps:?}");
    Ok(())
}

/// Tells `task` to stop while it is held in its report number `step`. Gives nothing if it has fewer.
async fn stop_at(step: usize, task: Task<Position>) -> Option<Result<Position, Error>> {
    let ((reached, has_reached), (stop, stopped)) = (oneshot::channel(), oneshot::channel::<()>());
    let (go_on, may_go_on) = mpsc::channel::<()>();
    let cue = Mutex::new((0, Some(reached), may_go_on));
    let hold = move |_| {
        let (reports, reached, may_go_on) = &mut *cue.lock();
        *reports += 1;
        if let Some(reached) = reached.take_if(|_| *reports == step) {
            let _ = (reached.send(()), may_go_on.recv());
        }
    };
    let mut task = task.on_progress(hold).stop_on(async { drop(stopped.await) }).into_future();
    tokio::select! {
        biased;
        Ok(()) = has_reached => {}
        _ = &mut task => return None,
    }
    drop(stop);
    assert!(futures_util::FutureExt::now_or_never(&mut task).is_none(), "it ended while it was still at work");
    drop(go_on);
    Some(task.await)
}

async fn a_stopped_task_ends_only_once_it_has_let_go_and_says_whether_it_took_effect(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    world.catch_up().await?;
    let repairs = [("indexes", "DROP INDEX IF EXISTS entries_by_key"), ("history", "DELETE FROM view_history")];
    for (name, harm) in repairs {
        let mut step = 1;
        site.run_sql(harm)?;
        while let Some(outcome) = stop_at(step, world.rebuild_named(name)).await {
            assert!(matches!(outcome, Ok(_) | Err(Error::Interrupted)), "{outcome:?}");
            assert_eq!(world.audit().await?.is_clean(), outcome.is_ok(), "{name} at step {step}");
            site.run_sql(harm)?;
            step += 1;
        }
        assert!(step > 2, "{name} can be stopped as it begins, and before it takes effect");
    }
    hit(&world, 1).await?;
    assert_sound(&world).await;
    Ok(())
}
