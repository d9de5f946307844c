//! The Game rules, a module for each topic.

#![cfg(test)]

mod actions;
mod clock;
mod equipment;
mod full_backpack;
mod input;
mod invariants;
mod levels;
mod play;
mod refusal_order;
mod script;
mod skills;
mod survivors;
