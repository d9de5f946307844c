//! Takes the values out of a command while it is serialized. Serde passes no context to a field, so they are gathered per thread.

use std::cell::Cell;

use serde::Serialize;

use super::handle::{PersonalHandle, count_marks};
use crate::{
    Invalid,
    values::secret::{Treatment, treated},
};

thread_local! {
    static TAKEN: Cell<Option<Vec<String>>> = const { Cell::new(None) };
}

/// The JSON that `serialize` gives, with a placeholder for each personal value, and the JSON of those values.
///
/// A placeholder is a handle that has only its ordinal. Any other handle is refused, unless the rules made the command.
pub fn take_values(
    is_from_rules: bool,
    serialize: impl FnOnce() -> Result<String, Invalid>,
) -> Result<(String, Vec<String>), Invalid> {
    /// Stops the taking after a panic too.
    struct Stop;

    impl Drop for Stop {
        fn drop(&mut self) {
            TAKEN.set(None);
        }
    }

    let _stop = Stop;
    TAKEN.set(Some(Vec::new()));
    let json = serialize()?;
    let values = TAKEN.take().unwrap_or_default();
    // The start of a handle counts, in any case and whatever follows it, since a rule may trim or lower text.
    let count = |json: &String| if json.contains('\\') { count_marks(&json.to_ascii_lowercase()) } else { 0 };
    if !is_from_rules && values.iter().chain([&json]).map(count).sum::<usize>() > values.len() {
        return Err(Invalid::new("a command takes personal values, and never their handles"));
    }
    Ok((json, values))
}

/// Gives the placeholder for `value`, if values are being taken.
pub(super) fn take(value: Option<&impl Serialize>) -> Result<Option<PersonalHandle>, String> {
    // Meanwhile none are taken, so a personal value within this one stays a part of it.
    let Some(mut taken) = TAKEN.take() else { return Ok(None) };
    let (json, secrets) = treated(Treatment::ConcealAll, || serde_json::to_string(&value));
    let json = json.map_err(|cause| cause.to_string())?;
    if secrets > 0 {
        return Err("a personal value cannot hold a secret: its type must be `Secret<Personal<T>>`".to_owned());
    }
    if json == "null" {
        return Err("a personal value cannot be null".to_owned());
    }
    taken.push(json);
    let ordinal = u32::try_from(taken.len()).unwrap_or(u32::MAX);
    TAKEN.set(Some(taken));
    Ok(Some(PersonalHandle { ordinal, ..PersonalHandle::default() }))
}
