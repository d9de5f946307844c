//! The library as a program uses it.

mod auditing;
mod built_in_seats;
mod deadlines;
mod following;
mod forgery;
mod formats;
mod history_storage;
mod long_rebuilds;
mod overseeing;
mod reading;
mod secret_views;
mod submitting;
mod support;
mod tables;
mod transfers;
