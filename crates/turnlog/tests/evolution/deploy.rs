//! Two releases side by side under load: a canary, a rollback, a second try and the activation.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering},
    time::Duration,
};

use futures_util::future::{try_join, try_join_all};
use tokio::{
    sync::RwLock,
    time::{sleep, timeout},
};
use turnlog::{Location, SigningKey, SubmitError, World, WorldBuilder};

use crate::{
    releases::{bell, canary, first},
    support::{Test, export, play, start},
};

on_both_stores!(no_command_fails_through_a_canary_a_rollback_and_an_activation);

const PATIENCE: Duration = Duration::from_secs(300);
const MOMENT: Duration = Duration::from_millis(20);
const PLAYERS: usize = 6;
const ROLLS: usize = 4;

/// The servers behind a load balancer. A player keeps the list for one race, so a change of it waits for their requests.
#[derive(Default)]
struct Fleet {
    servers: RwLock<Vec<World>>,
    races: AtomicUsize,
    is_over: AtomicBool,
}

impl Fleet {
    /// Each request goes to the next server, and any failure ends the test.
    async fn play_races(&self) -> Test {
        while !self.is_over.load(Ordering::Relaxed) {
            let (servers, number) = (self.servers.read().await, self.races.fetch_add(1, Ordering::Relaxed));
            let mut turns = servers.iter().cycle().skip(number % servers.len());
            let (mut next, race) = (|| turns.next().ok_or("no server"), format!("r{number}"));
            next()?.submit_json(start(&race)).key(race.as_str()).await?;
            assert!(next()?.submit_json(start(&race)).key(race.as_str()).await?.is_repeat());
            next()?.submit_json(bell::set(&race)).await?;
            for _ in 0..ROLLS {
                next()?.submit_json(first::roll(&race)).await?;
            }
            for server in servers.iter() {
                let paces = server.query_table("paces").equal("race", &race).await?;
                assert!(paces.iter().any(|pace| pace.get().contains(&format!(r#""moves":{ROLLS}"#))), "{race}");
            }
        }
        Ok(())
    }

    /// Has these servers alone take a good many races, and each say that it is ready.
    async fn serve_with(&self, servers: &[&World]) {
        *self.servers.write().await = servers.iter().map(|&server| server.clone()).collect();
        let enough = self.races.load(Ordering::Relaxed) + 4 * PLAYERS;
        while self.races.load(Ordering::Relaxed) < enough {
            sleep(MOMENT).await;
        }
        for server in servers {
            // On a busy machine a check may be late.
            while let Err(cause) = server.ensure_ready().await {
                assert!(
                    ["did not answer", "not running"].iter().any(|late| cause.to_string().contains(late)),
                    "{cause}"
                );
                sleep(MOMENT).await;
            }
        }
    }
}

async fn no_command_fails_through_a_canary_a_rollback_and_an_activation(location: &Location) -> Test {
    let key = SigningKey::generate("example.org/races")?;
    let launch = async |program: WorldBuilder| -> Test<World> {
        let program = program.key(key.clone()).snapshot_every(2).catch_up_every(MOMENT);
        let world = program.storage_timeout(PATIENCE).query_timeout(PATIENCE).open(location).await?;
        tokio::spawn(world.keep_time());
        Ok(world)
    };
    let assert_clean = async |world: &World| -> Test {
        let report = world.audit().trust(key.public_key()).await?;
        assert!(report.is_clean(), "{report:#?}");
        Ok(())
    };
    let old_release = || first::program().rules::<bell::Rules<1>>().projection::<first::Paces>();
    let new_release = || canary::program().rules::<bell::Rules<2>>().projection::<canary::Paces>();

    let old = launch(old_release()).await?;
    let fleet = Fleet { servers: RwLock::new(vec![old.clone()]), ..Fleet::default() };
    let deploy = async {
        fleet.serve_with(&[&old]).await;
        let canary = launch(new_release()).await?;
        fleet.serve_with(&[&old, &canary]).await;
        fleet.serve_with(&[&canary]).await;
        old.close().await?;

        let old = launch(old_release()).await?;
        fleet.serve_with(&[&old]).await;
        canary.close().await?;
        old.rebuild_named("snapshots").await?;
        assert_clean(&old).await?;

        let (one, other) = (launch(new_release()).await?, launch(new_release()).await?);
        fleet.serve_with(&[&old, &one, &other]).await;
        fleet.serve_with(&[&one, &other]).await;
        assert!(!export(&one).await?.contains(r#""rules":2"#));
        one.activate_rules("race").await?.ok_or("no entry")?;
        assert!(matches!(old.submit_json(start("late")).await, Err(SubmitError::Outdated(_))));
        while !old.ensure_ready().await.err().ok_or("it is ready")?.to_string().contains("version 2 of the rules") {}
        other.activate_rules("bells").await?.ok_or("no entry")?;
        fleet.serve_with(&[&one, &other]).await;
        // The old server still keeps time, and must not put off the timers that it can no longer send.
        assert_eq!(one.timers(1).await?.pop().and_then(|timer| timer.cause), None);
        old.close().await?;
        fleet.is_over.store(true, Ordering::Relaxed);
        Test::Ok([one, other])
    };
    let players = try_join_all((0..PLAYERS).map(|_| fleet.play_races()));
    let ([one, other], _) = timeout(PATIENCE, try_join(deploy, players)).await??;

    play(&other, [r#"{"type":"race.cheer","race":"r0"}"#.to_owned()]).await?;
    timeout(PATIENCE, async {
        while one.vitals().await?.timers > 0 {
            sleep(MOMENT).await;
        }
        Test::Ok(())
    })
    .await??;
    let log = export(&one).await?;
    assert_eq!(log.matches(r#""type":"bell.rang""#).count(), fleet.races.load(Ordering::Relaxed));
    assert!([r#""rules":2,"command":{"type":"race.roll""#, r#"{"volume":2}"#].iter().all(|new| log.contains(new)));
    assert_clean(&one).await?;
    one.close().await?;
    Ok(other.close().await?)
}
