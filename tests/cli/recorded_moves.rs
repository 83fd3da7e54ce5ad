//! moves.csv, and `loa replay --out FILE.npz`.

use std::fs;

use loa_records::{PositionReader, PositionRow};

use crate::{
    experiments::{AGENTS, assert_says, column, experiment, sandbox, words},
    replay::WIN,
    support::Sandbox,
};

fn run_into(dir: &str) -> Vec<&str> {
    vec!["run", "e.toml", "--shard", "0/1", "--out", dir]
}

fn recording(games: u32) -> String {
    format!("record_moves = true\n{}", experiment(games))
}

/// The rows without their times.
fn searches(sandbox: &Sandbox, dir: &str) -> Vec<String> {
    let text = sandbox.read(&format!("{dir}/moves.csv"));
    text.lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned()).collect()
}

fn export(sandbox: &Sandbox, input: &[&str]) -> Vec<PositionRow> {
    sandbox.ok(&[&["replay"], input, &["--out", "x.npz"]].concat());
    PositionReader::open(&sandbox.path("x.npz")).unwrap().map(Result::unwrap).collect()
}

#[test]
fn each_move_has_its_row_and_its_score_reaches_the_arrays() {
    let sandbox = Sandbox::new();
    let line = "match alphabeta:depth=2 random --games 2 --record-moves --out d";
    sandbox.ok(&words(line));
    let (moves, timings) = (sandbox.read("d/moves.csv"), sandbox.read("d/timings.csv"));
    let total =
        |text, name| column(text, name).iter().flat_map(|it| it.parse::<f64>()).sum::<f64>();
    assert_eq!(column(&moves, "move").len() as f64, total(&timings, "moves"));
    assert_eq!(total(&moves, "nodes"), total(&timings, "nodes"));
    assert!((total(&moves, "seconds") - total(&timings, "seconds")).abs() < 1e-6);
    assert_eq!(column(&moves, "depth")[..2], ["2", ""]);
    assert_eq!(column(&moves, "win_in").last().unwrap(), "1");

    let rows = export(&sandbox, &["d"]);
    let scores = rows.iter().map(|row| row.score.map_or(String::new(), |score| score.to_string()));
    assert!(scores.eq(column(&moves, "score")));
    assert!(rows.iter().map(|row| row.ply.to_string()).eq(column(&moves, "ply")));
    let second: Vec<_> = rows.iter().filter(|row| row.game == 1).cloned().collect();
    assert_eq!(export(&sandbox, &["d/games.csv", "--game", "1"]), second);

    sandbox.ok(&words("reproduce d"));
    let nodes = format!(",{},", column(&moves, "nodes")[0]);
    sandbox.write("d/moves.csv", moves.replacen(&nodes, ",1,", 1));
    assert_says(&sandbox.expect(1, &words("reproduce d")).1, &["game 0 differs: at ply 4"]);
    sandbox.write("d/moves.csv", moves.replacen("\n0,4,", "\n0,5,", 1));
    for line in [line, "replay d --out y.npz"] {
        assert_says(&sandbox.refused(&words(line)), &["moves.csv, line 2", "does not fit"]);
    }
    assert!(!sandbox.path("y.npz").exists());
}

#[test]
fn the_rows_survive_a_kill_a_spreadsheet_more_games_more_agents_and_a_merge() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", recording(2));
    sandbox.ok(&run_into("grown"));
    let (games, moves) = (sandbox.read("grown/games.csv"), sandbox.read("grown/moves.csv"));
    sandbox.write("grown/moves.csv", moves.replace(',', ";"));
    sandbox.ok(&run_into("grown"));
    assert_eq!(sandbox.read("grown/moves.csv"), moves);
    sandbox.write("grown/games.csv", &games[..games.len() - 9]);
    sandbox.write("grown/moves.csv", &moves[..moves.len() - 25]);

    // The folder goes on recording without being told.
    sandbox.write("e.toml", experiment(4));
    sandbox.ok(&run_into("grown"));
    let more = recording(4).replace(AGENTS, &format!("[[agents]]\nkind = 'greedy'{AGENTS}"));
    sandbox.write("e.toml", more);
    assert_says(&sandbox.expect(0, &run_into("grown")).1, &["Played 12 new"]);
    for shard in ["0/2", "1/2"] {
        sandbox.ok(&["run", "e.toml", "--shard", shard]);
    }
    sandbox.ok(&words("merge results/e --out merged"));
    sandbox.ok(&run_into("whole"));
    assert!(searches(&sandbox, "grown") == searches(&sandbox, "whole"));
    assert!(searches(&sandbox, "merged") == searches(&sandbox, "whole"));

    fs::rename(sandbox.path("whole/moves.csv"), sandbox.path("whole/moves.csv.gz")).unwrap();
    assert_says(&sandbox.refused(&run_into("whole")), &["gunzip"]);
}

#[test]
fn recording_changes_no_game_and_may_begin_late() {
    let sandbox = sandbox(4);
    sandbox.ok(&run_into("plain"));
    assert!(!sandbox.path("plain/moves.csv").exists());
    sandbox.write("e.toml", experiment(2));
    sandbox.ok(&run_into("late"));
    sandbox.write("e.toml", recording(4));
    assert_says(&sandbox.expect(0, &run_into("late")).1, &["6 games so far were not recorded"]);
    assert_eq!(sandbox.read("late/games.csv"), sandbox.read("plain/games.csv"));
    assert_eq!(column(&sandbox.read("late/moves.csv"), "game")[0], "6");
    let rows = export(&sandbox, &["late"]);
    assert_eq!(rows.iter().find(|row| row.score.is_some()).unwrap().game, 6);
}

#[test]
fn any_record_becomes_arrays() {
    let sandbox = Sandbox::new();
    let rows = export(&sandbox, &[WIN]);
    assert!(
        rows.iter().map(|row| row.result).eq([1.0, 0.0].repeat(5)[..9].iter().copied().map(Some))
    );
    assert!(rows.iter().all(|row| row.score.is_none() && row.visits.is_empty()));
    let unfinished = export(&sandbox, &["b1-b3 h4-f2"]);
    assert!(unfinished.iter().map(|row| (row.ply, row.result)).eq([(0, None), (1, None)]));
    assert_says(
        &sandbox.refused(&["replay", WIN, "--ply", "2", "--out", "y.npz"]),
        &["whole games"],
    );
    assert_says(&sandbox.refused(&["replay", WIN, "--out", "no/y.npz"]), &["no folder"]);
}
