use std::io::Read;

use turnlog_json::{self as json, MAX_COMMAND_BYTES, Strings};

use crate::{Frame, Lines, ReadError, document::Document};

/// The commands of an input, each as text for `Registry::request_from_json`.
///
/// A comment runs from a `#` or `//` outside a string to the end of its line, and is left out.
#[derive(Debug)]
pub struct Commands<R>(Layout<R>);

#[derive(Debug)]
enum Layout<R> {
    Document(Document<R>),
    Lines(Lines<R>),
}

impl<R: Read> Commands<R> {
    /// Reads objects that follow each other, on one line each or on several, or that stand in one array.
    ///
    /// It goes on after a broken command, so that one run can report them all. Past a limit of size or nesting it
    /// reports that and ends, without reading on.
    pub fn document(reader: R) -> Self {
        Self(Layout::Document(Document::new(reader)))
    }

    /// Reads one command a line, and hands each out as soon as its line has ended.
    ///
    /// A line that is too long or not text is reported and skipped, and reading goes on.
    pub fn lines(reader: R) -> Self {
        Self(Layout::Lines(Lines::new(reader, MAX_COMMAND_BYTES)))
    }
}

impl<R: Read> Iterator for Commands<R> {
    type Item = Result<Frame, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Layout::Document(document) => document.next(),
            Layout::Lines(lines) => lines.find_map(|line| match line {
                Ok(frame) => without_comment(frame).map(Ok),
                Err(ReadError::Invalid(invalid)) if invalid.is_too_large() => {
                    Some(Err(json::too_long().on_line(invalid.line().unwrap_or(1)).into()))
                }
                Err(error) => Some(Err(error)),
            }),
        }
    }
}

/// The command on a line, if it has one.
fn without_comment(Frame { line, text }: Frame) -> Option<Frame> {
    let command = before_comment(&text).trim_ascii();
    (!command.is_empty()).then(|| Frame { line, text: command.to_owned() })
}

fn before_comment(text: &str) -> &str {
    let mut strings = Strings::default();
    for (offset, byte) in text.bytes().enumerate() {
        let is_double_slash = byte == b'/' && text.as_bytes().get(offset + 1) == Some(&b'/');
        if strings.is_outside(byte) && (byte == b'#' || is_double_slash) {
            return text.split_at(offset).0;
        }
    }
    text
}
