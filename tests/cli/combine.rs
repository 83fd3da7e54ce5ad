//! `loa extend`, reports on several runs, and comparisons.

use std::fs;

use crate::{
    experiments::{assert_says, column, snapshot, words},
    support::Sandbox,
};

#[test]
fn a_folder_alone_is_extended_to_what_a_longer_file_would_give() {
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "spread = -20");
    sandbox.write("b.txt", "b1-b3\nc1-c3\nd1-d3\n");
    let (agents, rest) = ("random greedy:weights=w.toml", "--book b.txt --shuffle --seed 4");
    sandbox.ok(&words(&format!("match {agents} {rest} --games 2 --out short")));
    sandbox
        .ok(&words(&format!("match {agents} alphabeta:depth=[1,2] {rest} --games 6 --out long")));
    ["w.toml", "b.txt"].iter().for_each(|file| fs::remove_file(sandbox.path(file)).unwrap());
    let extend = words("extend short --games 6 --add alphabeta:depth=[1,2]");
    assert_says(&sandbox.expect(0, &extend).1, &["Played 34 new games"]);
    assert_eq!(sandbox.read("short/games.csv"), sandbox.read("long/games.csv"));
    assert_says(&sandbox.expect(0, &extend).1, &["Played 0 new games"]);

    let before = snapshot(&sandbox.path("short"));
    for (rest, cause) in [
        ("--games 4", "has 6 games"),
        ("--games 7", "even"),
        ("--add mcts:name=random", "another agent named"),
    ] {
        assert_says(&sandbox.refused(&words(&format!("extend short {rest}"))), &[cause]);
    }
    assert!(snapshot(&sandbox.path("short")) == before);
}

#[test]
fn a_manifests_program_is_started_only_on_request() {
    let sandbox = Sandbox::new();
    let engine = format!("ugi:command={},args=[ugi,random],name=engine", env!("CARGO_BIN_EXE_loa"));
    sandbox.ok(&["match", &engine, "greedy", "--games", "2", "--layout", "4x4", "--out", "m"]);
    assert_says(&sandbox.refused(&words("extend m --games 4")), &["--allow-external"]);
    assert_says(
        &sandbox.expect(0, &words("extend m --games 4 --allow-external")).1,
        &["Played 2 new games"],
    );
}

#[test]
fn several_runs_are_rated_as_one_run_of_their_games_would_be() {
    let sandbox = Sandbox::new();
    for (agents, out) in [
        ("greedy alphabeta:depth=[1,2] --gauntlet", "a"),
        ("alphabeta:depth=[1,2]", "b"),
        ("greedy alphabeta:depth=[1,2]", "all"),
    ] {
        sandbox.ok(&words(&format!("match {agents} --layout 6x6 --games 20 --out {out}")));
    }
    sandbox.ok(&words("report a b --out joint"));
    assert_says(
        &sandbox.expect(0, &words("report a all b --out doubled")).1,
        &["60 games in common"],
    );
    let [joint, doubled, all] =
        ["joint", "doubled", "all"].map(|dir| sandbox.read(&format!("{dir}/standings.csv")));
    for name in ["agent", "games", "elo", "elo_low", "elo_high", "nodes_per_move", "sweep_depth"] {
        assert_eq!(column(&joint, name), column(&all, name), "{name}");
        assert!(name == "nodes_per_move" || column(&doubled, name) == column(&all, name), "{name}");
    }
    assert!(sandbox.path("joint/charts/scaling.png").exists());

    sandbox.ok(&words(
        "match greedy:guard=true,name=greedy random --layout 6x6 --games 2 --out other",
    ));
    assert_says(
        &sandbox.refused(&words("report a other --out x")),
        &["\"greedy\" is not the same", "guard: false -> true"],
    );
    assert_says(&sandbox.refused(&words("report a b")), &["--out"]);
    assert_says(&sandbox.refused(&words("report a b --out a")), &["another run's folder"]);
}

#[test]
fn a_comparison_of_layouts_and_rules_has_its_own_report() {
    let sandbox = Sandbox::new();
    let lists = "layout = ['4x4', '5x5']\nrules = ['standard', 'standard:max_plies=6']";
    sandbox.write("c.toml", format!("games = 40\n{lists}\nagents = ['greedy', 'random']"));
    assert_says(
        &sandbox.ok(&words("run c.toml --out c")),
        &["5x5 standard:max_plies=6", "share of draws"],
    );
    let (comparison, differences) =
        (sandbox.read("c/comparison.csv"), sandbox.read("c/differences.csv"));
    assert_eq!(column(&comparison, "layout"), ["4x4", "4x4", "5x5", "5x5"]);
    assert_eq!(column(&differences, "shared_openings")[..8], [["20"; 4], ["0"; 4]].concat());
    let number = |table: &str, name, row: usize| column(table, name)[row].parse::<f64>().unwrap();
    let first_player = |row| number(&comparison, "first_player_score", row);
    assert!(
        (number(&differences, "difference", 0) - (first_player(1) - first_player(0))).abs() < 2e-4
    );
    assert!(number(&differences, "difference_low", 1) > 0.0, "{differences}");

    sandbox.ok(&words("report c --out again --paper"));
    assert_eq!(sandbox.read("again/differences.csv"), differences);
    assert_eq!(sandbox.read("again/report.html"), sandbox.read("c/report.html"));
    assert!(sandbox.path("again/paper/differences.pdf").exists());
    sandbox.ok(&words("extend c --games 42"));
    assert_eq!(column(&sandbox.read("c/comparison.csv"), "games"), ["42"; 4]);
}
