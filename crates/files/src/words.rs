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

/// The place among `names` of the agent that a user means by `typed`.
///
/// A name that is made from an agent's settings has its keys sorted and its values in one spelling,
/// so the same settings as they were typed mean it too, unless they could mean several.
pub fn find_name<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<usize> {
    let names = Vec::from_iter(names);
    if let Some(place) = names.iter().position(|&name| name == typed) {
        return Some(place);
    }
    let typed = settings_in(typed);
    let mut alike = (0..names.len()).filter(|&place| settings_in(names[place]) == typed);
    alike.next().filter(|_| alike.next().is_none())
}

/// The kind and the sorted settings of `KIND:key=value,...`, each in one spelling.
fn settings_in(name: &str) -> (String, Vec<(String, String)>) {
    let (kind, settings) = name.split_once(':').unwrap_or((name, ""));
    let setting = |text: &str| {
        let (key, value) = text.split_once('=').unwrap_or((text, ""));
        (plain_key(key), plain_value(value))
    };
    let written = settings.split(',').filter(|text| !text.trim().is_empty());
    let mut settings = Vec::from_iter(written.map(setting));
    settings.sort();
    (kind.trim().to_lowercase(), settings)
}

fn plain_value(value: &str) -> String {
    let value = value.trim().trim_matches('"').to_lowercase();
    let number = |text: &str| text.trim().parse::<f64>().ok();
    // A plain number is spelt as a clock with no increment, which it may be.
    let (time, increment) = value.split_once('+').unwrap_or((&value, "0"));
    let (minutes, seconds) = time.split_once(':').unwrap_or(("0", time));
    match (value.as_str(), number(minutes), number(seconds), number(increment)) {
        ("true" | "on" | "yes", ..) => plain_value("1"),
        ("false" | "off" | "no", ..) => plain_value("0"),
        (_, Some(0.0), Some(0.0), Some(increment)) => format!("{increment}+{increment}"),
        (_, Some(minutes), Some(seconds), Some(increment)) => {
            format!("{}+{increment}", 60.0 * minutes + seconds)
        }
        _ => value,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_found_by_its_settings_as_they_were_typed() {
        let names = [
            "mcts:nodes=25,preset=textbook",
            "mcts:nodes=250,preset=textbook",
            "alphabeta:null_move=false,tc=90+1",
            "alphabeta:tc=0.05+0.05",
            "Ann",
            "ANN",
        ];
        for (typed, place) in [
            ("mcts:preset=textbook,nodes=25", Some(0)),
            ("MCTS: Preset=Textbook, nodes=2.5e2", Some(1)),
            ("alphabeta:tc=1:30+1.0,null-move=off", Some(2)),
            ("alphabeta:tc=0+0.05", Some(3)),
            ("ANN", Some(5)),
            ("ann", None),
            ("mcts:nodes=25", None),
        ] {
            assert_eq!(find_name(typed, names), place, "{typed}");
        }
    }
}
