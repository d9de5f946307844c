use std::fmt;

/// Input that is no command, or a value outside its range. Nothing was changed because of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invalid {
    line: Option<u64>,
    field: Option<String>,
    cause: String,
    too_large: bool,
}

impl Invalid {
    /// Says what is wrong and what is allowed instead.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, field: None, cause: cause.to_string(), too_large: false }
    }

    /// Like [`Invalid::new`], for input that is past a limit of size or nesting.
    pub fn too_large(cause: impl fmt::Display) -> Self {
        Self { too_large: true, ..Self::new(cause) }
    }

    /// Names the field that holds the bad value. Repeated calls build a path from the inside out.
    #[must_use]
    pub fn in_field(mut self, field: &str) -> Self {
        self.field = Some(self.field.map_or_else(|| field.to_owned(), |inner| format!("{field}.{inner}")));
        self
    }

    /// Names the line of input, unless one is named already.
    #[must_use]
    pub fn on_line(mut self, line: u64) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// The line of input, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The path of the field, such as `general.strength`.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    /// Whether the input was past a limit of size or nesting.
    pub fn is_too_large(&self) -> bool {
        self.too_large
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        if let Some(field) = &self.field {
            write!(f, "field `{field}`: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Invalid {}
