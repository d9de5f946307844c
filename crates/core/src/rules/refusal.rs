use std::{error::Error, fmt};

use serde::Serialize;
use serde_json::Value;

/// The refusal of any rule set, for commands that came as JSON.
#[derive(Debug)]
pub struct AnyRefusal {
    code: String,
    refusal: Box<dyn Error + Send + Sync>,
}

impl AnyRefusal {
    /// Forgets the type of a rule set's refusal.
    pub fn new(refusal: impl Error + Serialize + Send + Sync + 'static) -> Self {
        let variant = match serde_json::to_value(&refusal) {
            Ok(Value::String(variant)) => Some(variant),
            Ok(Value::Object(tagged)) if tagged.len() == 1 => tagged.into_iter().next().map(|(variant, _)| variant),
            _ => None,
        };
        Self { code: variant.unwrap_or_else(|| "refused".to_owned()), refusal: Box::new(refusal) }
    }

    /// The variant's name, such as `name_taken`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The typed refusal, if it is an `R`.
    pub fn downcast<R: Error + 'static>(self) -> Result<R, Self> {
        self.refusal.downcast().map(|refusal| *refusal).map_err(|refusal| Self { code: self.code, refusal })
    }
}

impl fmt::Display for AnyRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.refusal.fmt(f)
    }
}

impl Error for AnyRefusal {}
