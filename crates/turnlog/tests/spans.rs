//! What a `tracing` subscriber gets to see. The writer's thread reports to the process's one global subscriber, so this
//! test has a process to itself.

use std::{fs, sync::Mutex};

use tracing_subscriber::fmt::format::FmtSpan;
use turnlog::{History, Seed, World};

const SCRIPT: [&str; 5] = [
    r#"{"type":"troop.muster","troop":"a","force":"Shu","player":true,"general":GENERAL}"#,
    r#"{"type":"troop.muster","troop":"b","force":"Wei","player":true,"general":GENERAL}"#,
    r#"{"type":"duel.start","duel":"d1","attacker":"a","defender":"b","meta":{"note":"for the log alone"}}"#,
    r#"{"type":"duel.play","duel":"d1"}"#,
    r#"{"type":"duel.choose","duel":"d1","side":"attacker","decision":"skill","nonce":"c0ffee"}"#,
];
const GENERAL: &str = r#"{"name":"Guan Yu","strength":70,"intelligence":70,"command":70}"#;

#[tokio::test]
async fn spans_cover_submit_commit_rebuild_and_audit_and_hold_no_secret() -> Result<(), Box<dyn std::error::Error>> {
    let trace = tempfile::NamedTempFile::new()?;
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE).with_span_events(FmtSpan::FULL);
    subscriber.with_writer(Mutex::new(trace.reopen()?)).init();

    let seed = Seed::from([0xa7; 32]);
    let world = World::builder().built_in().entropy(move || seed).in_memory().await?;
    for command in SCRIPT {
        world.submit_json(command.replace("GENERAL", GENERAL)).await?;
    }
    assert!(world.submit_json(SCRIPT[4].replace("d1", "no-such-duel")).await.is_err());
    world.rebuild::<History>().await?;
    assert!(world.audit().await?.is_clean());
    let log = String::from_utf8(world.export(Vec::new()).await?)?;
    world.close().await?;

    let trace = fs::read_to_string(trace.path())?;
    for span in [r#"submit{command="duel.choose"}"#, "commit{commands=1}", r#"rebuild{projection="history"}"#, "audit:"]
    {
        assert!(trace.lines().any(|line| line.contains(span) && line.ends_with("enter")), "no {span} in\n{trace}");
    }
    for secret in [&seed.to_hex(), "c0ffee", "skill", "for the log alone"] {
        assert!(log.contains(secret) && !trace.contains(secret), "{secret} in\n{trace}");
    }
    Ok(())
}
