//! The values that commands and events are made of.

mod decision;
mod general;
mod side;
mod tuning;

pub use decision::Decision;
pub use general::General;
pub(crate) use side::Pair;
pub use side::Side;
pub use tuning::Tuning;
use turnlog_core::Invalid;
pub use turnlog_core::Nonce;

/// Runs the check of one argument, and names that argument if it fails.
pub(crate) fn field<T>(name: &str, checked: Result<T, Invalid>) -> Result<T, Invalid> {
    checked.map_err(|invalid| invalid.in_field(name))
}

/// The one of `choices` that `text` spells, in any letter case.
pub(crate) fn one_of<T: Copy + ToString>(choices: &[T], text: &str) -> Result<T, Invalid> {
    choices.iter().copied().find(|choice| choice.to_string().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| format!("`{}`", choice.to_string())).collect();
        Invalid::new(format!("expected one of {}", names.join(", ")))
    })
}
