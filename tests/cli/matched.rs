//! Experiments in which agents meet only at equal limits.

use crate::{
    experiments::{assert_says, column, words},
    support::Sandbox,
};

const STUDY: &str = "games = 4\nformat = 'gauntlet'\nmatched = true\nlayout = ['4x4', '5x5']\n\
    agents = [\
    'mcts:name=uct,preset=textbook,nodes=[4,16]', 'mcts:name=uct,preset=textbook,movetime=[1]',\
    'mcts:name=new,nodes=[16,4]', 'mcts:name=new,movetime=[1]', 'mcts:name=other,solver=off,nodes=16']";

#[test]
fn a_gauntlet_has_win_rates_by_budget_and_board_in_every_form() {
    let sandbox = Sandbox::new();
    sandbox.write("study.toml", STUDY);
    let stdout = sandbox.ok(&words("run study.toml --out s"));
    let table = sandbox.read("s/matched.csv");
    let budgets = ["nodes=4", "nodes=16", "movetime=1"];
    assert_eq!(column(&table, "budget"), [&budgets[..], &budgets, &["nodes=16"; 2]].concat());
    assert_eq!(column(&table, "agent"), [&["new"; 6][..], &["other"; 2]].concat());
    assert_eq!(column(&table, "opponent"), ["uct"; 8]);
    assert_eq!(column(&table, "layout")[2..], ["4x4", "5x5", "5x5", "5x5", "4x4", "5x5"]);

    // The fifth row is one of the second board's pairings, and the games hold no others.
    let pairings = sandbox.read("s/5x5/pairings.csv");
    assert_eq!(column(&pairings, "games"), ["4"; 8]);
    let row = column(&pairings, "agent").iter().position(|agent| agent == "new:nodes=16").unwrap();
    assert_eq!(column(&pairings, "opponent")[row], "uct:nodes=16");
    for name in ["games", "wins", "draws", "score", "score_low", "score_high", "elo"] {
        assert_eq!(column(&table, name)[4], column(&pairings, name)[row], "{name}");
    }
    let [score, low, high] = ["score", "score_low", "score_high"]
        .map(|name| 100.0 * column(&table, name)[4].parse::<f64>().unwrap());
    let last_table = stdout.rsplit_once("4 simulations  ").unwrap().1;
    assert_says(
        last_table,
        &["16 simulations", "1 ms", &format!("{score:.1}% [{low:.1}, {high:.1}]")],
    );

    sandbox.ok(&words("report s --paper --width 7"));
    let latex = sandbox.read("s/paper/matched.tex");
    assert_says(&latex, &["Agent & Board & 4 simulations & 16 simulations & 1 ms & Games"]);
    assert_says(&latex, &[&format!("{score:.1}\\% [{low:.1}, {high:.1}]"), "other & 5x5 & – & "]);
    assert_says(
        &sandbox.read("s/report.html"),
        &["report.html#agent=new%3Anodes%3D16&amp;opponent="],
    );
    // Ratings at different budgets have no games to link them.
    for chart in ["scaling", "sweep"] {
        assert!(!sandbox.path(&format!("s/5x5/charts/{chart}.svg")).exists(), "{chart}");
    }

    sandbox.ok(&words("report s/4x4 s/5x5 --out joint"));
    assert_eq!(sandbox.read("joint/matched.csv"), table);
}

#[test]
fn a_matched_run_plays_a_round_robins_games_and_takes_more_budgets() {
    let sandbox = Sandbox::new();
    let play = |depths: &str, rest: &str| {
        let agents = format!("alphabeta:depth={depths} alphabeta:weights=classic,depth={depths}");
        sandbox.ok(&words(&format!("match {agents} --layout 5x5 --games 4 {rest}")))
    };
    play("[1,2]", "--out all");
    play("[1,2]", "--matched --out both");
    play("[2]", "--matched --out grown");
    play("[1,2]", "--matched --out grown");
    let [all, both, grown] =
        ["all", "both", "grown"].map(|dir| sandbox.read(&format!("{dir}/games.csv")));
    assert_eq!(grown, both);
    let moves = column(&both, "moves");
    assert!(moves.len() == 8 && moves.iter().all(|game| column(&all, "moves").contains(game)));
    assert_eq!(column(&sandbox.read("both/matched.csv"), "depth"), ["1", "2"]);
    assert_says(&sandbox.ok(&words("reproduce both")), &["all 8 games are identical"]);
    assert!(!sandbox.path("all/matched.csv").exists());
}

#[test]
fn an_agent_with_no_opponent_or_the_wrong_one_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("mcts:nodes=[4,8] alphabeta:nodes=4", "none but mcts:nodes=8 has nodes=8"),
        ("mcts:nodes=4 alphabeta:nodes=4 greedy", "none but greedy has no limit"),
        (
            "mcts:nodes=4 alphabeta:nodes=[4,8] mcts:nodes=8 --gauntlet",
            "the first with nodes=8 is alphabeta:nodes=8",
        ),
        (
            "mcts:nodes=4 mcts:nodes=[4,8],select=q alphabeta:nodes=8 --gauntlet",
            "the first with nodes=8 is mcts:nodes=8,select=q",
        ),
        ("greedy random --adaptive", "--adaptive"),
    ] {
        assert_says(&sandbox.refused(&words(&format!("match {arguments} --matched"))), &[cause]);
    }
    sandbox.write(
        "a.toml",
        "games = 2\nformat = 'adaptive'\nmatched = true\nagents = ['greedy', 'random']",
    );
    assert_says(&sandbox.refused(&words("run a.toml")), &["line 3", "cannot be matched"]);
    assert!(!sandbox.path("results").exists());
}
