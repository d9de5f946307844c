//! Two releases of a game in which a runner moves by the dice, and a read model with a choice of flaws.

pub(crate) mod bell;
pub(crate) mod canary;
pub(crate) mod first;
pub(crate) mod second;
pub(crate) mod tally;
