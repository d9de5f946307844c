use std::{
    collections::VecDeque,
    fmt,
    future::poll_fn,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use futures_util::{Stream, future::BoxFuture};
use parking_lot::Mutex;

use super::{interest::Interest, membership::Membership, shown::Shown, view::LiveUpdate};
use crate::{Error, StreamId, World, personal::showing::ValueWait};

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// The present, and then each change, until the world is closed. It is also a `Stream`.
///
/// A reader that is slower than the game skips to the newest view, and always gets a match's final one. After the database
/// has failed, which it reports, or the log has gone back, it gives the present again.
#[must_use = "it does nothing until it is read"]
pub struct Live {
    world: World,
    interest: Arc<Interest>,
    link: Link,
    shown: Shown,
    updates: VecDeque<LiveUpdate>,
    values: ValueWait,
}

enum Link {
    Member(Membership),
    /// With the streams that it knew before. In a mutex only so that a reader is `Sync`.
    Joining(Arc<[StreamId]>, Mutex<BoxFuture<'static, Result<Membership, Error>>>),
    Closed,
}

impl Live {
    pub(super) fn new(world: World, interest: Arc<Interest>, membership: Membership) -> Self {
        Self {
            world,
            interest,
            link: Link::Member(membership),
            shown: Shown::default(),
            updates: VecDeque::new(),
            values: ValueWait::default(),
        }
    }

    /// Waits for the next update. Dropping the future loses none.
    pub async fn next(&mut self) -> Option<Result<LiveUpdate, Error>> {
        poll_fn(|context| Pin::new(&mut *self).poll_next(context)).await
    }

    fn join_again(&mut self, before: Arc<[StreamId]>, pause: Duration) {
        let (world, interest, streams) = (self.world.clone(), self.interest.clone(), before.clone());
        let joining = async move {
            tokio::time::sleep(pause).await;
            Membership::begin(&world, &interest, &streams).await
        };
        self.link = Link::Joining(before, Mutex::new(Box::pin(joining)));
    }
}

impl Stream for Live {
    type Item = Result<LiveUpdate, Error>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let live = self.get_mut();
        loop {
            if let Some(LiveUpdate::View(view)) = live.updates.front_mut()
                && !view.handles().is_empty()
            {
                match ready!(live.values.poll(&live.world, view.handles().iter().copied(), context)) {
                    Ok(values) => *view = view.showing(&values),
                    Err(Error::Closed) => return Poll::Ready(None),
                    Err(error) => return Poll::Ready(Some(Err(error))),
                }
            }
            if let Some(update) = live.updates.pop_front() {
                return Poll::Ready(Some(Ok(update)));
            }
            match &mut live.link {
                Link::Member(Membership { mailbox, .. }) => match ready!(mailbox.poll_take(context)) {
                    Some((stream, angles)) => {
                        live.shown.turn_to(stream, angles, live.world.engine().registry(), &mut live.updates);
                    }
                    None => {
                        let before = live.shown.streams().cloned().chain(mailbox.unread()).collect();
                        live.join_again(before, Duration::ZERO);
                    }
                },
                Link::Joining(before, joining) => match ready!(joining.get_mut().as_mut().poll(context)) {
                    Ok(membership) => live.link = Link::Member(membership),
                    Err(Error::Closed) => live.link = Link::Closed,
                    Err(error) => {
                        let before = before.clone();
                        live.join_again(before, PAUSE_AFTER_FAILURE);
                        return Poll::Ready(Some(Err(error)));
                    }
                },
                Link::Closed => return Poll::Ready(None),
            }
        }
    }
}

impl fmt::Debug for Live {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Live").field(&self.interest).finish()
    }
}
