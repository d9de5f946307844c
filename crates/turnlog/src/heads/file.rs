use std::{
    fs::File,
    io::{self, ErrorKind, Write},
    path::PathBuf,
};

use async_trait::async_trait;

use super::{HeadKeeper, KeeperError};
use crate::KeptHead;

/// Appends heads to a file, which [`KeptHead::read_each`] reads. Several programs may share it.
///
/// Its calls block.
#[derive(Debug, Clone)]
pub struct HeadFile(PathBuf);

impl HeadFile {
    /// The file is made when the first head is kept.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    fn append(&self, head: &KeptHead) -> io::Result<()> {
        let mut file = File::options().append(true).create(true).open(&self.0)?;
        if !file.metadata()?.is_file() {
            return file.write_all(head.to_string().as_bytes());
        }
        file.lock()?;
        // A failed write is cut off again: half a head, as on a full disk, would spoil the next one too.
        let length = file.metadata()?.len();
        if let Err(cause) = file.write_all(head.to_string().as_bytes()) {
            let _ = file.set_len(length);
            return Err(cause);
        }
        file.sync_data()
    }

    fn highest(&self) -> io::Result<Option<KeptHead>> {
        match self.0.metadata() {
            Ok(found) if found.is_file() => {}
            Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(cause),
            // A pipe or a device does not give back what it was given.
            _ => return Ok(None),
        }
        let (file, mut highest) = (File::open(&self.0)?, None::<KeptHead>);
        file.lock_shared()?;
        KeptHead::read_each(file, |kept| {
            if highest.as_ref().is_none_or(|highest| highest.head().position() < kept.head().position()) {
                highest = Some(kept);
            }
        })?;
        Ok(highest)
    }

    fn blame(&self, cause: &io::Error) -> KeeperError {
        format!("{}: {cause}", self.0.display()).into()
    }
}

#[async_trait]
impl HeadKeeper for HeadFile {
    async fn keep(&self, head: &KeptHead) -> Result<(), KeeperError> {
        self.append(head).map_err(|cause| self.blame(&cause))
    }

    async fn latest(&self) -> Result<Option<KeptHead>, KeeperError> {
        self.highest().map_err(|cause| self.blame(&cause))
    }
}
