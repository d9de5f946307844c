//! Reads a whole file before anything of it is applied.

use std::{
    env,
    fs::File,
    io::{self, Read, Seek, Write},
};

use super::results::Results;
use crate::{
    failure::{Failure, Status},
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
    let (bar, mut results, mut commands) = (Bar::new(), Results::new(session), 0);
    let read = session.catalog.script(&mut copying).try_for_each(|item| {
        match item? {
            Ok(_) => commands += 1,
            // One is enough to settle the matter, so the rest is read only for whoever reads the results.
            Err(_) if session.out.is_closed() => return Err(io::ErrorKind::BrokenPipe.into()),
            Err(invalid) => bar.aside(|| results.reject(invalid)),
        }
        bar.show("checking", commands, None);
        Ok(())
    });
    match (copying.failure, read, results.answered()) {
        (Some(cause), ..) => Err(cannot_copy(cause)),
        (_, Ok(()), 0) => copying.copy.rewind().map(|()| Checked { copy: copying.copy, commands }).map_err(cannot_copy),
        (_, Err(cause), 0) => Err(input.unreadable(&cause)),
        (.., invalid) => {
            let invalid = count(invalid, "invalid command", "invalid commands");
            Err(Failure::new(Status::Invalid, format!("{} holds {invalid}, so nothing was applied", input.name())))
        }
    }
}

fn cannot_copy(cause: io::Error) -> Failure {
    Failure::new(Status::Failed, format!("cannot copy the commands to {}: {cause}", env::temp_dir().display()))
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
