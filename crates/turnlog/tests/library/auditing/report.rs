//! What a report says, and how.

use std::sync::{Arc, Mutex};

use serde_json::json;
use turnlog::{Check, World};

use crate::{
    forgery::{Victim, built_in, export_of, reader},
    support::{Test, create_characters},
};

#[tokio::test]
async fn a_clean_report_says_what_each_check_covered() -> Test {
    let victim = Victim::new().await?;
    let before = std::fs::read(&victim.scratch.path)?;
    let world = victim.read_only().await?;
    let report = world.audit().head(victim.head).await?;
    world.close().await?;

    let all = json!({"checked": 9, "unchecked": 0});
    let read_models = json!({"factions": 9, "history": 9, "levels": 9, "standings": 9});
    let derived = json!({"read_models": read_models, "rows": 14, "snapshots": 2});
    let checks = json!({"chain": all, "replay": all, "derived": derived, "head": all, "seal": null});
    let expected =
        json!({"ok": true, "entries": 9, "head": victim.head, "checks": checks, "fault_count": 0, "faults": []});
    assert_eq!(serde_json::to_value(&report)?, expected);
    assert!(std::fs::read(&victim.scratch.path)? == before, "the audit changed the file");
    Ok(())
}

#[tokio::test]
async fn an_empty_world_and_its_export_are_clean() -> Test {
    let world = World::in_memory().await?;
    for audit in [world.audit(), built_in().audit_export(reader(export_of(&world).await?))] {
        let report = audit.await?;
        assert_eq!((report.is_clean(), report.entries), (true, 0));
    }
    Ok(())
}

#[tokio::test]
async fn faults_come_by_check_then_by_position() -> Test {
    let victim = Victim::new().await?;
    let changed = victim.edited(
        "DROP TRIGGER entries_refuse_delete;
         UPDATE entries SET command = replace(command, ':3', ':2') WHERE position = 3;
         UPDATE entries SET hash = zeroblob(32) WHERE position = 9;
         DELETE FROM view_levels WHERE id = 'ann'",
    )?;
    let report = changed.read_only().await?.audit().head(victim.head).await?;
    let order: Vec<_> = report.faults.iter().map(|fault| (fault.check, fault.position.map(|at| at.get()))).collect();
    let chain = [(Check::Chain, Some(3)), (Check::Chain, Some(9)), (Check::Chain, None)];
    assert_eq!(order, [chain, [(Check::Replay, Some(3)), (Check::Derived, None), (Check::Head, Some(9))]].concat());
    Ok(())
}

#[tokio::test]
async fn a_flood_of_faults_is_counted_but_not_kept() -> Test {
    let world = World::in_memory().await?;
    create_characters(&world, (0..300).map(|number| number.to_string())).await?;
    let export = export_of(&world).await?.replace(r#""rules":1"#, r#""actor":"x","rules":1"#);
    let report = built_in().audit_export(reader(export)).await?;
    assert_eq!((report.fault_count, report.faults.len()), (300, 100));
    assert_eq!(report.faults.last().and_then(|fault| fault.position), Some(100.into()));
    Ok(())
}

#[tokio::test]
async fn what_a_forger_wrote_cannot_steer_a_terminal() -> Test {
    let changed = Victim::new().await?.edited(
        "UPDATE events SET stream = 'game/' || char(27) || '[2J', data = char(155, 10) WHERE position = 9;
         UPDATE view_levels SET id = char(27, 155) WHERE id = 'ann'",
    )?;
    let report = changed.audit().await?;
    assert!(report.faults.len() > 3);
    for fault in &report.faults {
        assert!(!format!("{fault:#}").contains(|c: char| c.is_control() && c != '\n'), "{fault:?}");
    }
    assert!(!serde_json::to_string(&report)?.contains(['\n', '\x1b']));
    Ok(())
}

#[tokio::test]
async fn progress_names_each_part() -> Test {
    let steps = Arc::new(Mutex::new(Vec::new()));
    let heard = steps.clone();
    let victim = Victim::new().await?;
    let audit = victim.read_only().await?.audit();
    assert!(
        audit.on_progress(move |step| heard.lock().unwrap().push((step.task, step.done, step.total))).await?.is_clean()
    );
    let steps = steps.lock().unwrap();
    assert_eq!(steps[..2], [("audit".to_owned(), 9, Some(9)), ("derived: history".to_owned(), 9, Some(9))]);
    Ok(())
}
