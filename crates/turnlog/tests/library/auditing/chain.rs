//! Edits, gaps and cuts.

use turnlog::{
    Check,
    FaultKind::{BrokenSequence, HeadLost, KeyRepeated, Malformed, RulesFell, Unguarded, WrongHash, WrongVersion},
    Head,
};

use crate::{
    forgery::{Victim, built_in, export_of, faults, play, reader},
    support::Test,
};

#[tokio::test]
async fn an_edit_is_one_fault_at_its_entry() -> Test {
    let victim = Victim::new().await?;
    let cases: [(&str, &[_]); 12] = [
        ("UPDATE entries SET actor = 'admin' WHERE position = 1", &[(WrongHash, 1)]),
        ("UPDATE entries SET hash = zeroblob(32) WHERE position = 4", &[(WrongHash, 4)]),
        ("UPDATE entries SET hash = x'00' WHERE position = 9", &[(WrongHash, 9)]),
        ("UPDATE events SET ordinal = 5 WHERE position = 3", &[(Malformed, 3)]),
        ("DELETE FROM entries WHERE position = 9", &[(Malformed, 9)]),
        ("DELETE FROM entries WHERE position = 4; DELETE FROM events WHERE position = 4", &[(BrokenSequence, 4)]),
        (
            "DELETE FROM entries WHERE position = 3; DELETE FROM events WHERE position = 3",
            &[(BrokenSequence, 3), (WrongVersion, 4)],
        ),
        (
            "UPDATE entries SET position = 9223372036854775807 WHERE position = 9;
             UPDATE events SET position = 9223372036854775807 WHERE position = 9",
            &[(BrokenSequence, 9)],
        ),
        (
            "INSERT INTO entries SELECT 0, hash, time, NULL, NULL, NULL, NULL, 1, command, NULL FROM entries LIMIT 1",
            &[(Unguarded, 0)],
        ),
        ("DROP TRIGGER events_refuse_update", &[(Unguarded, 0)]),
        ("CREATE TRIGGER quiet BEFORE INSERT ON events BEGIN SELECT RAISE(IGNORE); END", &[(Unguarded, 0)]),
        ("ALTER TABLE entries ADD COLUMN note TEXT", &[(Unguarded, 0)]),
    ];
    for (sql, expected) in cases {
        assert_eq!(faults(&victim.edited(sql)?.audit_log().await?), expected, "{sql}");
    }
    Ok(())
}

#[tokio::test]
async fn redone_hashes_do_not_hide_what_turnlog_would_never_write() -> Test {
    let victim = Victim::new().await?;
    let cases = [
        ("DROP INDEX entries_by_key; UPDATE entries SET key = 'first' WHERE position = 8", (KeyRepeated, 8)),
        ("UPDATE entries SET rules = rules + 1 WHERE position = 4", (RulesFell, 9)),
        ("UPDATE events SET version = 7 WHERE position = 8", (WrongVersion, 8)),
        ("UPDATE entries SET time = '2026-01-05' WHERE position = 2", (Malformed, 2)),
        ("UPDATE entries SET actor = '' WHERE position = 2", (Malformed, 2)),
        ("UPDATE entries SET meta = '[]' WHERE position = 2", (Malformed, 2)),
        ("UPDATE entries SET meta = '{' || char(10) || '}' WHERE position = 2", (Malformed, 2)),
        ("UPDATE entries SET seed = 'abc' WHERE position = 2", (Malformed, 2)),
        ("UPDATE entries SET rules = 0 WHERE position = 1", (Malformed, 1)),
        ("UPDATE events SET stream = 'game/ h' WHERE position = 9", (Malformed, 9)),
        ("UPDATE events SET type = 'duel.started' WHERE position = 9", (Malformed, 9)),
    ];
    for (sql, expected) in cases {
        let report = victim.forged(sql)?.read_only().await?.audit().skip_replay().skip_derived().await?;
        assert_eq!(faults(&report), [expected], "{sql}");
    }
    Ok(())
}

#[tokio::test]
async fn text_cannot_move_from_one_column_to_the_next_under_the_same_hash() -> Test {
    let script = r#"{"type":"game.start","game":"g"} {"type":"game.add_survivor","game":"g","survivor":"Ann"}
                    {"type":"game.wound","game":"g","survivor":"Ann","wounds":2}"#;
    let victim = Victim::playing(script).await?;
    // The last event of the death becomes the tail of the data before it.
    let hidden = victim.edited(
        r#"CREATE TEMP TABLE last AS SELECT * FROM events WHERE position = 3 ORDER BY ordinal DESC LIMIT 1;
           DELETE FROM events WHERE (position, ordinal) IN (SELECT position, ordinal FROM last);
           UPDATE events SET data = data || (
               SELECT '},{"stream":"' || stream || '","version":' || version || ',"type":"' || type
                   || '","schema":1,"data":' || data FROM last
           ) WHERE position = 3 AND ordinal = (SELECT ordinal - 1 FROM last)"#,
    )?;
    let world = hidden.read_only().await?;
    assert_eq!(export_of(&world).await?, export_of(&victim.read_only().await?).await?);
    assert_eq!(faults(&world.audit().skip_replay().skip_derived().await?), [(Malformed, 3)]);
    Ok(())
}

#[tokio::test]
async fn bytes_that_are_no_text_do_not_pass_for_the_replacement_character() -> Test {
    let victim = Victim::playing(r#"{"type":"game.start","game":"g","key":"\ufffd"}"#).await?;
    let report = victim.edited("UPDATE entries SET key = CAST(x'ff' AS TEXT)")?.audit_log().await?;
    assert_eq!(faults(&report).first(), Some(&(WrongHash, 1)));
    Ok(())
}

#[tokio::test]
async fn only_a_kept_head_catches_a_cut_or_a_legal_rewrite() -> Test {
    let victim = Victim::new().await?;
    let cases = [
        ("DELETE FROM entries WHERE position > 7; DELETE FROM events WHERE position > 7", "cut short"),
        ("UPDATE entries SET actor = 'admin' WHERE position = 1", "rewritten"),
    ];
    for (sql, cause) in cases {
        let world = victim.forged(sql)?;
        assert!(world.audit_log().await?.is_clean(), "{sql}");
        let world = world.read_only().await?;
        let export = built_in().audit_export(reader(export_of(&world).await?));
        for audit in [world.audit().skip_derived(), export] {
            let report = audit.head(victim.head).await?;
            assert_eq!(faults(&report), [(HeadLost, 9)]);
            assert!(report.faults.iter().all(|fault| fault.check == Check::Head && fault.message.contains(cause)));
        }
    }
    Ok(())
}

#[tokio::test]
async fn a_kept_head_holds_however_the_log_has_grown() -> Test {
    let victim = Victim::new().await?;
    let world = victim.open().await?;
    play(&world, r#"{"type":"game.start","game":"later"}"#).await?;
    for (kept, covered) in [(victim.head, (9, 1)), (Head::default(), (0, 10))] {
        let report = world.audit().head(kept).await?;
        assert!(report.is_clean(), "{report:?}");
        assert_eq!(report.checks.head.map(|head| (head.checked, head.unchecked)), Some(covered));
    }
    let false_start = Head::new(0.into(), victim.head.hash());
    assert_eq!(faults(&world.audit().head(false_start).await?), [(HeadLost, 0)]);
    Ok(())
}
