use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;
use turnlog_core::erased::handles_in;
use turnlog_runtime::{Entry, PersonalValue};

use crate::{Error, PlayerId, Position, Timestamp, World};

impl World {
    /// Every [`Personal`](crate::Personal) value that is kept of `player`, oldest first, secret ones too.
    pub async fn personal(&self, player: &PlayerId) -> Result<Vec<KeptValue>, Error> {
        let player = player.clone();
        let kept = self.read(move |engine| engine.personal_of(&player)).await?;
        Ok(kept.into_iter().map(|(value, entry)| KeptValue::new(value, &entry)).collect())
    }
}

/// A personal value, with the command that brought it.
#[derive(Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct KeptValue {
    /// The command's entry.
    pub position: Position,
    /// The time of that entry.
    pub time: Timestamp,
    /// The command's type, such as `player.register`.
    pub command: String,
    /// Where it stands in the command, such as `name` or `address.lines.0`.
    pub field: String,
    /// The value.
    pub value: Value,
}

impl KeptValue {
    /// A damaged value is still the player's, so it is given as text.
    fn new(kept: PersonalValue, entry: &Entry) -> Self {
        let command = serde_json::from_str(&entry.command).unwrap_or_default();
        Self {
            position: kept.position,
            time: entry.time.parse().unwrap_or_default(),
            command: entry.command_type().to_owned(),
            field: path_to(&kept, &command).unwrap_or_default(),
            value: serde_json::from_str(&kept.value).unwrap_or(Value::String(kept.value)),
        }
    }
}

fn path_to(kept: &PersonalValue, json: &Value) -> Option<String> {
    let within = |name: &dyn fmt::Display, part| {
        path_to(kept, part).map(|rest| if rest.is_empty() { name.to_string() } else { format!("{name}.{rest}") })
    };
    match json {
        Value::Object(members) => members.iter().find_map(|(name, member)| within(name, member)),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| within(&index, item)),
        _ => {
            let handle = handles_in(&json.to_string()).next()?;
            ((handle.position, handle.ordinal) == (kept.position, kept.ordinal)).then(String::new)
        }
    }
}

/// Leaves out the value.
impl fmt::Debug for KeptValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeptValue(`{}` of `{}` at {})", self.field, self.command, self.position)
    }
}
