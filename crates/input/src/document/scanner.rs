use std::io::{self, Read};

use turnlog_json::{Invalid, MAX_COMMAND_BYTES};

use crate::{Frame, ReadError, source::Source};

/// Walks through the input byte by byte, and knows where it is.
#[derive(Debug)]
pub(super) struct Scanner<R> {
    source: Source<R>,
    pub(super) place: Spot,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Spot {
    pub(super) line: u64,
    /// How much white space this line begins with.
    pub(super) indent: usize,
    /// Whether there has been nothing else on it so far.
    pub(super) is_line_start: bool,
}

impl Spot {
    fn start_of(line: u64) -> Self {
        Self { line, indent: 0, is_line_start: true }
    }
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { source: Source::new(reader), place: Spot::start_of(1) }
    }

    #[inline]
    pub(super) fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.source.available()?.first().copied())
    }

    /// Steps over `byte`, which was just peeked at.
    #[inline]
    pub(super) fn step(&mut self, byte: u8) {
        self.source.consume(1);
        match byte {
            b'\n' => self.place = Spot::start_of(self.place.line + 1),
            b' ' | b'\t' if self.place.is_line_start => self.place.indent += 1,
            _ => self.place.is_line_start = false,
        }
    }

    /// Goes back to `place`, from where `bytes` were read.
    pub(super) fn rewind(&mut self, place: Spot, bytes: &[u8]) {
        self.source.put_back(bytes);
        self.place = place;
    }

    /// Steps over `expected` if it comes next, and stays put if not.
    pub(super) fn step_over(&mut self, expected: &[u8]) -> io::Result<bool> {
        for (matched, &byte) in expected.iter().enumerate() {
            if self.peek()? != Some(byte) {
                if matched > 0 {
                    self.source.put_back(expected.split_at(matched).0);
                }
                return Ok(false);
            }
            self.source.consume(1);
        }
        Ok(true)
    }

    /// Steps over a comment if one comes next, up to the end of its line.
    pub(super) fn step_over_comment(&mut self) -> Result<bool, ReadError> {
        let is_comment = self.step_over(b"#")? || self.step_over(b"//")?;
        if is_comment {
            self.take_until(|_| false)?;
        }
        Ok(is_comment)
    }

    /// The text before the first byte that `is_end`, or else the rest of the line.
    pub(super) fn take_until(&mut self, mut is_end: impl FnMut(u8) -> bool) -> Result<String, ReadError> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.peek()?.filter(|&byte| byte != b'\n' && !is_end(byte)) {
            self.ensure_short(bytes.len())?;
            bytes.push(byte);
            self.step(byte);
        }
        Ok(Frame::new(self.place.line, bytes)?.text)
    }

    /// Limits blanks, comments and stray text to a command's size, so that a huge file of the wrong kind is refused at once.
    pub(super) fn ensure_short(&self, bytes_so_far: usize) -> Result<(), Invalid> {
        if bytes_so_far < MAX_COMMAND_BYTES {
            return Ok(());
        }
        let cause = format!("the line runs on for more than {} KiB without a command", MAX_COMMAND_BYTES / 1024);
        Err(Invalid::too_large(cause).on_line(self.place.line))
    }
}
