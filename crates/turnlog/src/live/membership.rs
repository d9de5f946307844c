//! A reader's place at the hub.

use std::{collections::BTreeSet, sync::Arc};

use tokio::sync::{mpsc, oneshot};
use turnlog_runtime::RosterKey;

use super::{
    board::{Follower, FollowerId},
    hub::HubRequest,
    interest::Interest,
    mailbox::Mailbox,
};
use crate::{Error, StorageError, StorageErrorKind, StreamId, World};

/// How often a reader tries to join. A hub may end just as it joins, but several in a row end only if the database
/// fails.
const ATTEMPTS: usize = 3;

pub(super) struct Membership {
    id: FollowerId,
    hub: mpsc::UnboundedSender<HubRequest>,
    pub(super) mailbox: Arc<Mailbox>,
}

impl Membership {
    /// Its mailbox begins with the present of all that `interest` asks for, and of the streams that it knew `before`.
    pub(super) async fn begin(world: &World, interest: &Arc<Interest>, before: &[StreamId]) -> Result<Self, Error> {
        for _ in 0..ATTEMPTS {
            let (id, hub) = world.0.live.enter(world).await?;
            let membership = Self { id, hub, mailbox: Arc::default() };
            let follower = Follower::new(interest.clone(), membership.mailbox.clone());
            // Join before reading the roster, so that a match which begins meanwhile is either in the roster or heard
            // of.
            if !membership.ask(|answer| HubRequest::Add(id, follower, answer)).await {
                continue;
            }
            let (head, held) = match &interest.player {
                Some(player) => world.holdings(player, &RosterKey::default(), RosterKey::RUNNING, u64::MAX).await?,
                None => (world.head().await?, Vec::new()),
            };
            // Makes the tail catch up with `head`: another process may just have written entries that the reader knows
            // of.
            world.listen(head).await?;
            let held = held.iter().map(|holding| &holding.stream);
            let streams: BTreeSet<_> = held.chain(interest.named()).chain(before).cloned().collect();
            if membership.ask(|answer| HubRequest::Show(id, Vec::from_iter(streams), answer)).await {
                return Ok(membership);
            }
        }
        if world.is_closed() {
            return Err(Error::Closed);
        }
        Err(StorageError::new(StorageErrorKind::Unavailable, "the log cannot be followed just now").into())
    }

    /// Tells whether the hub has answered.
    async fn ask(&self, request: impl FnOnce(oneshot::Sender<()>) -> HubRequest) -> bool {
        let (answer, answered) = oneshot::channel();
        self.hub.send(request(answer)).is_ok() && answered.await.is_ok()
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let _ = self.hub.send(HubRequest::Remove(self.id));
    }
}
