//! A schema for each command, under its type, and one for any of them.

use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};
use turnlog::{Accepted, Actor, Catalog, CommandInfo, Key};

use super::operation::{SCHEMAS, add_properties, define};

/// No Rust type has a dot in its name, so this cannot be a game's own schema.
const ANY_COMMAND: &str = "turnlog.Command";

/// Stands for the commands of whatever world the document is made for.
pub(crate) fn any_command(_: &mut SchemaGenerator) -> Schema {
    Schema::new_ref(format!("{SCHEMAS}{ANY_COMMAND}"))
}

/// What a command that is not refused gives, whether it was sent or only tried.
pub(crate) fn command_result(generator: &mut SchemaGenerator) -> Schema {
    let tried = json!({
        "type": "object",
        "description": "A dry run of a command that would be accepted.",
        "required": ["status"],
        "properties": { "status": { "type": "string", "const": "would_accept" } },
    });
    let tried = define("turnlog.WouldAccept".to_owned(), tried, generator);
    json_schema!({ "oneOf": [generator.subschema_for::<Accepted>(), tried] })
}

pub(super) fn schemas(catalog: &Catalog, generator: &mut SchemaGenerator) -> Map<String, Value> {
    let mut schemas: Map<_, _> =
        catalog.commands().map(|command| (command.name().to_owned(), schema(command, generator).into())).collect();
    let mapping: Map<_, _> = schemas.keys().map(|name| (name.clone(), format!("{SCHEMAS}{name}").into())).collect();
    let choices: Vec<_> = mapping.values().map(|path| json!({ "$ref": path })).collect();
    let any = if choices.is_empty() {
        json!({ "not": {} })
    } else {
        json!({ "oneOf": choices, "discriminator": { "propertyName": "type", "mapping": mapping } })
    };
    schemas.insert(ANY_COMMAND.to_owned(), any);
    schemas
}

fn schema(command: CommandInfo, generator: &mut SchemaGenerator) -> Schema {
    let mut schema = command.schema(generator).unwrap_or_else(|| names_only(command));
    let envelope = [
        ("type", json!({ "type": "string", "const": command.name() })),
        ("key", generator.subschema_for::<Key>().into()),
        ("actor", generator.subschema_for::<Actor>().into()),
        ("meta", json!({ "type": "object", "description": "The caller's own data, which rules never see." })),
        (
            "expect",
            json!({
                "type": "object",
                "description": "The versions that streams must be at, as in `{\"game/g1\": 7}`.",
                "additionalProperties": { "type": "integer", "minimum": 0 },
            }),
        ),
    ];
    add_properties(&mut schema, envelope, "type");
    schema
}

/// For a command that was registered without a schema.
fn names_only(command: CommandInfo) -> Schema {
    let properties: Map<_, _> = command.fields().iter().map(|&field| (field.to_owned(), json!({}))).collect();
    json_schema!({ "type": "object", "properties": properties, "additionalProperties": false })
}
