//! Each kind whose view has a schema gets a path of its own, so that its states have a type.

use schemars::SchemaGenerator;
use serde_json::{Value, json};
use turnlog::Catalog;

use super::operation;
use crate::http::Route;

pub(super) const STATE_PATH: &str = "/v1/streams/{kind}/{id}";

/// The path, and the operation.
pub(super) fn describe(
    route: &Route,
    kind: &str,
    catalog: &Catalog,
    generator: &mut SchemaGenerator,
) -> Option<(String, Value)> {
    let mut state = catalog.view_schema(kind, generator)?;
    let version = json!({ "type": "integer", "minimum": 0, "description": "How many events the stream has." });
    operation::add_properties(&mut state, [("version", version)], "version");
    let state = operation::define(format!("turnlog.state.{kind}"), state.into(), generator);
    Some((
        route.path.replace("{kind}", kind),
        operation::describe_one(route, ("kind", kind), state, catalog, generator),
    ))
}
