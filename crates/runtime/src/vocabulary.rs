//! What one version of a rule set can say.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Registry, is_engines_own};

/// Each program leaves its own beside the log. The log cannot tell a later release which of its commands and events are
/// new, since an old one may never have been used.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vocabulary {
    pub rule_set: String,
    pub version: u32,
    /// The fields, by type of command.
    pub commands: BTreeMap<String, Vec<String>>,
    /// The schema, by type of event.
    pub events: BTreeMap<String, u32>,
}

impl Registry {
    /// Each game's rule set with its newest version, in the order of their registration.
    pub fn rules_versions(&self) -> Vec<(&'static str, u32)> {
        let games = self.commands().filter(|command| !is_engines_own(command.rule_set));
        let mut versions: Vec<_> = games.map(|command| (command.rule_set, command.rules_version)).collect();
        versions.dedup();
        versions
    }

    /// Those of each game's newest version.
    pub fn vocabularies(&self) -> Vec<Vocabulary> {
        self.rules_versions().into_iter().map(|(rule_set, version)| self.vocabulary(rule_set, version)).collect()
    }

    pub(crate) fn vocabulary(&self, rule_set: &str, version: u32) -> Vocabulary {
        let mut vocabulary = Vocabulary { rule_set: rule_set.to_owned(), version, ..Vocabulary::default() };
        for command in self.commands().filter(|command| command.rule_set == rule_set) {
            let fields = command.fields.unwrap_or_default().iter().map(|&field| field.to_owned());
            vocabulary.commands.insert(command.name.to_owned(), fields.collect());
        }
        for kind in self.kinds().filter(|kind| kind.rule_set == rule_set) {
            vocabulary.events.extend(kind.event_types().map(|(name, schema)| (name.to_owned(), schema)));
        }
        vocabulary
    }
}
