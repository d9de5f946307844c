use std::io::{self, Read};

use turnlog_json::Invalid;

use crate::{Frame, ReadError, encoding::UTF8_MARK, source::Source};

/// The lines of an input, without their ends and without the blank ones.
///
/// A line is handed out as soon as its end has arrived. One that is too long is reported as soon as it is known to be,
/// and its rest is skipped only if the next line is asked for.
#[derive(Debug)]
pub struct Lines<R> {
    source: Source<R>,
    max_bytes: usize,
    line: u64,
    is_in_long_line: bool,
}

impl<R: Read> Lines<R> {
    /// Refuses lines that take more than `max_bytes` as UTF-8. It buffers `reader` itself.
    pub fn new(reader: R, max_bytes: usize) -> Self {
        Self { source: Source::new(reader), max_bytes, line: 0, is_in_long_line: false }
    }

    fn read(&mut self) -> Result<Option<Frame>, ReadError> {
        if std::mem::take(&mut self.is_in_long_line) {
            self.take_line(|_| true)?;
        }
        while !self.source.available()?.is_empty() {
            self.line += 1;
            let (mut bytes, max_bytes) = (Vec::new(), self.max_bytes);
            self.is_in_long_line = !self.take_line(|part| {
                let fits = bytes.len() + part.len() <= max_bytes;
                if fits {
                    bytes.extend_from_slice(part);
                }
                fits
            })?;
            if self.is_in_long_line {
                let cause = format!("the line is longer than {max_bytes} bytes");
                return Err(Invalid::too_large(cause).on_line(self.line).into());
            }
            // Any line can begin with a byte order mark, where files were joined end to end.
            if bytes.starts_with(UTF8_MARK) {
                bytes.drain(..UTF8_MARK.len());
            }
            if !bytes.trim_ascii().is_empty() {
                return Ok(Some(Frame::new(self.line, bytes)?));
            }
        }
        Ok(None)
    }

    /// Offers the rest of the line to `take`, part by part, and says whether it took them all.
    fn take_line(&mut self, mut take: impl FnMut(&[u8]) -> bool) -> io::Result<bool> {
        loop {
            let available = self.source.available()?;
            let end = memchr::memchr(b'\n', available);
            let (part, _) = available.split_at(end.unwrap_or(available.len()));
            if !take(part) {
                return Ok(false);
            }
            let length = part.len() + usize::from(end.is_some());
            self.source.consume(length);
            if end.is_some() || length == 0 {
                return Ok(true);
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<Frame, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
