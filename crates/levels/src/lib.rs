//! The `levels` read model: the level of every game, survivor and character.
//!
//! ```
//! # use turnlog_levels::{LevelKind, LevelRow};
//! let top_ten = LevelRow::of_kind(LevelKind::Character).equal("active", true).limit(10);
//! let second_page = LevelRow::of_game("g1")?.limit(20).offset(20);
//! # Ok::<(), turnlog_core::Invalid>(())
//! ```

mod projection;
mod row;
mod value;

pub use projection::Levels;
pub use row::{LevelKind, LevelRow};
pub use value::LevelValue;
