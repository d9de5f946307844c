//! One struct for each command, with the rule that decides it.

mod attack;
mod create;
mod create_object;
mod draw_health;
mod heal;
mod membership;
mod strike_object;

use turnlog_core::{Bounded, Invalid};

pub use attack::Attack;
pub use create::Create;
pub use create_object::CreateObject;
pub use draw_health::DrawHealth;
pub use heal::Heal;
pub use membership::{Join, Leave};
pub use strike_object::StrikeObject;

const MAX_POINTS: u32 = 1_000_000_000;

/// Damage, or an amount of health.
type Points = Bounded<0, MAX_POINTS>;

/// Names the field in a constructor's error, as reading JSON does.
fn field<T>(name: &str, checked: Result<T, Invalid>) -> Result<T, Invalid> {
    checked.map_err(|invalid| invalid.in_field(name))
}
