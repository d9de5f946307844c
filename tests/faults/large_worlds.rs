//! A world with more streams than an audit holds in memory.

use std::sync::atomic::Ordering;

use serde_json::json;
use turnlog::{FaultKind, World};
use turnlog_tests::Site;

use crate::{
    support::{Test, submit, waiting_duel},
    till::{self, COUNTED, MOST_ALIVE},
};

const TILLS: usize = 4000;

async fn pay_each(world: &World, tills: usize, bytes: usize) -> Test {
    let mut results = Vec::new();
    for till in 0..tills {
        let pay = json!({"type": "till.pay", "till": till.to_string(), "note": "x", "copies": bytes});
        results.push(submit(world, pay).enqueue().await);
    }
    for result in results {
        result.await?;
    }
    Ok(())
}

#[tokio::test]
async fn an_audit_holds_only_some_states_in_memory_and_still_checks_them_all() -> Test {
    let site = Site::file();
    let builder = || Site::builder().rules::<till::Rules<COUNTED>>().snapshot_every(2);
    let world = site.open_with(builder()).await;
    world.submit(waiting_duel(&world, "early").await).await?;
    pay_each(&world, TILLS, 9000).await?;
    // These come back from the shelf, and get snapshots that the audit compares with them.
    pay_each(&world, 100, 1).await?;
    assert_eq!(world.timers(9).await?.len(), 1);
    world.close().await?;
    drop(world);

    let world = site.open_with(builder()).await;
    MOST_ALIVE.store(0, Ordering::SeqCst);
    let report = world.audit().await?;
    assert!(report.is_clean(), "{report:?}");
    assert!(report.checks.derived.is_some_and(|derived| derived.snapshots >= 100));
    let most = MOST_ALIVE.load(Ordering::SeqCst);
    assert!((1..TILLS / 2).contains(&most), "{most} states at once");

    site.run_sql("DELETE FROM agenda WHERE stream = 'duel/early'")?;
    let faults = world.audit().skip_replay().await?.faults;
    assert!(
        matches!(&faults[..], [fault] if fault.kind == FaultKind::WrongIndex && fault.message.contains("duel/early"))
    );
    Ok(())
}
