//! A program's name, and the names derived from it: its environment variables and its default file.

use std::fmt;

#[derive(Debug, Clone)]
pub(crate) struct ProgramName(pub(crate) String);

impl ProgramName {
    /// The name of one of its environment variables, as in `CARDS_DB`.
    pub(crate) fn variable(&self, suffix: &str) -> String {
        format!("{}_{suffix}", self.0.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
    }

    /// The world that it opens unless it is told another.
    pub(crate) fn default_file(&self) -> String {
        format!("{self}.db")
    }
}

impl fmt::Display for ProgramName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
