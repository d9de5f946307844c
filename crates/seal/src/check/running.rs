//! The check itself, which is fed a log's heads and seals in their order.

use std::collections::VecDeque;

use turnlog_core::{Head, Position};
use turnlog_runtime::Seal;

use crate::{Adoptions, Statement, Trust, public_key::split_signature_line};

const BREACHES_KEPT: usize = 100;

/// Entries that nobody who is trusted vouches for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Breach {
    /// The first of them.
    pub position: Position,
    /// Why, as a sentence.
    pub cause: String,
    /// Whether they have no seal at all, rather than one that does not count.
    pub is_unsealed: bool,
}

/// What a check has found.
#[derive(Debug, Default)]
pub struct Breaches {
    /// The first that were found.
    pub first: Vec<Breach>,
    /// The number of all.
    pub count: u64,
}

impl Breaches {
    fn add(&mut self, position: Position, cause: String, is_unsealed: bool) {
        self.count += 1;
        if self.first.len() < BREACHES_KEPT {
            self.first.push(Breach { position, cause, is_unsealed });
        }
    }
}

/// It takes each entry's hash as it is given: the caller computes them anew.
///
/// A check that ends without a breach leaves nothing open, so its last head is all that another needs to go on from there.
#[derive(Debug)]
pub struct SealCheck<'a> {
    trust: &'a Trust,
    start: Head,
    /// As many heads as one seal can reach back over.
    recent: VecDeque<Head>,
    ahead: VecDeque<Seal>,
    /// Each entry up to here is covered, or is part of a breach.
    judged: Position,
    /// The last adoption that counts.
    adopted: Position,
    /// For each retired key whose seal was accepted: the head at which it was retired, which the log must still reach,
    /// and the first entry that it sealed.
    owed: Vec<(Head, Position)>,
    breaches: Breaches,
}

impl<'a> SealCheck<'a> {
    /// Checks the entries after `start`, which for a whole log is the default head.
    pub fn after(start: Head, trust: &'a Trust) -> Self {
        let (recent, ahead, owed) = (VecDeque::from([start]), VecDeque::new(), Vec::new());
        Self {
            trust,
            start,
            recent,
            ahead,
            judged: start.position(),
            adopted: Position::ZERO,
            owed,
            breaches: Breaches::default(),
        }
    }

    /// Takes seals, in their order, before the entries at which they stand.
    pub fn expect(&mut self, seals: impl IntoIterator<Item = Seal>) {
        self.ahead.extend(seals);
    }

    /// Takes the next entry, and judges the seals that stand at it.
    pub fn pass(&mut self, head: Head) {
        if self.recent.len() > Seal::MAX_ENTRIES {
            self.recent.pop_front();
        }
        self.recent.push_back(head);
        while let Some(seal) = self.ahead.pop_front_if(|seal| seal.position <= head.position()) {
            self.judge(&seal, head);
        }
        self.owed.retain(|(end, _)| *end != head);
    }

    /// The last entry that it was given.
    pub fn head(&self) -> Head {
        self.recent.back().copied().unwrap_or(self.start)
    }

    /// Where the last adoption that counts stands, or zero.
    pub fn adopted(&self) -> Position {
        self.adopted
    }

    /// Whether trusted seals cover every entry so far, whatever follows.
    pub fn is_settled(&self) -> bool {
        self.breaches.count == 0 && self.owed.is_empty() && self.judged == self.head().position()
    }

    /// What is wrong, if no entry follows.
    pub fn finish(mut self) -> Breaches {
        self.judge_up_to(self.head().position());
        for (end, from) in self.owed {
            let cause =
                format!("a key that was retired at {end} has sealed this, but the log does not lead to that head");
            self.breaches.add(from, cause, false);
        }
        for seal in self.ahead {
            self.breaches.add(seal.position, "a seal stands here, but no entry".to_owned(), false);
        }
        self.breaches
    }

    fn judge(&mut self, seal: &Seal, head: Head) {
        match seal.kind.as_str() {
            _ if seal.position != head.position() => self.reject(seal.position, "a seal stands here, but no entry"),
            Seal::COMMIT if seal.position == self.adopted => {}
            Seal::COMMIT => self.judge_commit(seal, head),
            Seal::ADOPTION if seal.after == Position::ZERO => self.judge_adoption(seal, head),
            Seal::FORK => {}
            _ => self.reject(seal.position, "the seal here is not as turnlog writes one"),
        }
    }

    fn judge_commit(&mut self, seal: &Seal, through: Head) {
        let fits = |after: &&Head| after.position() == seal.after && seal.after < seal.position;
        let Some(&after) = self.recent.iter().rev().find(fits) else {
            return self.reject(seal.position, "the seal here does not begin at an entry shortly before it");
        };
        self.judge_up_to(seal.after);
        if let Err(cause) = self.verify(Statement::Commit { after, through }, seal) {
            let entries = entries(seal.after.next(), seal.position);
            self.reject(seal.after.next(), &format!("the seal of {entries} {cause}"));
        }
        self.judged = seal.position;
    }

    fn judge_adoption(&mut self, seal: &Seal, head: Head) {
        let counts = [Adoptions::All, Adoptions::At(head)].contains(&self.trust.adoptions);
        let owed = if counts { std::mem::take(&mut self.owed) } else { Vec::new() };
        match self.verify(Statement::Adoption(head), seal) {
            Ok(()) if counts => {
                (self.breaches, self.judged, self.adopted) = (Breaches::default(), head.position(), head.position())
            }
            Ok(()) if self.judged < head.position() || self.breaches.count > 0 => {
                let cause = format!("the log was adopted at {head}, which counts only if the auditor names that head");
                self.breaches.add(self.judged.next().min(head.position()), cause, true);
                self.judged = head.position();
            }
            Ok(()) => {}
            Err(cause) => {
                self.owed.extend(owed);
                self.reject(seal.position, &format!("the adoption here {cause}"));
            }
        }
    }

    /// Checks the seal's signature against the trusted keys. The error completes a sentence that begins "the seal ...".
    fn verify(&mut self, statement: Statement, seal: &Seal) -> Result<(), String> {
        let (text, mut refusal) = (statement.text(), None);
        for key in self.trust.effective_keys() {
            let name = key.public_key().name();
            match (key.public_key().verify(&text, &seal.signature), key.retired_at()) {
                (None, _) => {}
                (Some(false), _) => return Err("does not fit: it was moved, or the log was changed".to_owned()),
                (Some(true), None) => return Ok(()),
                (Some(true), Some(end)) if key.is_in_force_at(seal.position) => {
                    if self.owed.iter().all(|(owed, _)| *owed != end) {
                        self.owed.push((end, seal.after.next()));
                    }
                    return Ok(());
                }
                (Some(true), Some(end)) => {
                    refusal = Some(format!("is by `{name}`, which was retired at position {}", end.position()));
                }
            }
        }
        Err(refusal.unwrap_or_else(|| match split_signature_line(&seal.signature) {
            Some((name, _)) => format!("is by a key that is not trusted, which calls itself `{name:.80}`"),
            None => "has no signature that can be read".to_owned(),
        }))
    }

    fn judge_up_to(&mut self, position: Position) {
        if self.judged < position {
            let cause = format!("no seal covers {}", entries(self.judged.next(), position));
            self.breaches.add(self.judged.next(), cause, true);
            self.judged = position;
        }
    }

    fn reject(&mut self, position: Position, cause: &str) {
        self.breaches.add(position, cause.to_owned(), false);
    }
}

fn entries(first: Position, last: Position) -> String {
    if first == last { format!("entry {first}") } else { format!("the entries {first} to {last}") }
}
