//! The words that commands, events and views share.

mod action;
mod equipment;
mod level;
mod skill_tree;

pub use action::{Abilities, Action, BonusDice};
pub use equipment::{EquipSlot, ItemKind, Slot};
pub use level::{ByLevel, Level};
pub use skill_tree::SkillTree;
use turnlog_core::{Invalid, Name};

/// A name that a caller gave for `field`.
pub(crate) fn name_in(field: &str, text: impl AsRef<str>) -> Result<Name, Invalid> {
    Name::new(text).map_err(|invalid| invalid.in_field(field))
}
