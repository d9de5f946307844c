use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What sort of thing an item is, which decides the slots that take it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ItemKind {
    /// Fits a hand.
    Weapon,
    /// Fits the body.
    Armor,
    /// Fits a hand.
    Torch,
    /// Fits only the backpack, unless it is the survivor's special.
    Other,
}

/// Where a survivor carries an item. It displays in words, such as "left hand".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Slot {
    /// Takes a weapon or a torch.
    LeftHand,
    /// Takes a weapon or a torch.
    RightHand,
    /// Takes an armor, or the survivor's special.
    Body,
    /// Takes five items of any kind.
    #[default]
    Backpack,
}

/// A slot that holds one item ready for use: any but the backpack.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EquipSlot {
    /// The left hand.
    LeftHand,
    /// The right hand.
    RightHand,
    /// The body.
    Body,
}

impl From<EquipSlot> for Slot {
    fn from(slot: EquipSlot) -> Self {
        match slot {
            EquipSlot::LeftHand => Self::LeftHand,
            EquipSlot::RightHand => Self::RightHand,
            EquipSlot::Body => Self::Body,
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::LeftHand => "left hand",
            Self::RightHand => "right hand",
            Self::Body => "body",
            Self::Backpack => "backpack",
        })
    }
}
