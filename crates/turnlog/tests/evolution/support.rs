//! What several tests need.

use std::{env, error::Error};

use tempfile::TempDir;
use turnlog::{HistoryLine, Location, ProjectionStatus, StreamId, World};

pub(crate) type Test<T = ()> = Result<T, Box<dyn Error>>;

/// Gives a process that a test starts that test's place, as [`handover`] writes it.
pub(crate) const HANDED_OVER: &str = "TURNLOG_TEST_PLACE";

pub(crate) fn handover(location: &Location) -> String {
    // A schema's name stands in backquotes.
    let shown = location.to_string();
    shown.split('`').nth(1).filter(|_| location.path().is_none()).unwrap_or(&shown).to_owned()
}

/// Where one test keeps its world.
pub(crate) struct Place {
    pub(crate) location: Location,
    _folder: Option<TempDir>,
}

impl Place {
    pub(crate) fn file() -> Test<Self> {
        let folder = tempfile::tempdir()?;
        let path = env::var_os(HANDED_OVER).map_or_else(|| folder.path().join("world.db"), Into::into);
        Ok(Self { location: path.into(), _folder: Some(folder) })
    }

    /// The schema is left to go with the scratch server.
    pub(crate) fn postgres() -> Test<Self> {
        let url = env::var("TURNLOG_TEST_POSTGRES").map_err(|_| "run the tests through scripts/with-postgres")?;
        let schema = env::var(HANDED_OVER).unwrap_or_else(|_| format!("evolution_{:x}", fastrand::u64(..)));
        Ok(Self { location: Location::from(url).world(schema), _folder: None })
    }
}

pub(crate) fn start(race: &str) -> String {
    format!(r#"{{"type":"race.start","race":"{race}"}}"#)
}

/// Submits all of `commands` in order. Each must be accepted.
pub(crate) async fn play(world: &World, commands: impl IntoIterator<Item = String>) -> Test {
    let mut results = Vec::new();
    for command in commands {
        results.push(world.submit_json(command).enqueue().await);
    }
    for result in results {
        result.await?;
    }
    Ok(())
}

pub(crate) async fn history(world: &World, race: &str) -> Test<Vec<String>> {
    let lines = world.query(HistoryLine::of(StreamId::new("race", race)?)).await?;
    Ok(lines.iter().map(|line| line.text().to_owned()).collect())
}

pub(crate) async fn status(world: &World, name: &str) -> Test<ProjectionStatus> {
    let statuses = world.projections().await?;
    Ok(statuses.into_iter().find(|status| status.name == name).ok_or("no such read model")?)
}

pub(crate) async fn export(world: &World) -> Test<String> {
    Ok(String::from_utf8(world.export(Vec::new()).await?)?)
}

pub(crate) async fn assert_clean(world: &World) -> Test {
    let report = world.audit().await?;
    assert!(report.is_clean(), "{report:?}");
    Ok(())
}
