use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};
use turnlog::Catalog;

use super::plain;
use crate::{
    access::Audience,
    http::{Content, Parameter, Problem, Route},
};

pub(super) const SCHEMAS: &str = "#/components/schemas/";

const ERRORS: [(&str, &str); 2] = [
    (
        "4XX",
        "400 invalid, 401 no known token, 403 not for this token, 404 not found, 409 refused, 413 too large, 429 past its share",
    ),
    ("5XX", "500 failed, 503 overloaded or unavailable: try again after `Retry-After` seconds"),
];

pub(super) fn describe(route: &Route, catalog: &Catalog, generator: &mut SchemaGenerator) -> Value {
    let mut responses = Map::new();
    let mut respond = |status: &str, description: &str, body| {
        responses.insert(status.to_owned(), json!({ "description": description, "content": content(body, generator) }));
    };
    respond(route.status.as_str(), route.status.canonical_reason().unwrap_or_default(), route.response);
    for (status, description) in ERRORS {
        respond(status, description, Content::json::<Problem>());
    }

    let segments = route.path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
    let parameters: Vec<_> = (segments.map(|name| segment(name, catalog)))
        .chain(route.query.iter().map(|known| parameter(known, "query")))
        .chain(route.headers.iter().map(|known| parameter(known, "header")))
        .collect();

    let mut operation = Map::from_iter([
        ("operationId".to_owned(), route.name.into()),
        ("summary".to_owned(), route.summary.into()),
        ("description".to_owned(), format!("Needs {}.", route.audience.token()).into()),
        ("parameters".to_owned(), parameters.into()),
        ("responses".to_owned(), responses.into()),
    ]);
    if let Some(body) = route.request {
        operation.insert("requestBody".to_owned(), json!({ "required": true, "content": content(body, generator) }));
    }
    if route.audience == Audience::Open {
        operation.insert("security".to_owned(), json!([]));
    }
    operation.into()
}

/// The route with one value for one of its path's segments, for which it gives `answer`.
pub(super) fn describe_one(
    route: &Route,
    (segment, value): (&str, &str),
    answer: Value,
    catalog: &Catalog,
    generator: &mut SchemaGenerator,
) -> Value {
    let mut operation = describe(route, catalog, generator);
    if let Some(Value::Array(parameters)) = operation.get_mut("parameters") {
        parameters.retain(|parameter| parameter.get("name").is_some_and(|name| name != segment));
    }
    if let Some(name) = operation.get_mut("operationId") {
        *name = format!("{}_{value}", route.name).into();
    }
    if let Some(schema) = operation.pointer_mut("/responses/200/content/application~1json/schema") {
        *schema = answer;
    }
    operation
}

/// Gives a reference to `schema`.
pub(super) fn define(name: String, schema: Value, generator: &mut SchemaGenerator) -> Value {
    let reference = json!({ "$ref": format!("{SCHEMAS}{name}") });
    generator.definitions_mut().insert(name, schema);
    reference
}

pub(super) fn add_properties<'a>(
    schema: &mut Schema,
    added: impl IntoIterator<Item = (&'a str, Value)>,
    required: &str,
) {
    let fields = schema.ensure_object();
    if let Value::Object(properties) = fields.entry("properties").or_insert(json!({})) {
        properties.extend(added.into_iter().map(|(name, schema)| (name.to_owned(), schema)));
    }
    if let Value::Array(names) = fields.entry("required").or_insert(json!([])) {
        names.retain(|name| name != required);
        names.insert(0, required.into());
    }
}

fn content(body: Content, generator: &mut SchemaGenerator) -> Value {
    match body {
        Content::Json(describe) => {
            let mut schema = describe(generator);
            plain::reword(&mut schema);
            json!({ "application/json": { "schema": schema } })
        }
        Content::Text(media_type) => json!({ media_type: { "schema": { "type": "string" } } }),
    }
}

fn segment(name: &str, catalog: &Catalog) -> Value {
    let schema = match name {
        "kind" => json!({ "type": "string", "enum": catalog.kinds().collect::<Vec<_>>() }),
        _ => json!({ "type": "string", "minLength": 1 }),
    };
    json!({ "name": name, "in": "path", "required": true, "schema": schema })
}

fn parameter(known: &Parameter, place: &str) -> Value {
    let schema = if known.is_list() {
        json!({ "type": known.json_type, "items": { "type": "string" } })
    } else {
        json!({ "type": known.json_type })
    };
    json!({ "name": known.name, "in": place, "description": known.about, "schema": schema })
}
