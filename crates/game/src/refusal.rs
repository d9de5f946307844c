use serde::Serialize;
use turnlog_core::{Id, Name};

use crate::{Game, Slot};

/// Why the Game rules say no. In JSON the variant's name is the code, such as `name_taken`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// Every survivor is dead.
    #[error("game {game} has ended")]
    #[non_exhaustive]
    GameEnded {
        /// The game.
        game: Id<Game>,
    },
    /// A survivor, living or dead, has that name.
    #[error("the game already has a survivor called {name}")]
    #[non_exhaustive]
    NameTaken {
        /// The name, as its bearer spells it.
        name: Name,
    },
    /// A survivor, living or dead, has that special.
    #[error("{special} is already the special of {owner}")]
    #[non_exhaustive]
    SpecialTaken {
        /// The item.
        special: Name,
        /// Whose special it is.
        owner: Name,
    },
    /// No more survivors can join.
    #[error("the game is full: it holds {limit} survivors")]
    #[non_exhaustive]
    GameFull {
        /// How many a game holds, the dead included.
        limit: usize,
    },
    /// Nobody of that name has joined.
    #[error("the game has no survivor called {survivor}")]
    #[non_exhaustive]
    UnknownSurvivor {
        /// The name that was asked for.
        survivor: Name,
    },
    /// The dead do nothing.
    #[error("{survivor} is dead")]
    #[non_exhaustive]
    SurvivorDead {
        /// Who is dead.
        survivor: Name,
    },
    /// The skill is not among the survivor's choices now.
    #[error("{survivor} cannot choose {skill}: {}", on_offer(choices))]
    #[non_exhaustive]
    SkillUnavailable {
        /// Who was to gain it.
        survivor: Name,
        /// The skill that was asked for.
        skill: Name,
        /// The skills that would be accepted.
        choices: Vec<Name>,
    },
    /// The command was meant for another turn.
    #[error("the command is for turn {given}, but the game is on turn {current}")]
    #[non_exhaustive]
    StaleTurn {
        /// The command's turn.
        given: u64,
        /// The game's turn.
        current: u64,
    },
    /// The survivor has no paid action left, and no free one of that sort.
    #[error("{survivor} has no actions left in this turn")]
    #[non_exhaustive]
    NoActionsLeft {
        /// Who was to act.
        survivor: Name,
    },
    /// No kind was given for an item that is neither in the catalogue nor anyone's special.
    #[error("{item} is not in the catalogue; give its kind: weapon, armor, torch or other")]
    #[non_exhaustive]
    UnknownItem {
        /// The item.
        item: Name,
    },
    /// The slot does not take that item.
    #[error("{item} does not fit the {slot}, which takes {}", what_fits(*slot))]
    #[non_exhaustive]
    WrongSlot {
        /// The item.
        item: Name,
        /// The slot.
        slot: Slot,
    },
    /// The slot holds an item already.
    #[error("{survivor}'s {slot} already holds {item}")]
    #[non_exhaustive]
    SlotTaken {
        /// Whose slot it is.
        survivor: Name,
        /// The slot.
        slot: Slot,
        /// What it holds.
        item: Name,
    },
    /// The slot holds nothing.
    #[error("{survivor}'s {slot} holds nothing")]
    #[non_exhaustive]
    SlotEmpty {
        /// Whose slot it is.
        survivor: Name,
        /// The slot.
        slot: Slot,
    },
    /// The backpack has no room.
    #[error("{survivor}'s backpack is full")]
    #[non_exhaustive]
    BackpackFull {
        /// Whose backpack it is.
        survivor: Name,
    },
    /// The survivor does not have the item where the command needs it.
    #[error("{survivor} carries no {item}{}", slot.map(|slot| format!(" in the {slot}")).unwrap_or_default())]
    #[non_exhaustive]
    ItemNotCarried {
        /// Who lacks it.
        survivor: Name,
        /// The item.
        item: Name,
        /// The slot that it had to be in. Nothing if any would have done.
        slot: Option<Slot>,
    },
}

fn on_offer(choices: &[Name]) -> String {
    match choices {
        [] => "no pick is waiting".to_owned(),
        _ => format!("the choices are {}", choices.iter().map(Name::as_str).collect::<Vec<_>>().join(", ")),
    }
}

fn what_fits(slot: Slot) -> &'static str {
    match slot {
        Slot::LeftHand | Slot::RightHand => "a weapon or a torch",
        Slot::Body => "an armor or the survivor's special",
        Slot::Backpack => "anything",
    }
}
