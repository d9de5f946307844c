//! Files named on the command line, where `-` is standard input.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use turnlog::{Error, Invalid, MatchReceipt};

use crate::{failure::Failure, output};

const LARGEST_RECEIPT: u64 = 256 << 20;

#[derive(Debug, Clone)]
pub(crate) struct Input(PathBuf);

impl From<OsString> for Input {
    fn from(path: OsString) -> Self {
        Self(path.into())
    }
}

impl Input {
    pub(crate) fn is_standard(&self) -> bool {
        self.0.as_os_str() == "-"
    }

    pub(crate) fn name(&self) -> std::path::Display<'_> {
        if self.is_standard() { Path::new("standard input") } else { &self.0 }.display()
    }

    pub(crate) fn open(&self) -> Result<Box<dyn Read + Send>, Failure> {
        if self.is_standard() {
            return Ok(Box::new(io::stdin()));
        }
        let file = File::open(&self.0).map_err(|cause| self.unreadable(&cause))?;
        // A folder can be opened too. Reading it would fail later, where the error would not name the input.
        match file.metadata() {
            Ok(found) if found.is_dir() => Err(self.unreadable(&io::ErrorKind::IsADirectory.into())),
            _ => Ok(Box::new(file)),
        }
    }

    pub(crate) fn receipt(&self) -> Result<MatchReceipt, Failure> {
        let (mut reader, mut bytes) = (self.open()?.take(LARGEST_RECEIPT), Vec::new());
        reader.read_to_end(&mut bytes).map_err(|cause| self.unreadable(&cause))?;
        if reader.limit() == 0 {
            return Err(self.blame(Invalid::too_large("a receipt must be smaller than 256 MiB")));
        }
        MatchReceipt::from_saved(&bytes).map_err(|invalid| match turnlog::from_json::<turnlog::duel::Receipt>(&bytes) {
            Ok(_) => self.blame(invalid).hint("it is a duel's unsigned receipt, which `duel verify` checks"),
            Err(_) => self.blame(invalid),
        })
    }

    pub(crate) fn unreadable(&self, cause: &io::Error) -> Failure {
        Failure::invalid(format!("cannot read {}: {cause}", self.name()))
    }

    /// Only a warning: an empty file may be what a failed export left, but it is also the export of an empty world.
    pub(crate) fn warn_if_empty(&self, entries: u64) {
        if entries == 0 {
            output::warn(format!("{} holds no entry; did its export fail?", self.name()));
        }
    }

    /// Names this file in an error that is about its content.
    pub(crate) fn blame(&self, error: impl Into<Error>) -> Failure {
        match error.into() {
            Error::Invalid(invalid) => Failure::invalid(format!("{}: {invalid}", self.name())),
            other => other.into(),
        }
    }
}
