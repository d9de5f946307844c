use super::error::Blank;
use crate::Invalid;

/// The text that values are cut from, so that each can tell its line.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub(super) text: &'a str,
    /// `None` if a program made the text, in which case errors name no line.
    pub(super) first_line: Option<u64>,
    /// The fields that count as left out.
    pub(super) unset: &'a [Blank],
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, first_line: Option<u64>) -> Self {
        Self { text, first_line, unset: &[] }
    }

    pub(super) fn parse<T: serde::Deserialize<'a>>(self, part: &'a str) -> Result<T, Invalid> {
        serde_json::from_str(part).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let invalid = if error.is_data() {
                Invalid::new("expected a JSON object")
            } else {
                Invalid::new(format!("not valid JSON: {cause}"))
            };
            self.place(invalid, part, error.line().saturating_sub(1))
        })
    }

    /// Puts `invalid` on the line that is `lines_down` from where `part` begins.
    pub(super) fn place(self, invalid: Invalid, part: &str, lines_down: usize) -> Invalid {
        let Some(first_line) = self.first_line else { return invalid };
        let offset = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let lines_before = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        invalid.on_line(first_line.saturating_add((lines_before + lines_down) as u64))
    }
}
