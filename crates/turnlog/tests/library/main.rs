//! The library as a program uses it.

mod submitting;
mod support;
