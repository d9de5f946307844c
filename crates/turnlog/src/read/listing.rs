use futures_util::future::BoxFuture;
use turnlog_runtime::store::StreamFilter;

use crate::{Error, Invalid, StreamSummary, World};

impl World {
    /// The streams of one kind, such as `game`, in the order of their ids' bytes.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// # for id in ["g1", "g2", "g3"] { world.submit(turnlog::game::Start::new(id)?).await?; }
    /// let first = world.list("game").limit(2).await?;
    /// let second = world.list("game").after(&first[1].id).limit(2).await?;
    /// assert_eq!(second[0].id, "g3");
    /// # Ok(()) }
    /// ```
    pub fn list(&self, kind: &str) -> Listing {
        let filter =
            StreamFilter { kind: kind.to_owned(), after: String::new(), containing: String::new(), limit: u64::MAX };
        Listing { world: self.clone(), filter }
    }
}

/// A list of streams that is about to be read. Await it.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct Listing {
    world: World,
    filter: StreamFilter,
}

impl Listing {
    /// Only ids after this one, such as the last of the page before.
    pub fn after(mut self, id: impl Into<String>) -> Self {
        self.filter.after = id.into();
        self
    }

    /// Only ids that hold this text, with A to Z in either case.
    pub fn containing(mut self, text: impl Into<String>) -> Self {
        self.filter.containing = text.into();
        self
    }

    /// At most this many.
    pub fn limit(mut self, streams: u64) -> Self {
        self.filter.limit = streams;
        self
    }
}

impl IntoFuture for Listing {
    type Output = Result<Vec<StreamSummary>, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { world, mut filter } = self;
        Box::pin(async move {
            filter.kind = world.catalog().kind(&filter.kind)?.to_owned();
            if filter.after.chars().chain(filter.containing.chars()).any(char::is_control) {
                return Err(Invalid::new("no id holds a control character").into());
            }
            world.read(move |engine| engine.streams(&filter)).await
        })
    }
}
