//! What stands between the commands of a file: white space, comments, and an array's brackets and commas.

mod command;
mod scanner;

use std::io::Read;

use scanner::Scanner;
use turnlog_json::{Invalid, Strings};

use crate::{Frame, ReadError, encoding::UTF8_MARK};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Start,
    /// Among commands that simply follow each other.
    Series,
    Array {
        opened_on: u64,
        last: ArrayPart,
    },
    AfterArray,
    Done,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum ArrayPart {
    Bracket,
    Item,
    Comma,
    /// An invalid item. Skipping it may have skipped its comma too, so a missing comma after it is not reported.
    Broken,
}

#[derive(Debug)]
pub(crate) struct Document<R> {
    scanner: Scanner<R>,
    stage: Stage,
}

impl<R: Read> Document<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self { scanner: Scanner::new(reader), stage: Stage::Start }
    }

    fn read(&mut self) -> Result<Option<Frame>, ReadError> {
        while self.stage != Stage::Done {
            let next = self.skip_gap()?;
            let line = self.scanner.place.line;
            let wrong = |cause: &str| Err(Invalid::new(cause).on_line(line).into());
            match (self.stage, next) {
                (Stage::Array { opened_on, .. }, None) => {
                    self.stage = Stage::Done;
                    let cause = "not valid JSON: the array that begins here lacks its closing `]`";
                    return Err(Invalid::new(cause).on_line(opened_on).into());
                }
                (_, None) => self.stage = Stage::Done,
                (Stage::Start, Some(b'[')) => {
                    self.step_into(b'[', Stage::Array { opened_on: line, last: ArrayPart::Bracket })
                }
                (Stage::Array { opened_on, last }, Some(b',')) => {
                    self.step_into(b',', Stage::Array { opened_on, last: ArrayPart::Comma });
                    if matches!(last, ArrayPart::Bracket | ArrayPart::Comma) {
                        return wrong("not valid JSON: expected a command before this `,`");
                    }
                }
                (Stage::Array { last, .. }, Some(b']')) => {
                    self.step_into(b']', Stage::AfterArray);
                    if last == ArrayPart::Comma {
                        return wrong("not valid JSON: expected a command between `,` and `]`");
                    }
                }
                (Stage::Array { opened_on, last: ArrayPart::Item }, Some(b'{')) => {
                    self.stage = Stage::Array { opened_on, last: ArrayPart::Comma };
                    return wrong("not valid JSON: expected `,` before this command");
                }
                (Stage::Array { opened_on, .. }, Some(first)) => {
                    let item = self.item(first, b",]{");
                    let last = if item.is_ok() { ArrayPart::Item } else { ArrayPart::Broken };
                    self.stage = Stage::Array { opened_on, last };
                    return item.map(Some);
                }
                (Stage::AfterArray, Some(_)) => {
                    self.stage = Stage::Done;
                    return wrong("expected nothing more after the array of commands");
                }
                (_, Some(b',')) => {
                    self.step_into(b',', Stage::Series);
                    return wrong("a `,` stands between commands only in an array; remove it, or add `[` and `]`");
                }
                (_, Some(first)) => {
                    self.stage = Stage::Series;
                    return self.item(first, b"").map(Some);
                }
            }
        }
        Ok(None)
    }

    fn step_into(&mut self, byte: u8, stage: Stage) {
        self.scanner.step(byte);
        self.stage = stage;
    }

    /// Gives the next byte that means something.
    fn skip_gap(&mut self) -> Result<Option<u8>, ReadError> {
        let mut blanks = 0;
        loop {
            self.scanner.ensure_short(blanks)?;
            match self.scanner.peek()? {
                Some(byte) if byte.is_ascii_whitespace() => {
                    blanks = if byte == b'\n' { 0 } else { blanks + 1 };
                    self.scanner.step(byte);
                }
                // A byte order mark can stand here too, where files were joined end to end.
                Some(_) if self.scanner.step_over(UTF8_MARK)? || self.scanner.step_over_comment()? => blanks += 1,
                next => return Ok(next),
            }
        }
    }

    /// Reads what begins with `first`. What is no command is skipped up to one of `ends`, or to the end of its line.
    fn item(&mut self, first: u8, ends: &[u8]) -> Result<Frame, ReadError> {
        if matches!(first, b'{' | b'[') {
            return command::read(&mut self.scanner);
        }
        let mut strings = Strings::default();
        let found = self.scanner.take_until(|byte| strings.is_outside(byte) && ends.contains(&byte))?;
        // Only its first character is shown, since the rest may be a secret of a broken command.
        let found: String = found.chars().take(1).flat_map(char::escape_debug).collect();
        let cause = format!("expected a command, which is a JSON object and begins with `{{`, not `{found}`");
        Err(Invalid::new(cause).on_line(self.scanner.place.line).into())
    }
}

impl<R: Read> Iterator for Document<R> {
    type Item = Result<Frame, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let item = self.read().transpose()?;
        let is_last = match &item {
            Ok(_) => false,
            Err(ReadError::Invalid(invalid)) => invalid.is_too_large(),
            Err(ReadError::Io(_)) => true,
        };
        if is_last {
            self.stage = Stage::Done;
        }
        Some(item)
    }
}
