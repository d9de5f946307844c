//! Runs one of the benchmark's jobs with cqrs-es, and prints its figures. It keeps no read model while it writes.

mod character;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use cqrs_es::{
    Aggregate, DomainEvent, EventEnvelope, Query,
    persist::{PersistedEventRepository, QueryReplay, SerializedEvent},
};
use sqlite_es::{SqliteEventRepository, sqlite_cqrs, sqlite_snapshot_cqrs};
use sqlx::{
    SqlitePool,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use turnlog_bench_work::{Figures, Load, Move, Outcome, PeerJob, rate};

use crate::character::{Character, Command, Event};

/// The columns and keys that sqlite-es expects.
const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS events (
        aggregate_type TEXT, aggregate_id TEXT, sequence INTEGER, event_type TEXT, event_version TEXT,
        payload TEXT, metadata TEXT, PRIMARY KEY (aggregate_type, aggregate_id, sequence)
    ) STRICT;
    CREATE TABLE IF NOT EXISTS snapshots (
        aggregate_type TEXT, aggregate_id TEXT, last_sequence INTEGER, current_snapshot INTEGER,
        payload TEXT, PRIMARY KEY (aggregate_type, aggregate_id, last_sequence)
    ) STRICT;";

#[tokio::main]
async fn main() -> Outcome {
    let [_, path, job] = &std::env::args().collect::<Vec<_>>()[..] else { return Err("expected PATH JOB".into()) };
    let figures = match serde_json::from_str(job)? {
        PeerJob::Write { load, connections, prefill } => write(open(path, connections).await?, load, prefill).await?,
        PeerJob::Fill(events) => fill(open(path, 1).await?, events).await?,
        PeerJob::Fold { connections } => fold(open(path, connections).await?).await?,
    };
    println!("{}", serde_json::to_string(&figures)?);
    Ok(())
}

async fn open(path: &str, connections: u32) -> Outcome<SqlitePool> {
    let options = (SqliteConnectOptions::new().filename(path).create_if_missing(true))
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(Duration::from_secs(60));
    let pool = SqlitePoolOptions::new().max_connections(connections).test_before_acquire(false);
    let pool = pool.connect_with(options).await?;
    sqlx::raw_sql(TABLES).execute(&pool).await?;
    Ok(pool)
}

async fn write(pool: SqlitePool, load: Load, prefill: usize) -> Outcome<Figures> {
    let cqrs = Arc::new(match prefill {
        0 => sqlite_cqrs::<Character>(pool, Vec::new(), ()),
        _ => sqlite_snapshot_cqrs(pool, Vec::new(), 10, ()),
    });
    for id in load.targets() {
        cqrs.execute(&id, Command::Create(id.clone())).await?;
    }
    let send = move |next: Move| {
        let cqrs = cqrs.clone();
        async move { Ok(cqrs.execute(&next.target.clone(), Command::Play(next)).await?) }
    };
    Load { commands: prefill, ..load }.drive(send.clone(), async { Ok(()) }).await?;
    load.drive(send, async { Ok(()) }).await
}

async fn fill(pool: SqlitePool, events: usize) -> Outcome<Figures> {
    let (repository, load) = (SqliteEventRepository::new(pool.clone()), Load::new(1, events));
    let creations = load.targets().map(|id| (id.clone(), Command::Create(id)));
    let moves = load.moves(0).map(|next| (next.target.clone(), Command::Play(next)));
    let (mut states, mut batch) = (HashMap::<_, (usize, Character)>::new(), Vec::new());
    for (id, command) in creations.chain(moves) {
        let (sequence, state) = states.entry(id.clone()).or_default();
        let event = state.decide(command)?;
        state.apply(event.clone());
        *sequence += 1;
        let (kind, name, version) = (Character::TYPE.to_owned(), event.event_type(), event.event_version());
        let payload = serde_json::to_value(event)?;
        batch.push(SerializedEvent::new(id, *sequence, kind, name, version, payload, serde_json::json!({})));
        if batch.len() == 50_000 {
            repository.persist::<Character>(&std::mem::take(&mut batch), None).await?;
        }
    }
    repository.persist::<Character>(&batch, None).await?;
    pool.close().await;
    Ok(Figures::new())
}

/// Each character's level, and how many events were seen.
#[derive(Clone, Default)]
struct Levels(Arc<Mutex<(HashMap<String, u32>, u64)>>);

#[async_trait::async_trait]
impl Query<Character> for Levels {
    async fn dispatch(&self, id: &str, events: &[EventEnvelope<Character>]) {
        let (levels, seen) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for event in events {
            *seen += 1;
            if let Event::Created { level, .. } = event.payload {
                levels.insert(id.to_owned(), level);
            }
        }
    }
}

async fn fold(pool: SqlitePool) -> Outcome<Figures> {
    let (levels, start) = (Levels::default(), Instant::now());
    QueryReplay::new(SqliteEventRepository::new(pool), levels.clone()).replay_all().await?;
    let seen = levels.0.lock().unwrap_or_else(PoisonError::into_inner).1;
    Ok(rate(seen, start))
}
