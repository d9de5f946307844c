use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicBool, Ordering},
};

use serde_json::{Value, json};
use turnlog::{Plan, Projection, ProjectionError, World};

use crate::support::{Running, column, create, patient_limits, tamper, until};

async fn finished(server: &Running, job: Value) -> Value {
    let started = server.host.post("/v1/jobs", job).await.ok();
    let path = format!("/v1/jobs/{}", started["id"].as_str().unwrap());
    until(async || server.host.get(&path).await.ok()["state"] != "running").await;
    server.host.get(&path).await.ok()
}

#[tokio::test]
async fn an_audit_names_the_entry_that_was_tampered_with() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let server = Running::on(World::open(&path).await.unwrap(), |server| server).await;
    server.duel("d1").await;
    let head = server.world.head().await.unwrap().to_string();

    let clean = finished(&server, json!({ "type": "audit", "head": head })).await;
    assert_eq!((&clean["state"], &clean["report"]["ok"]), (&json!("done"), &json!(true)));
    assert_eq!(clean["report"]["checks"]["head"]["checked"], 3);
    assert_eq!(clean["head"], head);
    assert!(clean["started"].as_str().unwrap() <= clean["finished"].as_str().unwrap());

    tamper(&path, "data = replace(data, '80', '99') WHERE position = 2");
    let report = finished(&server, json!({ "type": "audit" })).await["report"].clone();
    assert_eq!(report["ok"], false);
    assert!(report["faults"].as_array().unwrap().iter().any(|fault| fault["position"] == 2));
}

#[tokio::test]
async fn an_audit_takes_keys_and_kept_heads() {
    let [key, other] = ["host", "other"].map(|name| turnlog::SigningKey::generate(name).unwrap());
    let world = World::builder().built_in().key(key.clone()).in_memory().await.unwrap();
    let server = Running::on(world, |server| server).await;
    server.duel("d1").await;
    let signed = server.world.signed_head().await.unwrap();
    let audit = |key: &turnlog::SigningKey| json!({ "type": "audit", "trust": [key.public_key().to_string()], "heads": [signed.to_string()] });
    let report = finished(&server, audit(&key)).await["report"].clone();
    assert_eq!(
        [&report["fault_count"], &report["checks"]["seal"]["checked"], &report["checks"]["head"]["checked"]],
        [0, 3, 3]
    );
    assert_eq!(finished(&server, audit(&other)).await["report"]["fault_count"], 4);
    let mut not_adopted = audit(&key);
    not_adopted["adopted"] = signed.head().to_string().into();
    assert_eq!(finished(&server, not_adopted).await["report"]["faults"][0]["kind"], "untrusted_seal");
    server.host.post("/v1/jobs", json!({ "type": "audit", "trust": ["host"] })).await.fails(400, "invalid");
}

#[tokio::test]
async fn an_audit_reads_one_stream_or_only_what_is_new() {
    let folder = tempfile::tempdir().unwrap();
    let world = World::in_memory().await.unwrap();
    let server = Running::on(world, |server| server.audit_progress(folder.path().join("progress"))).await;
    let resume = json!({ "type": "audit", "resume": true });
    let replayed = async |job: &Value| {
        let report = finished(&server, job.clone()).await["report"].clone();
        assert_eq!(report["ok"], true, "{report}");
        report["checks"]["replay"]["checked"].clone()
    };
    server.duel("d1").await;
    assert_eq!(replayed(&resume).await, 3);
    server.host.post("/v1/commands", create("Ann")).await.ok();
    assert_eq!(replayed(&resume).await, 1);
    assert_eq!(replayed(&json!({ "type": "audit", "stream": "duel/d1" })).await, 1);

    let both = json!({ "type": "audit", "stream": "duel/d1", "resume": true });
    server.host.post("/v1/jobs", both).await.fails(400, "invalid");
    Running::new().await.host.post("/v1/jobs", resume).await.fails(400, "invalid");
}

