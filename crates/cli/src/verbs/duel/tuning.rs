//! The option `--tuning`.

use clap::Args;
use serde_json::Value;
use turnlog::{Invalid, duel::Tuning};

#[derive(Debug, Args)]
pub(super) struct Tuned {
    /// The numbers to fight by, as in health=200,decide_first=true or as a JSON object
    #[arg(long, value_name = "FIELD=VALUE,…", value_parser = parse_tuning)]
    pub(super) tuning: Option<Tuning>,
}

fn parse_tuning(text: &str) -> Result<Tuning, Invalid> {
    if text.trim_start().starts_with('{') {
        return turnlog::from_json(text);
    }
    // Put together as text, so that a field which is given twice is still noticed.
    let field = |pair: &str| {
        let (name, value) = pair.split_once('=').ok_or_else(|| Invalid::new("write FIELD=VALUE, as in health=200"))?;
        let value = value.to_ascii_lowercase().parse().unwrap_or_else(|_| Value::from(value.trim()));
        Ok(format!("{}:{value}", Value::from(name.trim())))
    };
    let fields = text.split(',').map(field).collect::<Result<Vec<_>, Invalid>>()?;
    turnlog::from_json(format!("{{{}}}", fields.join(",")))
}
