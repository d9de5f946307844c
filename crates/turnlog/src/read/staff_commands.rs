//! Which commands to offer a member of staff.

use std::iter;

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::{Catalog, CommandInfo, JsonCommand, Role};

/// What is tried wherever a text is needed. The first also reads as a number, and the second as a stream.
const TEXTS: [&str; 2] = ["1", "a/1"];

impl Catalog {
    /// The commands whose [senders](crate::Command::senders) name one of `roles`. This is for menus, and grants nothing.
    ///
    /// Senders may depend on a command's fields, so it asks one example of each, made from its schema. A command of which
    /// no valid example can be made is listed too.
    pub fn commands_offered_to(&self, roles: &[Role]) -> impl Iterator<Item = CommandInfo> {
        self.commands().filter(|&command| {
            let example = TEXTS.iter().find_map(|text| self.example_of(command, text));
            example.is_none_or(|example| example.request.command.names_any_of(roles))
        })
    }

    /// It has the required fields, and one more if it must, as where a command takes either of two.
    fn example_of(&self, command: CommandInfo, text: &str) -> Option<JsonCommand> {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = match command.schema(&mut settings.into_generator()) {
            Some(schema) => schema.to_value(),
            None => json!({ "required": command.fields() }),
        };
        iter::once(None).chain(command.fields().iter().copied().map(Some)).find_map(|extra| {
            let mut fields = fields_of(&schema, extra, text);
            fields.insert("type".to_owned(), command.name().into());
            self.parse(Value::Object(fields).to_string()).ok()
        })
    }
}

fn fields_of(schema: &Value, extra: Option<&str>, text: &str) -> Map<String, Value> {
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let field = |name: &str| {
        let own = schema.get("properties").and_then(|all| all.get(name));
        (name.to_owned(), value_of(own.unwrap_or(&Value::Null), text))
    };
    required.chain(extra).map(field).collect()
}

fn value_of(schema: &Value, text: &str) -> Value {
    let first_of = |paths: &[&str]| paths.iter().find_map(|path| schema.pointer(path));
    if let Some(value) = first_of(&["/const", "/enum/0", "/examples/0"]) {
        return value.clone();
    }
    if let Some(inner) = first_of(&["/oneOf/0", "/anyOf/0", "/allOf/0"]) {
        return value_of(inner, text);
    }
    match first_of(&["/type/0", "/type"]).and_then(Value::as_str) {
        Some("object") => fields_of(schema, None, text).into(),
        Some("array") => Value::Array(Vec::new()),
        Some("boolean") => false.into(),
        Some("integer" | "number") => schema.get("minimum").and_then(Value::as_i64).unwrap_or(1).into(),
        _ => text.into(),
    }
}
