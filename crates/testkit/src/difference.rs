//! Readable failures.

use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;
use similar::TextDiff;

pub(crate) const ROLLED_AND_REFUSED: &str = "the rule rolled and then refused. A refusal is not stored, so its caller can \
roll again until the dice suit them: refuse first, or record the failure as an event. The refusal was";

#[track_caller]
pub(crate) fn or_fail<T>(result: Result<T, impl Display>, what: &str) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{what}: {error}"),
    }
}

#[track_caller]
pub(crate) fn to_json(value: &impl Serialize) -> Value {
    or_fail(serde_json::to_value(value), "the value does not serialize")
}

#[track_caller]
pub(crate) fn assert_same(what: &str, expected: &Value, actual: &Value) {
    if expected != actual {
        let (expected, actual) = (format!("{expected:#}\n"), format!("{actual:#}\n"));
        let lines = TextDiff::from_lines(&expected, &actual);
        panic!("{what} differ:\n{}", lines.unified_diff().context_radius(8).header("expected", "actual"));
    }
}

/// `actual` without the members that `expected` does not mention, at any depth.
pub(crate) fn trimmed_to(expected: &Value, actual: &Value) -> Value {
    match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) => expected
            .iter()
            .filter_map(|(name, value)| Some((name.clone(), trimmed_to(value, actual.get(name)?))))
            .collect(),
        (Value::Array(expected), Value::Array(actual)) => (actual.iter().enumerate())
            .map(|(index, item)| expected.get(index).map_or_else(|| item.clone(), |value| trimmed_to(value, item)))
            .collect(),
        _ => actual.clone(),
    }
}
