//! The scripts and the style that the viewer shares with the page of `loa board`.

/// Each file's name and text. A script comes after those that it imports.
pub const BOARD_FILES: [(&str, &str); 7] = [
    ("shared.css", include_str!("shared/shared.css")),
    ("dom.js", include_str!("shared/dom.js")),
    ("tree.js", include_str!("shared/tree.js")),
    ("board.js", include_str!("shared/board.js")),
    ("graph.js", include_str!("shared/graph.js")),
    ("moves.js", include_str!("shared/moves.js")),
    ("picker.js", include_str!("shared/picker.js")),
];

fn shared(ending: &str) -> impl Iterator<Item = &'static str> {
    BOARD_FILES.into_iter().filter(move |(name, _)| name.ends_with(ending)).map(|(_, text)| text)
}

pub(super) fn style() -> String {
    shared(".css").chain([include_str!("viewer.css")]).collect()
}

/// A report is one file, so the modules are joined into one, which needs no imports.
pub(super) fn script() -> String {
    let modules = shared(".js").chain([include_str!("viewer.js")]);
    let lines = modules.flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).collect()
}
