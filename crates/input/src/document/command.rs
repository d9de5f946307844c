//! Finds the end of one command, even a broken one.

use std::io::Read;

use turnlog_json::{self as json, Invalid, MAX_COMMAND_BYTES, MAX_NESTING, Strings};

use super::scanner::{Scanner, Spot};
use crate::{Frame, ReadError};

/// A command that has been read in part.
struct Partial {
    start: Spot,
    bytes: Vec<u8>,
    strings: Strings,
    /// The brackets that would close what is open, innermost last.
    closers: Vec<u8>,
    /// The last byte that was not white space.
    previous: u8,
    /// Whether its first line holds more than its brace, as in JSON Lines.
    is_compact: bool,
    /// Where the next command begins, should this one turn out never to be closed.
    successor: Option<(Spot, usize)>,
    fault: Option<Invalid>,
}

/// Reads from the opening bracket at the scanner's place to its closing one.
pub(super) fn read(scanner: &mut Scanner<impl Read>) -> Result<Frame, ReadError> {
    let mut command = Partial::new(scanner.place);
    while let Some(byte) = scanner.peek()? {
        if byte == b'\n' {
            command.end_line(scanner.place.line);
        }
        if command.strings.is_outside(byte) {
            if matches!(byte, b'#' | b'/') && command.skips_comment(scanner)? {
                continue;
            }
            if byte == b'{' && command.may_be_followed_at(scanner.place) {
                command.successor.get_or_insert((scanner.place, command.bytes.len()));
                if !command.awaits_value() {
                    break;
                }
            }
            command.nest(byte)?;
        }
        command.push(byte, scanner.place)?;
        scanner.step(byte);
        if command.closers.is_empty() {
            return Ok(command.finish()?);
        }
    }
    Ok(command.abandon(scanner)?)
}

impl Partial {
    fn new(start: Spot) -> Self {
        Self {
            start,
            bytes: Vec::with_capacity(128),
            strings: Strings::default(),
            closers: Vec::new(),
            previous: 0,
            is_compact: false,
            successor: None,
            fault: None,
        }
    }

    /// Closes a string that is still open. No JSON string spans lines, and the following ones must not be read as part of it.
    fn end_line(&mut self, line: u64) {
        let is_in_string = !self.strings.is_outside(b' ');
        self.strings = Strings::default();
        if is_in_string {
            self.fault.get_or_insert(Invalid::new("not valid JSON: a string lacks its closing `\"`").on_line(line));
            self.previous = b'"';
        }
    }

    fn skips_comment(&mut self, scanner: &mut Scanner<impl Read>) -> Result<bool, ReadError> {
        match scanner.step_over_comment() {
            Err(ReadError::Invalid(invalid)) if !invalid.is_too_large() => {
                self.fault.get_or_insert(invalid);
                Ok(true)
            }
            other => other,
        }
    }

    /// Whether a brace at `place` stands where the next command's would.
    fn may_be_followed_at(&self, place: Spot) -> bool {
        place.is_line_start && !self.bytes.is_empty() && (self.is_compact || place.indent <= self.start.indent)
    }

    fn awaits_value(&self) -> bool {
        matches!((self.previous, self.closers.last()), (b':' | b'[', _) | (b',', Some(b']')))
    }

    fn nest(&mut self, byte: u8) -> Result<(), Invalid> {
        match byte {
            b'{' | b'[' if self.closers.len() >= MAX_NESTING => return Err(json::too_deep().on_line(self.start.line)),
            b'{' => self.closers.push(b'}'),
            b'[' => self.closers.push(b']'),
            // Brackets that do not pair up are left for the JSON parser to complain of.
            b'}' | b']' => {
                let depth = self.closers.iter().rposition(|&closer| closer == byte);
                self.closers.truncate(depth.unwrap_or(MAX_NESTING));
            }
            _ => {}
        }
        Ok(())
    }

    fn push(&mut self, byte: u8, place: Spot) -> Result<(), Invalid> {
        if self.bytes.len() >= MAX_COMMAND_BYTES {
            return Err(json::too_long().on_line(self.start.line));
        }
        if !byte.is_ascii_whitespace() {
            self.is_compact |= place.line == self.start.line && !self.bytes.is_empty();
            self.previous = byte;
        }
        self.bytes.push(byte);
        Ok(())
    }

    fn finish(self) -> Result<Frame, Invalid> {
        let frame = Frame::new(self.start.line, self.bytes)?;
        match self.fault {
            Some(fault) => Err(fault),
            None => Ok(frame),
        }
    }

    /// Reports a command that is never closed, and rewinds to where the next one begins.
    fn abandon(mut self, scanner: &mut Scanner<impl Read>) -> Result<Frame, Invalid> {
        if let Some((place, offset)) = self.successor {
            scanner.rewind(place, &self.bytes.split_off(offset));
            self.fault.take_if(|fault| fault.line() >= Some(place.line));
        }
        let unclosed = Invalid::new("not valid JSON: the command that begins here is never closed");
        self.fault.get_or_insert(unclosed.on_line(self.start.line));
        self.finish()
    }
}
