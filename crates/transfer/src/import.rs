//! Fills an empty world from an export.

use std::io::Read;

use turnlog_audit::ImportCheck;
use turnlog_core::Head;
use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::{
    Registry,
    export::lines,
    store::{PAGE_BYTES, PAGE_ENTRIES, Store},
};

use crate::filling::{Commits, Filling};

/// Reads an export into an empty world, and gives its head. It stops at the first fault in the chain.
pub fn import(
    reader: &mut dyn Read,
    registry: &Registry,
    destination: &dyn Store,
    commits: Commits,
    observer: &Observer<'_>,
) -> Result<Head, Error> {
    let mut filling = Filling::begin(destination, commits)?;
    let (mut check, mut lines) = (ImportCheck::new(registry), lines(reader).fuse());
    loop {
        let (mut page, mut bytes, mut unreadable) = (Vec::new(), 0, None);
        while (page.len() as u64) < PAGE_ENTRIES && bytes < PAGE_BYTES && unreadable.is_none() {
            match lines.next().transpose()? {
                Some(Ok(line)) => {
                    bytes += line.bytes;
                    page.push(line);
                }
                Some(Err(cause)) => unreadable = Some(cause),
                None => break,
            }
        }
        check.page(&page, &*filling.transaction)?;
        if let Some(cause) = unreadable {
            return Err(cause.into());
        }
        if page.is_empty() {
            return filling.finish();
        }
        let seals: Vec<_> = page.iter_mut().flat_map(|line| line.seals.drain(..)).collect();
        let personal: Vec<_> = page.iter_mut().flat_map(|line| line.personal.drain(..)).collect();
        filling = filling.append(page.iter().map(|line| &line.entry).collect(), &seals, &personal)?;
        Progress::report(observer, "import", check.head().position().get(), None)?;
    }
}
