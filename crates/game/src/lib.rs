//! The Game rule set: survivors who fight zombies, carry equipment, gain levels and unlock skills.
//!
//! A [`Game`] begins with [`Start`], and survivors join it with [`AddSurvivor`]. The host reports what they do and what
//! befalls them; the rules answer with [`GameEvent`]s or a [`Refusal`]. A [`GameView`] shows where a game stands.
//!
//! ```
//! # use turnlog_game as game;
//! let start = game::Start::new("g1")?;
//! let join = game::AddSurvivor::new("g1", "Ann")?.special("Short Sword")?;
//! let arm = game::PickUp::new("g1", "Ann", "Axe")?.slot(game::Slot::LeftHand);
//! let fight = game::KillZombie::new("g1", "Ann")?.count(7)?;
//! # Ok::<(), turnlog_core::Invalid>(())
//! ```

mod commands;
mod event;
mod refusal;
mod rules;
mod seats;
mod sentences;
mod state;
mod values;

pub use commands::{Act, AddSurvivor, ChooseSkill, Discard, EndTurn, Equip, KillZombie, PickUp, Start, Unequip, Wound};
pub use event::GameEvent;
pub use refusal::Refusal;
pub use state::{Game, GameView, SurvivorView};
use turnlog_core::{Registrar, RuleSet};
pub use values::{Abilities, Action, BonusDice, ByLevel, EquipSlot, ItemKind, Level, SkillTree, Slot};

/// The Game rule set, to register with a world.
#[derive(Debug, Clone, Copy)]
pub struct Rules;

impl RuleSet for Rules {
    const NAME: &'static str = "game";
    /// Version 2 brought owners, the seats' rights and the turn clock.
    const VERSION: u32 = 2;
    const REFUSAL_DETAILS: bool = true;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules
            .aggregate_with_schema::<Game>()
            .matches::<Game>()
            .timed::<Game>()
            .command_with_schema::<Start>()
            .command_with_schema::<AddSurvivor>()
            .command_with_schema::<Wound>()
            .command_with_schema::<KillZombie>()
            .command_with_schema::<ChooseSkill>()
            .command_with_schema::<Act>()
            .command_with_schema::<EndTurn>()
            .command_with_schema::<PickUp>()
            .command_with_schema::<Equip>()
            .command_with_schema::<Unequip>()
            .command_with_schema::<Discard>();
    }
}
