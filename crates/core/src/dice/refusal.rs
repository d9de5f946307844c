use serde::Serialize;

use crate::Name;

/// The most dice in one roll, and the most cards in a deck.
pub(super) const MAX_COUNT: u32 = 1000;

/// Why [`FairDice`](crate::FairDice) cannot take a step. Give your own refusal a variant that wraps it, with `#[from]`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DiceRefusal {
    /// No seed has been committed to yet, or the last one has been opened.
    #[error("the host has not committed to a fresh seed")]
    NoSeed,
    /// The seat has given its nonce, is too late, or was never asked.
    #[error("no nonce is wanted from {0}")]
    NonceNotWanted(Name),
    /// Nothing is drawn before this seat has answered, or the rules have stopped waiting.
    #[error("the dice still wait for a nonce from {0}")]
    NonceMissing(Name),
    /// There is nobody left to stop waiting for.
    #[error("the dice wait for nobody")]
    NotWaiting,
    /// Nothing has been shuffled, or the deck has run out.
    #[error("the deck has only {0} cards left")]
    TooFewCards(u32),
    /// A roll or a deck of this size cannot be.
    #[error("a die has at least one side, and a roll or a deck has at most {MAX_COUNT} dice or cards")]
    BadSize,
}
