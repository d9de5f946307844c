//! A place in an ordering as one text, so that places compare as their texts do.

use turnlog_core::Order;
use turnlog_runtime::{Cell, Comparison, Condition};

/// The hex digits of its cells. A cell is a byte for its type and then its value; in a descending column each byte is
/// inverted. No cell's bytes begin those of another.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey(String);

const NULL: u8 = 1;
const BOOLEAN: u8 = 2;
const INTEGER: u8 = 3;
const TEXT: u8 = 4;

impl SortKey {
    pub(super) fn of<'a>(order: &[Order], place: impl IntoIterator<Item = &'a Cell>) -> Self {
        order.iter().zip(place).fold(Self::default(), |key, (order, cell)| key.and(order, cell))
    }

    pub(super) fn stored(text: String) -> Self {
        Self(text)
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    fn and(mut self, order: &Order, cell: &Cell) -> Self {
        let mut bytes = match cell {
            Cell::Null => vec![NULL],
            Cell::Boolean(value) => vec![BOOLEAN, u8::from(*value)],
            // With the sign flipped, the bytes sort as the numbers do.
            Cell::Integer(number) => [&[INTEGER][..], &(number ^ i64::MIN).to_be_bytes()].concat(),
            // No cell holds U+0000.
            Cell::Text(text) => [&[TEXT], text.as_bytes(), &[0]].concat(),
        };
        if order.descending {
            for byte in bytes.iter_mut() {
                *byte = !*byte;
            }
        }
        self.0 += &hex::encode(bytes);
        self
    }

    /// A key that sorts just after every key that begins with this one, since `z` is above every hex digit.
    fn end(self) -> Self {
        Self(self.0 + "z")
    }

    /// The cells that it was made of. The empty key has none.
    pub(super) fn place(&self, order: &[Order]) -> Option<Vec<Cell>> {
        let mut stored = hex::decode(&self.0).ok()?.into_iter();
        let cell = |order: &Order| {
            let mut bytes = stored.by_ref().map(|byte| if order.descending { !byte } else { byte });
            Some(match bytes.next()? {
                NULL => Cell::Null,
                BOOLEAN => Cell::Boolean(bytes.next()? == 1),
                INTEGER => Cell::Integer(i64::from_be_bytes(Vec::from_iter(bytes.take(8)).try_into().ok()?) ^ i64::MIN),
                _ => Cell::Text(String::from_utf8(bytes.take_while(|&byte| byte != 0).collect()).ok()?),
            })
        };
        order.iter().map(cell).collect()
    }

    /// The rows of `range` are those from the first key on and before the second. The range must fix the first columns
    /// of `order`, and may bound the next.
    pub(super) fn around(order: &[Order], range: &[Condition]) -> (Self, Self) {
        let mut fixed = Self::default();
        for order in order {
            let conditions: Vec<_> = range.iter().filter(|condition| condition.column.name == order.column).collect();
            match conditions.iter().find(|condition| condition.comparison == Comparison::Equal) {
                Some(equal) => fixed = fixed.and(order, &equal.value),
                None => return fixed.bounded(order, &conditions),
            }
        }
        (fixed.clone(), fixed.end())
    }

    fn bounded(self, order: &Order, bounds: &[&Condition]) -> (Self, Self) {
        let (mut from, mut to) = (self.clone(), self.clone().end());
        // NULL fails every comparison in SQL, so any bound also excludes the rows with NULL.
        let not_null = bounds.first().map(|_| (Comparison::Above, &Cell::Null));
        for (comparison, value) in bounds.iter().map(|bound| (bound.comparison, &bound.value)).chain(not_null) {
            let at = self.clone().and(order, value);
            let is_first = matches!(comparison, Comparison::Above | Comparison::AtLeast) != order.descending;
            match (is_first, matches!(comparison, Comparison::AtLeast | Comparison::AtMost)) {
                (true, true) => from = from.max(at),
                (true, false) => from = from.max(at.end()),
                (false, true) => to = to.min(at.end()),
                (false, false) => to = to.min(at),
            }
        }
        (from, to)
    }
}
