//! Finds streams by what their states hold, such as a troop by its general.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::listing::{Listing, fold};
use crate::{Error, StreamSummary};

/// How many states one search reads.
const MOST_READ: u64 = 1000;

/// What one step of a [search of states](Listing::search_states) has found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateSearch {
    /// In the order of their ids. There may be none, and yet a `next`.
    pub found: Vec<Mention>,
    /// The id [after](Listing::after) which to go on, unless it has read the last stream.
    pub next: Option<String>,
}

/// A stream whose state holds a text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Mention {
    /// The stream.
    #[serde(flatten)]
    pub summary: StreamSummary,
    /// The first of its state's texts that holds it.
    pub text: String,
}

impl Listing {
    /// Those of the listed streams whose state, as the public sees it, holds `text` in any letter case.
    ///
    /// No index serves it, so it stops after 1,000 states. One that cannot be read is passed over.
    ///
    /// ```
    /// use turnlog::duel::{General, Muster};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// world.submit(Muster::new("shu1", "Shu", General::new("Guan Yu", 97, 75, 95)?)?).await?;
    ///
    /// let search = world.list("troop").search_states("guan").await?;
    /// assert_eq!(search.found[0].summary.id, "shu1");
    /// # Ok(()) }
    /// ```
    pub async fn search_states(self, text: &str) -> Result<StateSearch, Error> {
        let (world, limit, wanted) = (self.world.clone(), self.filter.limit, fold(text));
        let mut search = StateSearch { found: Vec::new(), next: None };
        for (read, summary) in (0..).zip(self.limit(MOST_READ + 1).await?) {
            if read == MOST_READ || search.found.len() as u64 == limit {
                return Ok(search);
            }
            search.next = Some(summary.id.clone());
            let view = match world.state_json(summary.stream.clone()).await {
                Ok(state) => serde_json::from_str(state.get()).unwrap_or_default(),
                Err(Error::Unreadable(_) | Error::NotFound(_) | Error::Defect(_)) => continue,
                Err(general) => return Err(general),
            };
            search.found.extend(text_holding(&view, &wanted).map(|text| Mention { summary, text: text.to_owned() }));
        }
        Ok(StateSearch { next: None, ..search })
    }
}

fn text_holding<'a>(value: &'a Value, wanted: &str) -> Option<&'a str> {
    match value {
        Value::String(text) => fold(text).contains(wanted).then_some(text),
        Value::Array(items) => items.iter().find_map(|item| text_holding(item, wanted)),
        Value::Object(fields) => fields.values().find_map(|field| text_holding(field, wanted)),
        _ => None,
    }
}
