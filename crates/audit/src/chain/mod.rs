//! The checks that need no rules: each entry by itself, and against the ones before it.

mod form;
mod import_check;
mod keys;
mod personal;
mod stream_versions;

use std::collections::BTreeMap;

use turnlog_core::{Hash, Head, Position};
use turnlog_runtime::{
    Activate, Entry, Registry, StoredEvent,
    export::{Line, REFORMATTED},
    family,
};

use self::{form::Form, stream_versions::StreamVersions};
use crate::{Coverage, Fault, FaultKind, report::Findings};

pub use import_check::ImportCheck;
pub(crate) use keys::{Keys, repeated_key};
pub(crate) use personal::PersonalCheck;

/// Where the entries come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Store,
    Export,
}

pub(crate) struct Chain {
    /// The known rule sets, by the first part of their commands' types.
    rule_sets: BTreeMap<&'static str, &'static str>,
    origin: Origin,
    form: Form,
    /// The last entry, with the hash that it claims.
    pub(crate) head: Head,
    /// The hash that the last entry should have had. The next entry may follow this or the claimed one, so that one
    /// edit makes one fault.
    computed: Hash,
    /// Something unreadable stands before the next entry, and has been reported.
    is_after_hole: bool,
    is_reformatted: bool,
    pub(crate) versions: StreamVersions,
    /// Each rule set's last version.
    pub(crate) rules: BTreeMap<String, u32>,
    json: String,
    pub(crate) coverage: Coverage,
    pub(crate) findings: Findings,
}

impl Chain {
    pub(crate) fn new(registry: &Registry, origin: Origin) -> Self {
        Self {
            rule_sets: registry.commands().map(|known| (family(known.name), known.rule_set)).collect(),
            origin,
            form: Form::default(),
            head: Head::default(),
            computed: Hash::default(),
            is_after_hole: false,
            is_reformatted: false,
            versions: StreamVersions::default(),
            rules: BTreeMap::new(),
            json: String::new(),
            coverage: Coverage::default(),
            findings: Findings::default(),
        }
    }

    /// Goes on after `head`, and takes it on trust.
    pub(crate) fn skip_to(&mut self, head: Head) {
        (self.head, self.computed) = (head, head.hash());
    }

    pub(crate) fn check(&mut self, entry: &Entry) {
        self.check_link(entry);
        if let Err(cause) = self.form.check(entry, self.origin) {
            self.report(FaultKind::Malformed, entry.position, cause);
        }
        self.check_rules(entry);
        for event in entry.events.iter() {
            self.check_version(entry.position, event);
        }
    }

    /// A reformatted export makes one fault, since whatever else is wrong with its lines may come of that.
    pub(crate) fn check_line(&mut self, line: &Line) {
        if !line.is_reformatted {
            return self.check(&line.entry);
        }
        let (mut findings, unchecked) = (std::mem::take(&mut self.findings), self.coverage.unchecked + 1);
        let coverage = Coverage { unchecked, ..self.coverage };
        if !std::mem::replace(&mut self.is_reformatted, true) {
            findings.add(Fault::new(FaultKind::Malformed, line.entry.position, REFORMATTED));
        }
        self.check(&line.entry);
        (self.findings, self.coverage) = (findings, coverage);
    }

    /// Takes note of a line that is no entry. A run of them makes one fault.
    pub(crate) fn note_hole(&mut self, cause: &dyn std::fmt::Display) {
        if !std::mem::replace(&mut self.is_after_hole, true) {
            self.report(FaultKind::Malformed, self.head.position().next(), cause);
        }
    }

    fn report(&mut self, kind: FaultKind, position: Position, message: impl std::fmt::Display) {
        self.findings.add(Fault::new(kind, position, message));
    }

    fn check_link(&mut self, entry: &Entry) {
        let previous = std::mem::replace(&mut self.head, entry.head());
        let alternative = std::mem::replace(&mut self.computed, entry.hash);
        let is_after_hole = std::mem::take(&mut self.is_after_hole);
        if entry.position != previous.position().next() {
            self.coverage.unchecked += 1;
            if !is_after_hole {
                self.findings.add(out_of_sequence(previous.position(), entry.position));
            }
            return;
        }
        self.coverage.checked += 1;
        let computed = entry.hash_after(previous.hash(), &mut self.json);
        if computed == entry.hash || entry.hash_after(alternative, &mut self.json) == entry.hash {
            return;
        }
        self.computed = computed;
        let cause = match self.origin {
            Origin::Store => "it was changed after it was written",
            Origin::Export => "it was changed, or the export was reformatted by a tool that rewrites JSON",
        };
        self.report(FaultKind::WrongHash, entry.position, format_args!("the entry does not match its hash: {cause}"));
    }

    fn check_rules(&mut self, entry: &Entry) {
        let family = family(entry.command_type());
        let rule_set = self.rule_sets.get(family).copied().unwrap_or(family);
        let earlier = match self.rules.get_mut(rule_set) {
            Some(last) => std::mem::replace(last, entry.rules),
            None => self.rules.insert(rule_set.to_owned(), entry.rules).unwrap_or(0),
        };
        if entry.rules < earlier {
            let message = format!("the version of the rules `{rule_set}` falls from {earlier} to {}", entry.rules);
            self.report(FaultKind::RulesFell, entry.position, message);
        }
        if let Some(Activate { rules, version }) = Activate::in_entry(entry) {
            let last = self.rules.entry(rules.to_string()).or_default();
            *last = version.max(*last);
        }
    }

    fn check_version(&mut self, position: Position, StoredEvent { stream, version, .. }: &StoredEvent) {
        let last = self.versions.insert(stream, *version);
        if last.is_none() && stream.as_str().parse().as_ref() != Ok(stream) {
            self.report(FaultKind::Malformed, position, format_args!("`{stream}` is no name of a stream"));
        }
        let expected = last.unwrap_or_default().next();
        if *version != expected {
            let message = format!("{stream} has version {version} here, where version {expected} is due");
            self.report(FaultKind::WrongVersion, position, message);
        }
    }
}

fn out_of_sequence(previous: Position, found: Position) -> Fault {
    let due = previous.next();
    let message = match found.since(due) {
        0 => format!("entry {found} stands where entry {due} is due"),
        1 => format!("entry {due} is missing"),
        _ => format!("the entries {due} to {} are missing", found.previous()),
    };
    Fault::new(FaultKind::BrokenSequence, due, message)
}
