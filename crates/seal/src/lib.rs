//! Ed25519 keys, signed notes as in c2sp.org/signed-note, the texts that turnlog signs, and the check of a log's seals.
//!
//! It knows no game, and every call blocks. Programs use it through the `turnlog` crate, which re-exports what is public API.

mod check;
mod kept_head;
mod note;
mod public_key;
mod receipt;
mod signing_key;
mod statement;
mod trust;

pub use check::{Breach, Breaches, SealCheck, check_covering, check_onward};
pub use kept_head::KeptHead;
pub use note::Note;
pub use public_key::PublicKey;
pub use receipt::{Contradiction, MatchReceipt, VerifiedReceipt, receipt_text};
pub use signing_key::SigningKey;
pub use statement::Statement;
pub use trust::{Adoptions, Trust, TrustedKey};
