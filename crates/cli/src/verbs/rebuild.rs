use std::time::Instant;

use clap::Args;
use turnlog::{DerivedData, Error};

use crate::{
    failure::{Failure, Outcome},
    output::{self, Bar, Tone, count},
    session::Session,
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Rebuild {
    /// What to derive again [default: every read model]
    #[arg(id = "derived", value_name = "NAME")]
    names: Vec<String>,
}

impl Rebuild {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let mut names: Vec<_> = self.names.iter().map(|name| name.to_ascii_lowercase()).collect();
        if names.is_empty() {
            names.extend(session.catalog.projections().map(String::from));
        }
        let width = names.iter().map(String::len).max().unwrap_or(0);
        let world = session.open_existing().await?;
        let signals = session.listen_for_signals()?;
        let mut status = Status::Success;
        for name in names {
            if DerivedData::named(&name) == DerivedData::Indexes {
                output::tell(Tone::Warning.of("Commands will wait while the indexes are built, and may time out."));
            }
            let (bar, start) = (Bar::new(), Instant::now());
            let rebuild = world.rebuild_named(&name).on_progress(bar.observer());
            let rebuilt = signals.stop(rebuild, &format!("`{name}` stays as it was before")).await?;
            drop(bar);
            match rebuilt {
                Ok(position) => {
                    let entries = count(position.get(), "entry", "entries");
                    let effort = format!("  rebuilt from {entries} in {:.1} s", start.elapsed().as_secs_f64());
                    session.out.json(&serde_json::json!({ "name": name, "position": position }));
                    session.out.line(Tone::Good.of("✓ ") + Tone::Strong.of(name).left_in(width) + effort);
                    session.out.flush();
                }
                // These concern this read model alone, so the others are still rebuilt.
                Err(own @ (Error::Stalled { .. } | Error::Outdated(_))) => status = Failure::from(own).report(),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(status)
    }
}
