//! turnlog, through its public API and with its defaults.

use std::time::{Instant, SystemTime};

use turnlog::{
    HistoryLine, Id, Location, SigningKey, Submission, SubmitError, Timestamp, World,
    character::{Attack, Character, Create, Heal, Refusal},
    levels::Levels,
};
use turnlog_bench_work::{AMOUNT, ATTACKER, Figures, Load, Move, Outcome, rate};

use super::Keys;
use crate::runner::median;

pub(super) async fn write(
    place: &str,
    schema: Option<String>,
    load: Load,
    keys: Keys,
    is_sealed: bool,
) -> Outcome<Figures> {
    let key = is_sealed.then(|| SigningKey::generate("bench")).transpose()?;
    let world = World::builder()
        .built_in()
        .key(key)
        .open(schema.into_iter().fold(Location::from(place), Location::world))
        .await?;
    prepare(&world, load).await?;
    let sender = world.clone();
    let send = move |next| {
        let submission = submission(&sender, next, keys);
        async move { submission?.await.map(drop).map_err(Into::into) }
    };
    let figures = load.drive(send, async { Ok(world.catch_up().await?) }).await?;
    world.close().await?;
    Ok(figures)
}

/// Makes the characters that are missing, and heals those that an earlier job left wounded.
async fn prepare(world: &World, load: Load) -> Outcome {
    let mut results = Vec::new();
    for id in load.targets().chain([ATTACKER.to_owned()]) {
        results.push(match world.state::<Character>(&id).await {
            Ok(wounded) if wounded.health < 1000 => world.submit(Heal::new(id, 1000)?).enqueue().await,
            Ok(_) => continue,
            Err(_) => world.submit(Create::new(id)?).enqueue().await,
        });
    }
    for result in results {
        match result.await {
            Ok(_) | Err(SubmitError::AlreadyExists(_)) => {}
            Err(other) => return Err(other.into()),
        }
    }
    Ok(world.catch_up().await?)
}

fn submission(world: &World, Move { target, is_healing }: Move, keys: Keys) -> Outcome<Submission<Refusal>> {
    let submission = match is_healing {
        true => world.submit(Heal::new(target, AMOUNT)?),
        false => world.submit(Attack::with_damage(ATTACKER, target, AMOUNT)?),
    };
    Ok(match keys {
        Keys::None => submission,
        Keys::Random => submission.key(format!("{:032x}", fastrand::u128(..))),
        Keys::TimeOrdered => {
            let now = Timestamp::from(SystemTime::now()).unix_micros();
            submission.key(format!("{now:016x}{:016x}", fastrand::u64(..)))
        }
    })
}

/// Times work that goes through the whole log.
pub(super) async fn per_entry(place: &str, work: impl AsyncFnOnce(&World) -> Outcome) -> Outcome<Figures> {
    let world = World::open(place).await?;
    let (entries, start) = (world.head().await?.position().get(), Instant::now());
    work(&world).await?;
    let figures = rate(entries, start);
    world.close().await?;
    Ok(figures)
}

pub(super) async fn rebuild_levels(world: &World) -> Outcome {
    world.rebuild::<Levels>().await?;
    Ok(())
}

pub(super) async fn audit_chain_and_replay(world: &World) -> Outcome {
    require_clean(world.audit().skip_derived().await?)
}

pub(super) async fn audit_everything(world: &World) -> Outcome {
    require_clean(world.audit().await?)
}

fn require_clean(report: turnlog::AuditReport) -> Outcome {
    if report.faults.is_empty() { Ok(()) } else { Err(format!("the audit found faults: {report:?}").into()) }
}

pub(super) async fn export(world: &World) -> Outcome {
    world.export(std::io::sink()).await?;
    Ok(())
}

/// Opens the world 200 times, and each time loads another stream and reads the last 50 lines of its history.
pub(super) async fn look_up(place: &str) -> Outcome<Figures> {
    let [mut open, mut load, mut history] = [(); 3].map(|()| Vec::new());
    let milliseconds = |start: Instant| start.elapsed().as_secs_f64() * 1e3;
    for id in Load::new(1, 0).targets().step_by(5) {
        let (id, start) = (Id::<Character>::new(id)?, Instant::now());
        let world = World::open(place).await?;
        open.push(milliseconds(start));

        let start = Instant::now();
        let version = world.state(&id).await?.version().get();
        load.push(milliseconds(start));

        let start = Instant::now();
        world.query(HistoryLine::of(id).above("version", version.saturating_sub(50))).await?;
        history.push(milliseconds(start));
        world.close().await?;
    }
    let times = [("open_ms", open), ("load_ms", load), ("history_ms", history)];
    Ok(times.map(|(name, times)| (name.to_owned(), median(times))).into())
}
