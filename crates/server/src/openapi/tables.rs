//! Each table gets a path of its own, so that its filters and rows have types.

use schemars::SchemaGenerator;
use serde_json::{Map, Value, json};
use turnlog::{Catalog, Column, Table};

use super::operation;
use crate::{api::FILTER_PREFIX, http::Route};

/// The path, and the operation.
pub(super) fn describe(
    route: &Route,
    table: Table,
    catalog: &Catalog,
    generator: &mut SchemaGenerator,
) -> (String, Value) {
    let mut plain = route.clone();
    plain.path = "";
    plain.query.retain(|parameter| !parameter.name.starts_with(FILTER_PREFIX));
    let mut operation = operation::describe(&plain, catalog, generator);

    if let Some(Value::Array(parameters)) = operation.get_mut("parameters") {
        parameters.extend(table.columns().iter().map(filter));
    }
    if let Some(name) = operation.get_mut("operationId") {
        *name = format!("{}_{}", route.name, table.name()).into();
    }
    if let Some(schema) = operation.pointer_mut("/responses/200/content/application~1json/schema") {
        *schema = page(table);
    }
    (route.path.replace("{table}", table.name()), operation)
}

fn json_type(column: &Column) -> Option<&'static str> {
    match column.type_name() {
        "text" => Some("string"),
        "json" => None,
        same => Some(same),
    }
}

fn filter(column: &Column) -> Value {
    json!({
        "name": format!("{FILTER_PREFIX}{}", column.name()),
        "in": "query",
        "description": format!("Only rows whose `{}` holds this value.", column.name()),
        "schema": { "type": json_type(column).unwrap_or("string") },
    })
}

fn page(table: Table) -> Value {
    let cell = |column: &Column| match json_type(column) {
        Some(json_type) if column.is_key() => json!({ "type": json_type }),
        Some(json_type) => json!({ "type": [json_type, "null"] }),
        None => json!({}),
    };
    let cells: Map<_, _> = table.columns().iter().map(|column| (column.name().to_owned(), cell(column))).collect();
    json!({
        "type": "object",
        "required": ["items", "next"],
        "properties": {
            "items": { "type": "array", "items": { "type": "object", "properties": cells } },
            "next": { "type": ["integer", "null"], "description": "The `offset` of the next page, if there is one." },
        },
    })
}
