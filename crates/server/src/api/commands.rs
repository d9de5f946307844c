use axum::http::{Method, StatusCode};
use turnlog::{Accepted, SubmitError};

use super::key;
use crate::{
    access::{Attribution, Audience},
    http::{Call, Content, Parameter, Problem, Reply, Route, json},
    openapi,
};

pub(super) fn route() -> Route {
    Route::new(Method::POST, "/v1/commands", Audience::Seats, submit)
        .named("submit", "Decide one command, and store it with its events")
        .header(Parameter::text(key::HEADER, "The command's `key`, which makes it safe to send again."))
        .takes(Content::Json(openapi::any_command))
        .gives(Content::json::<Accepted>())
}

async fn submit(call: Call) -> Reply {
    let command = call.app.catalog.parse(&call.body)?;
    let key = key::of(&call, &command).await?;
    let attribution = Attribution::of(&call.caller, &command, key.as_ref(), &call.app.seating)?;

    let command_type = command.command_type();
    let mut submission = call.app.world.submit_parsed(command).actor(attribution.actor).seen_by(call.caller.viewer());
    if let Some(key) = attribution.key {
        submission = submission.key(key);
    }
    let result = submission.try_enqueue().await;
    call.app.metrics.count_command(command_type, result.as_ref().map_or_else(SubmitError::status, |_| "accepted"));

    match (result, key) {
        (Ok(accepted), _) => json(&accepted),
        // A seat's key is stored under another name, which would mean nothing to its player.
        (Err(SubmitError::KeyReused { position, .. }), Some(key)) => {
            let message = format!("the key {:?} was used for another command, at position {position}", key.as_str());
            Err(Problem::new(StatusCode::CONFLICT, "key_reused", message))
        }
        (Err(error), _) => Err(error.into()),
    }
}
