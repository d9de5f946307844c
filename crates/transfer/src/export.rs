//! The log as a file, one entry, personal value or seal a line.

use std::io::Write;

use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::{
    Entry,
    store::{Access, Store},
};

use crate::erasures::pages_with_erasures;

/// Writes the log up to the head as it is now, or to an erasure that comes meanwhile.
///
/// Damaged entries are written as they stand.
pub fn export(store: &dyn Store, writer: &mut dyn Write, observer: &Observer<'_>) -> Result<(), Error> {
    let head = store.begin(Access::Read)?.head()?;
    let mut text = String::new();
    for page in pages_with_erasures(store, head.position()) {
        let page = page?;
        text.clear();
        let (mut entries, mut values) = (page.entries.iter().peekable(), page.personal.iter().peekable());
        let mut write_entry = |entry: &Entry, text: &mut String| {
            entry.write_line(text);
            text.push('\n');
            while let Some(value) = values.next_if(|value| value.position <= entry.position) {
                value.write_line(text);
                text.push('\n');
            }
        };
        for seal in &page.seals {
            while let Some(entry) = entries.next_if(|entry| entry.position <= seal.position) {
                write_entry(entry, &mut text);
            }
            seal.write_line(&mut text);
            text.push('\n');
        }
        for entry in entries {
            write_entry(entry, &mut text);
        }
        writer.write_all(text.as_bytes())?;
        Progress::report(observer, "export", page.through.get(), Some(head.position().max(page.through).get()))?;
    }
    writer.flush()?;
    Ok(())
}
