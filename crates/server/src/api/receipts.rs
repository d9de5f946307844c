use axum::http::{Method, StatusCode};
use turnlog::{
    Catalog, Id,
    duel::{Choose, Duel, DuelState, Receipt},
};

use crate::{
    access::{Audience, Clearance},
    http::{Call, Content, Problem, Reply, Route, json},
};

/// Goes by a command's Rust type, since a world's own rules may use the name `duel` too.
pub(super) fn route(catalog: &Catalog) -> Option<Route> {
    catalog.commands().any(|command| command.is::<Choose>()).then(|| {
        Route::new(Method::GET, "/v1/receipts/{id}", Audience::AnyToken, receipt)
            .named("get_receipt", "A finished duel as one document, which anybody can check")
            .gives(Content::json::<Receipt>())
    })
}

async fn receipt(call: Call) -> Reply {
    let (duel, world) = (Id::<Duel>::new(call.segment("id"))?, &call.app.world);
    Clearance::require(&call.app, &call.bearer, duel.stream()).await?;
    let state = world.state::<Duel>(&duel).await?;
    if state.state != DuelState::Ended {
        let message = format!("duel {duel} has not ended, so its seed is still secret");
        return Err(Problem::new(StatusCode::CONFLICT, "not_ended", message));
    }
    let (mut subscription, mut events) = (world.subscribe().stream(duel), Vec::new());
    while subscription.position() < state.position() {
        events.push(subscription.next().await.ok_or(turnlog::Error::Closed)??);
    }
    json(&Receipt::from_recorded(&events).map_err(Problem::defect)?)
}
