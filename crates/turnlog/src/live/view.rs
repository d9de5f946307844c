//! What a reader gets, and how it is made once.

use std::sync::{Arc, OnceLock};

use turnlog_core::erased::{OwnerTag, PersonalHandle, PersonalValues, handles_in};
use turnlog_runtime::{Folded, Registry, contain};

use crate::{Name, Situation, StreamId};

/// What a [`Live`](crate::Live) has to tell.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum LiveUpdate {
    /// It replaces the last one of its stream and seat.
    View(LiveView),
    /// The last view of this stream and seat no longer holds, and none will follow: the player has lost the seat or the
    /// stream, or the log has gone back to before it.
    #[non_exhaustive]
    Gone {
        /// The match, or the player's own stream.
        stream: StreamId,
        /// That view's seat.
        seat: Option<Name>,
    },
    /// No view of this stream can be made now. The others go on, and its next change tries again.
    #[non_exhaustive]
    Failed {
        /// The match, or the player's own stream.
        stream: StreamId,
        /// Why. It may quote a secret, so it is not for players.
        cause: String,
    },
}

/// A [`Situation`] with its JSON, shared by all who see the same.
#[derive(Debug, Clone)]
pub struct LiveView(Arc<Made>);

#[derive(Debug)]
struct Made {
    situation: Situation,
    json: Box<str>,
    /// What is shared has no personal values: each reader puts them in as it hands the view out.
    handles: Vec<PersonalHandle>,
}

impl LiveView {
    /// The view, the moves, the clock and the outcome. A stream that is no match has only the view and the clock.
    pub fn situation(&self) -> &Situation {
        &self.0.situation
    }

    /// The situation as JSON.
    pub fn json(&self) -> &str {
        &self.0.json
    }

    pub(super) fn handles(&self) -> &[PersonalHandle] {
        &self.0.handles
    }

    pub(super) fn showing(&self, values: &PersonalValues) -> Self {
        let (situation, json) = (self.situation().clone().showing(values), values.show(self.json()).into());
        Self(Arc::new(Made { situation, json, handles: Vec::new() }))
    }
}

/// One state from one seat, or from none. Its view is made when it is first read, so none is made for those who skip it.
pub(super) struct Angle {
    pub(super) seat: Option<Name>,
    folded: Folded,
    view: OnceLock<Result<LiveView, String>>,
}

impl Angle {
    pub(super) fn new(seat: Option<Name>, folded: Folded) -> Self {
        Self { seat, folded, view: OnceLock::new() }
    }

    /// Whether a reader has been given a view with a personal value of this player.
    pub(super) fn has_shown(&self, owner: OwnerTag) -> bool {
        matches!(self.view.get(), Some(Ok(view)) if view.handles().iter().any(|handle| handle.owner == owner))
    }

    pub(super) fn view(&self, stream: &StreamId, registry: &Registry) -> Result<LiveView, String> {
        let make = || {
            let situation = registry.situation(stream, &self.folded, self.seat.as_ref());
            let situation = situation.map_err(|cause| cause.to_string())?;
            let json = contain(|| serde_json::to_string(&situation))?.map_err(|cause| cause.to_string())?;
            let handles = handles_in(&json).collect();
            Ok(LiveView(Arc::new(Made { situation, json: json.into(), handles })))
        };
        let report = |cause: &String| tracing::error!(%stream, cause, "a live view could not be made");
        self.view.get_or_init(|| make().inspect_err(report)).clone()
    }
}

/// All the angles from which one reader now sees one stream, or why that cannot be told.
pub(super) type Angles = Result<Vec<Arc<Angle>>, String>;
