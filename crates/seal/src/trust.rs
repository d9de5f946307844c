use std::{fmt, str::FromStr};

use turnlog_core::{Head, Invalid, Position};

use crate::{PublicKey, SigningKey};

/// A key whose seals count. As text it is a [`PublicKey`], or `KEY@POSITION:HASH` if it is retired.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TrustedKey {
    key: PublicKey,
    retired_at: Option<Head>,
}

impl TrustedKey {
    /// Trusts `key` only for the chain that ends at `head`. Whoever has its private key can then add and change nothing.
    pub fn retired(key: PublicKey, head: Head) -> Self {
        Self { key, retired_at: Some(head) }
    }

    /// The key.
    pub fn public_key(&self) -> &PublicKey {
        &self.key
    }

    /// Where its chain ends, if it is retired.
    pub fn retired_at(&self) -> Option<Head> {
        self.retired_at
    }

    pub(crate) fn is_in_force_at(&self, position: Position) -> bool {
        self.retired_at.is_none_or(|end| position <= end.position())
    }
}

impl From<PublicKey> for TrustedKey {
    fn from(key: PublicKey) -> Self {
        Self { key, retired_at: None }
    }
}

impl From<&PublicKey> for TrustedKey {
    fn from(key: &PublicKey) -> Self {
        key.clone().into()
    }
}

impl FromStr for TrustedKey {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // A key's name may have an `@` too, but a `+` follows that.
        match text.trim().rsplit_once('@').filter(|(key, head)| key.contains('+') && !head.contains('+')) {
            Some((key, head)) => Ok(Self::retired(key.parse()?, head.parse()?)),
            None => Ok(text.parse::<PublicKey>()?.into()),
        }
    }
}

impl fmt::Display for TrustedKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.key)?;
        if let Some(head) = self.retired_at {
            write!(f, "@{head}")?;
        }
        Ok(())
    }
}

/// Whose word a check takes.
#[derive(Debug, Clone, Default)]
pub struct Trust {
    /// With none, no seal counts.
    pub keys: Vec<TrustedKey>,
    /// Which adoptions by those keys count.
    pub adoptions: Adoptions,
}

/// Which adoptions count, if a trusted key has signed them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Adoptions {
    /// For an auditor who has named none.
    #[default]
    None,
    /// For an auditor who has named this head.
    At(Head),
    /// For the key's holder, whose own word an adoption is.
    All,
}

impl Trust {
    /// What the holder of `key` goes by. Its own key counts without end, unless `others` say that it is retired.
    pub fn of_signer(key: &SigningKey, others: &[TrustedKey]) -> Self {
        let mut keys = others.to_vec();
        keys.push(key.public_key().into());
        Self { keys, adoptions: Adoptions::All }
    }

    /// Whether it names neither a key nor an adoption, as for an audit that does not check seals.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.adoptions == Adoptions::None
    }

    /// A key that is named both ways is retired.
    pub(crate) fn effective_keys(&self) -> impl Iterator<Item = &TrustedKey> {
        let is_retired =
            |key: &PublicKey| self.keys.iter().any(|other| other.retired_at.is_some() && other.key == *key);
        self.keys.iter().filter(move |trusted| trusted.retired_at.is_some() || !is_retired(&trusted.key))
    }
}
