//! The routes. Each module describes its own, beside their handlers.

mod commands;
mod cursor;
mod events;
mod guests;
mod introduction;
mod jobs;
mod key;
mod live;
mod log;
mod match_receipts;
mod matches;
mod operations;
mod overview;
mod page;
mod personal;
mod receipts;
mod seats;
mod streams;
mod tables;
mod tokens;
mod viewpoint;

pub(crate) use tables::{COMPARISONS, FILTER_PREFIX, RANK_PREFIX, TABLE_PATH};
use turnlog::Catalog;

use crate::http::Route;

pub(crate) fn routes(catalog: &Catalog, takes_guests: bool) -> Vec<Route> {
    let mut routes = vec![commands::route(), events::route(), tables::route(), seats::route()];
    routes.extend(
        [streams::routes(), log::routes(), jobs::routes(), introduction::routes(), operations::routes()].concat(),
    );
    routes.extend(tokens::routes());
    routes.extend(personal::routes());
    routes.extend(matches::routes());
    routes.extend(overview::routes());
    routes.push(live::route());
    if catalog.matches().next().is_some() {
        routes.push(match_receipts::route());
    }
    routes.extend(receipts::route(catalog));
    routes.push(seats::listing());
    if takes_guests {
        routes.push(guests::route());
    }
    routes
}
