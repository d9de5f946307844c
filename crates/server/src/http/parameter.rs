//! The parameters that a route takes, and the reading of a query string by them.

use std::collections::BTreeMap;

use super::Problem;

/// A parameter in the query string, or a header.
#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    /// A final `*` stands for any ending.
    pub(crate) name: &'static str,
    pub(crate) json_type: &'static str,
    pub(crate) about: &'static str,
}

impl Parameter {
    pub(crate) const fn text(name: &'static str, about: &'static str) -> Self {
        Self { name, json_type: "string", about }
    }

    pub(crate) const fn integer(name: &'static str, about: &'static str) -> Self {
        Self { name, json_type: "integer", about }
    }

    pub(crate) const fn flag(name: &'static str, about: &'static str) -> Self {
        Self { name, json_type: "boolean", about }
    }

    fn is_called(&self, name: &str) -> bool {
        match self.name.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => self.name == name,
        }
    }
}

/// A misspelt parameter is an error, since ignoring it would answer another question than was asked.
pub(super) fn read_query(text: &str, parameters: &[Parameter]) -> Result<BTreeMap<String, String>, Problem> {
    let mut query = BTreeMap::new();
    for (name, value) in form_urlencoded::parse(text.as_bytes()) {
        if !parameters.iter().any(|known| known.is_called(&name)) {
            let known: Vec<_> = parameters.iter().map(|known| known.name).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return Err(Problem::invalid(format!("unknown parameter {name:?}; this route takes {known}")));
        }
        if query.insert(name.to_string(), value.into_owned()).is_some() {
            return Err(Problem::invalid(format!("the parameter {name:?} is given twice")));
        }
    }
    Ok(query)
}
