//! Long lists, a page at a time.

use schemars::JsonSchema;
use serde::Serialize;

use crate::http::{Call, Parameter, Problem};

const DEFAULT_LIMIT: u16 = 100;
const MAX_LIMIT: u16 = 1000;

pub(super) const LIMIT: Parameter =
    Parameter::integer("limit", "The most items in the page: 1 to 1000, by default 100.");

/// A part of a list.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PageOf{T}")]
pub(super) struct Page<T, Next> {
    pub(super) items: Vec<T>,
    /// What to give as `after` (for a table, as `offset`) to get the next page, or null if this is the last.
    pub(super) next: Option<Next>,
}

/// How many items a caller wants.
#[derive(Clone, Copy)]
pub(super) struct PageSize(u16);

impl PageSize {
    pub(super) fn of(call: &Call) -> Result<Self, Problem> {
        match call.parameter("limit").map(|limit| limit.unwrap_or(DEFAULT_LIMIT)) {
            Ok(limit @ 1..=MAX_LIMIT) => Ok(Self(limit)),
            _ => Err(Problem::invalid(format!("parameter `limit`: expected a whole number from 1 to {MAX_LIMIT}"))),
        }
    }

    pub(super) fn get(self) -> u16 {
        self.0
    }

    /// One item more than the page holds tells whether there is a next page.
    pub(super) fn to_fetch(self) -> u64 {
        u64::from(self.0) + 1
    }

    pub(super) fn page<T, Next>(self, mut items: Vec<T>, after: impl FnOnce(&T) -> Next) -> Page<T, Next> {
        let has_more = items.len() > self.0.into();
        items.truncate(self.0.into());
        let next = if has_more { items.last().map(after) } else { None };
        Page { items, next }
    }
}
