//! Holds the personal values beside the log against their handles in it.

use std::collections::BTreeMap;

use turnlog_core::{
    PlayerId, Position,
    erased::{OwnerTag, PersonalHandle, handles_in},
};
use turnlog_runtime::{
    Entry, PersonalValue, forgotten_by,
    store::{Access, Store, Stored, erasure_after},
};

use crate::{Fault, FaultKind, report::Findings};

#[derive(Default)]
pub(crate) struct PersonalCheck {
    /// By their owner, the values that are gone, and that no erasure has explained so far.
    gone: BTreeMap<OwnerTag, Gone>,
    /// Each player's last erasure.
    erasures: BTreeMap<PlayerId, Position>,
    findings: Findings,
}

#[derive(Default)]
struct Gone {
    positions: Vec<Position>,
    /// Known if one of the rows is still there.
    player: Option<PlayerId>,
}

impl PersonalCheck {
    /// Takes the next entries, and what is stored beside them, in the order of its positions and ordinals.
    pub(crate) fn check(&mut self, entries: &[Entry], stored: &[PersonalValue]) {
        for entry in entries {
            // A timer's or a bot's command may pass on the handles of earlier entries.
            for handle in handles_in(&entry.command).filter(|handle| handle.position == entry.position) {
                let place = (handle.position, handle.ordinal);
                let index = stored.binary_search_by_key(&place, |value| (value.position, value.ordinal));
                self.check_value(handle, index.ok().and_then(|index| stored.get(index)));
            }
            if let Some(player) = forgotten_by(entry) {
                self.gone.remove(&OwnerTag::of(&player));
                self.erasures.insert(player, entry.position);
            }
        }
    }

    fn check_value(&mut self, handle: PersonalHandle, stored: Option<&PersonalValue>) {
        match stored {
            Some(value) if value.handle() == Some(handle) => {}
            Some(value) if !value.is_erased() => {
                let message = format!("its personal value number {} was changed after it was written", handle.ordinal);
                self.findings.add(Fault::new(FaultKind::PersonalChanged, handle.position, message));
            }
            _ => {
                let gone = self.gone.entry(handle.owner).or_default();
                gone.positions.push(handle.position);
                let owner = stored.and_then(PersonalValue::owner).filter(|owner| OwnerTag::of(owner) == handle.owner);
                gone.player = owner.or(gone.player.take());
            }
        }
    }

    /// A store is asked for the erasures that came after the entries which were checked, as while the audit ran.
    pub(crate) fn finish(mut self, store: Option<&dyn Store>) -> Stored<Findings> {
        for Gone { positions, player } in self.gone.into_values() {
            let mut erased_at = Position::ZERO;
            for position in positions {
                if let (Some(store), Some(player), true) = (store, &player, erased_at < position) {
                    let erasure = erasure_after(&*store.begin(Access::Read)?, player, position)?;
                    erased_at = erasure.map_or(Position::ZERO, |erasure| erasure.position);
                }
                if erased_at < position {
                    let message = "one of its personal values is gone, but no later entry forgets that player";
                    self.findings.add(Fault::new(FaultKind::PersonalRemoved, position, message));
                }
            }
        }
        // An export may hold a value and its erasure, if that came while it was written. Importing it erases the value.
        let Some(store) = store else { return Ok(self.findings) };
        for (player, erased_at) in self.erasures {
            let kept = store.begin(Access::Read)?.personal_of(&player)?;
            if let Some(value) = kept.first().filter(|value| value.position < erased_at) {
                let message = format!("a personal value is kept, although entry {erased_at} forgets player {player}");
                self.findings.add(Fault::new(FaultKind::PersonalNotErased, value.position, message));
            }
        }
        Ok(self.findings)
    }
}
