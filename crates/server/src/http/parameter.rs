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

    /// One that may be given several times. Read it with [`Call::list`](super::Call::list).
    pub(crate) const fn list(name: &'static str, about: &'static str) -> Self {
        Self { name, json_type: "array", about }
    }

    pub(crate) fn is_list(&self) -> bool {
        self.json_type == "array"
    }

    /// Takes the spellings that a command's fields take, such as `54.0` and `True`. The handler rejects what is left.
    fn clean(&self, value: &str) -> String {
        let quoted = serde_json::Value::from(value).to_string();
        let clean = match self.json_type {
            "integer" => turnlog::from_json::<u64>(quoted).ok().map(|number| number.to_string()),
            "boolean" => turnlog::from_json::<bool>(quoted).ok().map(|flag| flag.to_string()),
            _ => None,
        };
        clean.unwrap_or_else(|| value.to_owned())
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
        let Some(parameter) = parameters.iter().find(|known| known.is_called(&name)) else {
            let known: Vec<_> = parameters.iter().map(|known| known.name).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return Err(Problem::invalid(format!("unknown parameter {name:?}; this route takes {known}")));
        };
        // An empty value counts as left out, since clients write an unset string so. Only a filter on a column can mean
        // the empty text.
        if value.is_empty() && !parameter.name.ends_with('*') {
            continue;
        }
        if query.insert(name.to_string(), parameter.clean(&value)).is_some() && !parameter.is_list() {
            return Err(Problem::invalid(format!("the parameter {name:?} is given twice")));
        }
    }
    Ok(query)
}