#[tokio::test]
async fn a_rebuild_reports_its_progress() {
    let server = Running::new().await;
    server.duel("d1").await;

    let job = finished(&server, json!({ "type": "rebuild", "name": "standings" })).await;
    assert_eq!(job["state"], "done");
    assert_eq!(job["progress"], json!({ "task": "standings", "done": 3, "total": 3 }));
    assert_eq!(finished(&server, json!({ "type": "rebuild" })).await["state"], "done");
    assert_eq!(column(&server.host.get("/v1/jobs").await.ok(), "name"), json!([null, "standings"]));
    assert_eq!(column(&server.host.get("/v1/projections").await.ok(), "lag"), json!([0, 0, 0, 0]));
}

#[tokio::test]
async fn a_mistaken_job_is_never_started() {
    let server = Running::new().await;
    for job in [
        json!({ "type": "rebuild", "name": "levles" }),
        json!({ "type": "rebuild", "nmae": "levels" }),
        json!({ "type": "audit", "head": "7" }),
        json!({ "type": "vacuum" }),
    ] {
        server.host.post("/v1/jobs", job).await.fails(400, "invalid");
    }
    assert_eq!(server.host.get("/v1/jobs").await.ok()["items"], json!([]));
}

static GATE: Mutex<()> = Mutex::new(());
static HAS_REACHED_GATE: AtomicBool = AtomicBool::new(false);
static IS_STUBBORN: AtomicBool = AtomicBool::new(false);

/// Waits at the gate, and then fails if it is told to.
struct Stubborn;

#[derive(serde::Serialize, serde::Deserialize)]
struct Nothing {
    id: String,
}

impl turnlog::Row for Nothing {
    const TABLE: turnlog::Table = turnlog::Table::new("nothing", &[turnlog::Column::text("id").key()]);
}

impl Projection for Stubborn {
    const NAME: &'static str = "stubborn";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Nothing>().on_any(|_, _| {
            HAS_REACHED_GATE.store(true, Ordering::SeqCst);
            drop(GATE.lock().unwrap_or_else(PoisonError::into_inner));
            if IS_STUBBORN.load(Ordering::SeqCst) { Err(ProjectionError::new("it will not")) } else { Ok(()) }
        });
    }
}

#[tokio::test]
#[expect(clippy::await_holding_lock, reason = "the lock holds up the job's own thread, and no task")]
async fn jobs_are_limited_and_can_be_cancelled_or_fail() {
    let builder = World::builder().rules::<turnlog::character::Rules>().projection::<Stubborn>().catch_up_every(None);
    let folder = tempfile::tempdir().unwrap();
    let world = builder.open(folder.path().join("world.db")).await.unwrap();
    let server = Running::on(world, |server| server.limits(patient_limits().jobs(1))).await;
    server.host.submit(create("ann")).await.ok();
    let rebuild = json!({ "type": "rebuild", "name": "stubborn" });

    let closed = GATE.lock().unwrap();
    let held = server.host.post("/v1/jobs", rebuild.clone()).await.ok();
    server.host.post("/v1/jobs", json!({ "type": "audit" })).await.fails(503, "overloaded");
    assert_eq!(server.host.post("/v1/jobs", rebuild.clone()).await.ok()["id"], held["id"], "it is running already");
    let path = format!("/v1/jobs/{}", held["id"].as_str().unwrap());
    until(async || HAS_REACHED_GATE.load(Ordering::SeqCst)).await;
    let told = server.host.send("DELETE", &path, "").await.ok();
    assert_eq!((&told["state"], &told["cancelling"]), (&json!("running"), &json!(true)));
    server.host.post("/v1/jobs", rebuild.clone()).await.fails(503, "overloaded");
    drop(closed);
    until(async || server.host.get(&path).await.ok()["state"] != "running").await;
    let ended = server.host.get(&path).await.ok();
    assert_eq!((&ended["state"], &ended["cancelling"]), (&json!("cancelled"), &json!(false)));
    IS_STUBBORN.store(true, Ordering::SeqCst);

    let failed = finished(&server, rebuild).await;
    assert_eq!((&failed["state"], &failed["error"]["code"]), (&json!("failed"), &json!("stalled")));
    assert!(server.host.get("/v1/tables/nothing").await.fails(500, "stalled").contains("it will not"));
}
