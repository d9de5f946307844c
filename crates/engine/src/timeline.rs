//! Finds the last entry up to a time, at a cost that does not grow with the log.
//!
//! Clocks jump backwards, so the log is not in the order of time, and neither halving it nor an index on the time
//! finds that entry. Instead a process remembers the earliest time in each chunk of entries that it has had to read.

use std::collections::VecDeque;

use turnlog_core::{Head, Position, Timestamp};
use turnlog_runtime::store::{Direction, Log, Stored};

use crate::{Engine, Error, Seen};

/// A search reads at most two chunks, once the others are known.
const CHUNK_ENTRIES: usize = 128;
const STEP_ENTRIES: u64 = 64 * CHUNK_ENTRIES as u64;

#[derive(Debug, Default)]
pub(crate) struct Timeline {
    /// The log's head at the last step. If the log loses it, the timeline starts afresh.
    head: Head,
    /// The entries in `after + 1 ..= until` have been read.
    after: Position,
    until: Position,
    /// Only chunks whose earliest time is before that of every later chunk, since no other can hold an answer. So their
    /// earliest times rise.
    chunks: VecDeque<Chunk>,
}

#[derive(Debug)]
struct Chunk {
    after: Position,
    until: Position,
    earliest: Timestamp,
}

type Stamp = (Position, Timestamp);

impl Engine {
    /// One short step towards the last entry whose time is `time` or earlier, or zero. Call it until it gives that.
    pub fn step_to_position_at(&self, time: Timestamp) -> Result<Option<Position>, Error> {
        let mut timeline = self.timeline.lock();
        match self.read_on(Seen::Head(timeline.head), |log, head| timeline.step(log, head, time)) {
            Err(Error::Rewound { .. }) => {
                *timeline = Timeline::default();
                Ok(None)
            }
            result => result,
        }
    }
}

impl Timeline {
    fn step(&mut self, log: &dyn Log, head: Head, time: Timestamp) -> Stored<Option<Position>> {
        if self.until == Position::ZERO {
            (self.after, self.until) = (head.position(), head.position());
        }
        self.head = head;

        let newest = log.times(self.until, head.position(), Direction::Forwards, STEP_ENTRIES)?;
        let (chunks, rest) = newest.as_chunks::<CHUNK_ENTRIES>();
        for chunk in chunks.iter().filter_map(|stamps| Chunk::of(stamps)) {
            self.push_later(chunk);
        }
        if newest.len() as u64 == STEP_ENTRIES {
            return Ok(None);
        }
        if let Some(position) = last_up_to(time, rest) {
            return Ok(Some(position));
        }

        let early_enough = self.chunks.partition_point(|chunk| chunk.earliest <= time);
        if let Some(chunk) = self.chunks.range(..early_enough).next_back() {
            let stamps = log.times(chunk.after, chunk.until, Direction::Forwards, STEP_ENTRIES)?;
            return Ok(Some(last_up_to(time, &stamps).unwrap_or(chunk.after)));
        }
        if self.after == Position::ZERO {
            return Ok(Some(Position::ZERO));
        }

        let older = log.times(Position::ZERO, self.after, Direction::Backwards, STEP_ENTRIES)?;
        for chunk in older.chunks(CHUNK_ENTRIES).filter_map(Chunk::of) {
            self.push_earlier(chunk);
        }
        if older.is_empty() {
            self.after = Position::ZERO;
        }
        Ok(last_up_to(time, &older))
    }

    fn push_later(&mut self, chunk: Chunk) {
        self.chunks.truncate(self.chunks.partition_point(|known| known.earliest < chunk.earliest));
        self.until = chunk.until;
        self.chunks.push_back(chunk);
    }

    fn push_earlier(&mut self, chunk: Chunk) {
        self.after = chunk.after;
        if self.chunks.front().is_none_or(|known| chunk.earliest < known.earliest) {
            self.chunks.push_front(chunk);
        }
    }
}

impl Chunk {
    fn of(stamps: &[Stamp]) -> Option<Self> {
        let positions = || stamps.iter().map(|&(position, _)| position);
        let earliest = stamps.iter().map(|&(_, time)| time).min()?;
        Some(Self { after: positions().min()?.previous(), until: positions().max()?, earliest })
    }
}

fn last_up_to(time: Timestamp, stamps: &[Stamp]) -> Option<Position> {
    stamps.iter().filter(|&&(_, stamped)| stamped <= time).map(|&(position, _)| position).max()
}
