//! A host with the key plays the match again, and a player has kept the receipt.

use std::io::Cursor;

use serde_json::json;
use turnlog::{AuditReport, Check, FaultKind, MatchReceipt, World};
use turnlog_tests::Site;

use super::{new_key, play, played, script, w1, with};
use crate::{seals::forge, support::Test};

on_both_stores!(
    every_kind_of_audit_convicts_a_host_who_has_rewritten_the_match,
    a_change_to_what_the_seat_saw_is_found
);

fn faults(report: &AuditReport) -> Vec<(FaultKind, Option<u64>)> {
    let of_receipts = report.faults.iter().filter(|fault| fault.check == Check::Receipt);
    of_receipts.map(|fault| (fault.kind, fault.position.map(|position| position.get()))).collect()
}

/// Whole, of one stream, resumed, of an export, and of an export by a program that lacks the game.
async fn audits(world: &World, receipt: &MatchReceipt) -> Vec<AuditReport> {
    let (folder, key) = (tempfile::tempdir().unwrap(), world.public_key().unwrap());
    let (progress, export) = (folder.path().join("progress"), world.export(Vec::new()).await.unwrap());
    let resumed = world.audit().resume(&progress).receipt(receipt.clone()).await;
    assert!(resumed.unwrap_err().to_string().contains("takes no receipt"));
    let mut reports = Vec::new();
    for audit in [
        world.audit(),
        world.audit().stream(w1()),
        with(&new_key()).audit_export(Cursor::new(export.clone())),
        Site::builder().audit_export(Cursor::new(export)).skip_replay(),
    ] {
        reports.push(audit.trust(key).receipt(receipt.clone()).await.unwrap());
    }
    reports
}

async fn every_kind_of_audit_convicts_a_host_who_has_rewritten_the_match(site: &Site) -> Test {
    let key = new_key();
    let honest = played(&key).await;
    let receipt = honest.receipt(w1()).of("Åke").await?;
    for report in audits(&honest, &receipt).await {
        assert!(report.is_clean() && report.checks.receipt.unwrap().checked == 1, "{report:?}");
    }

    let rewritten = site.open_with(with(&key)).await;
    assert_eq!(faults(&rewritten.audit().receipt(receipt.clone()).await?), [(FaultKind::ReceiptContradicted, Some(1))]);
    play(&rewritten, &script()).await;
    assert!(rewritten.audit().trust(key.public_key()).await?.is_clean());
    for report in audits(&rewritten, &receipt).await {
        assert_eq!((report.is_clean(), faults(&report)), (false, vec![(FaultKind::ReceiptContradicted, Some(1))]));
    }
    Ok(())
}

async fn a_change_to_what_the_seat_saw_is_found(site: &Site) -> Test {
    let world = site.open_with(with(&new_key())).await;
    play(&world, &script()).await;
    let receipt = world.receipt(w1()).of("Åke").await?;
    forge(site, "UPDATE events SET data = replace(data, 'heads', 'edges') WHERE position = 4");
    for report in audits(&world, &receipt).await {
        assert_eq!(faults(&report), [(FaultKind::ReceiptContradicted, Some(4))]);
    }
    Ok(())
}

#[tokio::test]
async fn a_receipt_that_a_player_has_changed_convicts_nobody() -> Test {
    let world = played(&new_key()).await;
    let changed = world.receipt(w1()).await?.to_string().replace(r#""stake":10"#, r#""stake":99"#).parse()?;
    for report in audits(&world, &changed).await {
        assert_eq!((report.is_clean(), faults(&report)), (false, vec![(FaultKind::ReceiptNotCompared, None)]));
    }
    world.submit_json(json!({"type": "wager.open", "wager": "w2", "stake": 1}).to_string()).await?;
    let elsewhere = world.audit().stream("wager/w2".parse::<turnlog::StreamId>()?).receipt(changed).await;
    assert!(elsewhere.unwrap_err().to_string().contains("is of wager/w1"));
    Ok(())
}

#[tokio::test]
async fn true_events_with_a_false_outcome_are_found() -> Test {
    let world = played(&new_key()).await;
    let receipt = world.receipt(w1()).await?.to_string();
    let (first_line, rest) = receipt.split_once('\n').unwrap();
    let (before, outcome) = first_line.split_once("outcome").unwrap();
    let changed = format!("{before}outcome{}\n{rest}", outcome.replace(":1", ":3")).parse()?;
    let report = world.audit().receipt(changed).await?;
    assert_eq!(report.faults[0].kind, FaultKind::ReceiptContradicted);
    assert!(report.faults[0].to_string().contains("outcome"));
    Ok(())
}
