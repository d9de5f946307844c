//! Audits of one stream, and audits that resume.

use std::path::Path;

use turnlog::{AuditReport, Error, FaultKind::*, Head, StreamId};

use crate::{
    forgery::{Outcome, Victim, faults, play},
    support::Test,
};

/// The duel `d2` is the entries 6, 8 and 9, between troops that `d1` has changed.
const DUELS: &str = r#"
    {"type":"troop.muster","troop":"a","force":"A","general":{"name":"Ann","strength":80,"intelligence":50,"command":60},"key":"k1"}
    {"type":"troop.muster","troop":"b","force":"B","general":{"name":"Bob","strength":80,"intelligence":50,"command":60}}
    {"type":"duel.start","duel":"d1","attacker":"a","defender":"b","tuning":{"capture_percent":0,"eliminate_percent":0}}
    {"type":"duel.play","duel":"d1"}
    {"type":"game.start","game":"g"}
    {"type":"duel.start","duel":"d2","attacker":"a","defender":"b"}
    {"type":"game.end_turn","game":"g"}
    {"type":"duel.turn","duel":"d2"}
    {"type":"duel.play","duel":"d2"}
    {"type":"game.end_turn","game":"g"}"#;
const MORE: &str = r#"
    {"type":"game.end_turn","game":"g","key":"k2"}
    {"type":"game.start","game":"h"}"#;

async fn of_the_duel(victim: &Victim) -> Outcome<AuditReport> {
    Ok(victim.read_only().await?.audit().stream("duel/d2".parse::<StreamId>()?).await?)
}

#[tokio::test]
async fn an_audit_of_one_stream_finds_what_is_wrong_there_and_says_what_it_left_out() -> Test {
    let victim = Victim::playing(DUELS).await?;
    let report = of_the_duel(&victim).await?;
    assert_eq!(
        (report.is_clean(), report.entries, report.checks.replay.map(|replay| replay.checked)),
        (true, 3, Some(3))
    );
    assert_eq!(
        report.left_out.first().ok_or("no sentence")?,
        "The 7 entries without an event in duel/d2 were not checked."
    );

    let lucky = r#"UPDATE events SET data = json_set(data, '$.attacker_health', 999) WHERE position = 8 AND type = 'duel.turn_fought'"#;
    assert_eq!(faults(&of_the_duel(&victim.edited(lucky)?).await?), [(WrongHash, 8), (AgainstTheRules, 8)]);
    assert_eq!(faults(&of_the_duel(&victim.forged(lucky)?).await?), [(AgainstTheRules, 8)]);
    let cases: [(&str, &[_]); 3] = [
        ("UPDATE entries SET actor = 'x' WHERE position = 7", &[(WrongHash, 6)]),
        ("DELETE FROM events WHERE position = 8", &[(WrongVersion, 9)]),
        ("UPDATE entries SET actor = 'x' WHERE position = 2", &[]),
    ];
    for (sql, expected) in cases {
        assert_eq!(faults(&of_the_duel(&victim.edited(sql)?).await?), expected, "{sql}");
    }
    let unknown = victim.read_only().await?.audit().stream("duel/d3".parse::<StreamId>()?).await;
    assert!(matches!(unknown, Err(Error::NotFound(_))), "{unknown:?}");
    Ok(())
}

async fn resumed(victim: &Victim, file: &Path) -> Outcome<AuditReport> {
    Ok(victim.read_only().await?.audit().resume(file).await?)
}

async fn grown(victim: &Victim) -> Outcome<Victim> {
    let grown = victim.copy()?;
    let world = grown.open().await?;
    play(&world, MORE).await?;
    world.close().await?;
    Ok(grown)
}

#[tokio::test]
async fn a_resumed_audit_reads_only_new_entries_and_holds_them_against_the_old() -> Test {
    let (folder, victim) = (tempfile::tempdir()?, Victim::playing(DUELS).await?);
    let file = folder.path().join("progress");
    let first = resumed(&victim, &file).await?;
    assert_eq!((first.is_clean(), first.entries, first.head), (true, 10, victim.head));

    let grown = grown(&victim).await?;
    let cases = [
        ("UPDATE events SET data = json_set(data, '$.next_turn', 9) WHERE position = 11", (AgainstTheRules, 11)),
        ("DROP INDEX entries_by_key; UPDATE entries SET key = 'k1' WHERE position = 11", (KeyRepeated, 11)),
        ("UPDATE events SET version = 7 WHERE position = 11", (WrongVersion, 11)),
        ("UPDATE entries SET actor = 'x' WHERE position = 2", (HeadLost, 10)),
    ];
    // None of them may spoil the file for the next.
    for (sql, expected) in cases {
        assert_eq!(faults(&resumed(&grown.forged(sql)?, &file).await?), [expected], "{sql}");
    }

    let second = grown.read_only().await?.audit().resume(&file).head(victim.head).await?;
    assert_eq!((second.is_clean(), second.entries), (true, 2), "{second:?}");
    assert!(second.left_out.iter().any(|sentence| sentence.contains("up to 10 were not read again")));
    let other_head = Head::new(3.into(), victim.head.hash());
    assert_eq!(faults(&grown.read_only().await?.audit().resume(&file).head(other_head).await?), [(HeadLost, 3)]);
    let third = resumed(&grown, &file).await?;
    assert_eq!((third.is_clean(), third.entries, third.head), (true, 0, second.head));
    Ok(())
}

#[tokio::test]
async fn a_file_that_is_no_progress_is_left_as_it_is() -> Test {
    let (folder, victim) = (tempfile::tempdir()?, Victim::playing(DUELS).await?);
    let (notes, other_world) = (folder.path().join("notes.txt"), victim.copy()?);
    std::fs::write(&notes, "Dear diary, today I audited a log.")?;
    for file in [&notes, &other_world.scratch.path] {
        let before = std::fs::read(file)?;
        let error = resumed(&victim, file).await.err().ok_or("it was used")?;
        assert!(error.to_string().contains("is not the progress of an audit"), "{error}");
        assert!(std::fs::read(file)? == before);
    }
    Ok(())
}
