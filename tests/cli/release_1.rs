//! The promises to users of release 1: its folders, exports, commands, flags, keys and columns.

use serde_json::Value;

use crate::{
    experiments::{assert_says, column, snapshot, words},
    releases::{assert_includes, assert_json_keeps, assert_kept, stored},
};

const RUNS: [&str; 5] = ["agents", "sweep", "sprt", "variants", "engine"];

/// The engine is a shell script.
fn runs() -> impl Iterator<Item = &'static str> {
    RUNS.into_iter().filter(|&name| cfg!(unix) || name != "engine")
}

#[test]
fn every_folder_reproduces() {
    let sandbox = stored("release-1");
    for (name, verdict) in [
        ("agents", "all 24 games are identical"),
        ("sweep", "all 12 games are identical"),
        ("sprt", "all 28 games are identical"),
        ("variants", "max_plies-30: all 4 games are identical"),
        ("engine", "all 2 games are legal"),
        ("shards/shard-1-of-2", "all 6 games are identical"),
        ("fit", "(steps: 2, closing matches: 3)"),
        ("spsa", "(steps: 4, closing matches: 1)"),
        ("unfinished-fit", "(steps: 1, closing matches: 0)"),
        ("unfinished-spsa", "(steps: 1, closing matches: 0)"),
        ("unfinished-run --game 3", "game 3 is identical"),
    ] {
        assert_says(&sandbox.ok(&words(&format!("reproduce {name}"))), &[verdict]);
    }
}

#[test]
fn finished_folders_resume_with_nothing_to_play_and_keep_their_columns() {
    let sandbox = stored("release-1");
    let before = snapshot(&sandbox.path(""));
    for name in runs() {
        let (_, notes) = sandbox.expect(0, &["run", &format!("{name}.toml"), "--out", name]);
        assert_says(&notes, &["Played 0 new games"]);
    }
    for name in ["fit", "spsa"] {
        sandbox.ok(&["tune", &format!("{name}.toml"), "--out", name]);
    }
    assert_kept(&sandbox, before);
}

#[test]
fn unfinished_folders_end_as_release_1_would_end_them() {
    let sandbox = stored("release-1");
    for (command, result, expected) in [
        ("run unfinished-run.toml --out unfinished-run", "games.csv", "unfinished-run.csv"),
        ("tune unfinished-fit.toml --out unfinished-fit", "weights.toml", "unfinished-fit.toml"),
        ("merge shards --out shards", "games.csv", "shards.csv"),
    ] {
        sandbox.ok(&words(command));
        let result = format!("{}/{result}", words(command).pop().unwrap());
        assert_eq!(sandbox.read(&result), sandbox.read(&format!("expected/{expected}")));
    }
    sandbox.ok(&words("tune unfinished-spsa.toml --out unfinished-spsa"));
    let [expected, found] = ["expected/unfinished-spsa.toml", "unfinished-spsa/agent.toml"]
        .map(|name| toml::from_str::<Value>(&sandbox.read(name)).unwrap());
    assert_includes(&found, &expected);
    sandbox.ok(&words("reproduce unfinished-spsa"));
}

#[test]
fn runs_extend_by_games_and_by_agents() {
    let sandbox = stored("release-1");
    for (name, old, new, played) in [
        ("agents", "games = 4", "games = 6", 12),
        ("agents", "nodes = 20\n", "nodes = 20\n[[agents]]\nkind = 'greedy'\n", 24),
        ("sweep", "games = 2", "games = 4", 12),
        ("variants", "games = 4", "games = 6", 2),
        ("sprt", "games = 400", "games = 800", 0),
        ("engine", "games = 2", "games = 4", 2),
    ] {
        if runs().all(|run| run != name) {
            continue;
        }
        let file = format!("{name}.toml");
        let games =
            format!("{name}{}/games.csv", if name == "variants" { "/standard" } else { "" });
        let earlier = column(&sandbox.read(&games), "moves");
        sandbox.write(&file, sandbox.read(&file).replace(old, new));
        let (_, notes) = sandbox.expect(0, &["run", &file, "--out", name]);
        assert_says(&notes, &[&format!("Played {played} new games")]);
        let now = column(&sandbox.read(&games), "moves");
        assert!(earlier.iter().all(|moves| now.contains(moves)), "{name}");
        sandbox.ok(&["reproduce", name]);
    }
}

#[test]
fn every_folder_is_reported_on() {
    let sandbox = stored("release-1");
    for (name, said) in [
        ("agents", "grédy, 1"),
        ("sweep", "weight.mobility=2.5"),
        ("sprt", "H1 accepted after 28 games"),
        ("variants", "mcts:nodes=10"),
        ("engine", "engine"),
        ("shards/shard-0-of-2", "alphabeta:depth=2"),
        ("unfinished-run", "alphabeta:depth=1"),
        ("fit", "weights.toml"),
        ("spsa", "weight.spread"),
        ("unfinished-fit", "unfinished"),
        ("unfinished-spsa", "unfinished"),
    ] {
        assert_says(&sandbox.ok(&["report", name]), &[said]);
        let files = snapshot(&sandbox.path(name));
        assert!(files.keys().any(|file| file.ends_with("report.html")), "{name}");
    }
}

#[test]
fn exports_read_and_json_keeps_its_keys() {
    let sandbox = stored("release-1");
    let analyze = ["analyze", "b1-b3 h4-f2", "--agent=alphabeta:depth=1", "--top=1", "--json"];
    for (command, expected) in [
        (words("replay games.pgn --json"), "games-pgn"),
        (words("replay games.sgf --json"), "games-sgf"),
        (words("bench --json"), "bench"),
        (analyze.to_vec(), "analyze"),
    ] {
        assert_json_keeps(&sandbox, &command, expected);
    }
}

#[test]
#[cfg(unix)]
fn every_command_and_flag_is_still_taken() {
    crate::releases::run_lines(&stored("release-1"), "commands.txt");
}

#[test]
fn runs_extend_from_their_folders_alone() {
    let sandbox = stored("release-1");
    for (command, played) in [
        ("agents --games 6", 12),
        ("agents --add greedy", 24),
        ("sweep --games 4", 12),
        ("variants --games 6", 2),
    ] {
        let name = words(command)[0];
        let _ = std::fs::remove_file(sandbox.path(&format!("{name}.toml")));
        let (_, notes) = sandbox.expect(0, &words(&format!("extend {command}")));
        assert_says(&notes, &[&format!("Played {played} new games")]);
        sandbox.ok(&["reproduce", name]);
    }
}

/// `just compat` cannot see these two, since `loa-runner` exports them from another crate.
#[test]
fn the_runners_error_keeps_its_traits_and_kinds() {
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use loa_runner::{Error, ErrorKind, Manifest};

    fn kind_of<E>(error: E) -> ErrorKind
    where
        E: Into<Error>
            + std::error::Error
            + Clone
            + Send
            + Sync
            + Unpin
            + UnwindSafe
            + RefUnwindSafe,
    {
        error.into().kind()
    }
    fn is_plain<K: Copy + Eq + std::fmt::Debug + Send + Sync>(_: [K; 3]) {}
    is_plain([ErrorKind::BadInput, ErrorKind::Interrupted, ErrorKind::Failed]);
    assert_eq!(kind_of(Manifest::read("nowhere".as_ref()).unwrap_err()), ErrorKind::BadInput);
}
