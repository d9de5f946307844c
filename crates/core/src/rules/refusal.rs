use std::{error::Error, fmt};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    RuleSet,
    personal::{with_nulls, with_stand_ins},
    values::secret::concealed,
};

/// The refusal of any rule set, for commands that came as JSON.
#[derive(Debug)]
pub struct AnyRefusal {
    code: String,
    details: Option<Box<Map<String, Value>>>,
    refusal: Box<dyn Error + Send + Sync>,
}

impl AnyRefusal {
    /// Forgets the type of a rule set's refusal. It has no [details](AnyRefusal::details).
    pub fn new(refusal: impl Error + Serialize + Send + Sync + 'static) -> Self {
        Self { details: None, ..Self::with_details(refusal) }
    }

    pub(crate) fn of<R: RuleSet>(refusal: R::Refusal) -> Self {
        if R::REFUSAL_DETAILS { Self::with_details(refusal) } else { Self::new(refusal) }
    }

    fn with_details(refusal: impl Error + Serialize + Send + Sync + 'static) -> Self {
        let variant = match concealed(|| serde_json::to_value(&refusal)).map(with_nulls) {
            Ok(Value::String(variant)) => Some((variant, Value::Object(Map::new()))),
            Ok(Value::Object(tagged)) if tagged.len() == 1 => tagged.into_iter().next(),
            _ => None,
        };
        let (code, details) = match variant {
            Some((code, Value::Object(fields))) => (code, fields),
            Some((code, unnamed)) => (code, Map::from_iter([("value".to_owned(), unnamed)])),
            None => ("refused".to_owned(), Map::new()),
        };
        Self { code, details: Some(Box::new(details)), refusal: Box::new(refusal) }
    }

    /// The variant's name, such as `name_taken`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The variant's fields without secrets, if its rule set [gives them](RuleSet::REFUSAL_DETAILS). What a variant holds
    /// without a name is called `value`.
    pub fn details(&self) -> Option<&Map<String, Value>> {
        self.details.as_deref()
    }

    /// The typed refusal, if it is an `R`.
    pub fn downcast<R: Error + 'static>(self) -> Result<R, Self> {
        let Self { code, details, refusal } = self;
        refusal.downcast().map(|refusal| *refusal).map_err(|refusal| Self { code, details, refusal })
    }
}

impl fmt::Display for AnyRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&with_stand_ins(self.refusal.to_string()))
    }
}

impl Error for AnyRefusal {}
