//! Accepts connections, and bounds how many there are and how slow each may be.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::{Router, extract::Request};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io,
    net::{TcpListener, TcpStream},
    sync::oneshot,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;

use super::{
    occupancy::{ClosingOrder, Occupancy, Tenancy},
    router::router,
};
use crate::{Limits, app::App};

const MAX_HEADER_BYTES: usize = 16 * 1024;
const MAX_BUFFER_BYTES: usize = 64 * 1024;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
const LINGER: Duration = Duration::from_secs(2);
const LOOK_FOR_ROOM_EVERY: Duration = Duration::from_millis(20);
/// A connection that is closed to make room may have an answer left to send. At most this many get to finish beyond the
/// limit on connections, each within [`TIME_TO_LEAVE`].
const MAX_LEAVING: usize = 16;
const TIME_TO_LEAVE: Duration = Duration::from_secs(1);

pub(crate) async fn serve(listener: TcpListener, app: Arc<App>) {
    let (router, occupancy, mut open) = (router(app.clone()), Occupancy::new(app.limits), JoinSet::new());
    // One is accepted ahead, so that room is made only when somebody waits for it.
    let mut waiting = None;
    loop {
        if waiting.is_some()
            && open.len() < app.limits.connections.saturating_add(MAX_LEAVING)
            && let Some((tenancy, dismissed)) = occupancy.admit()
            && let Some(socket) = waiting.take()
        {
            open.spawn(converse(socket, router.clone(), tenancy, dismissed, app.clone()));
        }
        app.metrics.set_connections(open.len());
        tokio::select! {
            () = app.stopping.cancelled() => break,
            Some(_) = open.join_next() => {}
            () = sleep(LOOK_FOR_ROOM_EVERY), if waiting.is_some() => {}
            accepted = listener.accept(), if waiting.is_none() => match accepted {
                Ok((socket, _)) => waiting = Some(socket),
                Err(error) => {
                    tracing::warn!(%error, "a connection could not be accepted");
                    sleep(PAUSE_AFTER_FAILURE).await;
                }
            },
        }
    }
    drop((listener, waiting));
    if timeout(app.limits.shutdown_timeout, async { while open.join_next().await.is_some() {} }).await.is_err() {
        tracing::warn!(connections = open.len(), "some requests did not finish in time, and were cut off");
        open.shutdown().await;
    }
}

async fn converse(
    mut socket: TcpStream,
    router: Router,
    tenancy: Arc<Tenancy>,
    dismissed: oneshot::Receiver<ClosingOrder>,
    app: Arc<App>,
) {
    // With Nagle's algorithm an event could wait for TCP to acknowledge the one before.
    let _ = socket.set_nodelay(true);
    let leaving = app.stopping.child_token();
    let talk = async {
        match exchange(&mut socket, router, &tenancy, &app.limits, &leaving).await {
            // Closing a socket with unread input resets it, and the client would lose the answer, such as "too large".
            Ok(()) => {
                let mut nowhere = io::sink();
                let _ = leaving.run_until_cancelled(timeout(LINGER, io::copy(&mut socket, &mut nowhere))).await;
            }
            Err(error) => tracing::debug!(%error, "a connection ended early"),
        }
    };
    let make_room = async {
        if let Ok(ClosingOrder::Idle(_)) = dismissed.await {
            leaving.cancel();
            sleep(TIME_TO_LEAVE).await;
        }
    };
    tokio::select! {
        () = talk => {}
        () = make_room => {}
    }
}

async fn exchange(
    socket: &mut TcpStream,
    router: Router,
    tenancy: &Arc<Tenancy>,
    limits: &Limits,
    leaving: &CancellationToken,
) -> hyper::Result<()> {
    let mut socket = TimeoutWriter::new(socket);
    socket.set_timeout(Some(limits.write_timeout));
    let (socket, router) = (pin!(socket), TowerToHyperService::new(router));
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(tenancy.clone());
        router.call(request)
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(limits.idle_timeout.unwrap_or(limits.read_timeout))
            .max_header_size(MAX_HEADER_BYTES)
            .max_buf_size(MAX_BUFFER_BYTES)
            .serve_connection(TokioIo::new(socket), service)
    );
    if let Some(ended) = leaving.run_until_cancelled(connection.as_mut()).await {
        return ended;
    }
    connection.as_mut().graceful_shutdown();
    connection.await
}
