use futures_util::future::BoxFuture;
use turnlog_runtime::store::StreamFilter;
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Invalid, StreamSummary, World};

/// How many streams a search reads in one transaction.
const SEARCH_STEP: u64 = 2000;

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
        let filter = StreamFilter { kind: kind.to_owned(), after: String::new(), limit: u64::MAX };
        Listing { world: self.clone(), filter, containing: String::new() }
    }
}

/// A list of streams that is about to be read. Await it.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct Listing {
    pub(super) world: World,
    pub(super) filter: StreamFilter,
    containing: String,
}

impl Listing {
    /// Only ids after this one, such as the last of the page before.
    pub fn after(mut self, id: impl Into<String>) -> Self {
        self.filter.after = id.into();
        self
    }

    /// Only ids that hold this text, in any letter case and Unicode form, as [names](crate::Name) are compared.
    ///
    /// No index serves it: it reads ids, in short steps, until it has found enough.
    pub fn containing(mut self, text: impl Into<String>) -> Self {
        self.containing = text.into();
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
        let Self { world, mut filter, containing } = self;
        Box::pin(async move {
            filter.kind = world.catalog().kind(&filter.kind)?.to_owned();
            if filter.after.chars().chain(containing.chars()).any(char::is_control) {
                return Err(Invalid::new("no id holds a control character").into());
            }
            if containing.is_empty() {
                return world.read(move |engine| engine.streams(&filter)).await;
            }
            search(&world, filter, &containing).await
        })
    }
}

/// The ids are compared here, since the databases do not fold letters beyond ASCII, or not alike.
async fn search(world: &World, filter: StreamFilter, text: &str) -> Result<Vec<StreamSummary>, Error> {
    let limit = usize::try_from(filter.limit).unwrap_or(usize::MAX);
    let wanted = fold(text);
    let (mut found, mut after) = (Vec::new(), filter.after);
    while found.len() < limit {
        let step = StreamFilter { kind: filter.kind.clone(), after: after.clone(), limit: SEARCH_STEP };
        let streams = world.read(move |engine| engine.streams(&step)).await?;
        // A damaged id is read as another text, which may not sort after `after`. Stop then, or the search would never
        // end.
        let next = streams.last().map(|last| last.id.clone()).filter(|last| *last > after);
        let is_full = streams.len() as u64 == SEARCH_STEP;
        found.extend(streams.into_iter().filter(|stream| fold(&stream.id).contains(&wanted)));
        match next {
            Some(last) if is_full => after = last,
            _ => break,
        }
    }
    found.truncate(limit);
    Ok(found)
}

/// Lower case, with one form of sigma. `to_lowercase` gives `ς` at a word's end, but the text searched for may end in
/// the middle of an id's word.
pub(super) fn fold(text: &str) -> String {
    text.nfc().collect::<String>().to_lowercase().replace('ς', "σ")
}
