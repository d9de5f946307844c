//! The library as a program uses it.

mod deadlines;
mod following;
mod reading;
mod submitting;
mod support;
