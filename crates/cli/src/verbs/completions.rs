use clap::Args;
use clap_complete::Shell;

use crate::{
    arguments,
    failure::{Outcome, Status},
    session::Session,
};

#[derive(Debug, Args)]
pub(crate) struct Completions {
    /// The shell that is to read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, session: &Session) -> Outcome {
        let (mut command, mut script) = (arguments::command(&session.program, &session.catalog), Vec::new());
        clap_complete::generate(self.shell, &mut command, &session.program.name, &mut script);
        if session.out.is_json() {
            let script = String::from_utf8_lossy(&script);
            session.out.json(&serde_json::json!({ "shell": self.shell.to_string(), "script": script }));
        } else {
            session.out.verbatim(&script);
        }
        Ok(Status::Success)
    }
}
