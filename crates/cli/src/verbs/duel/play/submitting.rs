//! What the commands of `duel play` are made with.

use crate::failure::Failure;

/// The entries' `actor`.
pub(super) const ACTOR: &str = "duel play";

pub(super) fn random<const BYTES: usize>() -> Result<[u8; BYTES], Failure> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|cause| Failure::failed(format!("no random numbers: {cause}")))?;
    Ok(bytes)
}
