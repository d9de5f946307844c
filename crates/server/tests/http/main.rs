//! The server over real HTTP, on a port of its own for each test.

// clippy.toml lifts these for test functions, but not for the helpers that they share.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::string_slice)]

mod access;
mod cards;
mod client;
mod commands;
mod console;
mod dice;
mod events;
mod handover;
mod issuer;
mod jobs;
mod lifecycle;
mod limits;
mod live;
mod openapi;
mod own_game;
mod own_page;
mod personal;
mod players;
#[cfg(unix)]
mod proxy;
mod readiness;
mod reading;
mod receipts;
mod routes;
mod seats;
mod secrets;
mod shares;
mod sign_in;
mod spellings;
mod support;
mod support_desk;
mod tables;
mod token_lives;
