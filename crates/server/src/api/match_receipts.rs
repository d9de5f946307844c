//! The signed receipt of any match.

use axum::{
    http::{Method, StatusCode, header},
    response::IntoResponse,
};
use turnlog::Viewer;

use super::{streams::stream_of, viewpoint};
use crate::{
    access::Audience,
    http::{Call, Content, Problem, Reply, Route},
};

const MEDIA_TYPE: &str = "text/plain; charset=utf-8";

pub(super) fn route() -> Route {
    Route::new(Method::GET, "/v1/streams/{kind}/{id}/receipt", Audience::AnyToken, receipt)
        .named("get_match_receipt", "A finished match as a signed note, with what the caller's seat may see")
        .query([viewpoint::SEAT])
        .gives(Content::Text(MEDIA_TYPE))
}

async fn receipt(call: Call) -> Reply {
    let (stream, world) = (stream_of(&call)?, &call.app.world);
    let viewer = viewpoint::of(&call, Some(&stream)).await?;
    if world.public_key().is_none() {
        return Err(Problem::new(StatusCode::NOT_FOUND, "no_key", "this server has no key to sign receipts with"));
    }
    let receipt = match viewer {
        Viewer::Seat(seat) => world.receipt(stream).of(seat.name()).await?,
        _ => world.receipt(stream).await?,
    };
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], receipt.to_string()).into_response())
}
