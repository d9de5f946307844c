use serde::{Deserialize, Serialize};
use turnlog::{
    Column, Error, Plan, Projection, ProjectionError, Query, Readers, Row, Table, World, WorldBuilder,
    duel::{Choose, Decision, Duel, DuelEvent, Side},
};

use crate::support::{Scratch, Test, start_duel};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sealed {
    duel: String,
    decision: Option<Decision>,
}

impl Row for Sealed {
    const TABLE: Table = Table::new("sealed", &[Column::text("duel").key(), Column::text("decision")]);
}

struct Decisions<const IS_PRIVATE: bool, const IS_FOR_EVERYBODY: bool>;

impl<const IS_PRIVATE: bool, const IS_FOR_EVERYBODY: bool> Projection for Decisions<IS_PRIVATE, IS_FOR_EVERYBODY> {
    const NAME: &'static str = "sealed";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        if IS_PRIVATE {
            plan.private();
        }
        plan.table::<Sealed>().grant::<Sealed>(if IS_FOR_EVERYBODY {
            Readers::Everybody
        } else {
            Readers::Role("judge")
        });
        plan.on::<Duel>(|event, _, rows| match event {
            DuelEvent::DecisionSealed { duel, decision, .. } if duel.to_string() == "cursed" => {
                Err(ProjectionError::new(format!("cannot bear {:?}", decision.expose())))
            }
            DuelEvent::DecisionSealed { duel, decision, .. } => {
                rows.put(&Sealed { duel: duel.to_string(), decision: decision.expose().copied() })
            }
            _ => Ok(()),
        });
    }
}

fn with<P: Projection>() -> WorldBuilder {
    World::builder().built_in().projection::<P>()
}

async fn seal(world: &World, duel: &str) -> Test {
    start_duel(world, duel, 600).await?;
    world.submit(Choose::new(duel, Side::Attacker, Decision::Attack)?).await?;
    Ok(())
}

#[tokio::test]
async fn a_private_projection_sees_secrets_and_loses_them_when_it_turns_public() -> Test {
    let scratch = Scratch::new()?;
    let world = with::<Decisions<true, false>>().open(&scratch.path).await?;
    seal(&world, "d1").await?;
    assert_eq!(world.query(Query::<Sealed>::all()).await?[0].decision, Some(Decision::Attack));
    assert!(world.catalog().public_tables().all(|table| table != Sealed::TABLE));
    assert!(world.audit().await?.faults.is_empty());
    world.close().await?;

    let world = with::<Decisions<false, true>>().open(&scratch.path).await?;
    assert_eq!(world.query(Query::<Sealed>::all()).await?[0].decision, None);
    Ok(())
}

#[tokio::test]
async fn only_the_host_is_told_why_it_stalls() -> Test {
    let world = with::<Decisions<true, false>>().in_memory().await?;
    seal(&world, "cursed").await?;
    for (caller, is_told) in [("host", true), ("staff:judge:sam", false)] {
        let error = world.query_table("sealed").limit(1).read_by(caller.parse::<turnlog::Caller>()?).await.unwrap_err();
        assert!(matches!(error, Error::Stalled { .. }));
        assert_eq!(error.to_string().contains("Attack"), is_told);
    }
    Ok(())
}

#[test]
fn it_cannot_be_granted_to_everybody() {
    assert!(with::<Decisions<true, true>>().catalog().unwrap_err().to_string().contains("private"));
}
