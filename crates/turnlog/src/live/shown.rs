//! What one reader has been shown, so that it can be told when that no longer holds.

use std::collections::{HashMap, VecDeque};

use turnlog_runtime::Registry;

use super::view::{Angles, LiveUpdate};
use crate::{Name, StreamId};

/// How many final views are remembered, in case the log goes back behind them.
const FINISHED_MATCHES: usize = 32;

#[derive(Default)]
pub(super) struct Shown {
    seats: HashMap<StreamId, Vec<Option<Name>>>,
    finished: VecDeque<StreamId>,
}

impl Shown {
    pub(super) fn streams(&self) -> impl Iterator<Item = &StreamId> {
        self.seats.keys()
    }

    /// Adds the updates that take the reader to seeing `stream` from these angles.
    pub(super) fn turn_to(
        &mut self,
        stream: StreamId,
        angles: Angles,
        registry: &Registry,
        updates: &mut VecDeque<LiveUpdate>,
    ) {
        let angles = match angles {
            Ok(angles) => angles,
            Err(cause) => return updates.push_back(LiveUpdate::Failed { stream, cause }),
        };
        let seats: Vec<_> = angles.iter().map(|angle| angle.seat.clone()).collect();
        let lost = self.seats.remove(&stream).into_iter().flatten().filter(|seat| !seats.contains(seat));
        updates.extend(lost.map(|seat| LiveUpdate::Gone { stream: stream.clone(), seat }));

        let mut is_over = false;
        for angle in angles {
            let view = angle.view(&stream, registry);
            is_over |= view.as_ref().is_ok_and(|view| view.situation().outcome().is_some());
            updates.push_back(
                view.map_or_else(|cause| LiveUpdate::Failed { stream: stream.clone(), cause }, LiveUpdate::View),
            );
        }
        self.finished.retain(|finished| *finished != stream);
        if is_over {
            self.finished.push_back(stream.clone());
        }
        if !seats.is_empty() {
            self.seats.insert(stream, seats);
        }
        if self.finished.len() > FINISHED_MATCHES
            && let Some(oldest) = self.finished.pop_front()
        {
            self.seats.remove(&oldest);
        }
    }
}
