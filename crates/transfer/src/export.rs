//! The log as a file, one entry or seal a line.

use std::io::Write;

use turnlog_core::Head;
use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::store::{Access, Store, pages};

/// Writes the log up to the head as it is now, and gives that head. Damaged entries are written as they stand.
pub fn export(store: &dyn Store, writer: &mut dyn Write, observer: &Observer<'_>) -> Result<Head, Error> {
    let head = store.begin(Access::Read)?.head()?;
    let mut text = String::new();
    for page in pages(store, head.position()) {
        let page = page?;
        text.clear();
        let mut entries = page.entries.iter().peekable();
        for seal in &page.seals {
            while let Some(entry) = entries.next_if(|entry| entry.position <= seal.position) {
                entry.write_line(&mut text);
                text.push('\n');
            }
            seal.write_line(&mut text);
            text.push('\n');
        }
        for entry in entries {
            entry.write_line(&mut text);
            text.push('\n');
        }
        writer.write_all(text.as_bytes())?;
        Progress::report(observer, "export", page.through.get(), Some(head.position().get()))?;
    }
    writer.flush()?;
    Ok(head)
}
