//! The library's `tracing` output, on standard error.

use std::{env, io};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, fmt::format::FmtSpan, prelude::*};

use crate::{
    failure::Failure,
    output::{self, Tone},
};

/// Traces as much as `--verbose` says, or else the environment `variable`, such as `debug` or `turnlog_engine=trace`.
pub(crate) fn begin(verbosity: u8, variable: &str) -> Result<(), Failure> {
    let filter = match (verbosity, env::var(variable).ok().filter(|filter| !filter.is_empty())) {
        (0, None) => return Ok(()),
        (0, Some(filter)) => filter.parse().map_err(|cause| Failure::invalid(format!("{variable}: {cause}")))?,
        (1, _) => Targets::new().with_default(LevelFilter::INFO),
        (2, _) => Targets::new().with_default(LevelFilter::DEBUG),
        _ => Targets::new().with_default(LevelFilter::TRACE),
    };
    install(filter);
    Ok(())
}

/// Traces warnings, unless tracing is set up already. A verb that runs unattended has no other way to report trouble.
pub(crate) fn at_least_warnings() {
    install(Targets::new().with_default(LevelFilter::WARN));
}

fn install(filter: Targets) {
    let lines = tracing_subscriber::fmt::layer().with_span_events(FmtSpan::CLOSE).with_writer(|| Escaped);
    // A program that has set its own subscriber keeps it.
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(filter));
}

/// Escapes each record, since it may quote damaged data. The subscriber writes a whole record in one call.
struct Escaped;

impl io::Write for Escaped {
    fn write(&mut self, record: &[u8]) -> io::Result<usize> {
        output::tell(Tone::Plain.of(String::from_utf8_lossy(record).trim_end()));
        Ok(record.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
