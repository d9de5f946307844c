//! Callers, timers and bots, on a game of the tests' own.

mod bots;
mod callers;
mod relay;
mod timers;
