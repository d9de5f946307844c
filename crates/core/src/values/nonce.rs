use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Invalid;

const MAX_LENGTH: usize = 64;

/// Text that a player mixes into the dice: up to 64 of `A-Z`, `a-z`, `0-9`, `_` and `-`. Empty means none.
///
/// It has no `Display` and a blank `Debug`, so that a sealed one cannot slip into a message.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline, extend("pattern" = "^[A-Za-z0-9_-]{0,64}$"))]
pub struct Nonce(String);

impl Nonce {
    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Nonce {
    type Error = Invalid;

    fn try_from(text: String) -> Result<Self, Invalid> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        if text.len() > MAX_LENGTH || !text.bytes().all(allowed) {
            return Err(Invalid::new(format!("a nonce holds up to {MAX_LENGTH} of A-Z, a-z, 0-9, _ and -")));
        }
        Ok(Self(text))
    }
}

impl fmt::Debug for Nonce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Nonce(..)")
    }
}
