//! Some languages write `""` for a string that was never set, where others write `null`.
//!
//! Where `""` is a valid value, it stays one. Where it is not, and the field may be left out, it can only mean that.
//! Serde cannot be asked which is the case, so the JSON is read as it is, and then again without the field that failed.

use super::error::{Blank, Error};
use crate::Invalid;

/// Each `""` that is taken as unset costs one more parse, so their number is limited against hostile input.
const MOST_UNSET_FIELDS: usize = 64;

/// `attempt` is given the fields that it is to leave out.
pub(super) fn read<T>(attempt: impl Fn(&[Blank]) -> Result<T, Error>) -> Result<T, Invalid> {
    let (mut unset, mut rejections) = (Vec::new(), Vec::new());
    loop {
        let Error { invalid, blank } = match attempt(&unset) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        match blank {
            Some(blank) if !unset.contains(&blank) && unset.len() < MOST_UNSET_FIELDS => {
                unset.push(blank);
                rejections.push(invalid);
            }
            // If a field that was left out is required, "missing" would mislead: its value is what is wrong.
            _ => {
                return Err(rejections.into_iter().find(|rejection| is_missed(rejection, &invalid)).unwrap_or(invalid));
            }
        }
    }
}

fn is_missed(rejection: &Invalid, last: &Invalid) -> bool {
    let name = rejection.field().and_then(|path| path.rsplit('.').next());
    name.is_some_and(|name| last.to_string().ends_with(&format!("missing field `{name}`")))
}
