use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{routes::ROUTES, support::Running};

/// Fails unless every `$ref` within `part` leads somewhere in `document`.
pub(crate) fn assert_references_resolve(document: &Value, part: &Value) {
    if let Some(reference) = part["$ref"].as_str() {
        assert!(document.pointer(&reference[1..]).is_some(), "{reference} leads nowhere");
    }
    let children = part.as_object().into_iter().flat_map(|fields| fields.values());
    children.chain(part.as_array().into_iter().flatten()).for_each(|child| assert_references_resolve(document, child));
}

#[tokio::test]
async fn the_document_holds_every_route_and_no_other() {
    let server = Running::new().await;
    let document = server.viewer.get("/openapi.json").await.ok();

    let mut documented = BTreeSet::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        documented.extend(operations.as_object().unwrap().keys().map(|method| (method.to_uppercase(), path.as_str())));
    }
    let typed_states: Vec<_> =
        server.world.catalog().kinds().map(|kind| format!("/v1/streams/{kind}/{{id}}")).collect();
    let routes = ROUTES.iter().map(|&(_, method, path, _)| (method.to_owned(), path));
    assert_eq!(documented, routes.chain(typed_states.iter().map(|path| ("GET".to_owned(), path.as_str()))).collect());
    assert_references_resolve(&document, &document);
}

#[tokio::test]
async fn each_command_has_a_schema_with_its_fields_and_the_envelope() {
    let server = Running::new().await;
    let schemas = &server.viewer.get("/openapi.json").await.ok()["components"]["schemas"];

    for command in server.world.catalog().commands() {
        let properties = &schemas[command.name()]["properties"];
        assert_eq!(properties["type"]["const"], command.name());
        for field in command.fields().iter().chain(&["key", "actor", "meta", "expect"]) {
            assert!(properties[field].as_object().is_some_and(|schema| !schema.is_empty()), "{command:?}: {field}");
        }
        assert!(schemas["turnlog.Command"]["discriminator"]["mapping"][command.name()].is_string());
    }
    assert_eq!(schemas["duel.choose"]["required"], json!(["type", "duel", "side", "decision"]));
}

#[tokio::test]
async fn schemas_are_worded_as_generators_need_them() {
    let server = Running::new().await;
    let schemas = &server.viewer.get("/openapi.json").await.ok()["components"]["schemas"];

    assert_eq!(schemas["Side"]["enum"], json!(["attacker", "defender"]));
    assert_eq!(schemas["duel.play"]["properties"]["meta"]["additionalProperties"], true);
    assert!(!schemas.to_string().contains(r#""default":"#));
    assert_eq!(schemas["turnlog.state.duel"]["required"][0], "version");
    assert_eq!(schemas["LevelValue"]["anyOf"][1]["type"], "integer");
}
