//! Who gets which signed receipt.

use serde_json::json;
use turnlog::{MatchReceipt, SigningKey};

use crate::{
    client::Client,
    dice,
    support::{Running, until},
};

const RECEIPT: &str = "/v1/streams/dice/m1/receipt";

async fn serve() -> Running {
    let world = dice::worlds().key(SigningKey::generate("arena").unwrap()).in_memory().await.unwrap();
    let server = Running::on(world, dice::with_staff).await;
    dice::set_up(&server).await;
    server
}

async fn finish(server: &Running) {
    server.host.submit(json!({ "type": "dice.call", "game": "m1", "seat": "north" })).await.ok();
}

#[tokio::test]
async fn each_caller_gets_a_receipt_with_their_own_secrets_and_nothing_of_other_streams() {
    let server = serve().await;
    finish(&server).await;
    let dice_in = async |client: &Client, query: &str| {
        let text = client.get(&format!("{RECEIPT}{query}")).await.text;
        text.parse::<MatchReceipt>().unwrap().verify(server.world.public_key()).unwrap();
        assert!(!text.contains("purse"), "{text}");
        ["die of p1", "die of p2"].map(|die| text.contains(die))
    };
    let north = server.bearing(&server.seat_token("dice/m1", "north").await);
    assert_eq!(dice_in(&north, "").await, [true, false]);
    assert_eq!(dice_in(&server.player("p2").await, "").await, [false, true]);
    assert_eq!(dice_in(&server.host, "?seat=south").await, [false, true]);
    assert_eq!(dice_in(&server.host, "").await, [false, false]);
    assert_eq!(dice_in(&server.viewer, "").await, [false, false]);

    for client in [&north, &server.viewer, &server.player("p1").await, &server.staff("s1", &["support"]).await] {
        client.get(&format!("{RECEIPT}?seat=south")).await.fails(403, "forbidden");
    }
    server.player("p3").await.get(RECEIPT).await.fails(403, "forbidden");
    server.host.get(&format!("{RECEIPT}?secrets=true")).await.fails(400, "invalid");
}

#[tokio::test]
async fn there_is_none_of_a_running_match_or_from_a_server_without_a_key() {
    serve().await.player("p1").await.get(RECEIPT).await.fails(409, "not_ended");
    let keyless = dice::serve().await;
    finish(&keyless).await;
    keyless.host.get(RECEIPT).await.fails(404, "no_key");
}

#[tokio::test]
async fn an_audit_job_holds_receipts_against_the_log() {
    let (server, other) = (serve().await, serve().await);
    finish(&server).await;
    let job = json!({ "type": "audit", "receipts": [server.host.get(RECEIPT).await.text] });
    for (server, faults) in [(&server, 0), (&other, 1)] {
        let path = format!("/v1/jobs/{}", server.host.post("/v1/jobs", job.clone()).await.json["id"].as_str().unwrap());
        until(async || server.host.get(&path).await.ok()["state"] == "done").await;
        let report = &server.host.get(&path).await.ok()["report"];
        assert_eq!((&report["checks"]["receipt"]["checked"], &report["fault_count"]), (&json!(1), &json!(faults)));
    }
    server.host.post("/v1/jobs", json!({ "type": "audit", "receipts": ["{}"] })).await.fails(400, "invalid");
}
