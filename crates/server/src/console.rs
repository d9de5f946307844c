//! The files of the console and of the JavaScript client, which are part of the program. They hold no data, and so
//! need no token.

use axum::{Router, http::header::CONTENT_TYPE, routing::get};
use include_dir::{Dir, DirEntry, include_dir};

use crate::web_page::media_type;

static CONSOLE: Dir = include_dir!("$CARGO_MANIFEST_DIR/console/public");
static CLIENT_MODULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/client/lib");

pub(crate) fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let mut files = vec![("/client/turnlog.js".to_owned(), include_bytes!("../client/turnlog.js").as_slice())];
    collect(&CONSOLE, "/console", &mut files);
    collect(&CLIENT_MODULES, "/client/lib", &mut files);

    let mut router = Router::new();
    for (path, bytes) in files {
        let media_type = media_type(&path);
        let path = if path == "/console/index.html" { "/" } else { &path };
        router = router.route(path, get(async move || ([(CONTENT_TYPE, media_type)], bytes)));
    }
    router
}

fn collect(folder: &'static Dir, prefix: &str, files: &mut Vec<(String, &'static [u8])>) {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) => collect(inner, prefix, files),
            DirEntry::File(file) => files.push((format!("{prefix}/{}", file.path().display()), file.contents())),
        }
    }
}
