//! Worlds outlive the programs that began them: new events, rules and read models, rebuilds and stalls.
//!
//! `docs/evolution.md` and `docs/read-models.md` quote this code. On PostgreSQL it runs as
//! `scripts/with-postgres cargo test -p turnlog --features postgres --test evolution -- --ignored`.

/// Runs each test on a file, and as an ignored twin on the server that `TURNLOG_TEST_POSTGRES` names.
macro_rules! on_both_stores {
    ($($test:ident),+ $(,)?) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() -> crate::support::Test {
                super::$test(&crate::support::Place::file()?.location).await
            })+
        }

        mod postgres {
            $(#[tokio::test]
            #[ignore = "needs the feature `postgres` and scripts/with-postgres"]
            async fn $test() -> crate::support::Test {
                super::$test(&crate::support::Place::postgres()?.location).await
            })+
        }
    };
}

mod activation;
mod deploy;
mod holding;
mod killed;
mod names;
mod neighbours;
mod older_programs;
mod projections;
mod rebuilds;
mod releases;
mod rules;
mod schemas;
mod stalls;
mod support;
