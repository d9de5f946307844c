//! Reads of personal values.

use turnlog_core::{
    PlayerId,
    erased::{PersonalHandle, PersonalValues},
};
use turnlog_runtime::{
    Entry, PersonalValue,
    store::{EntryFilter, values_for},
};

use crate::{Engine, Error};

impl Engine {
    /// The values of these handles as they are stored now. No handles take no read.
    pub fn personal_values(&self, handles: impl IntoIterator<Item = PersonalHandle>) -> Result<PersonalValues, Error> {
        let mut handles = handles.into_iter().peekable();
        if handles.peek().is_none() {
            return Ok(PersonalValues::default());
        }
        Ok(values_for(&*self.reading()?, handles)?)
    }

    /// Each value that is kept of `player`, oldest first, with the entry that brought it.
    pub fn personal_of(&self, player: &PlayerId) -> Result<Vec<(PersonalValue, Entry)>, Error> {
        let (reading, mut found) = (self.reading()?, Vec::new());
        for value in reading.personal_of(player)? {
            let mut page = reading.entries(&EntryFilter::default(), value.position.previous(), value.position, 1)?;
            found.push((value, page.entries.pop().unwrap_or_default()));
        }
        Ok(found)
    }
}
