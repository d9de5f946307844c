//! Who follows which streams.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    hash::Hash,
    sync::Arc,
};

use turnlog_runtime::{Holding, Registry};

use super::{interest::Interest, mailbox::Mailbox, states::Current};
use crate::{PlayerId, StreamId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FollowerId(pub(super) u64);

pub(super) struct Follower {
    interest: Arc<Interest>,
    mailbox: Arc<Mailbox>,
    streams: HashSet<StreamId>,
}

impl Follower {
    pub(super) fn new(interest: Arc<Interest>, mailbox: Arc<Mailbox>) -> Self {
        Self { interest, mailbox, streams: HashSet::new() }
    }
}

/// Closes the mailbox on drop, so that the reader learns of the hub's end however that comes about.
impl Drop for Follower {
    fn drop(&mut self) {
        self.mailbox.close();
    }
}

#[derive(Default)]
pub(super) struct Board {
    followers: HashMap<FollowerId, Follower>,
    by_player: HashMap<PlayerId, BTreeSet<FollowerId>>,
    by_stream: HashMap<StreamId, BTreeSet<FollowerId>>,
}

impl Board {
    pub(super) fn has_players(&self) -> bool {
        !self.by_player.is_empty()
    }

    pub(super) fn is_followed(&self, stream: &StreamId) -> bool {
        self.by_stream.contains_key(stream)
    }

    pub(super) fn add(&mut self, id: FollowerId, follower: Follower) {
        if let Some(player) = &follower.interest.player {
            self.by_player.entry(player.clone()).or_default().insert(id);
        }
        self.followers.insert(id, follower);
    }

    /// Gives the streams that it followed.
    pub(super) fn remove(&mut self, id: FollowerId) -> HashSet<StreamId> {
        let Some(mut follower) = self.followers.remove(&id) else { return HashSet::new() };
        if let Some(player) = &follower.interest.player {
            strike(&mut self.by_player, player, id);
        }
        for stream in &follower.streams {
            strike(&mut self.by_stream, stream, id);
        }
        std::mem::take(&mut follower.streams)
    }

    /// Shows `stream` to those who have `asked` for it. If it has changed, also to its followers and its players.
    pub(super) fn show(
        &mut self,
        (stream, current): (&StreamId, &mut Current),
        has_changed: bool,
        mut asked: Vec<FollowerId>,
        registry: &Registry,
    ) {
        let holdings = current.holdings(stream, registry);
        if has_changed {
            let players = holdings.iter().flatten().filter_map(|Holding { player, .. }| self.by_player.get(player));
            asked.extend(self.by_stream.get(stream).into_iter().chain(players).flatten());
            asked.sort_unstable();
            asked.dedup();
        }
        for id in asked {
            let Some(Follower { interest, mailbox, streams }) = self.followers.get_mut(&id) else { continue };
            let angles = holdings.as_ref().map_err(String::clone).map(|holdings| {
                interest
                    .seats_at(stream, holdings, registry)
                    .into_iter()
                    .filter_map(|seat| current.angle(seat))
                    .collect()
            });
            mailbox.put(stream, angles);
            let follows = holdings.as_ref().map_or(true, |holdings| interest.follows(stream, holdings));
            if follows && streams.insert(stream.clone()) {
                self.by_stream.entry(stream.clone()).or_default().insert(id);
            } else if !follows && streams.remove(stream) {
                strike(&mut self.by_stream, stream, id);
            }
        }
    }
}

fn strike<K: Eq + Hash>(index: &mut HashMap<K, BTreeSet<FollowerId>>, key: &K, id: FollowerId) {
    if let Some(ids) = index.get_mut(key)
        && ids.remove(&id)
        && ids.is_empty()
    {
        index.remove(key);
    }
}
