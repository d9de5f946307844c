//! Which version of each rule set a world is at, and whether this program can keep to it.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use turnlog_core::Position;
use turnlog_runtime::{
    Entry, HeldRules, Hold, ReadyCommand, Registry, Vocabulary,
    store::{EntryFilter, Stored, Transaction, Versions, pages},
};

use crate::{Engine, Error};

/// How many of the latest entries are tried for a change of shape that the names of the fields do not show.
const SAMPLE: u64 = 1024;

/// The versions of one rule set.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RulesStatus {
    /// Its name.
    pub name: String,
    /// The version that the log is at, by its entries or an activation. There is none before the first of either.
    pub active: Option<u32>,
    /// The newest version that this program knows. It knows all earlier ones too.
    pub known: u32,
    /// Whether this program decides under the active version, although it knows a newer one.
    pub held: bool,
}

impl Engine {
    /// In the order of their registration. It only reads.
    pub fn rules_statuses(&self) -> Result<Vec<RulesStatus>, Error> {
        let active = self.registry.active_rules(&self.versions()?);
        let status = |(name, known): (&str, u32)| {
            let active = active.get(name).copied();
            let held = self.settings.holds_rules && active.is_some_and(|active| active < known);
            RulesStatus { name: name.to_owned(), active, known, held }
        };
        Ok(self.registry.rules_versions().into_iter().map(status).collect())
    }

    /// If their table was emptied, they are read from the log.
    fn versions(&self) -> Result<Versions, Error> {
        let (mut versions, head) = {
            let reading = self.reading()?;
            (reading.versions()?, reading.head()?.position())
        };
        if versions.rules.is_empty() {
            for page in pages(self.store(), head) {
                page?.entries.iter().for_each(|entry| versions.note(entry));
            }
        }
        Ok(versions)
    }

    /// Fails if this program is to hold its rules, and could not write beside the release that the log is at.
    pub fn require_holdable(&self) -> Result<(), Error> {
        if !self.settings.holds_rules {
            return Ok(());
        }
        let (versions, mut hold) = (self.versions()?, Hold::default());
        let reading = self.reading()?;
        hold.follow(&self.registry, &versions, &*reading)?;
        let ours = self.registry.vocabularies();
        // Nothing was written under a version that is still held back, so a mended release may change its shapes.
        let is_held = |ours: &Vocabulary| hold.rule_sets().any(|held| held.vocabulary.rule_set == ours.rule_set);
        for ours in ours.iter().filter(|ours| !is_held(ours)) {
            if let Some(stored) = reading.vocabulary(&ours.rule_set, ours.version)? {
                require_same_shapes(&stored, ours)?;
            }
        }
        for held in hold.rule_sets() {
            let Vocabulary { rule_set, version, .. } = &held.vocabulary;
            let mut changes = Vec::new();
            for ours in ours.iter().filter(|ours| ours.rule_set == *rule_set) {
                changes.extend(newer_schemas(&held.vocabulary, ours));
                changes.extend(lost_fields(&held.vocabulary, ours));
            }
            if changes.is_empty() {
                changes.extend(try_entries(&self.registry, held, &latest_entries(&*reading)?).err());
            }
            if !changes.is_empty() {
                let changes = changes.join("; ");
                return Err(Error::CannotHold(format!(
                    "the rules `{rule_set}` cannot be held at version {version}, since a shape has changed: {changes}"
                )));
            }
            if held.is_presumed {
                tracing::warn!(
                    "no release has told this world the commands and events of version {version} of the rules \
                     `{rule_set}`, so newer ones are refused only where the rules say that they are new"
                );
            }
        }
        Ok(())
    }
}

fn latest_entries(reading: &dyn Transaction) -> Stored<Vec<Entry>> {
    let head = reading.head()?.position();
    let after = Position::new(head.get().saturating_sub(SAMPLE));
    Ok(reading.entries(&EntryFilter::default(), after, head, SAMPLE)?.entries)
}

/// For two releases with the same version of the rules.
fn require_same_shapes(stored: &Vocabulary, ours: &Vocabulary) -> Result<(), Error> {
    let changed = format!("the rules `{}` have changed within version {}", ours.rule_set, ours.version);
    if let Some(change) = newer_schemas(stored, ours).pop() {
        return Err(Error::CannotHold(format!("{changed}, so raise it: {change}")));
    }
    // It may only be a rollback from the release that added the field, which must not fail.
    for change in lost_fields(stored, ours) {
        tracing::warn!("{changed}: {change}");
    }
    Ok(())
}

/// A new type of event does not count, since the hold refuses just that.
fn newer_schemas(active: &Vocabulary, ours: &Vocabulary) -> Vec<String> {
    let mut changes = Vec::new();
    for (name, schema) in &ours.events {
        if active.events.get(name).is_some_and(|known| known < schema) {
            changes.push(format!("this program writes the event `{name}` in schema {schema}, which is new"));
        }
    }
    changes
}

fn lost_fields(active: &Vocabulary, ours: &Vocabulary) -> Vec<String> {
    let mut changes = Vec::new();
    for (name, fields) in &ours.commands {
        for lost in active.commands.get(name).into_iter().flatten().filter(|field| !fields.contains(field)) {
            changes.push(format!("the command `{name}` no longer has the field `{lost}`"));
        }
    }
    changes
}

/// Stores the active version's entries again in thought. One that cannot be read is left to the audit.
fn try_entries(registry: &Registry, held: &HeldRules, entries: &[Entry]) -> Result<(), String> {
    let Vocabulary { rule_set, version, .. } = &held.vocabulary;
    let mut reworded = None;
    for entry in entries.iter().filter(|entry| entry.rules == *version) {
        let name = entry.command_type();
        let Some(known) = registry.command(name).filter(|known| known.rule_set == rule_set) else { continue };
        let stored = ReadyCommand::from_stored(known, entry.command.clone(), entry.rules);
        let Ok(command) = stored.and_then(ReadyCommand::modernized) else { continue };
        let again = held.shape(&command).map_err(|_| format!("this program stores the command `{name}` otherwise"))?;
        if !is_same_json(&again, &entry.command) {
            reworded = Some(name);
        }
        for logged in entry.logged_events() {
            let modern = registry.kind_of(&logged).and_then(|kind| kind.modernize(&logged));
            if modern.is_ok_and(|modern| !is_same_json(&modern.data, &logged.event.data)) {
                reworded = Some(logged.event.event_type.as_str());
            }
        }
    }
    if let Some(name) = reworded {
        tracing::warn!(
            "this program stores `{name}` with other fields than version {version} of the rules `{rule_set}` did: \
             the older release's audit will object, and it cannot read them if it denies unknown fields"
        );
    }
    Ok(())
}

fn is_same_json(one: &str, other: &str) -> bool {
    one == other || serde_json::from_str::<Value>(one).ok() == serde_json::from_str(other).ok()
}
