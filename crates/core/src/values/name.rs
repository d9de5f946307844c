use std::{cmp::Ordering, fmt, hash, str::FromStr, sync::Arc};

use super::text;
use crate::Invalid;

/// A name that players type: it keeps its spelling, and compares without regard to letter case.
///
/// Names are trimmed and NFC-normalised, and hold 1 to 128 characters, none a control character.
///
/// ```
/// # use turnlog_core::Name;
/// let name = Name::new(" Åke ")?;
/// assert_eq!(name, Name::new("åke")?);
/// assert_eq!(name.as_str(), "Åke");
/// # Ok::<(), turnlog_core::Invalid>(())
/// ```
#[derive(Clone)]
pub struct Name {
    spelled: Arc<str>,
    lowercase: Arc<str>,
}

impl Name {
    /// Checks and cleans `name`.
    pub fn new(name: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self::from_clean(&text::clean(name.as_ref(), "a name")?))
    }

    /// A name that the rules themselves spell out. It is taken as it is, so it must be clean already.
    pub fn literal(name: &'static str) -> Self {
        debug_assert!(text::clean(name, "a name").is_ok_and(|clean| clean == name), "{name:?} is no clean name");
        Self::from_clean(name)
    }

    fn from_clean(name: &str) -> Self {
        Self { spelled: name.into(), lowercase: name.to_lowercase().into() }
    }

    /// The name as it was spelled.
    pub fn as_str(&self) -> &str {
        &self.spelled
    }

    /// The form that names are compared by.
    pub fn lowercase(&self) -> &str {
        &self.lowercase
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.lowercase == other.lowercase
    }
}

impl Eq for Name {}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.lowercase.cmp(&other.lowercase)
    }
}

impl hash::Hash for Name {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.lowercase.hash(state);
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.spelled
    }
}

impl FromStr for Name {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::new(text)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.spelled, f)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelled)
    }
}

json_as_text!(Name, "a name", { "type": "string", "minLength": 1, "maxLength": 128 });
