//! One file for each command: its fields, its builder and its rule.

mod act;
mod add_survivor;
mod choose_skill;
mod discard;
mod end_turn;
mod equip;
mod kill_zombie;
mod pick_up;
mod start;
mod unequip;
mod wound;

pub use act::Act;
pub use add_survivor::AddSurvivor;
pub use choose_skill::ChooseSkill;
pub use discard::Discard;
pub use end_turn::EndTurn;
pub use equip::Equip;
pub use kill_zombie::KillZombie;
pub use pick_up::PickUp;
pub use start::Start;
use turnlog_core::{Bounded, Id, IntoId, Invalid, Name, Senders};
pub use unequip::Unequip;
pub use wound::Wound;

use crate::Game;

/// How many wounds or zombies one command reports.
type Count = Bounded<1, 1000>;

fn one() -> Count {
    Count::of::<1>()
}

fn game_id(game: impl IntoId<Game>) -> Result<Id<Game>, Invalid> {
    game.into_id().map_err(|invalid| invalid.in_field("game"))
}

/// Who may send a survivor's move. Under version 1 nobody but the host could.
fn own_seat(game: &Id<Game>, survivor: &Name, rules_version: u32) -> Senders {
    if rules_version < 2 { Senders::host() } else { Senders::seat(game, survivor) }
}

/// What every command's file needs.
mod prelude {
    pub(super) use schemars::JsonSchema;
    pub(super) use serde::{Deserialize, Serialize};
    pub(super) use turnlog_core::{
        Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loaded, Loader, Name, Senders,
    };

    pub(super) use super::{game_id, own_seat};
    pub(super) use crate::{Game, GameEvent, Refusal, Rules, values::name_in};
}
