//! A secret in a view reaches only the viewers that the view has chosen.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use turnlog::{
    Aggregate, Changes, Column, Command, Context, Event, Id, Impossible, LoadError, Loader, Name, Plan, Projection,
    Registrar, Row, RuleSet, Secret, Table, Vacant, Viewer, World,
};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum LockEvent {
    Set { pin: Secret<u8> },
}

impl Event for LockEvent {
    fn describe(&self) -> String {
        let Self::Set { pin } = self;
        format!("Set to {:?}", pin.expose())
    }

    fn confidant(&self) -> Option<&Name> {
        static ANN: std::sync::LazyLock<Name> = std::sync::LazyLock::new(|| Name::literal("ann"));
        Some(&ANN)
    }
}

/// Shows itself whole.
#[derive(Clone, Serialize, Deserialize)]
struct Safe {
    pin: Secret<u8>,
    version: u8,
}

impl Aggregate for Safe {
    const KIND: &'static str = "safe";
    type Event = LockEvent;
    type View = Self;

    fn begin(LockEvent::Set { pin }: &LockEvent) -> Result<Self, Impossible> {
        Ok(Self { pin: *pin, version: 9 })
    }

    fn evolve(&mut self, _: &LockEvent) -> Result<(), Impossible> {
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

/// Gives Ann her key, and forgets to hide the spare, which has the same value.
#[derive(Clone, Serialize, Deserialize)]
struct Door {
    id: Id<Door>,
    pin: Secret<u8>,
}

#[derive(Serialize)]
struct DoorView {
    key: Option<Secret<u8>>,
    spares: Vec<Secret<u8>>,
    is_even: bool,
}

impl Aggregate for Door {
    const KIND: &'static str = "door";
    type Event = LockEvent;
    type View = DoorView;

    fn begin_with_id(id: &Id<Self>, LockEvent::Set { pin }: &LockEvent) -> Result<Self, Impossible> {
        Ok(Self { id: id.clone(), pin: *pin })
    }

    fn evolve(&mut self, _: &LockEvent) -> Result<(), Impossible> {
        Ok(())
    }

    fn view(&self, viewer: &Viewer) -> DoorView {
        let key = viewer.may_see(&self.id, &Name::literal("ann")).then_some(self.pin);
        DoorView { key, spares: vec![self.pin], is_even: self.pin.expose().is_some_and(|pin| pin % 2 == 0) }
    }
}

#[derive(Serialize, Deserialize)]
struct Lock {}

impl Command for Lock {
    const TYPE: &'static str = "locks.lock";
    type Rules = Locks;
    type Scene = (Vacant<Safe>, Vacant<Door>);

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        Ok((streams.vacant(&Id::new("s").unwrap())?, streams.vacant(&Id::new("d").unwrap())?))
    }

    fn decide(&self, (safe, door): &Self::Scene, _: &Context) -> Result<Changes, Never> {
        let set = || LockEvent::Set { pin: Secret::new(42) };
        Ok(safe.draft(set()).merge(door.draft(set())))
    }
}

#[derive(Debug, Serialize, thiserror::Error)]
enum Never {}

struct Locks;

impl RuleSet for Locks {
    const NAME: &'static str = "locks";
    const VERSION: u32 = 1;
    type Refusal = Never;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Safe>().aggregate::<Door>().command::<Lock>();
    }
}

async fn locked() -> World {
    let world = World::builder().rules::<Locks>().in_memory().await.unwrap();
    world.submit(Lock {}).await.unwrap();
    world
}

fn seat<A: Aggregate>(id: &str, name: &'static str) -> Viewer {
    Viewer::seat(&Id::<A>::new(id).unwrap(), Name::literal(name))
}

/// The same whether it is asked for by type or as JSON.
async fn shown<A: Aggregate>(world: &World, id: &str, viewer: Viewer) -> Value {
    let typed = world.state::<A>(id).seen_by(viewer.clone()).await.unwrap();
    let untyped = world.state_json(Id::<A>::new(id).unwrap()).seen_by(viewer).await.unwrap();
    assert_eq!(json!(typed), json!(untyped));
    json!(typed)
}

#[tokio::test]
async fn a_state_that_is_its_own_view_shows_its_secret_to_the_operator_alone() {
    let world = locked().await;
    for (viewer, pin) in [(Viewer::Public, None), (seat::<Safe>("s", "bob"), None), (Viewer::Operator, Some(42))] {
        assert_eq!(shown::<Safe>(&world, "s", viewer.clone()).await["pin"], json!(pin));
        assert_eq!(world.state::<Safe>("s").seen_by(viewer).await.unwrap().pin.expose().copied(), pin);
    }
}

#[tokio::test]
async fn a_view_that_picks_a_secret_for_a_seat_shows_that_one_and_no_other() {
    let world = locked().await;
    let seen = |key: Option<u8>| json!({"key": key, "spares": [null], "is_even": true, "version": 1});
    assert_eq!(shown::<Door>(&world, "d", seat::<Door>("d", "ann")).await, seen(Some(42)));
    assert_eq!(shown::<Door>(&world, "d", seat::<Door>("d", "bob")).await, seen(None));
    assert_eq!(shown::<Door>(&world, "d", Viewer::Public).await, seen(None));
}

#[tokio::test]
async fn a_confidant_sees_the_secrets_of_its_own_match_only() {
    let world = World::builder().rules::<Locks>().in_memory().await.unwrap();
    let accepted = world.submit(Lock {}).seen_by(seat::<Door>("d", "ann")).await.unwrap();
    let sentences: Vec<_> = accepted.events().iter().map(|event| event.describe()).collect();
    assert_eq!(sentences, ["Set to None", "Set to Some(42)"]);
}

#[tokio::test]
async fn a_views_own_version_gets_another_name() {
    let state = locked().await.state::<Safe>("s").await.unwrap();
    assert_eq!(serde_json::to_string(&state).unwrap(), r#"{"pin":null,"view_version":9,"version":1}"#);
}

#[derive(Serialize, Deserialize)]
struct Pin {
    safe: String,
    pin: Secret<u8>,
}

impl Row for Pin {
    const TABLE: Table = Table::new("pins", &[Column::text("safe").key(), Column::integer("pin")]);
}

struct Pins;

impl Projection for Pins {
    const NAME: &'static str = "pins";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Pin>().on::<Safe>(|_, _, rows| rows.put(&Pin { safe: "s".to_owned(), pin: Secret::new(42) }));
    }
}

#[tokio::test]
async fn a_secret_in_a_row_is_not_served() {
    let world = World::builder().rules::<Locks>().projection::<Pins>().in_memory().await.unwrap();
    world.submit(Lock {}).await.unwrap();
    let rows = world.query_table("pins").await.unwrap();
    assert_eq!(json!(rows), json!([{"safe": "s", "pin": null}]));
}
