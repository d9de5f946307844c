//! Each table gets a path of its own, so that its filters and rows have types.

use schemars::SchemaGenerator;
use serde_json::{Map, Value, json};
use turnlog::{Catalog, Column, Table};

use super::operation;
use crate::{
    api::{COMPARISONS, FILTER_PREFIX, RANK_PREFIX},
    http::Route,
};

/// The path, and the operation.
pub(super) fn describe(
    route: &Route,
    table: Table,
    catalog: &Catalog,
    generator: &mut SchemaGenerator,
) -> (String, Value) {
    let path = route.path.replace("{table}", table.name());
    let row = catalog.row_schema(table.name(), generator).map_or_else(|| row_by_columns(table), Value::from);
    let row = operation::define(format!("turnlog.row.{}", table.name()), row, generator);
    let mut operation = operation::describe_one(route, ("table", table.name()), page(&row), catalog, generator);

    if let Some(Value::Array(parameters)) = operation.get_mut("parameters") {
        parameters
            .retain(|parameter| parameter.get("name").and_then(Value::as_str).is_some_and(|name| !name.ends_with('*')));
        parameters.extend(table.columns().iter().flat_map(parameters_for));
    }
    (path, operation)
}

fn json_type(column: &Column) -> Option<&'static str> {
    match column.type_name() {
        "text" => Some("string"),
        "json" => None,
        same => Some(same),
    }
}

fn parameters_for(column: &Column) -> Vec<Value> {
    let (name, schema) = (column.name(), json!({ "type": json_type(column).unwrap_or("string") }));
    let parameter = |name, about| json!({ "name": name, "in": "query", "description": about, "schema": schema });
    let mut parameters = Vec::new();
    for comparison in &COMPARISONS {
        let about = format!("Only rows whose `{name}` {}.", comparison.words);
        parameters.push(parameter(format!("{FILTER_PREFIX}{name}{}", comparison.ending), about));
    }
    if column.is_key() {
        let about = format!("Adds the `rank` and the `row` whose key has this `{name}`.");
        parameters.push(parameter(format!("{RANK_PREFIX}{name}"), about));
    }
    parameters
}

/// For a table that was declared without a schema.
fn row_by_columns(table: Table) -> Value {
    let cell = |column: &Column| match json_type(column) {
        Some(json_type) if column.is_key() => json!({ "type": json_type }),
        Some(json_type) => json!({ "type": [json_type, "null"] }),
        None => json!({}),
    };
    let cells: Map<_, _> = table.columns().iter().map(|column| (column.name().to_owned(), cell(column))).collect();
    json!({ "type": "object", "properties": cells })
}

fn page(row: &Value) -> Value {
    json!({
        "type": "object",
        "required": ["items", "next", "cursor"],
        "properties": {
            "items": { "type": "array", "items": row },
            "next": {
                "type": ["integer", "null"],
                "description": "The `offset` of the next page, if there is one and this one was not asked for by cursor.",
            },
            "cursor": { "type": ["string", "null"], "description": "The `cursor` of the next page, if there is one." },
            "count": { "type": "integer", "description": "How many rows meet the filters." },
            "rank": { "type": ["integer", "null"], "description": "Where `row` stands among them, from 1." },
            "row": { "anyOf": [row, { "type": "null" }], "description": "The row whose rank was asked for, if it is among them." },
        },
    })
}
