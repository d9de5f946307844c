//! Accepts connections, and bounds how many there are and how slow each may be.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io,
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_io_timeout::TimeoutWriter;

use super::router::router;
use crate::app::App;

const MAX_HEADER_BYTES: usize = 16 * 1024;
const MAX_BUFFER_BYTES: usize = 64 * 1024;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);
const LINGER: Duration = Duration::from_secs(2);

pub(crate) async fn serve(listener: TcpListener, app: Arc<App>) {
    let (router, mut open) = (router(app.clone()), JoinSet::new());
    loop {
        app.metrics.set_connections(open.len());
        tokio::select! {
            () = app.stopping.cancelled() => break,
            Some(_) = open.join_next() => {}
            accepted = listener.accept(), if open.len() < app.limits.connections => match accepted {
                Ok((socket, _)) => {
                    open.spawn(converse(socket, router.clone(), app.clone()));
                }
                Err(error) => {
                    tracing::warn!(%error, "a connection could not be accepted");
                    sleep(PAUSE_AFTER_FAILURE).await;
                }
            },
        }
    }
    drop(listener);
    if timeout(app.limits.shutdown_timeout, async { while open.join_next().await.is_some() {} }).await.is_err() {
        tracing::warn!(connections = open.len(), "some requests did not finish in time, and were cut off");
        open.shutdown().await;
    }
}

async fn converse(mut socket: TcpStream, router: Router, app: Arc<App>) {
    // With Nagle's algorithm an event could wait for TCP to acknowledge the one before.
    let _ = socket.set_nodelay(true);
    match exchange(&mut socket, router, &app).await {
        // Closing a socket with unread input resets it, and the client would lose the answer, such as "too large".
        Ok(()) => {
            let mut nowhere = io::sink();
            let _ = app.stopping.run_until_cancelled(timeout(LINGER, io::copy(&mut socket, &mut nowhere))).await;
        }
        Err(error) => tracing::debug!(%error, "a connection ended early"),
    }
}

async fn exchange(socket: &mut TcpStream, router: Router, app: &App) -> hyper::Result<()> {
    let mut socket = TimeoutWriter::new(socket);
    socket.set_timeout(Some(app.limits.write_timeout));
    let socket = pin!(socket);
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(app.limits.read_timeout)
            .max_header_size(MAX_HEADER_BYTES)
            .max_buf_size(MAX_BUFFER_BYTES)
            .serve_connection(TokioIo::new(socket), TowerToHyperService::new(router))
    );
    if let Some(ended) = app.stopping.run_until_cancelled(connection.as_mut()).await {
        return ended;
    }
    connection.as_mut().graceful_shutdown();
    connection.await
}
