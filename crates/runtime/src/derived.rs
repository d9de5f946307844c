use std::fmt;

/// Data that can be derived from the log again. It displays as the name that a rebuild takes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum DerivedData {
    /// The tables of the read model of this name.
    ReadModel(String),
    /// The stored states.
    Snapshots,
    /// The log's indexes, and its table of versions.
    Indexes,
}

impl DerivedData {
    /// What every world has, whatever its read models. None of those can have one of these names.
    pub const BUILT_IN: &[Self] = &[Self::Snapshots, Self::Indexes];

    /// What goes by `name`. That is a read model, registered or not, unless it is [built in](DerivedData::BUILT_IN).
    pub fn named(name: &str) -> Self {
        match Self::BUILT_IN.iter().find(|known| known.name() == name) {
            Some(known) => known.clone(),
            None => Self::ReadModel(name.to_owned()),
        }
    }

    /// Its name, such as `levels` or `snapshots`.
    pub fn name(&self) -> &str {
        match self {
            Self::ReadModel(name) => name,
            Self::Snapshots => "snapshots",
            Self::Indexes => "indexes",
        }
    }
}

impl fmt::Display for DerivedData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
