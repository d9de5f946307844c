use std::{fmt, str::FromStr};

use base64::{Engine, prelude::BASE64_STANDARD};
use ed25519_dalek::VerifyingKey;
use turnlog_core::{Hash, Invalid};

/// Stands before a key's 32 bytes.
const ED25519: u8 = 1;
const MAX_NAME_BYTES: usize = 255;
pub(crate) const PRIVATE: &str = "PRIVATE+KEY+";

/// What checks the signatures of one [`SigningKey`](crate::SigningKey). As text it is `NAME+ID+BASE64`, and is no secret.
#[derive(Clone, PartialEq, Eq)]
pub struct PublicKey {
    name: String,
    id: [u8; 4],
    key: VerifyingKey,
}

impl PublicKey {
    pub(crate) fn new(name: &str, key: VerifyingKey) -> Result<Self, Invalid> {
        if !is_name(name) || name.len() > MAX_NAME_BYTES {
            return Err(Invalid::new(format!("a key's name has 1 to {MAX_NAME_BYTES} bytes, and no spaces or `+`")));
        }
        let [a, b, c, d, ..] = *Hash::of(&[name.as_bytes(), b"\n", &[ED25519], key.as_bytes()]).as_bytes();
        Ok(Self { name: name.to_owned(), id: [a, b, c, d], key })
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Writes this key's name and id, and then `bytes`, which are its own or its private key's.
    pub(crate) fn encode(&self, bytes: &[u8; 32]) -> String {
        let bytes = BASE64_STANDARD.encode([&[ED25519], bytes.as_slice()].concat());
        format!("{}+{:08x}+{bytes}", self.name, u32::from_be_bytes(self.id))
    }

    /// A note's signature line, without its dash.
    pub(crate) fn signature_line(&self, signature: &[u8; 64]) -> String {
        format!("{} {}", self.name, BASE64_STANDARD.encode([self.id.as_slice(), signature].concat()))
    }

    /// Whether the line signs `text`, or nothing if it does not claim to be by this key.
    pub(crate) fn verify(&self, text: &str, signature_line: &str) -> Option<bool> {
        let (name, bytes) = split_signature_line(signature_line)?;
        let signature = bytes.strip_prefix(&self.id).filter(|_| name == self.name)?;
        Some(signature.try_into().is_ok_and(|signature| self.key.verify_strict(text.as_bytes(), &signature).is_ok()))
    }
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| c == '+' || c.is_whitespace() || c.is_control())
}

/// The key's name, and its id followed by the signature.
pub(crate) fn split_signature_line(line: &str) -> Option<(&str, Vec<u8>)> {
    let (name, encoded) = line.split_once(' ')?;
    let bytes = BASE64_STANDARD.decode(encoded).ok()?;
    (is_name(name) && bytes.len() > 4).then_some((name, bytes))
}

/// The name and the 32 bytes of `NAME+ID+BASE64`.
pub(crate) fn decode(text: &str) -> Option<(&str, [u8; 32])> {
    let (name, rest) = text.split_once('+')?;
    let bytes = BASE64_STANDARD.decode(rest.split_once('+')?.1).ok()?;
    Some((name, bytes.strip_prefix(&[ED25519])?.try_into().ok()?))
}

/// Its errors do not repeat the text, which may be a private key that was given by mistake.
impl FromStr for PublicKey {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        if text.starts_with(PRIVATE) {
            return Err(Invalid::new("this is a private key, where its public key is needed"));
        }
        let key = decode(text).and_then(|(name, bytes)| Self::new(name, VerifyingKey::from_bytes(&bytes).ok()?).ok());
        key.filter(|key| key.to_string() == text).ok_or_else(|| {
            Invalid::new("a public key is written NAME+ID+BASE64, exactly as it was printed when it was made")
        })
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.encode(self.key.as_bytes()))
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({self})")
    }
}
