//! The page's files. They are part of the program, so no request ever names a file on disk.

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "page.css",
    "address.js",
    "analysis.js",
    "api.js",
    "export.js",
    "game.js",
    "input.js",
    "main.js",
    "marks.js",
    "new-game.js",
    "open.js",
    "play.js",
    "review.js",
    "setup.js",
    "state.js",
    "status.js",
    "view.js",
    "words.js",
];

/// The content type and the text of the file at this path.
pub(crate) fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let (files, name) = match (path, path.strip_prefix("/shared/")) {
        ("/", _) => (FILES, "index.html"),
        (_, Some(name)) => (&loa_plot::BOARD_FILES[..], name),
        (_, None) => (FILES, path.strip_prefix('/')?),
    };
    let &(_, text) = files.iter().find(|(known, _)| *known == name)?;
    let content_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some((content_type, text))
}
