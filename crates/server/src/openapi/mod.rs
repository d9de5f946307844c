//! The OpenAPI document, made from the routes and from what the world was opened with.

mod commands;
mod documents;
mod operation;
mod plain;
mod states;
mod tables;

use std::collections::BTreeMap;

use schemars::{Schema, generate::SchemaSettings};
use serde_json::{Map, Value, json};
use turnlog::{Catalog, Table};

use self::operation::SCHEMAS;
pub(crate) use self::{
    commands::{any_command, command_result},
    documents::Documents,
};
use crate::api;

pub(crate) fn document(catalog: &Catalog, tables: &[Table], takes_guests: bool) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = SCHEMAS.into());
    let mut generator = settings.into_generator();

    let mut paths = BTreeMap::<String, Map<String, Value>>::new();
    for route in api::routes(catalog, takes_guests) {
        let mut operations = Vec::new();
        match route.path {
            api::TABLE_PATH => {
                operations.extend(tables.iter().map(|&table| tables::describe(&route, table, catalog, &mut generator)));
            }
            path => operations.push((path.to_owned(), operation::describe(&route, catalog, &mut generator))),
        }
        if route.path == states::STATE_PATH {
            operations
                .extend(catalog.kinds().filter_map(|kind| states::describe(&route, kind, catalog, &mut generator)));
        }
        for (path, operation) in operations {
            paths.entry(path).or_default().insert(route.method.as_str().to_ascii_lowercase(), operation);
        }
    }
    let commands = commands::schemas(catalog, &mut generator);
    let mut schemas = generator.take_definitions(true);
    each_schema(&mut schemas, plain::allow_hidden_secrets);
    schemas.extend(commands);
    each_schema(&mut schemas, plain::reword);
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "turnlog",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Commands, states, events and read models of one world.",
        },
        "servers": [{ "url": "/" }],
        "security": [{ "bearer": [] }],
        "paths": paths,
        "components": { "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } }, "schemas": schemas },
    })
}

fn each_schema(schemas: &mut Map<String, Value>, change: fn(&mut Schema)) {
    for value in schemas.values_mut() {
        if let Ok(schema) = <&mut Schema>::try_from(value) {
            change(schema);
        }
    }
}
