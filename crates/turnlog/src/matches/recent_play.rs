//! Tells the operator what is being played.

use std::{cmp::Reverse, collections::HashMap, time::Duration};

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Error, Name, Position, StreamId, Timestamp, World};

const MOST_ENTRIES: u64 = 5000;
/// The log is read from its end in steps of this many entries, so that a quiet world costs little.
const STEP: u64 = 100;

/// What was played between two times, by all processes of a world.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RecentPlay {
    /// From when. It is later than was asked for if there were too many entries.
    pub since: Timestamp,
    /// When it was read.
    pub until: Timestamp,
    /// How many commands were accepted meanwhile.
    pub entries: u64,
    /// How many matches had an event meanwhile, and are not over.
    pub live_matches: u64,
    /// The latest of those.
    pub latest: Vec<LiveMatch>,
}

/// A match that had an event lately, and is not over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LiveMatch {
    /// The match.
    pub stream: StreamId,
    /// The time of its last event.
    pub time: Timestamp,
    /// The seats whose move it is.
    pub waiting_for: Vec<Name>,
}

type LastEvents = HashMap<StreamId, (Position, Timestamp)>;

impl World {
    /// What was played `within` this time before now, with up to `limit` of the live matches.
    ///
    /// It reads the last 5,000 entries at most, and the state of each match in them. One that cannot be read is left out.
    pub async fn recent_play(&self, within: Duration, limit: usize) -> Result<RecentPlay, Error> {
        let until = self.now().await?;
        let mut play =
            RecentPlay { since: until.minus(within), until, entries: 0, live_matches: 0, latest: Vec::new() };
        let mut played = Vec::from_iter(self.read_back(&mut play).await?);
        played.sort_by_key(|(_, (position, _))| Reverse(*position));
        for (stream, (_, time)) in played {
            let waiting_for = match self.situation(stream.clone()).await {
                Ok(situation) if situation.outcome().is_none() => situation.waiting_for().to_vec(),
                Ok(_) | Err(Error::Unreadable(_) | Error::NotFound(_) | Error::Defect(_)) => continue,
                Err(general) => return Err(general),
            };
            play.live_matches += 1;
            if play.latest.len() < limit {
                play.latest.push(LiveMatch { stream, time, waiting_for });
            }
        }
        Ok(play)
    }

    /// Fills in `entries` and `since`, and gives the last event of each match among those entries.
    async fn read_back(&self, play: &mut RecentPlay) -> Result<LastEvents, Error> {
        let kinds: Vec<_> = self.catalog().matches().collect();
        let (mut played, mut end) = (LastEvents::new(), self.head().await?.position().get());
        while end > 0 {
            let start = end.saturating_sub(STEP);
            let step = self.log().after(start).first((end - start) as usize).await?;
            for entry in step.iter().rev().filter(|entry| entry.position().get() <= end) {
                // A damaged time must not pass for the start of the period.
                let time: Timestamp = entry.time().parse().unwrap_or(play.since);
                if time < play.since || play.entries == MOST_ENTRIES {
                    play.since = play.since.max(time);
                    return Ok(played);
                }
                play.entries += 1;
                for event in entry.events().filter(|event| kinds.contains(&event.stream().kind())) {
                    played.entry(event.stream().clone()).or_insert((entry.position(), time));
                }
            }
            end = start;
        }
        Ok(played)
    }
}
