//! `loa report` on records from elsewhere.

use crate::{replay::WIN, support::Sandbox};

/// The first five columns of each row of the standings, and stderr.
fn rate(sandbox: &Sandbox, args: &[&str]) -> (Vec<String>, String) {
    let (_, stderr) = sandbox.expect(0, &[&["report", "--out", "out"], args].concat());
    let mut table = csv::Reader::from_path(sandbox.path("out/standings.csv")).unwrap();
    let counts = |row: csv::StringRecord| row.iter().take(5).collect::<Vec<_>>().join(" ");
    let mut rows: Vec<_> = table.records().map(|row| counts(row.unwrap())).collect();
    rows.sort();
    (rows, stderr)
}

#[test]
fn every_format_is_rated_alike_without_its_unfinished_games() {
    let sandbox = Sandbox::new();
    let game = |black, white| format!("{black} (Black) vs. {white} (White)\n1. {WIN}\n\n");
    let games = [game("a", "b"), game("b", "a"), game("a", "c")].concat();
    sandbox.write("games.txt", games + "Black: a\nWhite: b\n1. b1-b3\n");
    for name in ["games.pgn", "games.sgf", "games.csv"] {
        sandbox.ok(&["replay", "games.txt", "--out", name]);
    }
    for name in ["games.txt", "games.pgn", "games.sgf", "games.csv"] {
        let (rows, stderr) = rate(&sandbox, &[name]);
        assert_eq!(rows, ["a 3 2 0 1", "b 2 1 0 1", "c 1 0 0 1"], "{name}");
        assert!(stderr.contains("left out for lack of a result"), "{stderr}");
        assert!(sandbox.read("out/report.html").contains(WIN), "{name}");
    }
}

#[test]
fn a_runs_export_keeps_its_pairs_and_so_its_intervals() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["match", "greedy", "mcts:nodes=20", "--games", "20", "--out", "run"]);
    sandbox.ok(&["replay", "run", "--out", "run.pgn"]);
    rate(&sandbox, &["run.pgn"]);
    assert_eq!(sandbox.read("out/pairings.csv"), sandbox.read("run/pairings.csv"));
    assert!(sandbox.refused(&["report", "run", "--rules", "tournament"]).contains("its own"));
}

#[test]
fn a_move_list_is_rated_from_the_layout_given() {
    let sandbox = Sandbox::new();
    sandbox.write("small.txt", "1. b1-b3 d2-b2 0-1\n");
    assert!(sandbox.refused(&["report", "small.txt", "--out", "out"]).contains("`d2-b2`"));
    let (rows, _) = rate(&sandbox, &["small.txt", "--layout", "4x4"]);
    assert_eq!(rows, ["Black 1 0 0 1", "White 1 1 0 0"]);
}

#[test]
fn equal_counts_of_moves_are_not_repeated_games() {
    let sandbox = Sandbox::new();
    let rows =
        "a,b,black,42\n".repeat(40) + &"b,a,white,42\n".repeat(40) + &"a,b,b,42\n".repeat(20);
    sandbox.write("counts.csv", format!("black,white,winner,moves\n{rows}"));
    assert_eq!(rate(&sandbox, &["counts.csv"]).0, ["a 100 80 0 20", "b 100 20 0 80"]);
    let standings = sandbox.read("out/standings.csv");
    assert!(standings.contains(",120.41,") && standings.contains(",-120.41,"), "{standings}");
}
