//! A seed, a sealed decision and a nonce stay out of everything that a player can get.

use std::{fmt::Write, io};

use parking_lot::Mutex;
use serde_json::json;
use tracing_subscriber::{filter::LevelFilter, fmt::format::FmtSpan};
use turnlog::{
    Id, Name, Viewer, World,
    duel::{Duel, Play},
};
use turnlog_tests::{Site, eventually};

use crate::support::{Test, entries, repeatable, submit, waiting_duel};

on_both_stores!(no_output_holds_a_seed_or_a_nonce_before_its_reveal);

const NONCE: &str = "planted-nonce";
const GIVEN_SEED: &str = "5ec2e75eed5ec2e75eed5ec2e75eed5ec2e75eed5ec2e75eed5ec2e75eed5ec2";
/// The one that `repeatable` worlds draw.
const DRAWN_SEED: &str = "0707070707070707070707070707070707070707070707070707070707070707";

/// What all the threads of this process trace.
static TRACE: Mutex<Vec<u8>> = Mutex::new(Vec::new());

struct Trace;

impl io::Write for Trace {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        TRACE.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Starts the duels `given` and `drawn`, seals a choice in each, and gives the answers, those to mistakes too.
async fn seal(world: &World, decision: &str) -> String {
    let mut heard = String::new();
    for (duel, seed) in [("given", Some(GIVEN_SEED)), ("drawn", None)] {
        let mut start = json!(waiting_duel(world, duel).await);
        (start["type"], start["seed"]) = (json!("duel.start"), json!(seed));
        let choose =
            json!({"type": "duel.choose", "duel": duel, "side": "attacker", "decision": decision, "nonce": NONCE});
        let mut commands = Vec::new();
        for (key, command) in [(format!("start {duel}"), start), (format!("choose {duel}"), choose)] {
            let mistakes = [
                ("key", json!(key)),
                ("key", json!(key)),
                ("key", json!(null)),
                ("key", json!("start given")),
                ("dule", json!(1)),
                ("nonce", json!(format!("{NONCE}!"))),
                ("nonce", json!([NONCE])),
                ("seed", json!(format!("{GIVEN_SEED}0"))),
                ("seed", json!({"hex": GIVEN_SEED})),
            ];
            commands.extend(mistakes.map(|(field, value)| {
                let mut command = command.clone();
                command[field] = value;
                command
            }));
        }
        for command in commands {
            let submission = submit(world, command).seen_by(seat(duel, "defender"));
            write!(heard, "{submission:?}").unwrap();
            match submission.await {
                Ok(accepted) => writeln!(heard, "{} {accepted:?} {:?}", json!(accepted), accepted.events()),
                Err(error) => writeln!(heard, "{} {error:?}", json!(error)),
            }
            .unwrap();
        }
    }
    heard
}

fn seat(duel: &str, side: &str) -> Viewer {
    Viewer::seat(&Id::<Duel>::new(duel).unwrap(), Name::new(side).unwrap())
}

/// Every state, event and row that can be had without being the operator.
async fn look_around(world: &World) -> String {
    let (mut seen, head) = (turnlog_tests::read_models(world).await.join("\n"), entries(world).await);
    for viewer in [Viewer::Public, seat("given", "attacker"), seat("drawn", "defender")] {
        let mut events = world.subscribe().seen_by(viewer.clone());
        while events.position().get() < head {
            let event = eventually(events.next()).await.unwrap().unwrap();
            let state = world.state_json(event.stream().clone()).at(event.position()).seen_by(viewer.clone());
            writeln!(seen, "{} {event:?} {:?}", json!(event), state.await.unwrap()).unwrap();
        }
    }
    seen + &json!(world.list("duel").await.unwrap()).to_string()
}

async fn no_output_holds_a_seed_or_a_nonce_before_its_reveal(site: &Site) -> Test {
    let tracer = tracing_subscriber::fmt().with_max_level(LevelFilter::TRACE).with_span_events(FmtSpan::NEW);
    let _ = tracer.with_writer(|| Trace).try_init();
    let world = site.open_with(repeatable().snapshot_every(1)).await;
    let outputs = seal(&world, "skill").await + &look_around(&world).await;
    let trace = String::from_utf8(TRACE.lock().clone())?;
    assert!(trace.contains("duel.choose") && outputs.contains("already_chosen") && outputs.contains("key_reused"));

    for duel in ["given", "drawn"] {
        world.submit(Play::new(duel)?.auto(true)).await?;
    }
    let revealed = look_around(&world).await;
    for marker in [NONCE, GIVEN_SEED, DRAWN_SEED] {
        assert_eq!(outputs.lines().chain(trace.lines()).find(|line| line.contains(marker)), None);
        assert!(revealed.contains(marker), "{marker} is never revealed, so this test cannot see it");
    }
    Ok(())
}

#[tokio::test]
async fn every_output_is_the_same_whichever_decision_is_sealed() -> Test {
    let mut outputs = Vec::new();
    for decision in ["attack", "defend", "skill"] {
        let world = repeatable().in_memory().await?;
        outputs.push(seal(&world, decision).await + &look_around(&world).await);
    }
    for other in &outputs[1..] {
        assert_eq!(outputs[0].lines().zip(other.lines()).find(|(one, other)| one != other), None);
    }
    Ok(())
}
