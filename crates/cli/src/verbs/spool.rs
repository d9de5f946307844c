//! Rows on their way out. They wait in a temporary file, so that neither memory nor a transaction is held for a slow pipe.

use std::{
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    sync::{Arc, Mutex, PoisonError},
};

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tempfile::SpooledTempFile;

const BYTES_IN_MEMORY: usize = 1 << 20;
const BYTES_PER_BATCH: usize = 64 << 10;

#[derive(Clone)]
pub(super) struct Spool(Arc<Mutex<BufWriter<SpooledTempFile>>>);

impl Spool {
    pub(super) fn new() -> Self {
        Self(Arc::new(Mutex::new(BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY)))))
    }

    pub(super) fn push(&self, row: &RawValue) -> io::Result<()> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // The file has one row a line. A raw line end in JSON is only white space, so replacing it changes no value.
        writeln!(file, "{}", row.get().replace('\n', " ")).map_err(explained)
    }

    /// Reads the rows from the first, some at a time, for as long as `visit` asks for more.
    pub(super) fn read<R: DeserializeOwned>(&self, mut visit: impl FnMut(&[R]) -> bool) -> io::Result<()> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.rewind().map_err(explained)?;
        let (mut batch, mut bytes) = (Vec::new(), 0);
        let mut lines = BufReader::new(file.get_mut()).lines().peekable();
        while let Some(line) = lines.next().transpose()? {
            batch.push(serde_json::from_str(&line)?);
            bytes += line.len();
            if bytes >= BYTES_PER_BATCH || lines.peek().is_none() {
                if !visit(&batch) {
                    break;
                }
                (batch, bytes) = (Vec::new(), 0);
            }
        }
        Ok(())
    }
}

fn explained(error: io::Error) -> io::Error {
    io::Error::new(
        error.kind(),
        format!("the rows cannot be kept in a temporary file, whose folder TMPDIR names: {error}"),
    )
}
