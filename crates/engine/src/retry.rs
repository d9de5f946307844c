use turnlog_runtime::store::StorageErrorKind;

use crate::Error;

/// Each conflict means that somebody else has finished something, so many in a row are a fault.
const TRIES: usize = 16;

/// Does `work` again while other transactions get in its way.
pub fn retry_conflicts<T>(mut work: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
    for _ in 1..TRIES {
        match work() {
            Err(Error::Storage(cause)) if cause.kind() == StorageErrorKind::Conflict => {}
            result => return result,
        }
    }
    work()
}
