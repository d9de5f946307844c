//! What a program knows about games, apart from any world.

use std::{any::TypeId, io::Read, sync::Arc};

use schemars::{Schema, SchemaGenerator};
use turnlog_input::Commands;
use turnlog_runtime::{ActivationRules, CommandType, ERASURE_RULES, Registry, is_engines_own};

use crate::{Command, DerivedData, Invalid, JsonCommand, RuleSet, Script, StreamId, Table, revocations::TokenRules};

/// Every world has them, and they are no part of any game.
const HIDDEN_RULES: [&str; 3] = [TokenRules::NAME, ERASURE_RULES, ActivationRules::NAME];

/// The registered commands, aggregates and read models. It reads commands from JSON without a database.
///
/// ```
/// let catalog = turnlog::World::builder().built_in().catalog()?;
///
/// let command = catalog.parse(r#"{"Type": "game.start", "game": 7}"#)?;
/// assert_eq!(command.as_json(), r#"{"type":"game.start","game":"7"}"#);
/// # Ok::<(), turnlog::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Catalog(pub(crate) Arc<Registry>);

/// A registered command.
#[derive(Debug, Clone, Copy)]
pub struct CommandInfo(CommandType);

impl Catalog {
    /// Reads exactly one command, as [`Catalog::script`] reads each of many.
    pub fn parse(&self, json: impl AsRef<[u8]>) -> Result<JsonCommand, Invalid> {
        let mut script = self.script(json.as_ref()).map(|item| item.map_err(Invalid::new).flatten());
        let command = script.next().unwrap_or_else(|| Err(Invalid::new("expected a command, but there is nothing")))?;
        match script.next().transpose()? {
            None => Ok(command),
            Some(second) => Err(Invalid::new("expected one command, but here is another").on_line(second.line())),
        }
    }

    /// Reads commands as people and programs write them: one object after another in any layout, or one array, in
    /// UTF-8 or UTF-16, with any line ends, and with `#` or `//` comments.
    ///
    /// It goes on after an invalid command, except one that is past a limit of size or nesting.
    pub fn script<R: Read>(&self, reader: R) -> Script<R> {
        Script::new(self.clone(), Commands::document(reader))
    }

    /// Reads one command a line, and hands each out as soon as its line has ended. It goes on after any invalid line.
    pub fn lines<R: Read>(&self, reader: R) -> Script<R> {
        Script::new(self.clone(), Commands::lines(reader))
    }

    /// The stream of a registered kind, which may be written in any letter case.
    pub fn stream(&self, kind: &str, id: &str) -> Result<StreamId, Invalid> {
        StreamId::new(self.kind(kind)?, id)
    }

    pub(crate) fn kind(&self, kind: &str) -> Result<&'static str, Invalid> {
        Ok(self.0.require_kind(&kind.trim().to_ascii_lowercase())?.name)
    }

    /// The aggregates' kinds, such as `game`.
    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        self.0.kinds().map(|kind| kind.name).filter(|kind| !is_engines_own(kind))
    }

    /// The kinds that are [matches](crate::Match).
    pub fn matches(&self) -> impl Iterator<Item = &'static str> {
        self.kinds().filter(|kind| self.0.match_type(kind).is_some())
    }

    /// Whether any player may [look on](crate::Match::SPECTATORS) at the matches of this kind.
    pub fn allows_spectators(&self, kind: &str) -> bool {
        self.0.allows_spectators(kind)
    }

    /// What the matches of this kind say in [`Match::SEATS_SEE_WHOLE_RESULTS`](crate::Match::SEATS_SEE_WHOLE_RESULTS).
    pub fn seats_see_whole_results(&self, kind: &str) -> bool {
        self.0.match_type(kind).is_some_and(|known| known.seats_see_whole_results)
    }

    /// The events' types, such as `game.started`.
    pub fn event_types(&self) -> impl Iterator<Item = &str> {
        let kinds = self.0.kinds().filter(|kind| !HIDDEN_RULES.contains(&kind.rule_set));
        kinds.flat_map(|kind| kind.event_types()).map(|(name, _)| name)
    }

    /// The commands, but for those that are no part of any game, such as the one behind [`World::revoke`](crate::World::revoke).
    pub fn commands(&self) -> impl Iterator<Item = CommandInfo> {
        self.0.commands().filter(|command| !HIDDEN_RULES.contains(&command.rule_set)).copied().map(CommandInfo)
    }

    /// The read models' names.
    pub fn projections(&self) -> impl Iterator<Item = &'static str> {
        self.0.projectors().iter().map(|projector| projector.name)
    }

    /// All that can be [rebuilt](crate::World::rebuild_named): the read models, and then the other derived data.
    pub fn derived(&self) -> impl Iterator<Item = DerivedData> {
        self.projections().map(DerivedData::named).chain(DerivedData::BUILT_IN.iter().cloned())
    }

    /// The JSON Schema of a kind's view, if it was [registered with one](crate::Registrar::aggregate_with_schema).
    pub fn view_schema(&self, kind: &str, generator: &mut SchemaGenerator) -> Option<Schema> {
        self.0.kind(kind)?.view_schema(generator)
    }

    /// The JSON Schema of a table's rows, if it was [declared with one](crate::Plan::table_with_schema).
    pub fn row_schema(&self, table: &str, generator: &mut SchemaGenerator) -> Option<Schema> {
        self.0.table(table).ok()?.1.schema.map(|schema| schema(generator))
    }

    /// The read models' tables.
    pub fn tables(&self) -> impl Iterator<Item = Table> {
        self.0.tables().map(|(_, known)| known.table)
    }
}

impl CommandInfo {
    /// Its `type`, such as `game.start`.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// Whether it is `C`.
    pub fn is<C: Command>(&self) -> bool {
        self.0.type_id == TypeId::of::<C>()
    }

    /// The name of its rule set.
    pub fn rule_set(&self) -> &'static str {
        self.0.rule_set
    }

    /// The names of its own fields.
    pub fn fields(&self) -> &'static [&'static str] {
        self.0.fields.unwrap_or_default()
    }

    /// The JSON Schema of its own fields, if it was [registered with one](crate::Registrar::command_with_schema).
    pub fn schema(&self, generator: &mut SchemaGenerator) -> Option<Schema> {
        self.0.schema.map(|schema| schema(generator))
    }
}
