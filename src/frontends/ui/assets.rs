//! The page's files, compiled in.

use include_dir::{Dir, include_dir};

static MODULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/page/src");
static STYLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/page/style");

/// A file's media type and text.
pub fn named(name: &str) -> Option<(&'static str, &'static str)> {
    let text = match name.split_once('/') {
        Some(("src", file)) => MODULES.get_file(file)?.contents_utf8()?,
        Some(("style", file)) => STYLES.get_file(file)?.contents_utf8()?,
        None if name == "index.html" => include_str!("../../../page/index.html"),
        None if name == "icon.svg" => include_str!("../../../page/icon.svg"),
        _ => return None,
    };
    let media_type = match name.rsplit('.').next()? {
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((media_type, text))
}
