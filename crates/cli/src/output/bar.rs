//! Progress on standard error.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use turnlog::Progress;

use super::printable;

/// The bar appears only after this long, so that quick work shows none.
const SHOWN_AFTER: Duration = Duration::from_millis(250);

const WITH_TOTAL: &str = "{msg:>12.cyan} {bar:32.cyan/dim} {human_pos} of {human_len}, {eta} left";
const WITHOUT_TOTAL: &str = "{msg:>12.cyan} {spinner} {human_pos}";

/// A progress bar, which is drawn only on a terminal and is wiped when it is dropped.
#[derive(Debug)]
pub(crate) struct Bar(Arc<Drawing>);

#[derive(Debug)]
struct Drawing {
    bar: ProgressBar,
    start: Instant,
}

impl Bar {
    pub(crate) fn new() -> Self {
        Self(Arc::new(Drawing { bar: ProgressBar::no_length(), start: Instant::now() }))
    }

    pub(crate) fn show(&self, task: &str, done: u64, total: Option<u64>) {
        self.0.show(task, done, total);
    }

    /// For [`turnlog::Task::on_progress`].
    pub(crate) fn observer(&self) -> impl Fn(Progress) + Send + Sync + 'static {
        let drawing = self.0.clone();
        move |progress| drawing.show(&progress.task, progress.done, progress.total)
    }

    /// Takes the bar off the screen while `print` runs.
    pub(crate) fn aside(&self, print: impl FnOnce()) {
        if self.0.bar.message().is_empty() { print() } else { self.0.bar.suspend(print) }
    }
}

impl Drawing {
    fn show(&self, task: &str, done: u64, total: Option<u64>) {
        let Self { bar, start } = self;
        if bar.is_hidden() || bar.is_finished() || start.elapsed() < SHOWN_AFTER {
            return;
        }
        let task = printable(task);
        let is_new = bar.message() != task || bar.length() != total;
        if is_new {
            if let Ok(style) = ProgressStyle::with_template(if total.is_some() { WITH_TOTAL } else { WITHOUT_TOTAL }) {
                bar.set_style(style.progress_chars("━╸─"));
            }
            match total {
                Some(total) => bar.set_length(total),
                None => bar.unset_length(),
            }
            bar.set_message(task.into_owned());
        }
        bar.set_position(done);
        if is_new {
            bar.reset_eta();
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.bar.finish_and_clear();
    }
}
