use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::{interest::Interest, membership::Membership, reader::Live};
use crate::{Error, PlayerId, Seat, StreamId, World};

impl World {
    /// Views that stay current, with their legal moves. A move costs no read of the database, whichever process has stored
    /// it, and each view is made once for all who see the same.
    ///
    /// ```
    /// use turnlog::{Id, LiveUpdate, game::{Game, Start}};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// world.submit(Start::new("g1")?).await?;
    /// let mut live = world.live().player("p7".parse()?).watch(Id::<Game>::new("g1")?).await?;
    /// while let Some(update) = live.next().await {
    ///     if let LiveUpdate::View(view) = update? {
    ///         println!("{}", view.json());
    ///     }
    /// #   world.close().await?;
    /// }
    /// # Ok(()) }
    /// ```
    pub fn live(&self) -> LiveRequest {
        LiveRequest { world: self.clone(), interest: Interest::default() }
    }
}

/// What a [`Live`] is to follow. Await it. It fails as [`Error::NotFound`] if it names a stream that is not there to see.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct LiveRequest {
    world: World,
    interest: Interest,
}

impl LiveRequest {
    /// This player's running matches from each seat that they hold, also those that they join later, and the streams that
    /// they [own](crate::Owned).
    pub fn player(mut self, player: PlayerId) -> Self {
        self.interest.player = Some(player);
        self
    }

    /// One match from this seat, whoever holds it.
    pub fn seat(mut self, seat: Seat) -> Self {
        self.interest.seats.push(seat);
        self
    }

    /// One more match, as a [spectator](crate::Match::SPECTATORS) unless the reader has a seat there.
    pub fn watch(mut self, stream: impl Into<StreamId>) -> Self {
        self.interest.watched.push(stream.into());
        self
    }

    /// Like [`LiveRequest::watch`], for the host and its staff: any stream, whether or not it allows spectators.
    pub fn oversee(mut self, stream: impl Into<StreamId>) -> Self {
        self.interest.overseen.push(stream.into());
        self
    }
}

impl IntoFuture for LiveRequest {
    type Output = Result<Live, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let (world, interest) = (self.world, Arc::new(self.interest));
        Box::pin(async move {
            for stream in interest.named() {
                world.engine().registry().require_kind(stream.kind())?;
            }
            let membership = Membership::begin(&world, &interest, &[]).await?;
            let unseen = interest.named().find(|stream| membership.mailbox.has_nothing_of(stream)).cloned();
            match unseen {
                Some(stream) => Err(Error::NotFound(stream)),
                None => Ok(Live::new(world, interest, membership)),
            }
        })
    }
}
