use turnlog_core::{Column, erased::Comparison};

use crate::Cell;

#[derive(Debug, Clone)]
pub struct Condition {
    pub column: Column,
    pub comparison: Comparison,
    pub value: Cell,
}

impl Condition {
    pub(super) fn equal(column: Column, value: Cell) -> Self {
        Self { column, comparison: Comparison::Equal, value }
    }

    /// Whether a row that has `cell` in the column meets it.
    pub fn holds(&self, cell: &Cell) -> bool {
        let value = &self.value;
        match self.comparison {
            Comparison::Equal => cell == value,
            Comparison::NotEqual => cell != value,
            // As in SQL, NULL is neither above nor below anything.
            _ if *cell == Cell::Null || *value == Cell::Null => false,
            Comparison::Above => cell > value,
            Comparison::AtLeast => cell >= value,
            Comparison::Below => cell < value,
            Comparison::AtMost => cell <= value,
        }
    }

    /// Whether no row can meet both conditions. It finds only the simple cases.
    fn excludes(&self, other: &Self) -> bool {
        self.column.name == other.column.name && self.comparison == Comparison::Equal && !other.holds(&self.value)
    }

    /// Whether every row that meets this condition meets `other`. It finds only the simple cases.
    fn implies(&self, other: &Self) -> bool {
        use Comparison::{Above, AtLeast, AtMost, Below, Equal};
        self.column.name == other.column.name
            && match (self.comparison, other.comparison) {
                (ours, theirs) if ours == theirs && self.value == other.value => true,
                (Equal, _) | (Above | AtLeast, Above | AtLeast) | (Below | AtMost, Below | AtMost) => {
                    other.holds(&self.value)
                }
                _ => false,
            }
    }
}

/// The same conditions with one bound at most on each side of a column, or nothing if they contradict each other.
///
/// With two bounds on one side, a database may seek to the looser one and scan from there.
pub(super) fn tightened<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> Option<Vec<Condition>> {
    let mut kept: Vec<Condition> = Vec::new();
    for condition in conditions {
        let is_bound = !matches!(condition.comparison, Comparison::Equal | Comparison::NotEqual);
        let contradicts = |other: &Condition| other.excludes(condition) || condition.excludes(other);
        if (is_bound && condition.value == Cell::Null) || kept.iter().any(contradicts) {
            return None;
        }
        if !kept.iter().any(|other| other.implies(condition)) {
            kept.retain(|other| !condition.implies(other));
            kept.push(condition.clone());
        }
    }
    Some(kept)
}
