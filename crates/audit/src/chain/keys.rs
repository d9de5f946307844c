//! Finds idempotency keys that stand twice, by a merge sort on disk, since a log's keys need not fit in memory.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    fs::File,
    hash::{BuildHasher, RandomState},
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
};

use turnlog_core::Position;

use crate::{Fault, FaultKind};

/// A key's 128-bit fingerprint, then its position, in an order of bytes that sorts them so.
type Record = [[u8; 8]; 3];

const RUN_RECORDS: usize = 1 << 19;
const READ_BYTES: u64 = 512 * size_of::<Record>() as u64;

pub(crate) fn repeated_key(position: Position, first: Position) -> Fault {
    Fault::new(FaultKind::KeyRepeated, position, format_args!("its key is that of entry {first} too"))
}

pub(crate) struct Keys {
    /// Keyed afresh for each audit, so that nobody can make two keys with one fingerprint.
    hashers: [RandomState; 2],
    run_records: usize,
    newest: Vec<Record>,
    /// Sorted runs, and where in the file each lies.
    spilled: Option<(File, Vec<Range<u64>>)>,
}

impl Default for Keys {
    fn default() -> Self {
        Self { hashers: Default::default(), run_records: RUN_RECORDS, newest: Vec::new(), spilled: None }
    }
}

impl Keys {
    pub(crate) fn note(&mut self, key: &str, position: Position) -> io::Result<()> {
        let [high, low] = self.hashers.each_ref().map(|hasher| hasher.hash_one(key));
        self.newest.push([high, low, position.get()].map(u64::to_be_bytes));
        if self.newest.len() < self.run_records {
            return Ok(());
        }
        let (file, runs) = match &mut self.spilled {
            Some(spilled) => spilled,
            None => self.spilled.insert((tempfile::tempfile()?, Vec::new())),
        };
        self.newest.sort_unstable();
        let start = file.stream_position()?;
        file.write_all(self.newest.as_flattened().as_flattened())?;
        runs.push(start..file.stream_position()?);
        self.newest.clear();
        Ok(())
    }

    /// Calls `found` with each repeat's position and that of its key's first use.
    pub(crate) fn find_repeats(mut self, mut found: impl FnMut(Position, Position)) -> io::Result<()> {
        self.newest.sort_unstable();
        let mut runs = vec![Run { read: self.newest.into_iter(), rest: None }];
        if let Some((file, ranges)) = &self.spilled {
            runs.extend(
                ranges.iter().map(|range| Run { read: Vec::new().into_iter(), rest: Some((file, range.clone())) }),
            );
        }
        let mut lowest = BinaryHeap::new();
        for (index, run) in runs.iter_mut().enumerate() {
            lowest.extend(run.next()?.map(|record| Reverse((record, index))));
        }
        let mut first = None;
        while let Some(Reverse(([high, low, position], index))) = lowest.pop() {
            let position = Position::new(u64::from_be_bytes(position));
            match first {
                Some((fingerprint, first)) if fingerprint == [high, low] => found(position, first),
                _ => first = Some(([high, low], position)),
            }
            let next = runs.get_mut(index).map(Run::next).transpose()?.flatten();
            lowest.extend(next.map(|record| Reverse((record, index))));
        }
        Ok(())
    }
}

struct Run<'a> {
    read: std::vec::IntoIter<Record>,
    rest: Option<(&'a File, Range<u64>)>,
}

impl Run<'_> {
    fn next(&mut self) -> io::Result<Option<Record>> {
        if let (0, Some((file, rest))) = (self.read.len(), &mut self.rest) {
            let length = READ_BYTES.min(rest.end - rest.start);
            let mut records = vec![Record::default(); length as usize / size_of::<Record>()];
            file.seek(SeekFrom::Start(rest.start))?;
            file.read_exact(records.as_flattened_mut().as_flattened_mut())?;
            rest.start += length;
            self.read = records.into_iter();
        }
        Ok(self.read.next())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_found_within_and_across_runs_on_disk() {
        let mut keys = Keys { run_records: 700, ..Keys::default() };
        let repeats = [(9, 3), (1500, 3), (1999, 701), (2200, 2199), (2201, 1400)];
        for position in 1..=2300 {
            let key = repeats.iter().find(|(repeat, _)| *repeat == position).map_or(position, |(_, first)| *first);
            keys.note(&format!("key-{key}"), position.into()).unwrap();
            assert!(keys.newest.len() < 700);
        }
        let mut found = Vec::new();
        keys.find_repeats(|position, first| found.push((position.get(), first.get()))).unwrap();
        found.sort_unstable();
        assert_eq!(found, repeats);
    }
}
