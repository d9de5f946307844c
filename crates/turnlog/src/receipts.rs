use futures_util::future::BoxFuture;

use crate::{Error, Invalid, MatchReceipt, Name, StreamId, World};

impl World {
    /// A finished [`Match`](crate::Match), signed with the [key](crate::WorldBuilder::key): its events as the public or
    /// [a seat](ReceiptRequest::of) may see them, and its outcome.
    ///
    /// It fails as [`Error::NotEnded`] while the match runs, and as [`Error::NotSealed`] unless that key, or a
    /// [trusted](crate::WorldBuilder::trust) one, has sealed or adopted each of the match's entries.
    pub fn receipt(&self, stream: impl Into<StreamId>) -> ReceiptRequest {
        ReceiptRequest { world: self.clone(), stream: stream.into(), seat: None }
    }
}

/// A receipt that is about to be made. Await it.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct ReceiptRequest {
    world: World,
    stream: StreamId,
    seat: Option<Result<Name, Invalid>>,
}

impl ReceiptRequest {
    /// With this seat's secrets. It fails as invalid if the match lacks the seat.
    pub fn of(self, seat: impl AsRef<str>) -> Self {
        Self { seat: Some(Name::new(seat)), ..self }
    }
}

impl IntoFuture for ReceiptRequest {
    type Output = Result<MatchReceipt, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { world, stream, seat } = self;
        let sign = move |engine: &turnlog_engine::Engine| engine.receipt(&stream, seat.transpose()?.as_ref());
        // Receipts are queued apart from ordinary reads, so that checking seals holds up none of those.
        Box::pin(async move { world.derive("_receipts", sign).await })
    }
}
