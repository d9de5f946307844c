//! Everything that one program knows about games.

mod checks;

use turnlog_core::{
    Invalid, Projection, Recorded, Registrar, RuleSet, Unreadable, Viewer,
    erased::{MatchType, OwnedType, TimerType},
};

use crate::{CommandType, Kind, LoggedEvent, Projector, TableType, matches::BotRules, suggestion};

/// The rule sets and projections of a world. Call [`Registry::check`] once they are all added.
#[derive(Debug, Default)]
pub struct Registry {
    rule_sets: Vec<&'static str>,
    kinds: Vec<Kind>,
    matches: Vec<MatchType>,
    timers: Vec<TimerType>,
    owned: Vec<OwnedType>,
    commands: Vec<CommandType>,
    projectors: Vec<Projector>,
}

impl Registry {
    pub fn add_rules<R: RuleSet>(&mut self) {
        let parts = Registrar::<R>::collect();
        self.rule_sets.push(R::NAME);
        self.kinds.extend(parts.aggregates.into_iter().map(Kind::new::<R>));
        self.commands.extend(parts.commands);
        self.timers.extend(parts.timers);
        self.owned.extend(parts.owned);
        self.matches.extend(parts.matches);
        if !self.matches.is_empty() && !self.rule_sets.contains(&BotRules::NAME) {
            self.add_rules::<BotRules>();
        }
    }

    pub fn match_type(&self, kind: &str) -> Option<&MatchType> {
        self.matches.iter().find(|known| known.kind == kind)
    }

    pub fn timer_type(&self, kind: &str) -> Option<&TimerType> {
        self.timers.iter().find(|known| known.kind == kind)
    }

    pub fn owned_type(&self, kind: &str) -> Option<&OwnedType> {
        self.owned.iter().find(|known| known.kind == kind)
    }

    pub fn add_projection<P: Projection>(&mut self) {
        self.projectors.push(Projector::of::<P>());
    }

    pub fn grant(&mut self, table: &'static str, readers: turnlog_core::Readers) -> Result<(), Invalid> {
        let name = self.table(table)?.0.name;
        for projector in &mut self.projectors {
            if projector.name == name {
                projector.grant(table, readers);
            }
        }
        Ok(())
    }

    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter()
    }

    pub fn kind(&self, name: &str) -> Option<&Kind> {
        self.kinds().find(|kind| kind.name == name)
    }

    pub fn require_kind(&self, name: &str) -> Result<&Kind, Invalid> {
        self.kind(name).ok_or_else(|| unknown("kind", name, self.kinds().map(|kind| kind.name)))
    }

    /// The aggregate that a stored event belongs to.
    pub fn kind_of(&self, logged: &LoggedEvent<'_>) -> Result<&Kind, Unreadable> {
        let kind = logged.event.stream.kind();
        self.kind(kind)
            .ok_or_else(|| Unreadable::unknown(logged.label(), format!("this program has no rules for a `{kind}`")))
    }

    /// Whether this program knows this schema of this type of event.
    pub fn can_read(&self, event_type: &str, schema: u32) -> bool {
        self.schema_of(event_type).is_some_and(|newest| schema <= newest)
    }

    /// The schema in which this program writes this type of event.
    pub fn schema_of(&self, event_type: &str) -> Option<u32> {
        let mut known = self.kind(family(event_type))?.event_types();
        known.find(|(name, _)| *name == event_type).map(|(_, schema)| schema)
    }

    /// A stored event as `viewer` may see it.
    pub fn read_event(&self, logged: &LoggedEvent<'_>, viewer: &Viewer) -> Result<Recorded, Unreadable> {
        self.kind_of(logged)?.read(logged, viewer)
    }

    pub fn commands(&self) -> impl Iterator<Item = &CommandType> {
        self.commands.iter()
    }

    pub fn command(&self, name: &str) -> Option<&CommandType> {
        self.commands().find(|command| command.name == name)
    }

    /// A command of the rule set that `command_type` belongs to, even if this program lacks that very command.
    pub fn relative_of(&self, command_type: &str) -> Option<&CommandType> {
        self.commands().find(|command| family(command.name) == family(command_type))
    }

    pub fn projectors(&self) -> &[Projector] {
        &self.projectors
    }

    pub fn projector(&self, name: &str) -> Result<&Projector, Invalid> {
        let found = self.projectors.iter().find(|projector| projector.name == name);
        found.ok_or_else(|| unknown("read model", name, self.projectors.iter().map(|projector| projector.name)))
    }

    pub fn tables(&self) -> impl Iterator<Item = (&Projector, &TableType)> {
        self.projectors.iter().flat_map(|projector| projector.tables().iter().map(move |table| (projector, table)))
    }

    /// The table called `name`, with the projection that fills it.
    pub fn table(&self, name: &str) -> Result<(&Projector, &TableType), Invalid> {
        let found = self.tables().find(|(_, known)| known.table.name == name);
        found.ok_or_else(|| unknown("table", name, self.tables().map(|(_, known)| known.table.name)))
    }
}

/// Whether a kind, a type or a table belongs to the engine and not to a game.
pub fn is_engines_own(name: &str) -> bool {
    name.starts_with('_')
}

/// The first part of a command's or an event's type.
pub fn family(command_type: &str) -> &str {
    command_type.split_once('.').map_or(command_type, |(family, _)| family)
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Invalid {
    let hint = suggestion(name, &known.filter(|known| !is_engines_own(known)).collect::<Vec<_>>());
    Invalid::new(format!("unknown {what} `{}`; {hint}", name.escape_debug()))
}
