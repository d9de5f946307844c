use std::{fmt, str::FromStr};

use crate::{Invalid, values::json_as_text};

/// A place in the order of a query, just after the last row of a page. Its text is opaque, and safe in a URL.
///
/// It holds that row's values and not its number, so it stays good while rows come and go, and across rebuilds.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Cursor(String);

impl Cursor {
    #[doc(hidden)]
    pub fn new(content: String) -> Self {
        Self(content)
    }

    #[doc(hidden)]
    pub fn content(&self) -> &str {
        &self.0
    }
}

impl FromStr for Cursor {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let content = hex::decode(text.trim()).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        content.map(Self).ok_or_else(|| Invalid::new("that is no cursor: give one as it came with a page"))
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(&self.0))
    }
}

json_as_text!(Cursor, "a cursor", { "type": "string" });
