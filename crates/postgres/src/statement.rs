//! Statements on their way to the server, and rows on their way back.

use std::error::Error;

use bytes::BytesMut;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use turnlog_sql::{Cells, Insert, SqlType, Value};

type Encoded<T> = Result<T, Box<dyn Error + Sync + Send>>;

/// It owns its parameters, so that it can wait for the next round trip.
pub(crate) struct Statement {
    pub(crate) sql: String,
    /// Nothing for a script: any number of statements, whose rows are ignored.
    pub(crate) parameters: Option<Vec<(Parameter, Type)>>,
}

/// A value in the protocol's binary form, or NULL.
#[derive(Debug)]
pub(crate) struct Parameter(Option<Vec<u8>>);

impl Statement {
    pub(crate) fn script(sql: impl Into<String>) -> Self {
        Self { sql: sql.into(), parameters: None }
    }

    pub(crate) fn new(sql: impl Into<String>, values: &[Value<'_>]) -> Self {
        let parameter = |value: &Value<'_>| {
            let value_type = match value {
                Value::Null => Type::UNKNOWN,
                Value::Boolean(_) => Type::BOOL,
                Value::Integer(_) => Type::INT8,
                Value::Text(_) => Type::TEXT,
                Value::Bytes(_) => Type::BYTEA,
            };
            (Parameter(with_bytes(value, |bytes| bytes.map(<[u8]>::to_vec))), value_type)
        };
        Self { sql: sql.into(), parameters: Some(values.iter().map(parameter).collect()) }
    }

    /// One statement for any number of rows, with an array for each column.
    pub(crate) fn insert(rows: &Insert<'_>) -> Self {
        let width = rows.columns.len();
        let arrays: Vec<_> = (1..=width).map(|number| format!("unnest(${number})")).collect();
        let mut sql = format!("INSERT INTO {} ({}) SELECT {}", rows.table, rows.column_list(), arrays.join(", "));
        if !rows.replacing.is_empty() {
            let others = rows.columns.iter().filter(|(name, _)| !rows.replacing.contains(name));
            let changes: Vec<_> = others.map(|(name, _)| format!(r#""{name}" = excluded."{name}""#)).collect();
            let action =
                if changes.is_empty() { "NOTHING".to_owned() } else { format!("UPDATE SET {}", changes.join(", ")) };
            sql += &format!(r#" ON CONFLICT ("{}") DO {action}"#, rows.replacing.join(r#"", ""#));
        }
        let column = |(index, &(_, sql_type))| array(sql_type, rows.values.iter().skip(index).step_by(width));
        Self { sql, parameters: Some(rows.columns.iter().enumerate().map(column).collect()) }
    }

    pub(crate) fn bytes(&self) -> usize {
        let values = self.parameters.iter().flatten().filter_map(|(Parameter(bytes), _)| bytes.as_ref());
        self.sql.len() + values.map(Vec::len).sum::<usize>()
    }
}

fn with_bytes<T>(value: &Value<'_>, take: impl FnOnce(Option<&[u8]>) -> T) -> T {
    match *value {
        Value::Null => take(None),
        Value::Boolean(value) => take(Some(&[value.into()])),
        Value::Integer(number) => take(Some(&number.to_be_bytes())),
        Value::Text(text) => take(Some(text.as_bytes())),
        Value::Bytes(bytes) => take(Some(bytes)),
    }
}

fn array<'a>(sql_type: SqlType, values: impl ExactSizeIterator<Item = &'a Value<'a>>) -> (Parameter, Type) {
    let (element_type, array_type) = match sql_type {
        SqlType::Text => (Type::TEXT, Type::TEXT_ARRAY),
        SqlType::Integer => (Type::INT8, Type::INT8_ARRAY),
        SqlType::Boolean => (Type::BOOL, Type::BOOL_ARRAY),
        SqlType::Bytes => (Type::BYTEA, Type::BYTEA_ARRAY),
    };
    // The server refuses a length that is too great.
    let length = |length: usize| u32::try_from(length).unwrap_or(u32::MAX - 1);
    let (dimensions, may_hold_nulls, first_index) = (1, 1, 1);
    let header = [dimensions, may_hold_nulls, element_type.oid(), length(values.len()), first_index];
    let mut array = header.map(u32::to_be_bytes).concat();
    for value in values {
        with_bytes(value, |bytes| {
            array.extend_from_slice(&bytes.map_or(u32::MAX, |bytes| length(bytes.len())).to_be_bytes());
            array.extend_from_slice(bytes.unwrap_or_default());
        });
    }
    (Parameter(Some(array)), array_type)
}

impl ToSql for Parameter {
    fn to_sql(&self, _: &Type, out: &mut BytesMut) -> Encoded<IsNull> {
        let Some(bytes) = &self.0 else { return Ok(IsNull::Yes) };
        out.extend_from_slice(bytes);
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

pub(crate) struct Row(pub(crate) tokio_postgres::Row);

struct Field<'a>(Value<'a>);

impl<'a> FromSql<'a> for Field<'a> {
    fn from_sql(field_type: &Type, bytes: &'a [u8]) -> Encoded<Self> {
        Ok(Self(match *field_type {
            Type::INT8 => Value::Integer(i64::from_sql(field_type, bytes)?),
            Type::INT4 => Value::Integer(i32::from_sql(field_type, bytes)?.into()),
            Type::BOOL => Value::Boolean(bool::from_sql(field_type, bytes)?),
            Type::TEXT | Type::NAME => str::from_utf8(bytes).map_or(Value::Bytes(bytes), Value::Text),
            _ => Value::Bytes(bytes),
        }))
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

impl Cells for Row {
    fn get(&self, column: usize) -> Value<'_> {
        self.0.try_get::<_, Option<Field<'_>>>(column).ok().flatten().map_or(Value::Null, |Field(value)| value)
    }
}
