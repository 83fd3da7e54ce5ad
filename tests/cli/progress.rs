//! What a long command writes to a log.

use crate::{experiments::words, support::Sandbox, train::TRAINING};

/// The lines that give a job's progress.
fn logged(sandbox: &Sandbox, command: &str) -> Vec<String> {
    let (_, notes) = sandbox.expect(0, &words(command));
    notes.lines().filter(|line| line.contains(" gone, ")).map(str::to_owned).collect()
}

#[test]
fn a_comparison_logs_each_variant_with_the_games_of_all_and_its_leader() {
    let sandbox = Sandbox::new();
    let file = "games = 4\nlayout = ['5x5', '6x6']\nagents = ['random', 'alphabeta:depth=3', 'random:name=other']";
    sandbox.write("e.toml", file);
    let lines = logged(&sandbox, "run e.toml");
    assert!(lines[0].starts_with("variant 1 of 2: 12/24 games, "), "{lines:?}");
    let last = lines.last().unwrap();
    assert!(last.starts_with("variant 2 of 2: 24/24 games, "), "{lines:?}");
    assert!(last.ends_with("0s left; alphabeta:depth=3 has the best score, 100.0%"), "{lines:?}");
}

#[test]
fn a_training_logs_each_round_once() {
    let sandbox = Sandbox::new();
    sandbox.write("t.toml", TRAINING.replace("[60, 80]", "20"));
    let mut lines = logged(&sandbox, "train t.toml");
    // On a very slow machine, a minute may add a line to a round.
    lines.dedup_by_key(|line| line.split(':').next().map(str::to_owned));
    for (number, line) in (1..=3).zip(&lines) {
        assert!(
            line.starts_with(&format!("round {number} of 3")) && line.contains(" left"),
            "{line}"
        );
    }
    assert!(lines.len() == 4 && lines[3].starts_with("against "), "{lines:?}");
}
