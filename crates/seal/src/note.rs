use std::{fmt, str::FromStr};

use turnlog_core::Invalid;

use crate::{PublicKey, SigningKey, public_key::split_signature_line};

pub(crate) const DASH: &str = "— ";
const MAX_SIGNATURES: usize = 100;

/// A text with signatures, in the format of <https://c2sp.org/signed-note>: the text, an empty line, and a line for each.
///
/// Parsing checks only that form. [`Note::open`] checks a signature.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Note {
    text: String,
    /// Without their dashes.
    signature_lines: Vec<String>,
}

impl Note {
    /// `text` ends in a newline, and has no other control character.
    pub(crate) fn sign(text: String, key: &SigningKey) -> Self {
        Self { signature_lines: vec![key.sign(&text)], text }
    }

    /// Its text, and the one of `keys` that has signed it. Signatures by other keys are passed over.
    pub fn open<'a>(&self, keys: impl IntoIterator<Item = &'a PublicKey>) -> Result<(&str, &'a PublicKey), Invalid> {
        let mut signer = None;
        for key in keys {
            for is_good in self.signature_lines.iter().filter_map(|line| key.verify(&self.text, line)) {
                if !is_good {
                    let cause = format!("the signature of `{}` does not fit the text: one was changed", key.name());
                    return Err(Invalid::new(cause));
                }
                signer.get_or_insert(key);
            }
        }
        Ok((&self.text, signer.ok_or_else(|| Invalid::new("no trusted key has signed it"))?))
    }

    /// Its text, which anybody may have written. It ends in a newline.
    pub fn unverified_text(&self) -> &str {
        &self.text
    }
}

pub(crate) fn is_fit_for_a_note(text: &str) -> bool {
    !text.contains(|c| c < ' ' && c != '\n')
}

impl FromStr for Note {
    type Err = Invalid;

    fn from_str(note: &str) -> Result<Self, Invalid> {
        let misfit = |cause| Invalid::new(format!("this is no signed note: {cause}"));
        if !is_fit_for_a_note(note) {
            return Err(misfit("it has a control character, as when its line ends were changed"));
        }
        // Shells drop the last newline and editors add more. Neither is signed.
        let parts = note.trim_end_matches('\n').rsplit_once("\n\n");
        let (text, signatures) =
            parts.ok_or_else(|| misfit("no empty line stands between a text and its signature"))?;
        let mut signature_lines = Vec::new();
        for line in signatures.split('\n') {
            let line = line.strip_prefix(DASH).filter(|line| split_signature_line(line).is_some());
            signature_lines.push(line.ok_or_else(|| misfit("a signature reads `— NAME BASE64`"))?.to_owned());
            if signature_lines.len() > MAX_SIGNATURES {
                return Err(misfit("it has too many signatures"));
            }
        }
        Ok(Self { text: format!("{text}\n"), signature_lines })
    }
}

/// It ends in a newline.
impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.text)?;
        for line in &self.signature_lines {
            writeln!(f, "{DASH}{line}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // The example in the documentation of Go's golang.org/x/mod/sumdb/note.
    const KEY: &str = "PRIVATE+KEY+PeterNeumann+c74f20a3+AYEKFALVFGyNhPJEMzD1QIDr+Y7hfZx09iUvxdXHKDFz";
    const PUBLIC: &str = "PeterNeumann+c74f20a3+ARpc2QcUPDhMQegwxbzhKqiBfsVkmqq/LDE4izWy10TW";
    const TEXT: &str =
        "If you think cryptography is the answer to your problem,\nthen you don't know what your problem is.\n";
    const SIGNATURE: &str =
        "— PeterNeumann x08go/ZJkuBS9UG/SffcvIAQxVBtiFupLLr8pAcElZInNIuGUgYN1FFYC2pZSNXgKvqfqdngotpRZb6KE6RyyBwJnAM=\n";

    #[test]
    fn keys_and_notes_are_those_of_the_format_s_own_example() {
        let key: SigningKey = KEY.parse().unwrap();
        assert_eq!(key.public_key(), &PUBLIC.parse().unwrap());
        assert_eq!(Note::sign(TEXT.to_owned(), &key).to_string(), format!("{TEXT}\n{SIGNATURE}"));
    }

    #[test]
    fn a_note_opens_only_unchanged_and_with_its_key() {
        let (key, namesake) = (PUBLIC.parse().unwrap(), SigningKey::generate("PeterNeumann").unwrap());
        let open = |note: &str, key| Ok::<_, Invalid>(note.parse::<Note>()?.open([key])?.0.to_owned());
        let note = format!("{TEXT}\n{SIGNATURE}");
        assert_eq!(open(&note, &key).unwrap(), TEXT);
        assert_eq!(open(&format!("{note}— {}\n", namesake.sign(TEXT)), &key).unwrap(), TEXT);
        assert!(open(&note, namesake.public_key()).is_err());
        for (from, to) in
            [("think", "thank"), ("ZJku", "ZJkv"), ("AM=", "AN="), ("\n", "\r\n"), ("—", "-"), ("\n\n", "\n")]
        {
            assert!(open(&note.replace(from, to), &key).is_err(), "{from:?}");
        }
    }

    #[test]
    fn nothing_repeats_a_private_key() {
        let told = [
            format!("{:?}", KEY.parse::<SigningKey>()),
            format!("{:?}", KEY.parse::<PublicKey>().unwrap_err()),
            format!("{:?}", KEY.parse::<Note>().unwrap_err()),
            format!("{:?}", KEY.replace("c74f", "c74e").parse::<SigningKey>().unwrap_err()),
            format!("{:?}", KEY.replace("PRIVATE+KEY+", "").parse::<PublicKey>().unwrap_err()),
        ];
        assert!(told.iter().all(|text| !text.contains("AYEKFALV")), "{told:?}");
    }
}
