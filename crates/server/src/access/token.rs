use std::{fmt, io, str::FromStr};

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256, Sha512};
use subtle::ConstantTimeEq;
use turnlog::Invalid;

const MAX_LENGTH: usize = 2048;

/// A bearer token. It has no `Display` and a blank `Debug`, so that it cannot slip into a log.
#[derive(Clone)]
pub struct Token(pub(super) String);

impl Token {
    /// Takes up to 2,048 visible ASCII characters, without the white space around them.
    ///
    /// Choose one that cannot be guessed: a player can test guesses at the host token against their seat token.
    pub fn new(text: impl AsRef<str>) -> Result<Self, Invalid> {
        let text = text.as_ref().trim();
        if !(1..=MAX_LENGTH).contains(&text.len()) || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Invalid::new(format!(
                "a token holds 1 to {MAX_LENGTH} visible ASCII characters, and no space"
            )));
        }
        Ok(Self(text.to_owned()))
    }

    /// Makes one of 256 bits from the operating system.
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self(URL_SAFE_NO_PAD.encode(bytes)))
    }

    /// The token as a client sends it.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Compares digests, so that the time it takes does not even tell whether the lengths agree.
    pub(crate) fn matches(&self, presented: &str) -> bool {
        Sha256::digest(&self.0).ct_eq(&Sha256::digest(presented)).into()
    }

    /// Begins a signature with it. `purpose` keeps what is signed for one use from passing for another.
    pub(super) fn mac(&self, purpose: &str) -> Hmac<Sha256> {
        // `Hmac::new` cannot fail, but needs a key of exactly 64 bytes, which is what SHA-512 gives.
        Hmac::<Sha256>::new(&Sha512::digest(&self.0)).chain_update(purpose)
    }

    pub(crate) fn console_path(&self) -> String {
        format!("/#token={}", form_urlencoded::byte_serialize(self.0.as_bytes()).collect::<String>())
    }
}

impl FromStr for Token {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::new(text)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
