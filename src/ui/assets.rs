//! The page's files, compiled in.

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "style/base.css",
    "style/findings.css",
    "style/layout.css",
    "style/plots.css",
    "style/settings.css",
    "style/tower.css",
    "src/console.js",
    "src/control.js",
    "src/curve.js",
    "src/dom.js",
    "src/findings.js",
    "src/format.js",
    "src/header.js",
    "src/install.js",
    "src/main.js",
    "src/notice.js",
    "src/playthrough.js",
    "src/plot.js",
    "src/scale.js",
    "src/server.js",
    "src/settings.js",
    "src/solve.js",
    "src/start.js",
    "src/tabs.js",
    "src/tower.js",
    "src/widgets.js",
];

/// A file's media type and text.
pub fn named(wanted: &str) -> Option<(&'static str, &'static str)> {
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next()? {
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    Some((media_type, text))
}
