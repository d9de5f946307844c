//! Mistakes in what a program registers.

use turnlog::{Error, History, Plan, Projection, World, WorldBuilder};

use crate::{
    releases::{first, second},
    support::{Place, Test},
};

struct Squatter;

impl Projection for Squatter {
    const NAME: &'static str = "squatter";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<first::Pace>();
    }
}

async fn check(program: WorldBuilder, expected: &str) -> Test {
    let place = Place::file()?;
    let opened = program.open(&place.location).await;
    assert!(matches!(&opened, Err(Error::Defect(message)) if message == expected), "{opened:?}");
    assert!(place.location.path().is_some_and(|path| !path.exists()), "it made a world all the same");
    Ok(())
}

#[tokio::test]
async fn a_name_that_is_registered_twice_is_an_error_on_opening() -> Test {
    let with_paces = || first::program().projection::<first::Paces>();
    check(first::program().rules::<second::Rules>(), "the rule set `race` is registered twice").await?;
    check(with_paces().projection::<second::Paces>(), "the projection `paces` is registered twice").await?;
    check(first::program().projection::<History>(), "the projection `history` is registered twice").await?;
    check(with_paces().projection::<Squatter>(), "the table `paces` is registered twice").await
}

#[tokio::test]
async fn a_projection_without_the_rules_that_it_reads_is_an_error_on_opening() -> Test {
    let expected = "the projection `paces` reads the aggregate `race`, which is not registered";
    check(World::builder().projection::<first::Paces>(), expected).await
}
