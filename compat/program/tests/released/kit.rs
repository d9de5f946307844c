use std::time::Duration;

use auction::{
    lot::Lot,
    purse::{Purse, PurseEvent},
    rules::Auction,
    sales::{Sale, Sales},
};
use serde_json::json;
use turnlog::{Id, Name, Query, Seed, Viewer, game};
use turnlog_testkit::{Outcome, ReadModel, Scenario};

use crate::{bid, close, fill, offer};

fn bidding() -> Scenario {
    let mut scenario = Scenario::new::<Auction>().with_rules::<game::Rules>();
    scenario.seeded(Seed::from([7; 32])).given(fill("house", 1));
    scenario.given_stored::<Purse>("ann", "filled", 1, json!({"dozens": 2}));
    scenario.given_events::<Purse>("ann", [PurseEvent::Paid { coins: 4 }]).given(offer());
    scenario
}

#[test]
fn a_sale_changes_three_streams_and_the_read_model() {
    let mut scenario = bidding();
    assert_eq!(scenario.when(close()).then_refused("no_bids"), "nobody has bid");
    scenario
        .given(bid("Ann", 15))
        .given_json(json!({"type": "auction.bid", "lot": "vase", "bidder": "Bob", "coins": 9}));

    let outcome: Outcome<'_> = scenario.when(close());
    outcome.then_accepted().then_types(&["lot.sold", "purse.paid", "purse.filled"]);
    assert!(outcome.is_accepted() && outcome.refusal_code().is_none());
    scenario.when(fill("bob", 3)).then_events::<Purse>([PurseEvent::Filled { coins: 3 }]);
    scenario.then_shows::<Purse>("house", json!({"coins": 16}));
    assert_eq!(scenario.view::<Purse>("ann").coins, 5);

    let sales: ReadModel = scenario.project::<Sales>();
    sales.then_rows::<Sale>(json!([{"lot": "vase", "bids": 2, "coins": 15, "sold": true}]));
    assert_eq!(sales.query(Query::<Sale>::all().above("coins", 14)), sales.rows::<Sale>());
}

#[test]
fn a_bid_is_shown_to_its_seat_alone() {
    let (mut scenario, ann) = (bidding(), Name::literal("Ann"));
    let seat = Viewer::seat(&Id::<Lot>::new("vase").unwrap(), ann.clone());
    let outcome = scenario.when(bid("Ann", 15));
    assert!(!outcome.events_seen_by(&Viewer::Public)[0].data().get().contains("15"));
    assert!(outcome.events_seen_by(&seat)[0].data().get().contains("15"));
    assert_eq!(scenario.view::<Lot>("vase").bids[&ann], None);
    assert_eq!(scenario.view_as::<Lot>("vase", &seat).bids[&ann], Some(15));
}

#[test]
fn time_and_the_rules_version_reach_the_rules() {
    let mut scenario = bidding();
    let began = scenario.now();
    scenario.wait(Duration::from_secs(3601)).when(bid("Ann", 1)).then_refused("too_late");
    assert!(scenario.now().since(began) > Duration::from_secs(3600));
    scenario.under_rules(1).when(bid("Ann", 1)).then_accepted();
    scenario.when_json(json!({"type": "auction.fill", "purse": "ann", "coins": 0})).then_invalid("coins");
}
