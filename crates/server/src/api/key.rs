//! A command's idempotency key, which may stand in its field `key`, in a header, or in both.

use turnlog::{JsonCommand, Key};

use crate::{
    access::Attribution,
    http::{Call, Problem},
};

pub(super) const HEADER: &str = "Idempotency-Key";

pub(super) async fn of(call: &Call, command: &JsonCommand, attribution: &Attribution) -> Result<Option<Key>, Problem> {
    let field = command.key();
    let Some(header) = call.header::<String>(HEADER)? else { return Ok(field.cloned()) };
    // A client that writes the same characters in both places means them all, even quotes.
    if field.is_some_and(|field| field.as_str() == header) {
        return Ok(field.cloned());
    }
    let unquoted = unquote(&header);
    let key = match unquoted.as_deref().unwrap_or(&header) {
        "" => return Ok(field.cloned()),
        text => Key::new(text).map_err(|cause| Problem::invalid(format!("header `{HEADER}`: {cause}")))?,
    };
    if field.is_some_and(|field| *field != key) {
        return Err(Problem::invalid(format!("the header `{HEADER}` and the field `key` disagree")));
    }
    // Version 0.1.0 stored the header with its quotes. A retry of such a command must still be a repeat.
    if unquoted.is_some()
        && let Ok(with_quotes) = Key::new(&header)
        && call.bearer.player().is_none()
        && call.app.world.position_of_key(&attribution.released_key(&with_quotes)?).await?.is_some()
    {
        return Ok(Some(with_quotes));
    }
    Ok(Some(key))
}

/// Reads a string of RFC 8941, which is the header's form in the IETF's draft. Anything else is no such string.
fn unquote(header: &str) -> Option<String> {
    let mut characters = header.strip_prefix('"')?.strip_suffix('"')?.chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.push(match character {
            '"' => return None,
            '\\' => characters.next().filter(|escaped| matches!(escaped, '"' | '\\'))?,
            plain => plain,
        });
    }
    Some(text)
}
