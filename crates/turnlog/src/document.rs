//! JSON that is no command, but that people save and edit too.

use serde::de::DeserializeOwned;
use turnlog_runtime::from_lenient_json;

use crate::Invalid;

/// Reads one JSON document, such as a [receipt](crate::duel::Receipt) or a [tuning](crate::duel::Tuning), with the
/// encodings and spellings that a command may have.
///
/// ```
/// let tuning: turnlog::duel::Tuning = turnlog::from_json("\u{feff}{\"Health\": \"200\"}\r\n")?;
/// assert_eq!(tuning.health.get(), 200);
/// # Ok::<(), turnlog::Invalid>(())
/// ```
pub fn from_json<T: DeserializeOwned>(bytes: impl AsRef<[u8]>) -> Result<T, Invalid> {
    let text = turnlog_input::decode(bytes.as_ref())?;
    from_lenient_json(&text)
}
