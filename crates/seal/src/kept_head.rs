use std::{
    fmt,
    io::{self, Read},
    str::FromStr,
};

use turnlog_core::{Head, Invalid};

use crate::{Note, Trust, note::DASH, statement::HEAD};

/// More than any line of a head takes.
const MAX_LINE_BYTES: u64 = 8192;

/// A head as it is kept outside the database: a signed [`Note`], or the line `POSITION:HASH` from a world without a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeptHead {
    head: Head,
    note: Option<Note>,
}

impl KeptHead {
    /// The position and the hash.
    pub fn head(&self) -> Head {
        self.head
    }

    /// The note, if it is signed. Nobody has checked the signature of one that was parsed.
    pub fn note(&self) -> Option<&Note> {
        self.note.as_ref()
    }

    /// Reads heads that stand one after the other, as they display. `reader` needs no buffer.
    ///
    /// Anything else fails as [`InvalidData`](io::ErrorKind::InvalidData), and names its line.
    pub fn read_each(reader: impl Read, mut visit: impl FnMut(Self)) -> io::Result<()> {
        let mut reader = io::BufReader::new(reader);
        let (mut text, mut first_line, mut line) = (String::new(), 1, Vec::new());
        for number in 1u64.. {
            line.clear();
            let is_end = io::BufRead::read_until(&mut reader.by_ref().take(MAX_LINE_BYTES), b'\n', &mut line)? == 0;
            let line = String::from_utf8_lossy(&line);
            // A note has three lines before its signatures.
            let goes_on = text.starts_with(HEAD) && (number - first_line < 3 || line.starts_with(DASH));
            if is_end || !goes_on {
                if !text.trim().is_empty() {
                    let misfit = |cause: Invalid| io::Error::new(io::ErrorKind::InvalidData, cause.on_line(first_line));
                    visit(text.parse().map_err(misfit)?);
                }
                (text, first_line) = (String::new(), number);
            }
            if is_end {
                break;
            }
            text += &line;
        }
        Ok(())
    }

    /// Whether a key that is trusted at its position has signed it, or nothing if it is not signed.
    #[doc(hidden)]
    pub fn verify(&self, trust: &Trust) -> Option<Result<(), Invalid>> {
        let keys = trust.effective_keys().filter(|key| key.is_in_force_at(self.head.position()));
        Some(self.note.as_ref()?.open(keys.map(|key| key.public_key())).map(drop))
    }
}

impl From<Head> for KeptHead {
    fn from(head: Head) -> Self {
        Self { head, note: None }
    }
}

/// A seal and a receipt are refused, though the same key signs them.
impl TryFrom<Note> for KeptHead {
    type Error = Invalid;

    fn try_from(note: Note) -> Result<Self, Invalid> {
        let head = note.unverified_text().strip_prefix(HEAD).and_then(|head| head.parse().ok());
        Ok(Self { head: head.ok_or_else(|| Invalid::new("this signed note is no head"))?, note: Some(note) })
    }
}

impl FromStr for KeptHead {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if text.starts_with(HEAD) || text.contains(DASH) {
            return text.parse::<Note>()?.try_into();
        }
        let head = text.trim().parse::<Head>();
        head.map(Self::from).map_err(|_| Invalid::new("this is no head, which is POSITION:HASH or a signed head"))
    }
}

/// It ends in a newline.
impl fmt::Display for KeptHead {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.note {
            Some(note) => write!(f, "{note}"),
            None => writeln!(f, "{}", self.head),
        }
    }
}

#[cfg(test)]
mod tests {
    use turnlog_core::Hash;

    use super::*;
    use crate::{SigningKey, Statement};

    fn read(text: &str) -> Result<Vec<u64>, String> {
        let mut positions = Vec::new();
        let read = KeptHead::read_each(text.as_bytes(), |kept| positions.push(kept.head().position().get()));
        read.map(|()| positions).map_err(|error| error.to_string())
    }

    fn head(position: u64) -> Head {
        Head::new(position.into(), Hash::of(&[b"any"]))
    }

    #[test]
    fn signed_and_plain_heads_stand_one_after_the_other() {
        let key = SigningKey::generate("host").unwrap();
        let [two, three] = [2, 3].map(|position| Note::of_head(head(position), &key));
        assert_eq!(read(&format!("{}\n{two}{three}\n{}", head(1), head(4))), Ok(vec![1, 2, 3, 4]));
        assert_eq!(read(""), Ok(Vec::new()));
        assert!(read(&format!("{two}{HEAD}{}\n", head(3))).unwrap_err().starts_with("line 5: "));
    }

    #[test]
    fn nothing_else_that_the_key_signs_passes_for_a_head() {
        let key = SigningKey::generate("host").unwrap();
        let seals = [Statement::Commit { after: head(1), through: head(2) }, Statement::Adoption(head(2))];
        let mut notes = seals.map(|seal| Note::sign(seal.text(), &key)).to_vec();
        notes.push(Note::of_json(&format!(r#"{{"head":"{}"}}"#, head(2)), &key).unwrap());
        for note in notes {
            assert!(read(&note.to_string()).is_err() && KeptHead::try_from(note).is_err());
        }
        assert!(Note::of_json(&format!("{HEAD}{}", head(2)), &key).is_err());
    }
}
