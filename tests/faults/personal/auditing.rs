//! The audit holds the values against their handles.

use std::io::Cursor;

use turnlog::{AuditReport, FaultKind, World};
use turnlog_tests::Site;

use super::{builder, c1, chatting, exported, player, say, sentences};
use crate::support::Test;

on_both_stores!(
    a_value_that_was_changed_or_removed_is_found,
    a_value_that_is_put_back_after_its_erasure_is_found,
    an_erasure_during_an_audit_is_no_fault,
);

fn faults(report: AuditReport) -> Vec<(FaultKind, u64)> {
    report.faults.iter().map(|fault| (fault.kind, fault.position.unwrap().get())).collect()
}

/// Those of a whole audit, which every other sort must find too.
async fn faults_in(world: &World) -> Vec<(FaultKind, u64)> {
    let (found, folder) = (faults(world.audit().await.unwrap()), tempfile::tempdir().unwrap());
    assert_eq!(faults(world.audit().stream(c1()).await.unwrap()), found);
    assert_eq!(faults(world.audit().resume(folder.path().join("progress")).await.unwrap()), found);
    assert_eq!(faults(builder().audit_export(Cursor::new(exported(world).await)).await.unwrap()), found);
    found
}

async fn a_value_that_was_changed_or_removed_is_found(site: &Site) -> Test {
    let world = chatting(site).await;
    // An erasure explains neither a later value's absence, nor another player's.
    world.forget(&player("ann")).await?;
    for _ in 3..=9 {
        say(&world, "ann", "hi").await?;
    }
    world.forget(&player("bob")).await?;
    assert_eq!(faults_in(&world).await, []);
    site.run_sql(
        r#"UPDATE personal SET value = '"ho"' WHERE position = 3;
           UPDATE personal SET player = 'bob2' WHERE position = 4;
           UPDATE personal SET salt = '' WHERE position = 5;
           DELETE FROM personal WHERE position = 6;
           UPDATE personal SET salt = '', value = '' WHERE position = 7;
           UPDATE personal SET salt = '', value = '', player = 'bob' WHERE position = 8;"#,
    )?;
    let (changed, removed) = (FaultKind::PersonalChanged, FaultKind::PersonalRemoved);
    let expected = [(changed, 3), (changed, 4), (changed, 5), (removed, 6), (removed, 7), (removed, 8)];
    assert_eq!(faults_in(&world).await, expected);
    assert_eq!(sentences(&world).await, [&["(erased)"; 6][..], &["hi"]].concat());
    Ok(())
}

async fn a_value_that_is_put_back_after_its_erasure_is_found(site: &Site) -> Test {
    let world = chatting(site).await;
    say(&world, "ann", "hi").await?;
    site.run_sql("CREATE TABLE aside AS SELECT * FROM personal")?;
    world.forget(&player("ann")).await?;
    site.run_sql("DELETE FROM personal; INSERT INTO personal SELECT * FROM aside")?;
    assert_eq!(faults(world.audit().await?), [(FaultKind::PersonalNotErased, 2)]);
    world.forget(&player("ann")).await?;
    assert_eq!(faults_in(&world).await, []);
    Ok(())
}

async fn an_erasure_during_an_audit_is_no_fault(site: &Site) -> Test {
    let world = super::copies::with_values_on_two_pages(site).await;
    let report = world.audit().skip_derived().on_progress(super::copies::forget_ann_once(&world)).await?;
    assert!(report.head.position() < world.head().await?.position());
    assert_eq!(faults(report), []);
    Ok(())
}
