//! Aligned columns.

use super::{Text, Tone};

/// A cell wider than this does not widen its column, or one long name would push every other row off the screen.
const WIDEST_PADDING: usize = 48;

#[derive(Debug)]
pub(crate) struct Grid {
    is_right_aligned: Vec<bool>,
    rows: Vec<Vec<Text>>,
}

impl Grid {
    /// A heading that begins with `>` stands over numbers, which are aligned to the right.
    pub(crate) fn new(headings: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let (mut is_right_aligned, mut first_row) = (Vec::new(), Vec::new());
        for heading in headings {
            let heading = heading.as_ref();
            is_right_aligned.push(heading.starts_with('>'));
            first_row.push(Tone::Faint.of(heading.trim_start_matches('>').to_uppercase()));
        }
        Self { is_right_aligned, rows: vec![first_row] }
    }

    pub(crate) fn with_rows(mut self, rows: impl IntoIterator<Item = impl IntoIterator<Item = Text>>) -> Self {
        self.rows.extend(rows.into_iter().map(Vec::from_iter));
        self
    }

    pub(crate) fn layout(&self) -> Layout {
        let width_of = |column: usize| {
            let widths = self.rows.iter().filter_map(|row| row.get(column)).map(Text::width);
            widths.filter(|&width| width <= WIDEST_PADDING).max().unwrap_or(0)
        };
        Layout((0..).map(width_of).zip(self.is_right_aligned.iter().copied()).collect())
    }

    /// The headings, and then the rows.
    pub(crate) fn lines_in(self, Layout(columns): Layout) -> impl Iterator<Item = Text> {
        self.rows.into_iter().map(move |row| {
            let mut line = Text::default();
            for (cell, &(width, is_right_aligned)) in row.into_iter().zip(&columns) {
                let padded = if is_right_aligned { cell.right_in(width) } else { cell.left_in(width) };
                line = line + padded + "  ";
            }
            line
        })
    }
}

impl IntoIterator for Grid {
    type Item = Text;
    type IntoIter = Box<dyn Iterator<Item = Text>>;

    fn into_iter(self) -> Self::IntoIter {
        let layout = self.layout();
        Box::new(self.lines_in(layout))
    }
}

/// Each column's width, and whether it is aligned to the right.
#[derive(Debug, Clone, Default)]
pub(crate) struct Layout(Vec<(usize, bool)>);

impl Layout {
    /// Widens the columns to fit another batch of rows of the same list too.
    pub(crate) fn widen(&mut self, Self(other): Self) {
        self.0.resize(other.len().max(self.0.len()), (0, true));
        for (ours, (width, is_right_aligned)) in self.0.iter_mut().zip(other) {
            *ours = (ours.0.max(width), ours.1 && is_right_aligned);
        }
    }
}
