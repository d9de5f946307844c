use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use turnlog_core::Position;
use turnlog_runtime::store::Transaction;

use super::builds::Builds;
use crate::Error;

/// How one read model stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ProjectionStatus {
    /// Its name.
    pub name: String,
    /// Its version in this program.
    pub version: u32,
    /// The last entry that it has handled.
    pub position: Position,
    /// How many entries it has yet to handle.
    pub lag: u64,
    /// Whether it can serve queries.
    pub health: Health,
    /// What is wrong, if it is stalled or outdated.
    pub cause: Option<String>,
    /// How far a rebuild has come, if one is running or was interrupted.
    pub rebuilding: Option<Position>,
}

/// Whether a read model can serve queries.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Health {
    /// It can. A query makes up for any lag first.
    Ok,
    /// It is new or has a new version, and is built from the log before it answers.
    Building,
    /// It fails on the entry after its position.
    Stalled,
    /// A newer program has taken it over.
    Outdated,
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ok => "ok",
            Self::Building => "building",
            Self::Stalled => "stalled",
            Self::Outdated => "outdated",
        })
    }
}

pub(super) fn of(transaction: &dyn Transaction, builds: &Builds<'_>) -> Result<ProjectionStatus, Error> {
    let (live, next) = (builds.usable(transaction, &builds.live)?, builds.usable(transaction, &builds.next)?);
    let (live, next) = match next {
        Some(next) if builds.is_ready_beside_live(&next) => (Some(next), None),
        next => (live, next),
    };
    let current = live.as_ref().or(next.as_ref());
    let position = current.map_or(Position::ZERO, |build| build.position);
    let (health, cause) = match (builds.ensure_not_newer(&builds.live), current.and_then(|build| build.stall.as_ref()))
    {
        (Err(outdated), _) => (Health::Outdated, Some(outdated.to_string())),
        (_, Some(cause)) => (Health::Stalled, Some(format!("position {}: {cause}", position.next()))),
        _ if live.is_none() => (Health::Building, None),
        _ => (Health::Ok, None),
    };
    Ok(ProjectionStatus {
        name: builds.projector.name.to_owned(),
        version: builds.projector.version,
        position,
        lag: builds.head.since(position),
        health,
        cause,
        rebuilding: next.map(|next| next.position),
    })
}
