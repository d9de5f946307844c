//! The table of what each release's rules can say.

use turnlog_runtime::{Vocabulary, store::Stored};

use crate::{
    database::Insert,
    transaction::Sql,
    value::{
        SqlType::{Integer, Text},
        Value,
    },
};

/// One that is damaged counts as missing.
pub(crate) fn find(sql: &Sql<'_>, rule_set: &str, version: u32) -> Stored<Option<Vocabulary>> {
    let select = ("vocabulary", "WHERE rule_set = $1 AND version = $2");
    let mut found = sql.collect_from("vocabularies", select, &[rule_set.into(), version.into()], |row| row.text(0))?;
    let found = found.pop().and_then(|json| serde_json::from_str::<Vocabulary>(&json).ok());
    Ok(found.filter(|found| found.rule_set == rule_set && found.version == version))
}

pub(crate) fn save(sql: &Sql<'_>, vocabularies: &[Vocabulary]) -> Stored<()> {
    let texts: Vec<_> = vocabularies.iter().map(|one| serde_json::to_string(one).unwrap_or_default()).collect();
    let mut values: Vec<Value<'_>> = Vec::new();
    for (Vocabulary { rule_set, version, .. }, text) in vocabularies.iter().zip(&texts) {
        values.extend::<[Value<'_>; 3]>([rule_set.into(), (*version).into(), text.into()]);
    }
    let (columns, replacing) =
        (&[("rule_set", Text), ("version", Integer), ("vocabulary", Text)], &["rule_set", "version"]);
    sql.session.insert(&Insert { table: "vocabularies", columns, replacing, values: &values })
}
