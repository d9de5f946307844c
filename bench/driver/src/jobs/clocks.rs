//! How late timers take effect.

use std::{
    collections::HashMap,
    time::{Duration, SystemTime},
};

use tokio::time::{Instant, sleep_until, timeout_at};
use turnlog::{
    Timestamp, World,
    duel::{Duel, DuelEvent, General, Muster, Start, Tuning},
};
use turnlog_bench_work::{Figures, Outcome};

const TURN: Duration = Duration::from_secs(10);

/// Starts duels evenly over one turn. Nobody ever chooses, so each clock runs out every turn and starts again.
pub(super) async fn lateness(place: &str, duels: u32) -> Outcome<Figures> {
    let world = World::open(place).await?;
    let mut mustered = Vec::new();
    for troop in (0..2 * duels).map(|number| number.to_string()) {
        let general = General::new("General", 80, 70, 60)?;
        mustered.push(world.submit(Muster::new(&troop, &troop, general)?.player(true)).enqueue().await);
    }
    for result in mustered {
        result.await?;
    }
    world.catch_up().await?;
    tokio::spawn(world.keep_time());
    let mut events = world.subscribe().only::<Duel>().after(world.head().await?.position());

    let (begun, tuning) = (Instant::now(), Tuning::default().decide_first(true).decide_every(1)?);
    let start_all = async {
        for number in 0..duels {
            sleep_until(begun + TURN * number / duels).await;
            let start = Start::new(
                format!("{:032x}", fastrand::u128(..)),
                (2 * number).to_string(),
                (2 * number + 1).to_string(),
            )?;
            drop(world.submit(start.tuning(tuning).decision_seconds(TURN.as_secs().try_into()?)?).enqueue().await);
        }
        Outcome::Ok(())
    };
    // Timed when a subscriber hears of the turn, so the commit counts too.
    let listen = async {
        let (mut deadlines, mut late) = (HashMap::new(), Vec::new());
        while let Ok(Some(event)) = timeout_at(begun + 4 * TURN, events.next()).await {
            match event?.of::<Duel>() {
                Some(DuelEvent::DecisionRequired { duel, deadline: Some(deadline), .. }) => {
                    deadlines.insert(duel.clone(), *deadline);
                }
                Some(DuelEvent::DecisionsRevealed { duel, .. }) => {
                    late.extend(
                        deadlines.remove(duel).map(|deadline| Timestamp::from(SystemTime::now()).since(deadline)),
                    );
                }
                _ => {}
            }
        }
        Outcome::Ok(late)
    };
    let ((), mut late) = tokio::try_join!(start_all, listen)?;
    world.close().await?;
    late.sort();
    let at = |share: f64| {
        late.get(((late.len() as f64 - 1.0) * share) as usize).map_or(f64::NAN, |late| late.as_secs_f64() * 1e3)
    };
    let figures = [("fired", late.len() as f64), ("median_ms", at(0.5)), ("p99_ms", at(0.99)), ("longest_ms", at(1.0))];
    Ok(figures.into_iter().map(|(name, figure)| (name.to_owned(), figure)).collect())
}
