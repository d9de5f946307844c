//! Deriving read models and the other derived data again.

use turnlog_engine::{Engine, Observer};

use crate::{DerivedData, Error, Position, Projection, ProjectionStatus, Task, World};

impl World {
    /// Builds a read model anew from the log, and gives a position that it has reached: the head when it began.
    ///
    /// Commands and queries go on meanwhile. The new tables replace the old ones in one step, so a rebuild that is
    /// interrupted leaves the old ones serving.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), turnlog::Error> {
    /// # let world = turnlog::World::in_memory().await?;
    /// world.rebuild::<turnlog::History>().on_progress(|step| println!("{} entries", step.done)).await?;
    /// # Ok(()) }
    /// ```
    pub fn rebuild<P: Projection>(&self) -> Task<Position> {
        self.rebuild_named(P::NAME)
    }

    /// Like [`World::rebuild`], by name.
    ///
    /// The names of the other [`DerivedData`] repair what else an audit can find wrong: `snapshots` drops the stored
    /// states, which are taken again as their streams grow, and `indexes` builds the log's indexes anew, while commands wait.
    pub fn rebuild_named(&self, name: impl Into<String>) -> Task<Position> {
        let name = name.into();
        Task::on(self, move |engine, observer| match DerivedData::named(&name) {
            DerivedData::Snapshots => engine.delete_snapshots(observer),
            DerivedData::Indexes => engine.rebuild_indexes(observer),
            _ => engine.read_models().rebuild(engine.registry().projector(&name)?, observer),
        })
    }

    /// Rebuilds every read model. One that stalls does not stop the others, and is the error at the end.
    pub fn rebuild_all(&self) -> Task<()> {
        Task::on(self, rebuild_all)
    }

    /// Brings every read model that is not stalled up to the head. A query does that for its own read model anyway.
    ///
    /// Events that a newer program knows better are left to that program, or to a query.
    pub fn catch_up(&self) -> Task<()> {
        Task::on(self, |engine, observer| engine.read_models().catch_up_all(observer))
    }

    /// Each read model's position, lag and health.
    pub async fn projections(&self) -> Result<Vec<ProjectionStatus>, Error> {
        self.read(|engine| engine.read_models().statuses()).await
    }
}

fn rebuild_all(engine: &Engine, observer: &Observer<'_>) -> Result<(), Error> {
    let mut outcome = Ok(());
    for projector in engine.registry().projectors() {
        match engine.read_models().rebuild(projector, observer) {
            Ok(_) => {}
            Err(own @ (Error::Stalled { .. } | Error::Outdated(_))) => outcome = outcome.and(Err(own)),
            Err(general) => return Err(general),
        }
    }
    outcome
}
