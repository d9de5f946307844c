use std::fmt::Write;

use serde::Deserialize;
use turnlog_core::Position;

use crate::json::push_string;

/// One row of the table `seals`, as it is stored. Nothing here is checked, so that a damaged one can still be copied.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seal {
    /// The last entry that it covers.
    pub position: Position,
    /// One of [`Seal::KINDS`].
    pub kind: String,
    /// The entry before the first that it covers.
    pub after: Position,
    /// A note's signature line, without its dash. The note's text follows from the log.
    pub signature: String,
}

impl Seal {
    pub const ADOPTION: &str = "adoption";
    pub const COMMIT: &str = "commit";
    /// Covers nothing and is not signed. While it is the last row, a writer needs no key.
    pub const FORK: &str = "fork";
    /// In the order in which they stand at one position.
    pub const KINDS: [&str; 3] = [Self::ADOPTION, Self::COMMIT, Self::FORK];

    /// The most entries that a commit's seal covers.
    pub const MAX_ENTRIES: usize = 1024;

    pub fn fork(position: Position) -> Self {
        Self { position, kind: Self::FORK.to_owned(), after: position, signature: String::new() }
    }

    pub fn is_fork(&self) -> bool {
        self.kind == Self::FORK
    }

    /// Appends its line of an export, without the line's end.
    pub fn write_line(&self, line: &mut String) {
        let _ = write!(line, r#"{{"seal":{{"position":{},"kind":"#, self.position);
        push_string(line, &self.kind);
        let _ = write!(line, r#","after":{},"signature":"#, self.after);
        push_string(line, &self.signature);
        line.push_str("}}");
    }
}
