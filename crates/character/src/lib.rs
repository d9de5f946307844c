//! Role-playing combat: characters who damage and heal each other, join factions, use objects and gain levels.
//!
//! ```
//! use turnlog_character::{Attack, Character, Create, Rules};
//!
//! let mut world = turnlog_testkit::Scenario::new::<Rules>();
//! world.given(Create::new("ann")?).given(Create::new("bob")?.level(6)?);
//!
//! // Bob is five levels above Ann, so he takes half.
//! world.when(Attack::with_damage("ann", "bob", 100)?).then_types(&["character.damaged"]);
//! assert_eq!(world.view::<Character>("bob").health, 950);
//! # Ok::<(), turnlog_core::Invalid>(())
//! ```

mod character;
mod commands;
mod levelling;
mod object;
mod refusal;

use turnlog_core::{Registrar, RuleSet};

pub use character::{Character, CharacterEvent, CharacterView};
pub use commands::{Attack, Create, CreateObject, DrawHealth, Heal, Join, Leave, StrikeObject};
pub use levelling::Curve;
pub use object::{Object, ObjectEvent, ObjectKind, ObjectView};
pub use refusal::Refusal;

/// The Character rule set: the aggregates [`Character`] and [`Object`], with their commands.
#[derive(Debug, Clone, Copy)]
pub struct Rules;

impl RuleSet for Rules {
    const NAME: &'static str = "character";
    const VERSION: u32 = 1;
    const REFUSAL_DETAILS: bool = true;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules
            .aggregate_with_schema::<Character>()
            .aggregate_with_schema::<Object>()
            .command_with_schema::<Create>()
            .command_with_schema::<Attack>()
            .command_with_schema::<Heal>()
            .command_with_schema::<Join>()
            .command_with_schema::<Leave>()
            .command_with_schema::<DrawHealth>()
            .command_with_schema::<StrikeObject>()
            .command_with_schema::<CreateObject>();
    }
}
