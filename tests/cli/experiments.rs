//! What the tests of `run`, `reproduce` and `merge` share.

use std::{collections::BTreeMap, fs, path::Path};

use crate::support::Sandbox;

/// Agents whose play no later revision has reason to change.
pub(crate) const AGENTS: &str = r#"
[[agents]]
name = "r"
kind = "random"

[[agents]]
name = "ab"
kind = "alphabeta"
preset = "textbook"
weights = "concentration"
depth = 1

[[agents]]
name = "s"
kind = "random"
"#;

pub(crate) fn experiment(games: u32) -> String {
    format!("name = \"e\"\nseed = 5\ngames = {games}\n{AGENTS}")
}

/// A sandbox with `e.toml`, which plays `3 * games` games.
pub(crate) fn sandbox(games: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", experiment(games));
    sandbox
}

pub(crate) fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// One column of a CSV file's text.
pub(crate) fn column(text: &str, name: &str) -> Vec<String> {
    let mut rows = csv::Reader::from_reader(text.as_bytes());
    let place = rows.headers().unwrap().iter().position(|column| column == name).unwrap();
    rows.records().map(|row| row.unwrap()[place].to_owned()).collect()
}

/// Every file below `dir`, with its content.
pub(crate) fn snapshot(dir: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(dir).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inner = snapshot(&entry.path()).into_iter();
            files.extend(inner.map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

#[track_caller]
pub(crate) fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
