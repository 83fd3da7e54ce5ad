//! `format = "adaptive"`.

use crate::{
    experiments::{assert_says, column, words},
    support::Sandbox,
};

const AGENTS: &str = "greedy greedy:guard=true alphabeta:depth=2 alphabeta:depth=4 --layout 6x6";

fn play(sandbox: &Sandbox, games: u32, rest: &str) -> String {
    sandbox.ok(&words(&format!("match {AGENTS} --adaptive --games {games} --out {rest}")));
    sandbox.read(&format!("{}/games.csv", words(rest)[0]))
}

#[test]
fn it_spends_the_total_on_close_pairings_and_repeats_exactly() {
    let sandbox = Sandbox::new();
    let whole = play(&sandbox, 50, "whole --threads 1");
    let (black, white) = (column(&whole, "black"), column(&whole, "white"));
    let games =
        |a: &str, b: &str| 2 * black.iter().zip(&white).filter(|&(x, y)| x == a && y == b).count();
    assert_eq!(black.len(), 6 * 50);
    assert!(games("alphabeta:depth=4", "alphabeta:depth=2") > 70);
    assert!(games("alphabeta:depth=4", "greedy") < 10);
    assert_eq!(play(&sandbox, 50, "threads --threads 5"), whole);
    assert_says(&sandbox.ok(&words("reproduce whole")), &["all 300 games are identical"]);
    assert_says(&sandbox.ok(&words("reproduce whole --game 277")), &["identical"]);

    assert!(whole.starts_with(&play(&sandbox, 20, "short")));
    sandbox.ok(&words("extend short --games 50"));
    assert_eq!(sandbox.read("short/games.csv"), whole);
    // Torn by a kill, and saved by a spreadsheet.
    for damaged in [whole[..whole.len() / 3].to_owned(), whole.replace('\n', "\r\n")] {
        sandbox.write("whole/games.csv", damaged);
        assert_eq!(play(&sandbox, 50, "whole"), whole);
    }
}

#[test]
fn what_would_change_its_rounds_is_refused() {
    let sandbox = Sandbox::new();
    let games = play(&sandbox, 4, "a");
    assert_says(&sandbox.refused(&words("extend a --add mcts")), &["takes no more agents"]);
    assert_says(
        &sandbox.refused(&words(&format!("match mcts {AGENTS} --adaptive --games 4 --out a"))),
        &["agents:"],
    );
    assert_eq!(sandbox.read("a/games.csv"), games);
    sandbox
        .write("e.toml", "games = 4\nformat = 'adaptive'\nagents = ['random', 'greedy', 'mcts']");
    assert_says(&sandbox.refused(&words("run e.toml --shard 0/2")), &["cannot be sharded"]);
    assert_says(
        &sandbox.ok(&words("run e.toml --dry-run")),
        &["4 on average", "the results decide"],
    );
}
