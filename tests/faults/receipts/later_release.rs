//! A receipt outlives the schemas that it was written in.

use std::io::Cursor;

use serde::{Deserialize, Serialize};
use turnlog::{
    Aggregate, DiceEvent, DiceRefusal, Event, FaultKind, Impossible, Outdated, Registrar, RuleSet, Viewer, World,
};

use super::{new_key, played, w1};
use crate::support::Test;

struct Wagers;

impl RuleSet for Wagers {
    const NAME: &'static str = "wagers";
    const VERSION: u32 = 2;
    type Refusal = DiceRefusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Wager>();
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WagerEvent {
    Opened { cents: u32, dice: DiceEvent },
    Dice(DiceEvent),
    Settled,
}

/// It confides in nobody any more.
impl Event for WagerEvent {
    const SCHEMAS: &'static [(&'static str, u32)] = &[("opened", 2)];

    fn describe(&self) -> String {
        String::new()
    }

    fn upcast(old: &Outdated<'_>) -> Result<Self, Impossible> {
        #[derive(Deserialize)]
        struct First {
            stake: u32,
            dice: DiceEvent,
        }
        old.parse().map(|First { stake, dice }| Self::Opened { cents: stake * 100, dice })
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Wager {}

impl Aggregate for Wager {
    const KIND: &'static str = "wager";
    type Event = WagerEvent;
    type View = Self;

    fn evolve(&mut self, _: &WagerEvent) -> Result<(), Impossible> {
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        Self {}
    }
}

#[tokio::test]
async fn a_release_with_other_schemas_still_tells_a_true_receipt_from_a_false_one() -> Test {
    let world = played(&new_key()).await;
    let (receipt, export) = (world.receipt(w1()).of("Åke").await?.to_string(), world.export(Vec::new()).await?);
    for (stake, fault) in [("10", None), ("11", Some(FaultKind::ReceiptContradicted))] {
        let receipt = receipt.replace(r#""stake":10"#, &format!(r#""stake":{stake}"#)).parse()?;
        let audit = World::builder().rules::<Wagers>().audit_export(Cursor::new(export.clone()));
        let report = audit.skip_replay().receipt(receipt).await?;
        assert_eq!(report.faults.first().map(|fault| fault.kind), fault);
    }
    Ok(())
}
