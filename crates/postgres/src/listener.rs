//! Hears of other processes' appends. What it misses, its callers find by polling.

use std::{sync::Arc, thread, time::Duration};

use tokio::sync::oneshot::{self, error::TryRecvError};

use crate::{connect::connect, connection::Connection, place::WorldSchema, statement::Statement};

const RECONNECT_PAUSE: Duration = Duration::from_secs(1);

/// Its thread ends soon after it is dropped.
#[derive(Debug)]
pub(crate) struct Listener {
    _stop: oneshot::Sender<()>,
}

impl Listener {
    pub(crate) fn start(place: Arc<WorldSchema>, wake: Box<dyn Fn() + Send + Sync>) -> Option<Self> {
        let (_stop, mut stopped) = oneshot::channel();
        let listen = move || {
            let mut idle = None;
            while stopped.try_recv() == Err(TryRecvError::Empty) {
                if let Some(mut connection) = subscribe(&place, &mut idle) {
                    // For whatever was appended while nobody listened.
                    wake();
                    connection.listen(&mut stopped, &wake);
                }
                thread::sleep(RECONNECT_PAUSE);
            }
        };
        let spawned = thread::Builder::new().name("turnlog-listener".to_owned()).spawn(listen);
        spawned.inspect_err(|error| tracing::warn!(%error, "subscriptions will only poll")).ok()?;
        Some(Self { _stop })
    }
}

/// A standby refuses `LISTEN`, and logs that each time. So its connection is kept in `idle` until it is promoted.
fn subscribe(place: &WorldSchema, idle: &mut Option<Connection>) -> Option<Connection> {
    let mut connection = idle.take().or_else(|| connect(place).ok())?;
    let limit = Some(place.silence_limit());
    if connection.ask("pg_is_in_recovery()", limit).ok()? {
        *idle = Some(connection);
        return None;
    }
    let listen = Statement::script(format!(r#"LISTEN "{}""#, place.schema));
    connection.exchange(&[listen], limit, &mut |_, _| ()).ok()?;
    Some(connection)
}

/// A transaction that notifies holds a lock of the whole cluster until it is durable. So this is sent after the
/// append's commit, as a transaction of its own that has nothing to wait for, and worlds do not hold each other up.
pub(crate) fn notify(connection: &mut Connection, place: &WorldSchema) {
    connection.send_off(&format!(r#"NOTIFY "{}""#, place.schema));
}
