//! Holding this release to what the earlier ones stored in tests/fixtures.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use serde_json::Value;

use crate::{
    experiments::{assert_says, column, snapshot, words},
    support::Sandbox,
};

/// A copy of that release's files.
pub(crate) fn stored(release: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(release);
    snapshot(&fixtures).iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
    sandbox
}

/// Runs each line of a file of commands.
pub(crate) fn run_lines(sandbox: &Sandbox, file: &str) {
    sandbox.write("font.ttf", dejavu::sans::regular());
    for line in sandbox.read(file).lines().filter(|line| !line.starts_with('#')) {
        sandbox.ok(&words(line));
    }
}

/// Each of these folders reproduces with its verdict, and can be reported on.
pub(crate) fn assert_reproduced_and_reported_on(sandbox: &Sandbox, verdicts: &[(&str, &str)]) {
    for &(name, verdict) in verdicts {
        assert_says(&sandbox.ok(&["reproduce", name]), &[verdict]);
        sandbox.ok(&["report", name]);
        assert!(sandbox.path(name).join("report.html").exists(), "{name}");
    }
}

/// `loa extend` with each of these arguments plays that many games, and the folder then reproduces.
pub(crate) fn assert_extended(sandbox: &Sandbox, extensions: &[(&str, u32)]) {
    for (arguments, played) in extensions {
        let (_, notes) = sandbox.expect(0, &words(&format!("extend {arguments}")));
        assert_says(&notes, &[&format!("Played {played} new games")]);
        sandbox.ok(&["reproduce", words(arguments)[0]]);
    }
}

/// The stored training takes a second round, and learns the network that its own release would.
pub(crate) fn assert_training_goes_on(sandbox: &Sandbox) {
    sandbox.write("train.toml", sandbox.read("train.toml").replace("rounds = 1", "rounds = 2"));
    sandbox.ok(&words("train train.toml --out train"));
    let digest = sandbox.read("expected/round-2.sha256");
    assert_says(&sandbox.read("train/history.csv"), &[digest.trim()]);
}

/// The files are as they were `before`, but that a report's tables may have gained columns.
pub(crate) fn assert_kept(sandbox: &Sandbox, before: BTreeMap<String, Vec<u8>>) {
    for (name, old) in before {
        let is_derived = [
            "standings.csv",
            "pairings.csv",
            "comparison.csv",
            "history.csv",
            "differences.csv",
            "openings.csv",
        ];
        if !is_derived.iter().any(|table| name.ends_with(table)) {
            assert!(std::fs::read(sandbox.path(&name)).unwrap() == old, "{name} changed");
            continue;
        }
        let (old, new) = (String::from_utf8(old).unwrap(), sandbox.read(&name));
        for heading in old.lines().next().unwrap().split(',') {
            let [old, new] = [&old, &new].map(|text| column(text, heading));
            assert_eq!(old.len(), new.len(), "{name}: {heading}");
            // Estimates may be corrected, and rows reordered by them. Counts may not.
            if ["games", "wins", "draws", "losses", "round", "positions"].contains(&heading) {
                assert_eq!(BTreeSet::from_iter(old), BTreeSet::from_iter(new), "{name}: {heading}");
            }
        }
    }
}

/// The command prints all that `expected/NAME.jsonl` holds.
pub(crate) fn assert_json_keeps(sandbox: &Sandbox, command: &[&str], name: &str) {
    let [found, expected] = [sandbox.ok(command), sandbox.read(&format!("expected/{name}.jsonl"))]
        .map(|text| text.lines().map(|line| line.parse::<Value>().unwrap()).collect::<Value>());
    assert_includes(&found, &expected);
}

/// Objects may have gained keys, and `null` stands for any value.
#[track_caller]
pub(crate) fn assert_includes(found: &Value, expected: &Value) {
    match (found, expected) {
        (_, Value::Null) => {}
        (Value::Object(found), Value::Object(expected)) => {
            for (key, value) in expected {
                assert_includes(found.get(key).unwrap_or_else(|| panic!("{key} is gone")), value);
            }
        }
        (Value::Array(found), Value::Array(expected)) if found.len() == expected.len() => {
            found.iter().zip(expected).for_each(|(found, due)| assert_includes(found, due));
        }
        _ => assert_eq!(found, expected),
    }
}
