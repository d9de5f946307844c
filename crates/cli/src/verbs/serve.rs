use std::env::{self, VarError};

use clap::Args;
use serde_json::json;
use turnlog::Error;
use turnlog_server::{BindError, Limits, Server, Token};

use crate::{
    Program,
    failure::{Failure, Outcome, Status},
    output::Tone,
    session::Session,
    signals::Signals,
    trace,
};

const HOST_TOKEN: &str = "TOKEN";
const VIEWER_TOKEN: &str = "VIEWER_TOKEN";

// Tokens are no options, since every user of a machine can read a process's arguments.
#[derive(Debug, Args)]
#[command(
    after_help = "Tokens come from the environment, under the same prefix as the variable of --db: _TOKEN may do \
                        anything, and _VIEWER_TOKEN may only read. Without a host token, one is made and printed."
)]
pub(crate) struct Serve {
    /// Where to listen; port 0 takes any free one
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:7878")]
    listen: String,
    /// Let pages of this origin call the API from a browser; repeat it for more
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
    /// The most connections that may be open [default: 900]
    #[arg(long, value_name = "N", value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    max_connections: Option<usize>,
    /// The most event streams for each kind of token [default: 256]
    #[arg(long, value_name = "N")]
    max_event_streams: Option<usize>,
}

impl Serve {
    /// The end of its help, which names `program`'s own variables.
    pub(crate) fn help_on_tokens(program: &Program) -> String {
        let [host, viewer] = [HOST_TOKEN, VIEWER_TOKEN].map(|suffix| program.variable(suffix));
        format!(
            "The token in {host} may do anything; without it, one is made and printed. The one in {viewer} may only read."
        )
    }

    pub(super) async fn run(self, session: &Session) -> Outcome {
        trace::at_least_warnings();
        let (given, viewer) = (token_in(session, HOST_TOKEN)?, token_in(session, VIEWER_TOKEN)?);
        let host = given.clone().map_or_else(Token::random, Ok).map_err(Error::from)?;
        let signals = Signals::listen()?;
        // Not the session's builder, whose queries wait without end.
        let world = session.keep(session.program.worlds.open(&session.location).await)?;

        let server = Server::new(world, host.clone()).viewer_token(viewer).limits(self.limits());
        let server = (session.program.adjust_server)(self.allow_origin.iter().fold(server, Server::allow_origin));
        let server = server.bind(&self.listen).await.map_err(|error| self.cannot_listen(error))?;

        // A token that was given stays out of the output, which often ends up in a log.
        let made = given.is_none().then_some(&host);
        let console = made.map_or_else(|| server.url() + "/", |token| server.console_link(token));
        session.out.json(&json!({ "url": server.url(), "console": console, "token": made.map(Token::expose) }));
        session.out.line(format!("Serving {} at {}", session.location, server.url()));
        session.out.line(Tone::Plain.of("Console:    ") + Tone::Accent.of(console));
        if let Some(token) = made {
            let variable = session.program.variable(HOST_TOKEN);
            session.out.line(format!("Host token: {}", token.expose()));
            session.out.line(format!("Set {variable} to keep a token, and the seats made with it, across restarts."));
        }
        session.out.flush();

        server.run(async { _ = signals.wait().await }).await;
        Ok(Status::Success)
    }

    fn limits(&self) -> Limits {
        let limits = self.max_connections.into_iter().fold(Limits::default(), Limits::connections);
        self.max_event_streams.into_iter().fold(limits, Limits::event_streams)
    }

    fn cannot_listen(&self, error: BindError) -> Failure {
        match error {
            BindError::Io(cause) => Failure::new(Status::Invalid, format!("cannot listen on {}: {cause}", self.listen))
                .hint("name another address with --listen HOST:PORT"),
            settings => Failure::new(Status::Invalid, settings),
        }
    }
}

fn token_in(session: &Session, suffix: &str) -> Result<Option<Token>, Failure> {
    let variable = session.program.variable(suffix);
    let token = match env::var(&variable) {
        Err(VarError::NotPresent) => return Ok(None),
        text => Token::new(text.unwrap_or_default()),
    };
    token.map(Some).map_err(|cause| Failure::new(Status::Invalid, format!("{variable}: {cause}")))
}
