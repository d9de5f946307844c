use std::io::{self, ErrorKind, Read};

use turnlog_json::Invalid;

use crate::{Frame, encoding::Decoder};

const PIECE_BYTES: usize = 64 * 1024;

/// The text of a whole small file, in any of the encodings that the readers take, with `\n` for every line end.
pub fn decode(bytes: &[u8]) -> Result<String, Invalid> {
    let (mut decoder, mut text) = (Decoder::default(), Vec::with_capacity(bytes.len()));
    decoder.decode(bytes, &mut text);
    decoder.decode(&[], &mut text);
    Ok(Frame::new(1, text)?.text)
}

/// Decoded input, not yet checked to be UTF-8. It reads only when it has nothing left to give.
#[derive(Debug)]
pub(crate) struct Source<R> {
    reader: R,
    piece: Vec<u8>,
    decoder: Decoder,
    text: Vec<u8>,
    consumed: usize,
    has_ended: bool,
}

impl<R: Read> Source<R> {
    pub(crate) fn new(reader: R) -> Self {
        let piece = vec![0; PIECE_BYTES];
        Self { reader, piece, decoder: Decoder::default(), text: Vec::new(), consumed: 0, has_ended: false }
    }

    /// What comes next. It is empty only at the end of the input.
    #[inline]
    pub(crate) fn available(&mut self) -> io::Result<&[u8]> {
        while self.consumed >= self.text.len() && !self.has_ended {
            self.refill()?;
        }
        Ok(self.text.get(self.consumed..).unwrap_or_default())
    }

    pub(crate) fn consume(&mut self, bytes: usize) {
        self.consumed = (self.consumed + bytes).min(self.text.len());
    }

    /// Makes `bytes` the next to be read.
    pub(crate) fn put_back(&mut self, bytes: &[u8]) {
        // Where they fit over what was consumed, the rest of the buffer need not move.
        let start = self.consumed.saturating_sub(bytes.len());
        self.text.splice(start..self.consumed, bytes.iter().copied());
        self.consumed = start;
    }

    fn refill(&mut self) -> io::Result<()> {
        self.text.clear();
        self.consumed = 0;
        match self.reader.read(&mut self.piece) {
            Ok(length) => {
                self.has_ended = length == 0;
                self.decoder.decode(self.piece.get(..length).unwrap_or_default(), &mut self.text);
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            Err(error) => {
                self.has_ended = true;
                Err(error)
            }
        }
    }
}
