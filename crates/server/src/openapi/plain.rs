//! Rewrites the schemas that `schemars` makes into forms that client generators understand.

use std::mem;

use schemars::{Schema, json_schema, transform::transform_subschemas};
use serde_json::{Value, json};

/// Rewrites `schema` and all within it.
pub(super) fn reword(schema: &mut Schema) {
    list_constants(schema);
    // Some generators take a field with a default for one that is always there, and demand it of a request.
    if let Some(default) = schema.remove("default").filter(|default| !default.is_null()) {
        describe_further(schema, &format!("By default `{default}`."));
    }
    // Some take an object without properties for one that must be empty.
    let is_object =
        |types: &Value| types == "object" || types.as_array().is_some_and(|types| types.contains(&"object".into()));
    if schema.get("type").is_some_and(is_object) && schema.get("properties").is_none() {
        schema.ensure_object().entry("additionalProperties").or_insert(true.into());
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for property in properties.values_mut() {
            if *property == true {
                *property = json!({});
            }
        }
    }
    transform_subschemas(&mut reword, schema);
}

/// Turns a `oneOf` of constants, which `schemars` makes of an enum with documented variants, into a plain `enum`.
fn list_constants(schema: &mut Schema) {
    let Some(Value::Array(variants)) = schema.get("oneOf") else { return };
    let (mut constants, mut meanings) = (Vec::new(), Vec::new());
    for variant in variants {
        match (variant.get("const"), variant.get("enum")) {
            (Some(Value::String(name)), _) => {
                constants.push(name.as_str().into());
                if let Some(about) = variant.get("description").and_then(Value::as_str) {
                    meanings.push(format!("- `{name}`: {about}"));
                }
            }
            (_, Some(Value::Array(names))) if names.iter().all(Value::is_string) => constants.extend_from_slice(names),
            _ => return,
        }
    }
    schema.remove("oneOf");
    schema.insert("type".to_owned(), "string".into());
    schema.insert("enum".to_owned(), constants.into());
    describe_further(schema, &meanings.join("\n"));
}

fn describe_further(schema: &mut Schema, more: &str) {
    let so_far = schema.get("description").and_then(Value::as_str).unwrap_or_default();
    schema.insert("description".to_owned(), format!("{so_far}\n\n{more}").trim().into());
}

/// In an answer, a secret is null for those who may not see it, and a personal value once it is erased.
pub(super) fn allow_hidden_secrets(schema: &mut Schema) {
    transform_subschemas(&mut allow_hidden_secrets, schema);
    let marks: Vec<_> = ["x-secret", "x-personal"].into_iter().filter(|mark| schema.remove(*mark).is_some()).collect();
    if !marks.is_empty() {
        let (description, shown) = (schema.remove("description"), mem::take(schema));
        *schema = json_schema!({ "anyOf": [shown, { "type": "null" }] });
        for mark in marks {
            schema.insert(mark.to_owned(), true.into());
        }
        if let Some(text) = description {
            schema.insert("description".to_owned(), text);
        }
    }
}
