//! Finds mistakes in what was registered before they can reach a log.

use std::collections::BTreeSet;

use turnlog_core::{Readers, Role, erased::ColumnType};

use super::{Registry, family, is_engines_own};
use crate::{CommandType, DerivedData, Kind, Projector, TableType, cells, is_identifier, orderings, request::ENVELOPE};

/// Leaves room for the prefixes and suffixes of tables and indexes within PostgreSQL's 63 bytes.
const MAX_SQL_NAME: usize = 32;

fn ensure(holds: bool, mistake: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(mistake()) }
}

fn ensure_unique<'a>(what: &str, mut names: impl Iterator<Item = &'a str>) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    match names.find(|name| !seen.insert(*name)) {
        Some(name) => Err(format!("the {what} `{name}` is registered twice")),
        None => Ok(()),
    }
}

/// Only the engine's own rule sets may use names that begin with `_`, and each only its own.
fn is_fit_name(name: &str, rule_set: &str) -> bool {
    is_identifier(name) || (is_engines_own(name) && name == rule_set)
}

fn ensure_sql_name(what: &str, name: &str) -> Result<(), String> {
    ensure(is_identifier(name) && name.len() <= MAX_SQL_NAME, || {
        format!("the {what} `{name}` needs a name of up to {MAX_SQL_NAME} of a-z, 0-9 and _, starting with a letter")
    })
}

impl Registry {
    /// Says what is wrong with the first thing that is.
    pub fn check(&self) -> Result<(), String> {
        ensure_unique("rule set", self.rule_sets.iter().copied())?;
        ensure_unique("aggregate", self.kinds().map(|kind| kind.name))?;
        ensure_unique("command", self.commands().map(|command| command.name))?;
        ensure_unique("projection", self.projectors.iter().map(|projector| projector.name))?;
        ensure_unique("table", self.tables().map(|(_, known)| known.table.name))?;
        self.kinds().try_for_each(check_kind)?;
        for command in self.commands() {
            self.check_command(command)?;
        }
        self.projectors.iter().try_for_each(|projector| self.check_projector(projector))
    }

    fn check_command(&self, command: &CommandType) -> Result<(), String> {
        let CommandType { name, rule_set, .. } = command;
        ensure(
            name.split_once('.').is_some_and(|(family, verb)| is_fit_name(family, rule_set) && is_identifier(verb)),
            || format!("the command `{name}` needs a type of two parts in a-z, 0-9 and _, as in `game.start`"),
        )?;
        ensure(command.rules_version > 0, || format!("the versions of the rule set `{rule_set}` count from 1"))?;
        let fields =
            command.fields.ok_or_else(|| format!("`{name}` must be a struct with named fields, none flattened"))?;
        if let Some(field) = fields.iter().find(|field| ENVELOPE.iter().any(|name| name.eq_ignore_ascii_case(field))) {
            return Err(format!("`{name}` cannot have a field `{field}`, which every command has already"));
        }
        let owner = self.relative_of(name).map_or(*rule_set, |relative| relative.rule_set);
        ensure(owner == *rule_set, || {
            format!("the rule sets `{owner}` and `{rule_set}` both have commands that begin with `{}.`", family(name))
        })
    }

    pub fn check_projector(&self, projector: &Projector) -> Result<(), String> {
        let name = projector.name;
        ensure_sql_name("projection", name)?;
        ensure(matches!(DerivedData::named(name), DerivedData::ReadModel(_)), || {
            format!("a projection cannot be called `{name}`")
        })?;
        if let Some(kind) = projector.wanted.kinds.iter().find(|kind| self.kind(kind).is_none()) {
            return Err(format!("the projection `{name}` reads the aggregate `{kind}`, which is not registered"));
        }
        if let Some(event) = projector.wanted.types.iter().find(|event| !self.can_read(event, 1)) {
            return Err(format!("the projection `{name}` reads the event `{event}`, which is not registered"));
        }
        projector.tables().iter().try_for_each(check_table)?;
        projector.grants().iter().try_for_each(|&(table, readers)| check_grant(projector, table, readers))
    }
}

fn check_kind(kind: &Kind) -> Result<(), String> {
    let name = kind.name;
    ensure(is_fit_name(name, kind.rule_set), || format!("the aggregate `{name}` needs a kind in a-z, 0-9 and _"))?;
    ensure(!kind.events.is_empty() && kind.events.iter().all(|event| is_identifier(event.variant)), || {
        format!(
            "the events of `{name}` must be an enum with #[serde(rename_all = \"snake_case\")] and no other tagging"
        )
    })?;
    kind.aggregate.schemas.iter().try_for_each(|&(variant, schema)| {
        ensure(schema > 0 && kind.events.iter().any(|event| event.variant == variant), || {
            format!("the SCHEMAS of `{name}` give {schema} for `{variant}`: name one of its events, and count from 1")
        })
    })
}

fn check_table(TableType { table, fields, .. }: &TableType) -> Result<(), String> {
    let name = table.name;
    ensure_sql_name("table", name)?;
    for column in table.columns.iter() {
        ensure_sql_name("column", column.name)?;
    }
    ensure_unique("column", table.columns.iter().map(|column| column.name))?;
    ensure(cells::key_columns(table).next().is_some(), || format!("the table `{name}` has no key column"))?;
    let columns: BTreeSet<_> = table.columns.iter().map(|column| column.name).collect();
    if let Some(order) = table.indexes.iter().copied().flatten().find(|order| !columns.contains(order.column)) {
        return Err(format!("the table `{name}` has no column `{}` to index", order.column));
    }
    let fields: BTreeSet<_> = fields.unwrap_or_default().iter().copied().collect();
    ensure(fields == columns, || {
        format!("the table `{name}` has the columns {columns:?}, but its row the fields {fields:?}")
    })
}

fn check_grant(projector: &Projector, name: &str, readers: Readers) -> Result<(), String> {
    let Some(TableType { table, .. }) = projector.tables().iter().find(|known| known.table.name == name) else {
        return Err(format!(
            "the projection `{}` grants the table `{name}`, which it does not declare",
            projector.name
        ));
    };
    match readers {
        Readers::PlayerIn(column) => {
            let is_text =
                table.columns.iter().any(|known| (known.name, known.column_type) == (column, ColumnType::Text));
            let leads = orderings(table).any(|order| order.first().is_some_and(|first| first.column == column));
            ensure(is_text && leads, || {
                format!(
                    "`{name}` is granted by `{column}`, which must be a text column that begins its key or an index"
                )
            })
        }
        Readers::Role(role) => ensure(Role::new(role).is_ok_and(|clean| clean.as_str() == role), || {
            format!("`{name}` is granted to {role:?}, which cannot be a role")
        }),
        _ => ensure(!projector.is_private(), || {
            format!("`{name}` belongs to a private projection, so it cannot be granted to everybody")
        }),
    }
}
