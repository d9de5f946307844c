//! SQLite's errors, in words that say what to do.

use rusqlite::{Error, ErrorCode, ffi};
use turnlog_runtime::store::{CommitError, StorageError, StorageErrorKind as Kind};

pub(crate) fn explain(name: &str, error: &Error) -> StorageError {
    let (kind, cause) = match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => (Kind::NotAWorld, "is not a database".to_owned()),
        Some(ErrorCode::DatabaseBusy) => (Kind::Busy, "is held by another program, which did not let go".to_owned()),
        Some(ErrorCode::DiskFull) => (Kind::Full, "cannot grow: the disk is full".to_owned()),
        Some(ErrorCode::ReadOnly) => (Kind::ReadOnly, "or its folder is read-only".to_owned()),
        Some(ErrorCode::DatabaseCorrupt) => (Kind::Other, format!("is damaged: {error}")),
        Some(ErrorCode::CannotOpen) => (Kind::Other, "cannot be opened: check its folder and permissions".to_owned()),
        _ if is_failed_write(error) => {
            (Kind::Full, "cannot be written: the disk is full or failing, or the file is at a size limit".to_owned())
        }
        _ => (Kind::Other, format!("failed: {error}")),
    };
    let explained = StorageError::new(kind, format!("{name} {cause}"));
    if is_damage(error) { explained.into_damage() } else { explained }
}

/// turnlog's statements are sound, so SQLite's generic error means that a table or a column is not as it was made.
fn is_damage(error: &Error) -> bool {
    matches!(error, Error::SqlInputError { .. })
        || matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown))
}

fn is_failed_write(error: &Error) -> bool {
    // The type of the field `extended_code` differs between the versions of rusqlite.
    error.sqlite_error() == Some(&ffi::Error::new(ffi::SQLITE_IOERR_WRITE))
}

pub(crate) fn explain_commit(name: &str, error: &Error) -> CommitError {
    // A failed write leaves the commit's last frame incomplete. After any other I/O error, such as a failed sync, the
    // frame may be whole, unseen for now, and found by the next recovery.
    match error.sqlite_error_code() {
        Some(ErrorCode::SystemIoFailure | ErrorCode::OutOfMemory) if !is_failed_write(error) => {
            CommitError::Unknown(explain(name, error))
        }
        _ => CommitError::Failed(explain(name, error)),
    }
}
