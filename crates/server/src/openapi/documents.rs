//! Keeps the documents that have been made.

use std::collections::BTreeMap;

use axum::body::Bytes;
use parking_lot::Mutex;
use serde_json::Value;
use turnlog::{Catalog, Table};

type Make = fn(&Catalog, &[Table], takes_guests: bool) -> Value;

/// One document for each set of tables that some bearer may learn of. Without private projections there is just one.
#[derive(Debug)]
pub(crate) struct Documents {
    catalog: Catalog,
    takes_guests: bool,
    make: Make,
    made: Mutex<BTreeMap<Vec<&'static str>, Bytes>>,
}

impl Documents {
    pub(crate) fn new(catalog: Catalog, takes_guests: bool, make: Make) -> Self {
        Self { catalog, takes_guests, make, made: Mutex::default() }
    }

    pub(crate) fn with(&self, tables: &[Table]) -> Bytes {
        let make = || (self.make)(&self.catalog, tables, self.takes_guests).to_string().into();
        self.made.lock().entry(tables.iter().map(Table::name).collect()).or_insert_with(make).clone()
    }
}
