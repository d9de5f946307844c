//! The console's files, which are part of the program. They hold no data, and so need no token.

use axum::{Router, http::header::CONTENT_TYPE, routing::get};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../console/public/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embed![
    "duel/chart.js",
    "duel/events.js",
    "duel/fighters.js",
    "duel/memory.js",
    "duel/moves.js",
    "duel/proof.js",
    "duel/referee.js",
    "duel/sha256.js",
    "icon.svg",
    "index.html",
    "lib/api.js",
    "lib/clock.js",
    "lib/dom.js",
    "lib/events.js",
    "lib/format.js",
    "lib/links.js",
    "lib/pace.js",
    "lib/session.js",
    "lib/timeline.js",
    "main.js",
    "pages/audit.js",
    "pages/boards.js",
    "pages/entry.js",
    "pages/log.js",
    "pages/projections.js",
    "pages/seat.js",
    "pages/sign-in.js",
    "pages/stream.js",
    "pages/streams.js",
    "states/character.js",
    "states/fields.js",
    "states/game.js",
    "states/index.js",
    "states/troop.js",
    "styles/bar.css",
    "styles/base.css",
    "styles/controls.css",
    "styles/data.css",
    "styles/duel.css",
    "styles/games.css",
    "styles/history.css",
    "styles/layout.css",
    "styles/parts.css",
    "ui/history.js",
    "ui/jobs.js",
    "ui/notices.js",
    "ui/paged.js",
    "ui/parts.js",
    "ui/seat-links.js",
    "ui/shell.js",
    "ui/slider.js",
    "ui/table.js"
];

pub(crate) fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let mut router = Router::new();
    for &(name, text) in FILES {
        let path = if name == "index.html" { "/".to_owned() } else { format!("/console/{name}") };
        router = router.route(&path, get(async move || ([(CONTENT_TYPE, media_type(name))], text)));
    }
    router
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}
