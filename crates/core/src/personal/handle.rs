//! What stands in for a personal value. Its text is part of the log's format.

use std::{borrow::Cow, fmt, ops::Range};

use crate::{Hash, PlayerId, Position};

/// Begins a string that is a whole field. No id or name can hold a control character, so none can pass for a handle.
pub(super) const AS_FIELD: &str = "\u{1f}personal=";
/// Begins a handle within a sentence.
pub(super) const IN_WORDS: &str = "\u{1f}personal~";
/// What the two have in common, as JSON spells it.
const START_IN_JSON: &str = r"\u001fpersonal";

pub(super) const ERASED: &str = "(erased)";

/// Tells whose a value was, also when nothing is left of it but its handle.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OwnerTag(u64);

impl OwnerTag {
    pub fn of(player: &PlayerId) -> Self {
        let hash = Hash::of(&[player.as_str().as_bytes()]);
        Self(hash.as_bytes().first_chunk().copied().map_or(0, u64::from_be_bytes))
    }
}

/// Says where a value is kept, and vouches for it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PersonalHandle {
    /// The entry whose command brought the value, or 0 until that is decided.
    pub position: Position,
    /// 1, 2, 3 within that command.
    pub ordinal: u32,
    pub owner: OwnerTag,
    /// Of the value and a salt. The salt is erased with the value, and then no guess can be tested.
    pub digest: Hash,
}

impl PersonalHandle {
    /// The handle that `text` begins with, and what follows it.
    pub(super) fn split_off(text: &str) -> Option<(Self, &str)> {
        let mut parts = text.splitn(4, ':');
        let (position, ordinal) = (parts.next()?.parse::<u64>().ok()?.into(), parts.next()?.parse().ok()?);
        let owner = OwnerTag(u64::from_str_radix(parts.next()?, 16).ok()?);
        let (digest, rest) = parts.next()?.split_at_checked(64)?;
        Some((Self { position, ordinal, owner, digest: digest.parse().ok()? }, rest))
    }

    /// As a field in JSON.
    pub fn to_json(&self) -> String {
        format!("\"{START_IN_JSON}={self}\"")
    }
}

impl fmt::Display for PersonalHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{:016x}:{}", self.position, self.ordinal, self.owner.0, self.digest)
    }
}

struct Found {
    handle: PersonalHandle,
    /// A field's includes its quotes.
    bytes: Range<usize>,
    is_field: bool,
}

fn find(json: &str) -> impl Iterator<Item = Found> {
    // Nearly all JSON has no backslash, and the search for one byte is far quicker than that for a word.
    let backslashes = json.match_indices('\\');
    backslashes.filter_map(|(start, _)| {
        let (before, marked) = json.split_at_checked(start)?;
        let (form, rest) = marked.strip_prefix(START_IN_JSON)?.split_at_checked(1)?;
        let (handle, after) = PersonalHandle::split_off(rest)?;
        let end = json.len() - after.len();
        match form {
            "~" if !escapes_what_follows(before) => Some(Found { handle, bytes: start..end, is_field: false }),
            "=" if after.starts_with('"') && !escapes_what_follows(before.strip_suffix('"')?) => {
                Some(Found { handle, bytes: start - 1..end + 1, is_field: true })
            }
            _ => None,
        }
    })
}

fn escapes_what_follows(json: &str) -> bool {
    json.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// The handles in JSON, be they fields or in sentences.
pub fn handles_in(json: &str) -> impl Iterator<Item = PersonalHandle> {
    find(json).map(|found| found.handle)
}

pub fn has_handles(json: &str) -> bool {
    find(json).next().is_some()
}

/// How often `json` has what a handle begins with, wherever that stands and whatever follows it.
pub(super) fn count_marks(json: &str) -> usize {
    let is_unescaped = |&(start, _): &(usize, _)| !escapes_what_follows(json.get(..start).unwrap_or_default());
    json.match_indices(START_IN_JSON).filter(is_unescaped).count()
}

/// Puts the JSON that `value_of` gives in the place of each handle. Without any, a field is `null` and a sentence says
/// "(erased)".
pub fn replace_handles<V: AsRef<str>>(
    json: &str,
    mut value_of: impl FnMut(&PersonalHandle) -> Option<V>,
) -> Cow<'_, str> {
    replace_by_form(json, |handle, _| value_of(handle))
}

/// Like [`replace_handles`], and tells `value_of` whether the handle is a field.
pub(super) fn replace_by_form<V: AsRef<str>>(
    json: &str,
    mut value_of: impl FnMut(&PersonalHandle, bool) -> Option<V>,
) -> Cow<'_, str> {
    let (mut replaced, mut done) = (String::new(), 0);
    for Found { handle, bytes, is_field } in find(json) {
        replaced.push_str(json.get(done..bytes.start).unwrap_or_default());
        match (value_of(&handle, is_field), is_field) {
            (Some(value), true) => replaced.push_str(value.as_ref()),
            (Some(value), false) => push_as_words(&mut replaced, value.as_ref()),
            (None, true) => replaced.push_str("null"),
            (None, false) => replaced.push_str(ERASED),
        }
        done = bytes.end;
    }
    if done == 0 { json.into() } else { (replaced + json.get(done..).unwrap_or_default()).into() }
}

/// Goes on with the string that `json` ends in: with the text of a string, or else with the JSON of `value`.
fn push_as_words(json: &mut String, value: &str) {
    let mut quoted = String::new();
    if !value.starts_with('"') {
        turnlog_json::push_string(&mut quoted, value);
    }
    let string = if quoted.is_empty() { value } else { &quoted };
    json.push_str(string.get(1..string.len() - 1).unwrap_or_default());
}
