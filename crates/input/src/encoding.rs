//! From bytes as they were saved to UTF-8 with `\n` for every line end.

pub(crate) const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Is written in place of broken UTF-16. This byte is never valid UTF-8, so the error is reported later, with its line.
const NOT_TEXT: u8 = 0xFF;

const MARKS: [(&[u8], Encoding); 3] = [
    (UTF8_MARK, Encoding::Utf8),
    (b"\xFF\xFE", Encoding::Utf16(u16::from_le_bytes)),
    (b"\xFE\xFF", Encoding::Utf16(u16::from_be_bytes)),
];

#[derive(Debug, Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

/// Takes the input in pieces that may be cut anywhere, and holds back only what cannot be understood yet.
#[derive(Debug, Default)]
pub(crate) struct Decoder {
    encoding: Option<Encoding>,
    /// The beginning of a byte order mark or of a UTF-16 character.
    held: Vec<u8>,
    after_carriage_return: bool,
}

impl Decoder {
    /// Appends what `piece` means to `text`. An empty piece is the end of the input.
    pub(crate) fn decode(&mut self, piece: &[u8], text: &mut Vec<u8>) {
        let is_last = piece.is_empty();
        let mut bytes = std::mem::take(&mut self.held);
        if let Some(Encoding::Utf8) = self.encoding {
            return self.unify_line_ends(piece, text);
        }
        bytes.extend_from_slice(piece);
        if self.encoding.is_none() {
            self.encoding = take_mark(&mut bytes, is_last);
        }
        match self.encoding {
            None => self.held = bytes,
            Some(Encoding::Utf8) => self.unify_line_ends(&bytes, text),
            Some(Encoding::Utf16(unit)) => {
                let utf8 = take_utf16(&mut bytes, unit, is_last);
                self.held = bytes;
                self.unify_line_ends(&utf8, text);
            }
        }
    }

    /// A CR ends its line at once, and an LF after it is dropped: to wait for that LF would hold up a live stream.
    fn unify_line_ends(&mut self, utf8: &[u8], text: &mut Vec<u8>) {
        let mut rest = utf8;
        while !rest.is_empty() {
            if std::mem::take(&mut self.after_carriage_return) {
                rest = rest.strip_prefix(b"\n").unwrap_or(rest);
            }
            let (line, end) = rest.split_at(memchr::memchr(b'\r', rest).unwrap_or(rest.len()));
            text.extend_from_slice(line);
            let Some(after) = end.strip_prefix(b"\r") else { return };
            text.push(b'\n');
            self.after_carriage_return = true;
            rest = after;
        }
    }
}

/// Removes the byte order mark. Gives nothing while `bytes` may still turn out to be one.
fn take_mark(bytes: &mut Vec<u8>, is_last: bool) -> Option<Encoding> {
    if let Some((mark, encoding)) = MARKS.iter().find(|(mark, _)| bytes.starts_with(mark)) {
        bytes.drain(..mark.len());
        return Some(*encoding);
    }
    let may_become_a_mark = !is_last && MARKS.iter().any(|(mark, _)| mark.starts_with(bytes));
    if may_become_a_mark { None } else { Some(Encoding::Utf8) }
}

/// Removes the whole characters from `bytes`, and gives them as UTF-8.
fn take_utf16(bytes: &mut Vec<u8>, unit: fn([u8; 2]) -> u16, is_last: bool) -> Vec<u8> {
    // The first half of a surrogate pair waits for its second.
    let pairs = match bytes.as_chunks().0 {
        [whole @ .., last] if (0xD800..0xDC00).contains(&unit(*last)) => whole,
        whole => whole,
    };
    let mut utf8 = Vec::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => utf8.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            Err(_) => utf8.push(NOT_TEXT),
        }
    }
    bytes.drain(..pairs.as_flattened().len());
    if is_last && !bytes.is_empty() {
        utf8.push(NOT_TEXT);
    }
    utf8
}
