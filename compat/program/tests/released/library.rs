use std::{io::Cursor, time::Duration};

use auction::{
    lot::{Lot, LotEvent},
    purse::Purse,
    rules::{Bid, Refusal},
    sales::{Sale, Sales},
    worlds,
};
use futures_util::StreamExt;
use serde_json::json;
use turnlog::{
    Actor, AuditReport, Error, Health, HistoryLine, Id, Location, Moment, Name, Position, Progress, Query, Seed,
    Sequence, SubmitError, Timestamp, Version, Viewer,
};

use crate::{bid, close, fill, open_bidding};

/// Spawning holds the futures to being `Send`, which no signature says.
async fn spawned(test: impl Future<Output = ()> + Send + 'static) {
    tokio::spawn(test).await.unwrap();
}

#[tokio::test]
async fn commands_are_answered() {
    spawned(async {
        let world = worlds().in_memory().await.unwrap();
        open_bidding(&world).await;
        let vase = Id::<Lot>::new("vase").unwrap();
        let send = |coins| world.submit(bid("Ann", coins)).key("k").actor("lobby").meta(json!({"room": 7}));
        assert_eq!(send(60).expect(vase.clone(), 1).await.unwrap().position(), Position::new(4));
        assert!(send(60).await.unwrap().is_repeat());
        assert!(matches!(send(61).await, Err(SubmitError::KeyReused { position, .. }) if position.get() == 4));

        let stale = world.submit(bid("Bob", 1)).expect(vase, Version::new(1)).await.unwrap_err().erase();
        assert_eq!((stale.status(), stale.code()), ("refused", "version_conflict"));
        let Err(SubmitError::Refused(Refusal::TooPoor { buyer })) = world.submit(close()).await else { panic!() };
        assert_eq!(buyer.as_str(), "Ann");
        let untyped = world.submit_json(r#"{"type":"auction.close","lot":"vase","payer":"ann"}"#).await;
        let Err(SubmitError::Refused(refusal)) = untyped else { panic!() };
        assert!(matches!(refusal.downcast::<Refusal>(), Ok(Refusal::TooPoor { .. })));

        let json = r#"{"type":"auction.bid","lot":"vase","bidder":"Bob","coins":2,"caller":"Eve","seat":3}"#;
        let parsed = world.catalog().parse(json).unwrap();
        assert_eq!(parsed.get::<Bid>().map(|bid| (bid.caller.is_some(), bid.seat)), Some((true, Some(3))));
        let sequence = Sequence::new();
        let first = world.submit_parsed(parsed).in_sequence(&sequence).enqueue().await;
        let second = world.submit(fill("ann", 10)).in_sequence(&sequence).try_enqueue();
        assert!(first.await.unwrap().position() < second.await.unwrap().position());

        let entries = world.log().actor(Actor::new("lobby").unwrap()).first(9).await.unwrap();
        assert_eq!((entries.len(), entries[0].key(), entries[0].meta()), (1, Some("k"), Some(r#"{"room":7}"#)));
        world.close().await.unwrap();
        assert!(matches!(world.submit(fill("ann", 1)).await, Err(SubmitError::Closed)));
    })
    .await;
}

#[tokio::test]
async fn states_rows_and_events_are_read() {
    spawned(async {
        let noon = Timestamp::from_unix_micros(1_800_000_000_000_000);
        let builder =
            worlds().clock(move || noon).entropy(|| Seed::from([7; 32])).snapshot_every(2).cache_bytes(1 << 20);
        let builder = builder.queue_capacity(8).catch_up_every(None).query_timeout(Duration::from_secs(600));
        let world = builder.open(Location::memory()).await.unwrap();
        open_bidding(&world).await;
        world.submit(bid("Ann", 15)).await.unwrap();
        world.submit(close()).await.unwrap();

        let (vase, ann) = (Id::<Lot>::new("vase").unwrap(), Name::literal("Ann"));
        assert_eq!(world.state::<Purse>("ann").await.unwrap().coins, 35);
        assert_eq!(world.state::<Purse>("ann").at(Position::new(2)).await.unwrap().into_view().coins, 50);
        assert_eq!(world.state::<Lot>(&vase).at(noon).await.unwrap().bids[&ann], None);
        assert_eq!(world.state::<Lot>(&vase).seen_by(Viewer::Operator).await.unwrap().bids[&ann], Some(15));
        assert!(world.state_json(vase.clone()).await.unwrap().get().contains(r#""buyer":"Ann""#));
        assert!(matches!(world.state::<Lot>("urn").await, Err(Error::NotFound(stream)) if stream.id() == "urn"));

        let query =
            Query::<Sale>::all().equal("sold", true).not_equal("lot", "urn").at_least("coins", 15).above("bids", 0);
        let query =
            query.at_most("bids", 1).below("coins", 16).descending("coins").ascending("bids").offset(0).limit(5);
        assert_eq!(world.query(query).await.unwrap(), [Sale { lot: "vase".into(), bids: 1, coins: 15, sold: true }]);
        let column = String::from("coins");
        let rows =
            world.query_table("sales").equal("sold", "true").not_equal("lot", "urn").at_least(&column, &15.to_string());
        let rows =
            rows.above("bids", "0").at_most("bids", "1").below(&column, "16").descending(&column).ascending("bids");
        assert_eq!(rows.offset(0).limit(5).await.unwrap().len(), 1);
        assert_eq!(world.query(HistoryLine::of(vase.clone())).await.unwrap()[2].text(), "Ann bought it for 15");
        assert_eq!(world.list("purse").containing("ou").after("ann").limit(5).await.unwrap()[0].id, "house");

        let heard: Vec<_> = world.subscribe().stream(vase).after(Position::new(3)).take(2).collect().await;
        assert!(matches!(heard[1].as_ref().unwrap().of::<Lot>(), Some(LotEvent::Sold { coins: 15, .. })));
        let mut consumer = world.subscribe().only::<Lot>().durable("clerk").await.unwrap();
        assert_eq!(consumer.next().await.unwrap().unwrap().event_type(), "lot.offered");
        consumer.acknowledge().await.unwrap();
        assert_eq!(world.consumers().await.unwrap()["clerk"], Position::new(3));
        let sale = world.log().of_type("lot.sold").since(noon).read().next().await.unwrap().unwrap();
        assert_eq!((sale.command_type(), sale.rules_version(), sale.events().len()), ("auction.close", 2, 3));
    })
    .await;
}

#[tokio::test]
async fn a_world_is_copied_rebuilt_and_audited() {
    spawned(async {
        let folder = tempfile::tempdir().unwrap();
        let world = worlds().open(folder.path().join("world.db")).await.unwrap();
        open_bidding(&world).await;
        let head = world.head().await.unwrap();

        let progress = |Progress { done, total, .. }| assert!(total.is_none_or(|total| done <= total));
        assert_eq!(world.rebuild::<Sales>().on_progress(progress).await.unwrap(), head.position());
        world.rebuild_named("snapshots").await.unwrap();
        world.rebuild_named(String::from("indexes")).await.unwrap();
        world.rebuild_all().await.unwrap();
        assert!(world.projections().await.unwrap().iter().all(|each| each.lag == 0 && each.health == Health::Ok));
        let report = world.audit().head(head).await.unwrap();
        assert!(report.is_clean());
        let AuditReport { entries, faults, checks, .. } = report;
        assert_eq!((entries, faults.len(), checks.chain.checked), (3, 0, 3));

        let export: Vec<u8> = world.export(Vec::new()).await.unwrap();
        assert!(worlds().audit_export(Cursor::new(export.clone())).await.unwrap().is_clean());
        let imported = worlds().import(Location::memory(), Cursor::new(export)).await.unwrap();
        assert_eq!(imported.head().await.unwrap(), head);
        let fork = world.fork(Moment::Position(Position::new(2)), Location::memory()).await.unwrap();
        assert_eq!(fork.head().await.unwrap().position().get(), 2);

        let copy = folder.path().join("copy.db");
        assert_eq!(world.backup(copy.clone()).await.unwrap(), head);
        assert!(matches!(world.backup(copy.clone()).await, Err(Error::Occupied(_))));
        assert_eq!(worlds().open_read_only(copy).await.unwrap().head().await.unwrap(), head);
        world.close().await.unwrap();
    })
    .await;
}
