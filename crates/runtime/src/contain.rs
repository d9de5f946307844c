use std::panic::{AssertUnwindSafe, catch_unwind};

/// Runs a user's code, and turns its panic into a message, so that it fails alone.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        format!("it panicked: {}", message.unwrap_or("no message"))
    })
}
