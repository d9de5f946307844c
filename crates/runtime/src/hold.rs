//! Keeps a program to the rules versions that its log is at, so that it writes only what the release before it could have.

use std::{borrow::Cow, collections::BTreeMap};

use serde_json::value::RawValue;
use turnlog_core::RuleSet;

use crate::{
    ActivationRules, ReadyCommand, Registry, StoredEvent, Vocabulary,
    store::{Stored, Transaction, Versions},
};

impl Registry {
    /// The version that the log is at, for each of this program's rule sets that has an entry or an activation.
    pub fn active_rules(&self, versions: &Versions) -> BTreeMap<&'static str, u32> {
        let mut active = BTreeMap::new();
        for (name, &version) in &versions.rules {
            let relative = match name.split_once('/') {
                Some((ActivationRules::NAME, rule_set)) => self.commands().find(|known| known.rule_set == rule_set),
                _ => self.relative_of(name),
            };
            if let Some(relative) = relative {
                let highest = active.entry(relative.rule_set).or_insert(version);
                *highest = version.max(*highest);
            }
        }
        active
    }

    /// Those of the [active](Self::active_rules) versions that this program lacks.
    pub fn newer_rules(&self, versions: &Versions) -> BTreeMap<&'static str, u32> {
        let mut newer = self.active_rules(versions);
        newer.retain(|&name, &mut active| {
            self.commands().any(|ours| ours.rule_set == name && ours.rules_version < active)
        });
        newer
    }
}

/// The rule sets that are held at an earlier version than this program's newest. The default holds none.
#[derive(Debug, Default)]
pub struct Hold(BTreeMap<&'static str, HeldRules>);

#[derive(Debug)]
pub struct HeldRules {
    /// That of the active version.
    pub vocabulary: Vocabulary,
    /// Whether no release of that version has left its own, so that this program's stands in, with the log's schemas.
    pub is_presumed: bool,
    pub newest: u32,
}

impl Hold {
    /// Holds each rule set at its version in `versions`. It reads only when that has changed.
    pub fn follow(&mut self, registry: &Registry, versions: &Versions, reading: &dyn Transaction) -> Stored<()> {
        let active = registry.active_rules(versions);
        for (rule_set, newest) in registry.rules_versions() {
            let Some(&version) = active.get(rule_set).filter(|&&version| version < newest) else {
                self.0.remove(rule_set);
                continue;
            };
            if self.0.get(rule_set).is_some_and(|held| held.vocabulary.version == version) {
                continue;
            }
            let stored = reading.vocabulary(rule_set, version)?;
            let is_presumed = stored.is_none();
            let vocabulary = stored.unwrap_or_else(|| {
                let mut presumed = registry.vocabulary(rule_set, version);
                for (event_type, schema) in &mut presumed.events {
                    *schema = versions.schemas.get(event_type).copied().unwrap_or(1);
                }
                presumed
            });
            self.0.insert(rule_set, HeldRules { vocabulary, is_presumed, newest });
        }
        Ok(())
    }

    pub fn rule_sets(&self) -> impl Iterator<Item = &HeldRules> {
        self.0.values()
    }

    /// The version that decides `command` and the JSON that its entry holds, or why it has to wait for an activation.
    pub fn admit<'a>(&self, command: &'a ReadyCommand) -> Result<(u32, Cow<'a, str>), String> {
        let Some(held) = self.0.get(command.command_type.rule_set) else {
            return Ok((command.command_type.rules_version, Cow::Borrowed(&command.json)));
        };
        let json = held.shape(command).map_err(|cause| held.explain(&cause))?;
        Ok((held.vocabulary.version, json))
    }

    /// Says why one of `events` has to wait for an activation, if one has to.
    pub fn admit_events(&self, registry: &Registry, events: &[StoredEvent]) -> Result<(), String> {
        if self.0.is_empty() {
            return Ok(());
        }
        for StoredEvent { stream, event_type, schema, .. } in events {
            let Some(held) = registry.kind(stream.kind()).and_then(|kind| self.0.get(kind.rule_set)) else { continue };
            match held.vocabulary.events.get(event_type) {
                None => return Err(held.explain(&format!("it has no event `{event_type}`"))),
                Some(known) if known < schema => {
                    return Err(held.explain(&format!("it lacks schema {schema} of `{event_type}`")));
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}

impl HeldRules {
    /// `command` without the fields that the active version lacks, if it means the same when a replay reads it so.
    pub fn shape<'a>(&self, command: &'a ReadyCommand) -> Result<Cow<'a, str>, String> {
        let name = command.command_type.name;
        let known = self.vocabulary.commands.get(name).ok_or_else(|| format!("it has no command `{name}`"))?;
        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(&command.json).unwrap_or_default();
        let is_new = |field: &&String| *field != "type" && !known.contains(field);
        let new: Vec<_> = fields.keys().filter(is_new).map(|field| format!("`{field}`")).collect();
        let mut json = Cow::Borrowed(command.json.as_str());
        if !new.is_empty() {
            let member = |field: &String| Some(format!(",{}:{}", serde_json::json!(field), fields.get(field)?));
            json = format!(r#"{{"type":"{name}"{}}}"#, known.iter().filter_map(member).collect::<String>()).into();
        }
        let replayed = ReadyCommand::from_stored(&command.command_type, json.to_string(), self.vocabulary.version);
        match replayed.and_then(ReadyCommand::modernized) {
            Ok(replayed) if replayed.json == command.json => Ok(json),
            _ if !new.is_empty() => Err(format!("its `{name}` has no field {}", new.join(" or "))),
            Ok(_) => Err(format!("it would read this `{name}` as another")),
            Err(cause) => Err(format!("it cannot read this `{name}`: {cause}")),
        }
    }

    fn explain(&self, cause: &str) -> String {
        let (Vocabulary { rule_set, version, .. }, newest) = (&self.vocabulary, self.newest);
        format!("version {version} of the rules `{rule_set}` holds until version {newest} is activated, and {cause}")
    }
}
