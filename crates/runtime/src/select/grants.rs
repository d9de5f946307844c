//! What a caller other than the host may ask of a table.

use turnlog_core::{Caller, Invalid, Readers, erased::Clause};

use super::{
    Condition, Select,
    indexes::{orderings, spelled},
};
use crate::{Cell, Comparison, cells};

const MAX_LIMIT: u64 = 1000;
const MAX_OFFSET: u64 = 10_000;

#[derive(Debug, thiserror::Error)]
pub enum SelectError {
    #[error(transparent)]
    Invalid(#[from] Invalid),
    #[error("{0}")]
    Forbidden(String),
}

impl SelectError {
    /// Fails unless the table is granted to each caller in `clauses`, and gives those callers, without the host. The
    /// error does not tell whether there is such a table.
    pub fn unless_granted(table: &str, granted: &[Readers], clauses: &[Clause]) -> Result<Vec<Caller>, Self> {
        let mut callers = Vec::new();
        for clause in clauses {
            match clause {
                Clause::ReadBy(caller) if !is_granted(granted, caller) => {
                    return Err(Self::Forbidden(format!("no table {table:?} is granted to {caller}")));
                }
                Clause::ReadBy(caller) if !caller.is_host() => callers.push(caller.clone()),
                _ => {}
            }
        }
        Ok(callers)
    }
}

/// Whether `caller` may read any of the rows.
pub fn is_granted(granted: &[Readers], caller: &Caller) -> bool {
    reads_every_row(granted, caller) || (caller.player().is_some() && player_columns(granted).next().is_some())
}

fn reads_every_row(granted: &[Readers], caller: &Caller) -> bool {
    caller.is_host()
        || granted.iter().any(|readers| match readers {
            Readers::Everybody => true,
            Readers::Role(role) => caller.roles().iter().any(|held| held.as_str() == *role),
            _ => false,
        })
}

fn player_columns(granted: &[Readers]) -> impl Iterator<Item = &'static str> {
    granted.iter().filter_map(|readers| if let Readers::PlayerIn(column) = readers { Some(*column) } else { None })
}

impl Select {
    /// `caller` must be granted some of the rows.
    pub(super) fn confine_to(&mut self, caller: &Caller, granted: &[Readers]) -> Result<(), SelectError> {
        if !reads_every_row(granted, caller) {
            let player = caller.player().map_or(Cell::Null, |player| Cell::Text(player.to_string()));
            self.keep_own_rows(player, &player_columns(granted).collect::<Vec<_>>())?;
        }
        if self.limit.is_none_or(|limit| limit > MAX_LIMIT) {
            return Err(Invalid::new(format!("a player's query needs a `limit` of at most {MAX_LIMIT}")).into());
        }
        if self.offset > MAX_OFFSET {
            return Err(Invalid::new(format!("a player's `offset` is at most {MAX_OFFSET}: page by cursor")).into());
        }
        Ok(self.require_index()?)
    }

    fn keep_own_rows(&mut self, player: Cell, columns: &[&str]) -> Result<(), SelectError> {
        let names_player = |filter: &Condition| {
            columns.contains(&filter.column.name) && filter.comparison == Comparison::Equal && filter.value == player
        };
        match columns {
            _ if self.conditions.iter().any(names_player) => {}
            [column] if !self.fixes(column) => self.conditions.push(Condition::equal(self.column(column)?, player)),
            _ => {
                let (table, columns) = (self.table.name, columns.join("` or `"));
                return Err(SelectError::Forbidden(format!(
                    "a player reads only their own rows of `{table}`: filter by that player's id in `{columns}`"
                )));
            }
        }
        Ok(())
    }

    fn require_index(&mut self) -> Result<(), Invalid> {
        let table = self.table;
        if cells::key_columns(&table).all(|key| self.fixes(key.name)) {
            return Ok(());
        }
        if self.order.is_empty() {
            self.order =
                orderings(&table).find_map(|ordering| Some(self.rest_of(&ordering)?.to_vec())).unwrap_or_default();
        }
        if self.serving_ordering().is_some() {
            return Ok(());
        }
        let mut asked: Vec<_> =
            self.conditions.iter().map(|filter| format!("a filter on `{}`", filter.column.name)).collect();
        asked.dedup();
        if !self.order.is_empty() {
            asked.push(format!("the order `{}`", spelled(&self.order)));
        }
        let indexes: Vec<_> = orderings(&table).map(|ordering| spelled(&ordering)).collect();
        Err(Invalid::new(format!(
            "no index of `{}` serves {}. A player may fix the first columns of `{}`, compare the next, and order by the rest",
            table.name,
            asked.join(" with "),
            indexes.join("` or of `"),
        )))
    }
}
