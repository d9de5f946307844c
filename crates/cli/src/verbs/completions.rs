use clap::{Args, Command};
use clap_complete::Shell;

use crate::{failure::Outcome, session::Session, status::Status};

#[derive(Debug, Args)]
pub(crate) struct Completions {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, session: &Session, mut grammar: Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut grammar, &session.name.0, &mut script);
        if session.out.is_json() {
            let script = String::from_utf8_lossy(&script);
            session.out.json(&serde_json::json!({ "shell": self.shell.to_string(), "script": script }));
        } else {
            session.out.verbatim(&script);
        }
        Ok(Status::Success)
    }
}
