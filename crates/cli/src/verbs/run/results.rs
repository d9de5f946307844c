//! Prints and counts the results of commands.

use turnlog::{Accepted, Invalid, SubmitError};

use crate::{
    output::{Output, Text, Tone, grouped},
    session::Session,
    status::Status,
};

const POSITION_WIDTH: usize = 6;

#[derive(Debug)]
pub(super) struct Results<'a> {
    out: &'a Output,
    type_width: usize,
    tally: Tally,
    status: Status,
    last_line: Option<u64>,
    broken_at: Option<u64>,
}

#[derive(Debug, Default)]
struct Tally {
    accepted: u64,
    repeated: u64,
    refused: u64,
    invalid: u64,
    failed: u64,
}

impl Tally {
    fn parts(&self) -> [(u64, &'static str, Tone); 5] {
        [
            (self.accepted, "accepted", Tone::Good),
            (self.repeated, "repeated", Tone::Plain),
            (self.refused, "refused", Tone::Warning),
            (self.invalid, "invalid", Tone::Bad),
            (self.failed, "failed", Tone::Bad),
        ]
    }
}

impl<'a> Results<'a> {
    pub(super) fn new(session: &'a Session) -> Self {
        let type_width = session.catalog.commands().map(|command| command.name().len()).max().unwrap_or(0);
        Self {
            out: &session.out,
            type_width,
            tally: Tally::default(),
            status: Status::Success,
            last_line: None,
            broken_at: None,
        }
    }

    pub(super) fn answer(&mut self, line: u64, command_type: &str, result: &Result<Accepted, SubmitError>) {
        self.last_line = Some(line);
        let command_type = Text::from(command_type).left_in(self.type_width) + "  ";
        match result {
            Ok(accepted) => self.accept(command_type, accepted),
            Err(error) => {
                if matches!(error, SubmitError::Storage(_) | SubmitError::OutcomeUnknown(_)) {
                    self.broken_at.get_or_insert(line);
                }
                let code = Tone::Faint.of(format!(" ({})", error.code()));
                self.decline(error, command_type + format!("line {line}: {error}") + code);
            }
        }
    }

    pub(super) fn reject(&mut self, invalid: Invalid) {
        self.last_line = invalid.line().or(self.last_line);
        let message = Text::from(&invalid);
        self.decline(&invalid.into(), message);
    }

    fn accept(&mut self, command_type: Text, accepted: &Accepted) {
        if accepted.is_repeat() {
            self.tally.repeated += 1;
        } else {
            self.tally.accepted += 1;
        }
        if self.out.is_json() || self.out.is_closed() {
            return self.out.json(accepted);
        }
        let mark = if accepted.is_repeat() { Tone::Faint.of("= ") } else { Tone::Good.of("✓ ") };
        let position = Tone::Accent.of(format!("#{}", accepted.position())).left_in(POSITION_WIDTH);
        let heading = mark + position + "  " + command_type;
        let indent = Text::default().left_in(heading.width());
        let mut sentences = accepted.events().iter().map(|event| Text::from(event.describe()));
        let first = sentences.next().unwrap_or_else(|| Tone::Faint.of("nothing changed"));
        self.out.line(heading + first + Tone::Faint.of(if accepted.is_repeat() { " (a repeat)" } else { "" }));
        self.out.lines(sentences.map(|sentence| indent.clone() + sentence));
    }

    fn decline(&mut self, error: &SubmitError, explanation: Text) {
        let status = Status::of_command(error);
        let (count, tone) = match status {
            Status::Refused => (&mut self.tally.refused, Tone::Warning),
            Status::Invalid => (&mut self.tally.invalid, Tone::Bad),
            _ => (&mut self.tally.failed, Tone::Bad),
        };
        *count += 1;
        self.status = self.status.max(status);
        self.out.json(error);
        self.out.line(tone.of(format!("✗ {}", error.status())).left_in(POSITION_WIDTH + 4) + explanation);
    }

    pub(super) fn sum_up(&self) {
        let parts = self.tally.parts().into_iter().filter(|(count, ..)| *count > 0);
        let parts = parts.map(|(count, word, tone)| tone.of(format!("{} {word}", grouped(count))));
        self.out.line(Text::joined(parts, ", ").unwrap_or_else(|| Tone::Faint.of("No commands.")));
    }

    pub(super) fn answered(&self) -> u64 {
        self.tally.parts().iter().map(|(count, ..)| count).sum()
    }

    /// Whether there were several, and all invalid, as when each command is spread over lines.
    pub(super) fn are_all_invalid(&self) -> bool {
        self.tally.invalid > 1 && self.tally.invalid == self.answered()
    }

    pub(super) fn status(&self) -> Status {
        self.status
    }

    /// The line on which the last answered command begins.
    pub(super) fn last_line(&self) -> Option<u64> {
        self.last_line
    }

    /// The line of the first command that failed in storage. No later command is applied.
    pub(super) fn broken_at(&self) -> Option<u64> {
        self.broken_at
    }
}
