//! The game's own tests, and those that keep the docs true to the code.

mod docs;
mod program;
mod receipts;
mod rules;
mod storage;
