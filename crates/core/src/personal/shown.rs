//! Puts values back where their handles stand.

use std::{borrow::Cow, collections::BTreeMap, fmt, sync::Arc};

use serde::{Serialize, de::DeserializeOwned};

use super::handle::{AS_FIELD, ERASED, IN_WORDS, PersonalHandle, replace_by_form, replace_handles};

/// The JSON of some handles' values, with nothing for those that are erased.
#[derive(Clone, Default)]
pub struct PersonalValues(pub BTreeMap<PersonalHandle, Option<Arc<str>>>);

impl PersonalValues {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn get(&self, handle: &PersonalHandle) -> Option<&str> {
        self.0.get(handle)?.as_deref()
    }

    /// `json` with values for handles. One that is not among these counts as erased.
    pub fn show<'a>(&self, json: &'a str) -> Cow<'a, str> {
        replace_handles(json, |handle| self.get(handle))
    }

    /// Like [`PersonalValues::show`], for a sentence by itself.
    pub fn show_in_words(&self, sentence: String) -> String {
        replace_in_words(sentence, |handle| self.get(handle))
    }

    /// A copy of `state` whose fields hold these values. Other handles stay, and an erased value does not become `null`,
    /// so that a view finds the same options filled in the copy.
    pub fn fill<A: Serialize + DeserializeOwned>(&self, state: &A) -> Option<A> {
        let quoted = |text: String| serde_json::to_string(&text).ok();
        let value_of = |handle: &PersonalHandle, is_field| match (self.0.get(handle), is_field) {
            (Some(Some(value)), _) => Some(value.to_string()),
            (Some(None), true) => quoted(format!("{AS_FIELD}{ERASED}")),
            (Some(None), false) => None,
            (None, true) => Some(handle.to_json()),
            (None, false) => quoted(format!("{IN_WORDS}{handle}")),
        };
        serde_json::from_str(&replace_by_form(&serde_json::to_string(state).ok()?, value_of)).ok()
    }
}

impl fmt::Debug for PersonalValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PersonalValues({})", self.0.len())
    }
}

fn replace_in_words<'a>(sentence: String, value_of: impl FnMut(&PersonalHandle) -> Option<&'a str>) -> String {
    if !sentence.contains(IN_WORDS) {
        return sentence;
    }
    let Ok(json) = serde_json::to_string(&sentence) else { return sentence };
    serde_json::from_str(&replace_handles(&json, value_of)).unwrap_or(sentence)
}

/// For a message that cannot show values, since its command's were never stored.
pub(crate) fn with_stand_ins(message: String) -> String {
    replace_in_words(message, |_| Some(r#""(personal)""#))
}

/// Like [`with_stand_ins`], for fields.
pub(crate) fn with_nulls(fields: serde_json::Value) -> serde_json::Value {
    match PersonalValues::default().show(&fields.to_string()) {
        Cow::Owned(json) => serde_json::from_str(&json).unwrap_or_default(),
        Cow::Borrowed(_) => fields,
    }
}
