//! A disk that keeps what was synced, and of everything else whatever it likes.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::recording::{Change, Folder, Inode, Listing, Step};

/// A write can tear between any two sectors.
const SECTOR: usize = 512;

/// How much of what was not synced reaches the disk all the same.
#[derive(Debug, Clone, Copy)]
pub(super) enum Survival {
    Nothing,
    /// As after a kill.
    Everything,
    /// Each write by this chance, in whole or not at all.
    Writes(f64),
    /// Each sector of each write by this chance.
    Sectors(f64),
}

impl Survival {
    pub(super) fn draw(dice: &mut Rng) -> Self {
        let chance = dice.choice([0.1, 0.5, 0.9, 0.99]).unwrap();
        match dice.u8(..8) {
            0 => Self::Nothing,
            1 => Self::Everything,
            2..5 => Self::Writes(chance),
            _ => Self::Sectors(chance),
        }
    }

    fn spares(self, dice: &mut Rng) -> bool {
        match self {
            Self::Nothing => false,
            Self::Everything => true,
            Self::Writes(chance) | Self::Sectors(chance) => dice.f64() < chance,
        }
    }
}

#[derive(Debug)]
pub(super) struct Disk<'a> {
    synced: BTreeMap<Inode, Vec<u8>>,
    unsynced: BTreeMap<Inode, Vec<&'a Change>>,
    /// The listing that was last synced, and each one since.
    listings: Vec<&'a Listing>,
}

impl<'a> Disk<'a> {
    pub(super) fn after(start: &'a Folder, steps: &'a [Step]) -> Self {
        let mut disk =
            Self { synced: start.contents.clone(), unsynced: BTreeMap::new(), listings: vec![&start.listing] };
        for step in steps {
            match step {
                Step::List(listing) => disk.listings.push(listing),
                Step::Change(inode, change) => disk.unsynced.entry(*inode).or_default().push(change),
                Step::Sync(inode) => {
                    let content = disk.synced.entry(*inode).or_default();
                    for change in disk.unsynced.remove(inode).unwrap_or_default() {
                        apply(change, content, || true);
                    }
                }
                Step::SyncFolder => disk.listings = disk.listings.split_off(disk.listings.len() - 1),
                Step::Print(_) => {}
            }
        }
        disk
    }

    /// Whether a database file has unsynced writes, which outside its creation only a checkpoint makes.
    pub(super) fn is_in_checkpoint(&self) -> bool {
        let listing = self.listings[self.listings.len() - 1];
        let has_wal = |name| listing.contains_key(&format!("{name}-wal"));
        listing.iter().any(|(name, inode)| has_wal(name) && self.unsynced.contains_key(inode))
    }

    /// What is there when the power comes back.
    pub(super) fn cut(mut self, survival: Survival, dice: &mut Rng) -> Folder {
        let mut folder = Folder::default();
        let names: BTreeSet<_> = self.listings.iter().flat_map(|listing| listing.keys()).collect();
        for name in names {
            // Each name falls back by itself, so a later change to the folder can outlive an earlier one.
            let listing = self.listings[1..].iter().rfind(|_| survival.spares(dice)).unwrap_or(&self.listings[0]);
            if let Some(&inode) = listing.get(name) {
                folder.listing.insert(name.clone(), inode);
                self.synced.entry(inode).or_default();
            }
        }
        for (inode, changes) in self.unsynced {
            let content = self.synced.entry(inode).or_default();
            for change in changes {
                if matches!(survival, Survival::Sectors(_)) {
                    apply(change, content, || survival.spares(dice));
                } else if survival.spares(dice) {
                    apply(change, content, || true);
                }
            }
        }
        folder.contents = self.synced;
        folder
    }
}

/// Applies those sectors of a write, or that truncation, for which `lands` is true.
fn apply(change: &Change, content: &mut Vec<u8>, mut lands: impl FnMut() -> bool) {
    match change {
        Change::Truncate { length } => {
            if lands() {
                resize(content, *length);
            }
        }
        Change::Write { offset, bytes } => {
            let (mut start, end) = (*offset, offset + bytes.len());
            while start < end {
                let stop = end.min((start + 1).next_multiple_of(SECTOR));
                if lands() {
                    resize(content, content.len().max(stop));
                    content[start..stop].copy_from_slice(&bytes[start - offset..stop - offset]);
                }
                start = stop;
            }
        }
    }
}

/// `Vec::resize` goes byte by byte in a debug build.
fn resize(content: &mut Vec<u8>, length: usize) {
    content.truncate(length);
    content.extend_from_slice(&vec![0; length - content.len()]);
}
