use std::fmt::{self, Write};

use serde::Deserialize;
use turnlog_core::{
    Hash, PlayerId, Position,
    erased::{OwnerTag, PersonalHandle},
};

use crate::json::push_string;

/// One row of the table `personal`, as it is stored. Nothing here is checked, so that a damaged one can still be copied.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PersonalValue {
    /// The entry whose command brought it.
    pub position: Position,
    pub ordinal: u32,
    pub player: String,
    /// 64 hex digits, or empty once it is erased.
    #[serde(default)]
    pub salt: String,
    /// JSON, or empty once it is erased.
    #[serde(default)]
    pub value: String,
}

impl PersonalValue {
    pub fn is_erased(&self) -> bool {
        self.salt.is_empty() && self.value.is_empty()
    }

    /// Nothing if its id is damaged.
    pub fn owner(&self) -> Option<PlayerId> {
        PlayerId::new(&self.player).ok().filter(|player| player.as_str() == self.player)
    }

    /// The handle that vouches for it as it stands. One that is erased has none.
    pub fn handle(&self) -> Option<PersonalHandle> {
        let owner = OwnerTag::of(&self.owner().filter(|_| self.salt.len() == 64)?);
        let digest = Hash::of(&[self.salt.as_bytes(), self.player.as_bytes(), b"\n", self.value.as_bytes()]);
        Some(PersonalHandle { position: self.position, ordinal: self.ordinal, owner, digest })
    }

    /// Appends its line of an export, without the line's end.
    pub fn write_line(&self, line: &mut String) {
        let _ = write!(line, r#"{{"personal":{{"position":{},"ordinal":{},"player":"#, self.position, self.ordinal);
        push_string(line, &self.player);
        if !self.is_erased() {
            line.push_str(r#","salt":"#);
            push_string(line, &self.salt);
            line.push_str(r#","value":"#);
            push_string(line, &self.value);
        }
        line.push_str("}}");
    }
}

impl fmt::Debug for PersonalValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PersonalValue({}:{} of {})", self.position, self.ordinal, self.player)
    }
}
