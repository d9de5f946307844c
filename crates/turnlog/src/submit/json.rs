//! Commands that came as JSON.

use std::{
    any::TypeId,
    io::{self, Read},
};

use turnlog_input::{Commands, ReadError};
use turnlog_runtime::Request;

use crate::{Actor, Catalog, Command, Invalid, Key, Meta, StreamId, Version};

/// A valid command of any rule set, with its `key`, `actor`, `meta` and `expect`.
///
/// A [`Catalog`] reads it, and [`World::submit_parsed`](crate::World::submit_parsed) takes it.
#[derive(Debug, Clone)]
pub struct JsonCommand {
    pub(crate) request: Request,
    line: u64,
}

impl JsonCommand {
    /// Its `type`, such as `game.start`.
    pub fn command_type(&self) -> &'static str {
        self.request.command.command_type.name
    }

    /// Whether it is a `C`.
    pub fn is<C: Command>(&self) -> bool {
        self.request.command.command_type.type_id == TypeId::of::<C>()
    }

    /// Whether others than the host may [try it](crate::Submission::dry_run).
    pub fn is_open_to_dry_runs(&self) -> bool {
        self.request.command.command_type.is_open_to_dry_runs
    }

    /// The typed command, if it is a `C`.
    pub fn get<C: Command>(&self) -> Option<&C> {
        self.request.command.downcast()
    }

    /// Its type and own fields as the log would store them: cleaned, with defaults filled in, and with any secrets.
    /// A [`Personal`](crate::Personal) value is a placeholder.
    pub fn as_json(&self) -> &str {
        &self.request.command.json
    }

    /// Its idempotency key.
    pub fn key(&self) -> Option<&Key> {
        self.request.key.as_ref()
    }

    /// Who it says has asked for it.
    pub fn actor(&self) -> Option<&Actor> {
        self.request.actor.as_ref()
    }

    /// The caller's own JSON object.
    pub fn meta(&self) -> Option<&Meta> {
        self.request.meta.as_ref()
    }

    /// The streams in its `expect`, with their versions.
    pub fn expected(&self) -> impl Iterator<Item = (&StreamId, Version)> {
        self.request.expect.iter().map(|(stream, version)| (stream, *version))
    }

    /// The line of input that it begins on, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

/// The commands of a file or a pipe, read one at a time in bounded memory. Reading blocks.
///
/// The outer error is the reader's, and ends the script. The inner one is a command that is not valid.
///
/// ```
/// let catalog = turnlog::World::builder().built_in().catalog()?;
/// let file = "{\"type\": \"game.start\", \"game\": \"g1\"}\n{\"type\": \"game.strat\"}";
///
/// let commands = catalog.script(file.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert!(commands[0].is_ok());
/// assert_eq!(commands[1].as_ref().unwrap_err().line(), Some(2));
/// # Ok::<(), turnlog::Error>(())
/// ```
#[derive(Debug)]
pub struct Script<R> {
    catalog: Catalog,
    frames: Commands<R>,
}

impl<R> Script<R> {
    pub(crate) fn new(catalog: Catalog, frames: Commands<R>) -> Self {
        Self { catalog, frames }
    }
}

impl<R: Read> Iterator for Script<R> {
    type Item = io::Result<Result<JsonCommand, Invalid>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match self.frames.next()? {
            Ok(frame) => {
                let request = self.catalog.0.request_from_json(&frame.text, frame.line);
                Ok(request.map(|request| JsonCommand { request, line: frame.line }))
            }
            Err(ReadError::Invalid(invalid)) => Ok(Err(invalid)),
            Err(ReadError::Io(error)) => Err(error),
        })
    }
}
