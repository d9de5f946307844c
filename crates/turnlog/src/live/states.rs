//! The states that the hub keeps, all as of the last entry that it has heard.

use std::{collections::HashMap, sync::Arc};

use quick_cache::unsync::Cache;
use turnlog_core::erased::OwnerTag;
use turnlog_runtime::{Folded, Holding, LoggedEvent, Registry};

use super::view::Angle;
use crate::{Name, StreamId};

/// Any move may seat a player who is connected, so streams that nobody here follows are folded too. One that has been pushed
/// out is loaded again when it next changes.
const UNFOLLOWED_STREAMS: usize = 16_384;

/// One stream as it stands.
pub(super) struct Current {
    folded: Result<Folded, String>,
    angles: Vec<Arc<Angle>>,
}

impl Current {
    pub(super) fn new(folded: Result<Folded, String>) -> Self {
        Self { folded, angles: Vec::new() }
    }

    pub(super) fn apply(&mut self, logged: &LoggedEvent<'_>, registry: &Registry) {
        // Drop the angles first: they share the state, which would otherwise have to be copied to be changed.
        self.angles.clear();
        if let Ok(folded) = &mut self.folded
            && let Err(cause) = folded.apply(registry, logged)
        {
            self.folded = Err(cause.to_string());
        }
    }

    pub(super) fn holdings(&self, stream: &StreamId, registry: &Registry) -> Result<Vec<Holding>, String> {
        registry.holdings(stream, self.folded.as_ref().map_err(String::clone)?).map_err(|cause| cause.to_string())
    }

    /// Nothing if the stream does not exist.
    pub(super) fn angle(&mut self, seat: Option<Name>) -> Option<Arc<Angle>> {
        if let Some(shared) = self.angles.iter().find(|angle| angle.seat == seat) {
            return Some(shared.clone());
        }
        let folded = self.folded.as_ref().ok().filter(|folded| folded.state.is_some())?;
        self.angles.push(Arc::new(Angle::new(seat, folded.clone())));
        self.angles.last().cloned()
    }

    fn is_over(&self, stream: &StreamId, registry: &Registry) -> bool {
        let state = self.folded.as_ref().ok().and_then(|folded| registry.as_match(stream, folded));
        state.is_some_and(|state| matches!(state.outcome(), Ok(Some(_))))
    }
}

pub(super) struct States {
    followed: HashMap<StreamId, Current>,
    unfollowed: Cache<StreamId, Current>,
}

impl States {
    pub(super) fn new() -> Self {
        Self { followed: HashMap::new(), unfollowed: Cache::new(UNFOLLOWED_STREAMS) }
    }

    pub(super) fn take(&mut self, stream: &StreamId) -> Option<Current> {
        self.followed.remove(stream).or_else(|| Some(self.unfollowed.remove(stream)?.1))
    }

    /// The streams whose followers have been shown a personal value of this player.
    pub(super) fn showing(&self, owner: OwnerTag) -> Vec<StreamId> {
        let shows = |current: &Current| current.angles.iter().any(|angle| angle.has_shown(owner));
        self.followed.iter().filter(|(_, current)| shows(current)).map(|(stream, _)| stream.clone()).collect()
    }

    pub(super) fn keep(&mut self, stream: StreamId, mut current: Current, is_followed: bool, registry: &Registry) {
        if is_followed {
            self.followed.insert(stream, current);
        } else if registry.has_players(stream.kind()) && !current.is_over(&stream, registry) {
            current.angles = Vec::new();
            self.unfollowed.insert(stream, current);
        }
    }
}
