use std::collections::BTreeSet;

use axum::http::{Method, StatusCode};
use turnlog::{Accepted, Key, SubmitError};

use super::key;
use crate::{
    access::{Attribution, Audience, Bearer, Clearance, ensure_seat_kept},
    http::{Call, Content, Parameter, Problem, Reply, Route, json},
    openapi,
};

pub(super) fn route() -> Route {
    Route::new(Method::POST, "/v1/commands", Audience::Seats, submit)
        .named("submit", "Decide one command, and store it with its events")
        .query([Parameter::flag(
            "dry_run",
            "Store nothing, and answer `{\"status\":\"would_accept\"}` or the refusal.",
        )])
        .header(Parameter::text(key::HEADER, "The command's `key`, which makes it safe to send again."))
        .takes(Content::Json(openapi::any_command))
        .gives(Content::Json(openapi::command_result))
}

async fn submit(call: Call) -> Reply {
    let command = call.app.catalog.parse(&call.body)?;
    let attribution = Attribution::of(&call.app, &call.bearer, &command).await?;
    let key = key::of(&call, &command, &attribution).await?;

    let command_type = command.command_type();
    let is_dry_run = call.parameter("dry_run")?.unwrap_or(false);
    // The engine checks this too, but a command that `Seats` allows reaches it as the host's.
    if is_dry_run && call.bearer != Bearer::Host && !command.is_open_to_dry_runs() {
        return Err(Problem::forbidden(format!("only the host may try a `{command_type}` without sending it")));
    }
    let submission = attribution.submission(&call.app.world, command, key.as_ref())?;
    // The engine checks no rights under a key that is taken, and all who have held a seat share its keys. So its answer
    // would tell a former holder whether a guess is the next one's move.
    if is_dry_run {
        let result = submission.dry_run().await;
        if key.is_some() {
            ensure_seat_kept(&call.app, &call.bearer).await?;
        }
        result.map_err(|error| explain(error, key))?;
        return json(&serde_json::json!({ "status": "would_accept" }));
    }
    let result = submission.try_enqueue().await;
    call.app.metrics.count_command(command_type, result.as_ref().map_or_else(SubmitError::status, |_| "accepted"));

    let was_key_taken = match &result {
        Ok(accepted) => accepted.is_repeat(),
        Err(error) => matches!(error, SubmitError::KeyReused { .. }),
    };
    if was_key_taken {
        ensure_seat_kept(&call.app, &call.bearer).await?;
    }
    let accepted = result.map_err(|error| explain(error, key))?;
    json(&if attribution.sees_whole_result { accepted } else { as_far_as_readable(&call, accepted).await })
}

fn explain(error: SubmitError, key: Option<Key>) -> Problem {
    match (error, key) {
        // A seat's key is stored under another name, which would mean nothing to its player.
        (SubmitError::KeyReused { position, .. }, Some(key)) => {
            let message = format!("the key {:?} was used for another command, at position {position}", key.as_str());
            Problem::new(StatusCode::CONFLICT, "key_reused", message)
        }
        (error, _) => error.into(),
    }
}

/// Leaves out the events of streams that the bearer may not read. If that check fails, the stream is left out too and
/// no error is given, since the command has taken effect.
async fn as_far_as_readable(call: &Call, accepted: Accepted) -> Accepted {
    let moved_at = accepted.caller().and_then(|caller| caller.seat());
    let mut readable = BTreeSet::new();
    for stream in BTreeSet::from_iter(accepted.events().iter().map(|event| event.stream().clone())) {
        if moved_at.as_ref().is_some_and(|seat| *seat.stream() == stream)
            || matches!(Clearance::find(&call.app, &call.bearer, &stream).await, Ok(Some(_)))
        {
            readable.insert(stream);
        }
    }
    accepted.showing(|stream| readable.contains(stream))
}
