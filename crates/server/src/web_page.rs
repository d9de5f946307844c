//! A game's own web page. Like the console's, its files are part of the program, hold no data, and need no token.

use std::{collections::BTreeMap, fmt, sync::Arc};

use axum::{
    Router,
    body::Bytes,
    extract::Path,
    http::{
        StatusCode,
        header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    },
    response::{IntoResponse, Redirect, Response},
    routing::get,
};

pub(crate) const PATH: &str = "/play/";
const INDEX: &str = "index.html";

/// The page shares its origin with the console, and so runs no script but this server's.
const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; \
                      object-src 'none'; base-uri 'none'; frame-ancestors 'none'";

/// The files of a game's own web page, which [`Server::web_page`](crate::Server::web_page) serves under `/play/`.
///
/// It may load and call nothing but this server, and has no inline scripts or styles. Host a page that needs more
/// elsewhere, and [allow its origin](crate::Server::allow_origin). [`include_web_page!`](crate::include_web_page) makes one.
#[derive(Clone, Default)]
#[must_use = "give it to `Server::web_page`"]
pub struct WebPage {
    files: BTreeMap<String, Bytes>,
}

/// A [`WebPage`] of files that are compiled into the program. Their folder is relative to the crate's `Cargo.toml`.
///
/// ```
/// let page = turnlog_server::include_web_page!("console/public", ["index.html", "icon.svg"]);
/// ```
#[macro_export]
macro_rules! include_web_page {
    ($folder:literal, [$($name:literal),+ $(,)?]) => {
        $crate::WebPage::default()
            $(.file($name, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/", $folder, "/", $name))))+
    };
}

impl WebPage {
    /// Adds a file, such as `index.html` or `art/cup.png`. The end of its name tells its media type.
    pub fn file(mut self, name: impl Into<String>, content: impl AsRef<[u8]> + Send + 'static) -> Self {
        self.files.insert(name.into(), Bytes::from_owner(content));
        self
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if self.files.contains_key(INDEX) { Ok(()) } else { Err(format!("the game's page has no `{INDEX}`")) }
    }

    pub(crate) fn router<S: Clone + Send + Sync + 'static>(self) -> Router<S> {
        let (page, index) = (Arc::new(self.clone()), Arc::new(self));
        Router::new()
            .route("/play", get(async || Redirect::temporary("play/")))
            .route(PATH, get(async move || index.answer(INDEX)))
            .route("/play/{*name}", get(async move |Path(name): Path<String>| page.answer(&name)))
    }

    fn answer(&self, name: &str) -> Response {
        match self.files.get(name) {
            Some(content) => {
                ([(CONTENT_TYPE, media_type(name)), (CONTENT_SECURITY_POLICY, POLICY)], content.clone()).into_response()
            }
            None => (StatusCode::NOT_FOUND, "The game's page has no such file.").into_response(),
        }
    }
}

impl fmt::Debug for WebPage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebPage").field("files", &self.files.keys()).finish()
    }
}

pub(crate) fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "html" => "text/html; charset=utf-8",
        "js" | "mjs" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "txt" => "text/plain; charset=utf-8",
        "json" | "map" => "application/json",
        "wasm" => "application/wasm",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "ico" => "image/x-icon",
        "woff2" => "font/woff2",
        "mp3" => "audio/mpeg",
        "ogg" => "audio/ogg",
        _ => "application/octet-stream",
    }
}
