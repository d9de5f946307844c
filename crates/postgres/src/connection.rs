//! One connection, on which many statements share a round trip.

use std::{future::ready, pin::pin, time::Duration};

use futures_util::{FutureExt, TryFutureExt, TryStreamExt, future::LocalBoxFuture};
use tokio::time::timeout;
use tokio_postgres::{Client, Config, Error, RowStream};

use crate::{
    error::Failure,
    event_loop::EventLoop,
    libpq::Settings,
    statement::{Row, Statement},
};

pub(crate) struct Connection {
    /// Declared first so that it is dropped before the event loop, which then says goodbye to the server.
    client: Client,
    event_loop: EventLoop,
    /// False from the start of an exchange until the server has answered it, so also after a timeout or a panic.
    is_in_step: bool,
}

impl Connection {
    pub(crate) fn open(config: &Config, settings: &Settings) -> Result<Self, Failure> {
        let mut event_loop = EventLoop::new()?;
        let (client, wire) = event_loop.run(within(settings.connect_timeout, config.connect(settings.tls.clone())))?;
        event_loop.link.wire = Some(wire);
        Ok(Self { client, event_loop, is_in_step: true })
    }

    pub(crate) fn is_usable(&self) -> bool {
        self.is_in_step && self.event_loop.link.wire.is_some()
    }

    /// Sends all of `statements` at once, and visits their rows with each one's index. A failure has its index too.
    ///
    /// It gives up when the server has been silent for the length of `silence_limit`.
    pub(crate) fn exchange(
        &mut self,
        statements: &[Statement],
        silence_limit: Option<Duration>,
        visit: &mut dyn FnMut(usize, &Row),
    ) -> Result<(), (usize, Failure)> {
        let Self { client, event_loop, is_in_step } = self;
        (*is_in_step, event_loop.link.warning) = (false, None);
        let mut reached = 0;
        let result: Result<(), Failure> = event_loop.run(async {
            for (index, answer) in send(client, statements).into_iter().enumerate() {
                reached = index;
                let Some(rows) = within(silence_limit, answer).await? else { continue };
                let mut rows = pin!(rows);
                while let Some(row) = within(silence_limit, rows.try_next()).await? {
                    visit(index, &Row(row));
                }
            }
            Ok(())
        });
        let Err(mut failure) = result else {
            *is_in_step = true;
            return Ok(());
        };
        *is_in_step = failure.refusal().is_some();
        // The client says only that the connection is closed. The event loop has seen why.
        if let Some(cause) = event_loop.link.cause_of_end.take()
            && matches!(&failure, Failure::Client(error) if error.is_closed())
        {
            failure = cause.into();
        }
        Err((reached, failure))
    }

    /// Whether the SQL expression `condition` is true, outside any transaction.
    pub(crate) fn ask(&mut self, condition: &str, silence_limit: Option<Duration>) -> Result<bool, Failure> {
        let mut holds = false;
        let question = [Statement::new(format!("SELECT WHERE {condition}"), &[])];
        self.exchange(&question, silence_limit, &mut |_, _| holds = true).map_err(|(_, failure)| failure)?;
        Ok(holds)
    }

    /// What the server warned of during the last exchange.
    pub(crate) fn warning(&self) -> Option<&str> {
        self.event_loop.link.warning.as_deref()
    }

    /// Sends `sql` and ignores the answer. It does not block.
    pub(crate) fn send_off(&mut self, sql: &str) {
        let _ = self.client.batch_execute(sql).now_or_never();
        self.event_loop.flush();
    }

    /// Calls `wake` on each notification, until the connection ends or `stop` is ready.
    pub(crate) fn listen(&mut self, stop: impl Future, wake: &dyn Fn()) {
        self.event_loop.listen(stop, wake);
    }
}

type Answer<'a> = LocalBoxFuture<'a, Result<Option<RowStream>, Error>>;

/// The client sends a statement when its future is first polled.
fn send<'a>(client: &'a Client, statements: &'a [Statement]) -> Vec<Answer<'a>> {
    let mut answers = Vec::with_capacity(statements.len());
    for Statement { sql, parameters } in statements {
        let mut answer = match parameters {
            None => client.batch_execute(sql).map_ok(|()| None).boxed_local(),
            Some(parameters) => {
                let parameters = parameters.iter().map(|(value, value_type)| (value, value_type.clone()));
                client.query_typed_raw(sql, parameters).map_ok(Some).boxed_local()
            }
        };
        // Only one that could not be sent is answered at once. The server knows nothing of it, so no commit may follow.
        if let Some(failure) = (&mut answer).now_or_never() {
            answers.push(ready(failure).boxed_local());
            break;
        }
        answers.push(answer);
    }
    answers
}

pub(crate) async fn within<T, E: Into<Failure>>(
    limit: Option<Duration>,
    work: impl Future<Output = Result<T, E>>,
) -> Result<T, Failure> {
    let result = match limit {
        Some(limit) => timeout(limit, work).await.map_err(|_| Failure::Silence(limit))?,
        None => work.await,
    };
    result.map_err(Into::into)
}
