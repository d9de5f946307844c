//! Whether a genuine token still counts: at each request, and for as long as an event stream is open.

use std::{
    future::pending,
    time::{Duration, SystemTime},
};

use tokio::time::sleep;
use turnlog::{Error, Sight, Timestamp};

use super::{Bearer, Origin, SeatClaim};
use crate::{app::App, http::Problem};

/// The machine's clock may be set while a stream is open.
const LOOK_AT_CLOCK_EVERY: Duration = Duration::from_secs(60);

/// Lets one request of `bearer` in, and counts it against its holder's share.
pub(crate) async fn admit(app: &App, bearer: Bearer) -> Result<Bearer, Problem> {
    if let Some(expires) = bearer.expires().filter(|expires| time_until(*expires).is_zero()) {
        return Err(Problem::unauthorized(format!("this token expired at {expires}")));
    }
    let Some(holder) = bearer.holder() else { return Ok(bearer) };
    // A flood must not reach the database, and a token that has been ended must not spend its holder's share.
    app.request_rates.peek(&holder)?;
    ensure_not_withdrawn(app, &bearer).await?;
    app.request_rates.spend(&holder)?;
    Ok(bearer)
}

/// Fails if the token is revoked, or has lost its match or its seat.
pub(crate) async fn ensure_not_ended(app: &App, bearer: &Bearer) -> Result<(), Problem> {
    ensure_not_withdrawn(app, bearer).await?;
    ensure_seat_kept(app, bearer).await
}

/// Fails if a seat token names a player who no longer holds the seat. For such a token it reads the match, which a
/// command is spared: the engine checks its caller.
pub(crate) async fn ensure_seat_kept(app: &App, bearer: &Bearer) -> Result<(), Problem> {
    let Bearer::Seat(SeatClaim { seat, player: Some(player), .. }) = bearer else { return Ok(()) };
    match app.world.sight(seat.stream().clone(), player).await? {
        Sight::Seats(held) if held.contains(seat) => Ok(()),
        _ => Err(Problem::unauthorized("this token is for a seat that its player no longer holds")),
    }
}

async fn ensure_not_withdrawn(app: &App, bearer: &Bearer) -> Result<(), Problem> {
    match bearer {
        Bearer::Player(claim) if app.world.is_revoked(&claim.id, claim.issued).await? => {
            Err(Problem::unauthorized("this token has been revoked"))
        }
        Bearer::Seat(SeatClaim { seat, origin: Some(origin), .. }) => match app.world.head_at(origin.position).await {
            Ok(first) if Origin::of(first, &app.keyring.host) == *origin => Ok(()),
            Ok(_) | Err(Error::PastHead { .. }) => {
                Err(Problem::unauthorized(format!("this token is for a {} that the log no longer has", seat.stream())))
            }
            Err(error) => Err(error.into()),
        },
        _ => Ok(()),
    }
}

/// Waits until the token expires or is revoked, or until that cannot be told.
pub(crate) async fn until_ended(app: &App, bearer: &Bearer) {
    let Some(expires) = bearer.expires() else { return pending().await };
    let expired = async {
        while !time_until(expires).is_zero() {
            sleep(time_until(expires).min(LOOK_AT_CLOCK_EVERY)).await;
        }
    };
    let Bearer::Player(claim) = bearer else { return expired.await };
    tokio::select! {
        () = expired => {}
        _ = app.world.until_revoked(&claim.id, claim.issued) => {}
    }
}

/// By this machine's clock and not the world's, since tokens come from elsewhere too.
fn time_until(time: Timestamp) -> Duration {
    time.since(SystemTime::now().into())
}
