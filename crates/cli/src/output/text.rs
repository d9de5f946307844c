//! Text that is safe to print.

use std::{borrow::Cow, fmt::Display, ops::Add};

use console::Style;
use turnlog::Timestamp;

/// What a piece of text means, which a terminal shows as a colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Faint,
    Strong,
    Accent,
    Good,
    Warning,
    Bad,
}

impl Tone {
    pub(crate) fn of(self, text: impl Display) -> Text {
        Text(vec![(self, printable(&text.to_string()).into_owned())])
    }

    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Faint => Style::new().dim(),
            Self::Strong => Style::new().bold(),
            Self::Accent => Style::new().cyan(),
            Self::Good => Style::new().green(),
            Self::Warning => Style::new().yellow(),
            Self::Bad => Style::new().red().bold(),
        }
    }
}

/// One line, or a part of one, without control characters. Pieces are joined with `+`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Text(Vec<(Tone, String)>);

impl Text {
    /// The parts with `separator` between them, or nothing if there are none.
    pub(crate) fn joined(parts: impl IntoIterator<Item = Self>, separator: &str) -> Option<Self> {
        parts.into_iter().reduce(|line, part| line + separator + part)
    }

    /// How many columns of a terminal it takes.
    pub(crate) fn width(&self) -> usize {
        self.0.iter().map(|(_, piece)| console::measure_text_width(piece)).sum()
    }

    pub(crate) fn left_in(self, width: usize) -> Self {
        let padding = " ".repeat(width.saturating_sub(self.width()));
        self + padding
    }

    pub(crate) fn right_in(self, width: usize) -> Self {
        Self::from(" ".repeat(width.saturating_sub(self.width()))) + self
    }

    pub(super) fn render(&self, has_colours: bool) -> String {
        let paint =
            |(tone, piece): &(Tone, String)| tone.style().force_styling(has_colours).apply_to(piece).to_string();
        let mut line: String = self.0.iter().map(paint).collect();
        line.truncate(line.trim_end_matches(' ').len());
        line
    }
}

impl<T: Display> From<T> for Text {
    fn from(text: T) -> Self {
        Tone::Plain.of(text)
    }
}

impl<T: Into<Text>> Add<T> for Text {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        self.0.extend(more.into().0);
        self
    }
}

/// Control characters, and those that break a line or make it read in another order.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes what is unprintable as JSON escapes it, so that compact JSON keeps its meaning.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let escaped = |c| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    text.chars().map(escaped).collect()
}

/// A bar of `cells` columns, filled to a `share` from 0 to 1. Only a share of 0 leaves it empty.
pub(crate) fn gauge(tone: Tone, share: f64, cells: usize) -> Text {
    let filled = ((share * cells as f64).round() as usize).max(usize::from(share > 0.0)).min(cells);
    tone.of("█".repeat(filled)) + Tone::Faint.of("░".repeat(cells - filled))
}

/// As in "12,345".
pub(crate) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// As in "1 entry" or "12,345 entries".
pub(crate) fn count(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(number), if number == 1 { one } else { many })
}

/// As in "2026-01-05 10:00:00Z".
pub(crate) fn to_the_second(time: Timestamp) -> String {
    format!("{time:.19}Z").replace('T', " ")
}
