//! Callers who play one short duel after another, all under random ids.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

use tokio::task::JoinSet;
use turnlog::{
    World,
    duel::{General, Muster, Play, Start, Tuning},
};
use turnlog_bench_work::{Figures, Outcome, rate};

const CALLERS: usize = 64;

#[derive(Default)]
struct Shared {
    begun: AtomicU64,
    commands: AtomicU64,
    longest_wait_micros: AtomicU64,
    is_over: AtomicBool,
}

pub(super) struct Players {
    callers: JoinSet<Outcome>,
    shared: Arc<Shared>,
    start: Instant,
}

impl Players {
    /// They play so many duels between them, unless they are stopped.
    pub(super) fn start(world: &World, duels: u64) -> Self {
        let mut players = Self { callers: JoinSet::new(), shared: Arc::default(), start: Instant::now() };
        for _ in 0..CALLERS {
            let (world, shared) = (world.clone(), players.shared.clone());
            players.callers.spawn(async move {
                while !shared.is_over.load(Relaxed) && shared.begun.fetch_add(1, Relaxed) < duels {
                    play(&world, &shared).await?;
                }
                Ok(())
            });
        }
        players
    }

    /// Plays for as long as `work` takes.
    pub(super) async fn beside(world: &World, work: impl Future<Output = Outcome>) -> Outcome<Figures> {
        let players = Self::start(world, u64::MAX);
        work.await?;
        players.shared.is_over.store(true, Relaxed);
        players.finish(async { Ok(()) }).await
    }

    /// Awaits the players and then `last`. Gives commands a second as `rate`, `max_ms` and `seconds`.
    pub(super) async fn finish(self, last: impl Future<Output = Outcome>) -> Outcome<Figures> {
        for outcome in self.callers.join_all().await {
            outcome?;
        }
        last.await?;
        let mut figures = rate(self.shared.commands.load(Relaxed), self.start);
        figures.insert("max_ms".to_owned(), self.shared.longest_wait_micros.load(Relaxed) as f64 / 1e3);
        figures.insert("seconds".to_owned(), self.start.elapsed().as_secs_f64());
        Ok(figures)
    }
}

async fn play(world: &World, shared: &Shared) -> Outcome {
    let [duel, shu, wei] = [(); 3].map(|()| format!("{:016x}", fastrand::u64(..)));
    shared.time(world.submit(Muster::new(&shu, "Shu", General::new("Guan Yu", 97, 75, 95)?)?)).await?;
    shared.time(world.submit(Muster::new(&wei, "Wei", General::new("Pang De", 94, 70, 80)?)?)).await?;
    shared.time(world.submit(Start::new(&duel, &shu, &wei)?.tuning(Tuning::default().health(15)?))).await?;
    shared.time(world.submit(Play::new(&duel)?.auto(true))).await?;
    Ok(())
}

impl Shared {
    async fn time<T>(&self, command: impl IntoFuture<Output = T>) -> T {
        let sent = Instant::now();
        let result = command.await;
        self.longest_wait_micros.fetch_max(sent.elapsed().as_micros() as u64, Relaxed);
        self.commands.fetch_add(1, Relaxed);
        result
    }
}
