use std::io;

use turnlog_json::Invalid;

/// One command, or one line, cut from the input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Frame {
    /// The line that it begins on, counted from 1.
    pub line: u64,
    /// Its text. Each line break within it is one `\n`.
    pub text: String,
}

impl Frame {
    /// Checks that `bytes`, which begin on `line`, are text.
    pub(crate) fn new(line: u64, bytes: Vec<u8>) -> Result<Self, Invalid> {
        let not_text = |bytes: &[u8], offset: usize| {
            let lines_down = memchr::memchr_iter(b'\n', bytes).take_while(|&end| end < offset).count();
            Invalid::new("these bytes are not text; expected UTF-8, or UTF-16 with a byte order mark")
                .on_line(line.saturating_add(lines_down as u64))
        };
        // No JSON holds a zero byte, while UTF-16 that has lost its mark is full of them.
        if let Some(offset) = memchr::memchr(0, &bytes) {
            return Err(not_text(&bytes, offset));
        }
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self { line, text }),
            Err(error) => Err(not_text(error.as_bytes(), error.utf8_error().valid_up_to())),
        }
    }
}

/// Why a reader has no [`Frame`] to give.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The input is wrong at the line that this names.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The input cannot be read. Nothing comes after this.
    #[error(transparent)]
    Io(#[from] io::Error),
}
