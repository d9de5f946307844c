//! The ways in which event-sourced backends fail, and what turnlog does in each. `docs/reliability.md` is the index.

#![allow(clippy::indexing_slicing, clippy::panic, clippy::unwrap_used, reason = "these are tests")]

/// Makes tests of functions that take a [`Site`](turnlog_tests::Site), one for each store.
macro_rules! on_both_stores {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() -> crate::support::Test {
                super::$test(&turnlog_tests::Site::file()).await
            })*
        }

        mod postgres {
            $(#[tokio::test]
            #[ignore = "needs a server: see scripts/with-postgres"]
            async fn $test() -> crate::support::Test {
                super::$test(&turnlog_tests::Site::schema()).await
            })*
        }
    };
}

mod cancellation;
mod clock;
mod commits;
#[cfg(target_os = "linux")]
mod copied_files;
mod damage;
mod derived;
#[cfg(unix)]
mod disk;
#[cfg(target_os = "linux")]
mod displaced;
mod docs;
mod keys;
mod large_worlds;
mod live;
mod names;
mod other_files;
mod personal;
mod portability;
#[cfg(target_os = "linux")]
mod power;
mod processes;
mod queue;
mod races;
mod readiness;
mod receipts;
mod restores;
mod rules;
mod seals;
mod seam;
mod secrets;
mod simulation;
mod snapshots;
mod support;
mod tail;
mod till;
mod timers;
mod times;
mod typed;
mod upkeep;
