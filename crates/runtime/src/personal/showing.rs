use serde_json::value::RawValue;
use turnlog_core::{
    Recorded,
    erased::{PersonalValues, has_handles},
};

use crate::{Registry, contain};

impl Registry {
    /// `event` with these values in its data, its sentence and its typed form.
    pub fn show_event(&self, event: Recorded, values: &PersonalValues) -> Recorded {
        if !has_handles(event.data().get()) {
            return event;
        }
        let Ok(data) = RawValue::from_string(values.show(event.data().get()).into_owned()) else { return event };
        let typed = || {
            let (kind, variant) = event.event_type().split_once('.')?;
            (self.kind(kind)?.aggregate.parse)((variant, data.get())).ok()
        };
        // The sentence is made with handles, as the history's is, so that the two agree.
        let sentence = contain(|| values.show_in_words(event.describe())).ok();
        let typed = contain(typed).ok().flatten();
        event.shown_as(data, typed, sentence)
    }
}
