//! Undoes what saving, pasting and mailing do to a receipt. The signature is checked over the result, so a wrong guess here
//! can fail a receipt, but never pass one.

use serde::Deserialize;
use turnlog_core::Invalid;

use super::body::{BEGINNING, LAST_LINE};
use crate::{Note, note::DASH};

#[derive(Deserialize)]
struct Wrapped {
    note: String,
}

pub(super) fn restore(saved: &str) -> Result<Note, Invalid> {
    let saved = saved.trim_start_matches('\u{feff}');
    let wrapped = serde_json::from_str::<Wrapped>(saved);
    let saved = wrapped.as_ref().map_or(saved, |wrapped| &wrapped.note).replace('\u{a0}', " ");
    // A receipt's own lines are not empty, and have none of these at either end.
    let is_margin = |c: char| c.is_whitespace() || c == '>';
    let lines = saved.split(['\r', '\n']).map(|line| line.trim_matches(is_margin));
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    if !lines.first().is_some_and(|first| first.starts_with(BEGINNING)) {
        return Err(Invalid::new(match saved.parse::<Note>() {
            Ok(_) => "this signed note is no receipt".to_owned(),
            Err(_) => format!("this is no receipt as it was signed: one begins with {BEGINNING}"),
        }));
    }
    let cut = || Invalid::new(format!("this receipt was cut short or reformatted: it lacks the line `{LAST_LINE}`"));
    let (text, signatures) = lines.split_at(lines.iter().position(|line| *line == LAST_LINE).ok_or_else(cut)? + 1);
    if signatures.is_empty() {
        return Err(Invalid::new("this receipt lacks its last line, which is its signature"));
    }
    let mut note = text.join("\n") + "\n\n";
    for line in signatures {
        // The dash is all that is not ASCII, and so all that a wrong code page garbles.
        note.extend([DASH, line.split_once(' ').map_or("", |(_, signature)| signature), "\n"]);
    }
    note.parse()
}
