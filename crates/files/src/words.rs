//! Users' words as keys, and words for messages.

use std::path::{MAIN_SEPARATOR, Path};

/// A path as a folder stores it: with `/`, which every platform reads.
pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A key as it is compared: in lower case, with `_` for `-` and for a space.
pub fn plain_key(key: &str) -> String {
    key.trim().to_lowercase().replace(['-', ' '], "_")
}

/// A user's text as a message may show it: short, and with no terminal controls.
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    let visible = |c: char| if c.is_control() { '\u{fffd}' } else { c };
    let shown: String = text.chars().take(MAX_CHARS).map(visible).collect();
    let more = if text.chars().nth(MAX_CHARS).is_some() { "..." } else { "" };
    format!("`{shown}{more}`")
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count with its noun, such as `1 game` or `1,200 plies`.
pub fn counted(count: u64, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "ply") => format!("{} plies", grouped(count)),
        _ => format!("{} {noun}s", grouped(count)),
    }
}
