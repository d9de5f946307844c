//! The OpenAPI document, made from the routes and from what the world was opened with.

mod commands;
mod operation;
mod tables;

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};
use turnlog::Catalog;

use self::commands::SCHEMAS;
pub(crate) use self::commands::any_command;
use crate::{api, http::Route};

pub(crate) fn document(catalog: &Catalog, routes: Vec<Route>) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = SCHEMAS.into());
    let mut generator = settings.into_generator();

    let mut paths = BTreeMap::<String, Map<String, Value>>::new();
    for route in routes {
        let operations = match route.path {
            api::TABLE_PATH => {
                catalog.tables().map(|table| tables::describe(&route, table, catalog, &mut generator)).collect()
            }
            path => vec![(path.to_owned(), operation::describe(&route, catalog, &mut generator))],
        };
        for (path, operation) in operations {
            paths.entry(path).or_default().insert(route.method.as_str().to_ascii_lowercase(), operation);
        }
    }
    let commands = commands::schemas(catalog, &mut generator);
    let mut schemas = generator.take_definitions(true);
    schemas.extend(commands);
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
