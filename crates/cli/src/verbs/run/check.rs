//! Reads a whole file before anything of it is applied.

use std::{
    env,
    fs::File,
    io::{self, Read, Seek, Write},
};

use super::results::Results;
use crate::{
    failure::Failure,
    input::Input,
    output::{Bar, count},
    session::Session,
};

/// A file in which every command is valid.
#[derive(Debug)]
pub(super) struct Checked {
    /// The very bytes that were checked. The file itself may be a pipe, or may change.
    pub(super) copy: File,
    pub(super) commands: u64,
}

/// Prints a result for each invalid command, and fails if there is one.
pub(super) fn whole_file(session: &Session, input: &Input) -> Result<Checked, Failure> {
    let file = input.open()?;
    let mut copying = Copying { file, copy: tempfile::tempfile().map_err(cannot_copy)?, failure: None };
    let mut results = Results::new(session);
    let counted = count_valid(session, &mut copying, &mut results);
    if let Some(cause) = copying.failure {
        return Err(cannot_copy(cause));
    }
    if results.answered() > 0 {
        let invalid = count(results.answered(), "invalid command", "invalid commands");
        return Err(Failure::invalid(format!("{} holds {invalid}, so nothing was applied", input.name())));
    }
    let commands = counted.map_err(|cause| input.unreadable(&cause))?;
    copying.copy.rewind().map_err(cannot_copy)?;
    Ok(Checked { copy: copying.copy, commands })
}

/// The invalid commands go to `results`.
fn count_valid(session: &Session, file: impl Read, results: &mut Results<'_>) -> io::Result<u64> {
    let bar = Bar::new();
    let mut valid = 0;
    for item in session.catalog.script(file) {
        match item? {
            Ok(_) => valid += 1,
            // Stop early: an earlier invalid command has failed the file already, and standard output is closed.
            Err(_) if session.out.is_closed() => return Err(io::ErrorKind::BrokenPipe.into()),
            Err(invalid) => bar.aside(|| results.reject(invalid)),
        }
        bar.show("checking", valid, None);
    }
    Ok(valid)
}

fn cannot_copy(cause: io::Error) -> Failure {
    Failure::failed(format!("cannot copy the commands to {}: {cause}", env::temp_dir().display()))
        .hint("nothing was applied; TMPDIR names another folder")
}

/// Copies what is read through it.
struct Copying {
    file: Box<dyn Read + Send>,
    copy: File,
    failure: Option<io::Error>,
}

impl Read for Copying {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        if let Err(cause) = self.copy.write_all(buffer.get(..length).unwrap_or_default()) {
            return Err(self.failure.insert(cause).kind().into());
        }
        Ok(length)
    }
}
