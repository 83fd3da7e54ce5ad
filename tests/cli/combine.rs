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
fn a_game_and_its_twin_that_ended_otherwise_are_one_observation() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", "b1-b3\nc1-c3\nd1-d3\nb5-b3\nc5-c3\n");
    let adjudicated = "[adjudication]\nresign_score = 200\nresign_moves = 1";
    let book = "openings = { file = 'book.txt' }";
    for (name, games, rest) in [
        ("full", 40, ""),
        ("adjudicated", 40, adjudicated),
        ("limited", 40, "rules = 'standard:max_plies=10'"),
        ("book", 10, book),
        ("book-adjudicated", 10, &format!("seed = 1\n{book}\n{adjudicated}")),
    ] {
        let agents = "agents = ['alphabeta:depth=2', 'alphabeta:depth=1']";
        sandbox.write("e.toml", format!("games = {games}\nlayout = '5x5'\n{agents}\n{rest}"));
        sandbox.ok(&["run", "e.toml", "--out", name]);
    }
    for run in ["adjudicated", "book-adjudicated"] {
        assert_says(&sandbox.read(&format!("{run}/games.csv")), &[",adjudication,"]);
    }
    let pairings = |dir: &str| sandbox.read(&format!("{dir}/pairings.csv"));
    for (first, second) in [("full", "adjudicated"), ("adjudicated", "full")] {
        let (stdout, stderr) = sandbox.expect(0, &["report", first, second, "--out", "joint"]);
        assert_says(&stdout, &["Caveat: the runs differ in their adjudication"]);
        assert_says(&stderr, &["40 games in common"]);
        assert_eq!(pairings("joint"), pairings(first));
    }
    // These all count, and add no pair to those that the intervals rest on.
    for (first, second, games) in [("full", "limited", "80"), ("book", "book-adjudicated", "20")] {
        sandbox.ok(&["report", first, second, "--out", "joint"]);
        let pairs = |dir| {
            let count = |name| column(&pairings(dir), name)[0].parse::<u32>().unwrap();
            ["p0", "p1", "p2", "p3", "p4"].map(count).iter().sum::<u32>()
        };
        assert_eq!(
            (&*column(&pairings("joint"), "games")[0], pairs("joint")),
            (games, pairs(first))
        );
    }
}

#[test]
fn each_game_of_a_joint_report_has_its_own_scores() {
    let sandbox = Sandbox::new();
    let scores = |dir: &str| {
        let page = sandbox.read(&format!("{dir}/report.html"));
        let lists = page.split("\"scores\":[").skip(1);
        Vec::from_iter(lists.map(|rest| rest.split_once(']').unwrap().0.to_owned()))
    };
    for seed in [1, 2] {
        let flags = format!("--layout 5x5 --games 4 --record-moves --seed {seed} --out {seed}");
        sandbox.ok(&words(&format!("match alphabeta:depth=1 alphabeta:depth=2 {flags}")));
    }
    let (_, stderr) = sandbox.expect(0, &words("report 1 2 --out joint"));
    assert!(!stderr.contains("moves.csv"), "{stderr}");
    assert_eq!((scores("joint").len(), scores("joint")), (8, [scores("1"), scores("2")].concat()));
    assert_says(&sandbox.read("joint/report.html"), &["loa reproduce 2\nloa report 1 2 --out"]);
}

#[test]
fn a_difference_is_no_wider_than_its_two_scores_imply() {
    let sandbox = Sandbox::new();
    let lists = "rules = ['standard', 'tournament', 'standard:max_plies=10']";
    let agents = "agents = ['mcts:nodes=4,cutoff=2,epsilon=1', 'greedy']";
    // From one opening, agents that use chance make a new observation each time.
    for plies in [0, 4] {
        let openings = format!("openings = {{ plies = {plies} }}");
        sandbox
            .write("c.toml", format!("games = 60\nlayout = '5x5'\n{lists}\n{agents}\n{openings}"));
        let out = format!("c{plies}");
        let stdout = sandbox.ok(&["run", "c.toml", "--out", &out]);
        let half_widths = |file: &str, name: &str| {
            let table = sandbox.read(&format!("{out}/{file}.csv"));
            let [low, high] = ["low", "high"].map(|end| column(&table, &format!("{name}_{end}")));
            let number = |cell: &String| cell.parse::<f64>().unwrap();
            Vec::from_iter(
                low.iter().zip(&high).map(|(low, high)| (number(high) - number(low)) / 2.0),
            )
        };
        let (scores, differences) =
            (half_widths("comparison", "score"), half_widths("differences", "difference"));
        for (variant, row) in [(1, 0), (2, 4)] {
            let implied = (scores[0] * scores[0] + scores[variant] * scores[variant]).sqrt();
            assert!(differences[row] < implied + 1e-3, "{plies}: {differences:?} {scores:?}");
        }
        assert_says(
            &stdout,
            &["“standard:max_plies=10” in place of “standard”, the share of draws rises"],
        );
    }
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
    assert_says(
        &sandbox.read("c/report.html"),
        &["5x5-standard&#x2f;report.html", "loa reproduce ."],
    );
    assert!(sandbox.path("again/paper/differences.pdf").exists());
    sandbox.ok(&words("extend c --games 42"));
    assert_eq!(column(&sandbox.read("c/comparison.csv"), "games"), ["42"; 4]);
}
