//! Sampling positions, settling their moves, and scoring agents against that truth.

use loa_agents::Limits;
use loa_core::{Game, Rules};
use loa_problems::ProblemSet;
use loa_solver::{Solver, Value};

use crate::{
    experiments::{assert_says, column, words},
    support::Sandbox,
};

/// Won by one move, lost, drawn, and over.
const POSITIONS: &str =
    "1LL1/l2l/l2l/1LL1 w\n1LL1/lL1l/l2l/2L1 b\n4/2l1/LLlL/l1lL w\nLL2/4/l2l/4 b\n";

fn with_games(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok(&words(&format!("match random greedy --games 12 --plies 2 --out g {flags}")));
    sandbox
}

fn numbers(text: &str, name: &str) -> Vec<f64> {
    column(text, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn every_move_of_a_sample_is_settled_as_minimax_has_it() {
    let sandbox = with_games("--layout 5x5 --rules tournament");
    let (_, notes) = sandbox.expect(0, &words("solve g --sample 20 --all-moves --epd t.epd"));
    assert_says(&notes, &["20 positions", "and 0 unknown", "20 problems in t.epd"]);
    // The file names its rules, so they need not be given again.
    let problems = ProblemSet::read(&sandbox.path("t.epd"), Rules::STANDARD).unwrap().problems;
    let solver = Solver::new("network=none,symmetry=false").unwrap();
    for problem in &problems {
        let game = problem.game(Rules::STANDARD);
        assert_eq!(*game.rules(), Rules::TOURNAMENT);
        let half_points_after = |mv| {
            let mut next: Game = game.clone();
            next.play(mv).unwrap();
            match solver.solve(&next, &Limits::default(), &()).proof.unwrap().value() {
                Value::Loss => 2,
                Value::Draw => 1,
                Value::Win => 0,
            }
        };
        let results =
            Vec::from_iter(game.legal_moves().iter().map(|&mv| (mv, half_points_after(mv))));
        let most = results.iter().map(|&(_, result)| result).max().unwrap();
        assert_eq!(problem.value, [Value::Loss, Value::Draw, Value::Win][most], "{problem}");
        for (mv, result) in results {
            assert_eq!(problem.is_right(mv), Some(result == most), "{mv} in {problem}");
        }
    }
    assert!(
        problems.iter().any(|it| it.value == Value::Loss)
            && problems.iter().any(|it| !it.avoid.is_empty())
    );
}

#[test]
fn a_sample_depends_on_its_seed_alone_and_a_larger_one_begins_with_it() {
    let sandbox = with_games("--layout 4x4");
    let set = |flags: &str| {
        sandbox.ok(&words(&format!("solve g --epd t.epd {flags}")));
        sandbox.read("t.epd").split_once('\n').unwrap().1.to_owned()
    };
    let first = set("--sample 8 --threads 1");
    assert_eq!(first.lines().count(), 8);
    assert!(set("--sample 16 --threads 3 --out proofs").starts_with(&first));
    assert_says(&sandbox.ok(&words("verify proofs")), &["Verified 16 proofs"]);
    assert_ne!(set("--sample 8 --seed 1"), first);
    let (_, notes) = sandbox.expect(0, &words("solve g --sample 50 --ply 0"));
    assert_says(&notes, &["only 1 distinct position at ply 0", "1 position: 1 won"]);
    assert_says(
        &sandbox.refused(&words("solve g --sample 5 --ply 900")),
        &["no unfinished position"],
    );
    assert_says(&sandbox.refused(&words("solve g --epd g/games.csv")), &["is the input"]);
}

#[test]
fn what_stays_unknown_is_counted_and_left_out() {
    let sandbox = with_games("--layout 5x5");
    let (json, notes) =
        sandbox.expect(0, &words("solve g --sample 30 --nodes 300 --epd t.epd --json"));
    let rows = Vec::from_iter(json.lines().map(|line| line.parse::<serde_json::Value>().unwrap()));
    let unknown = rows.iter().filter(|row| row["value"] == "unknown").count();
    let unsettled: usize =
        rows.iter().filter_map(|row| Some(row["unsettled"].as_array()?.len())).sum();
    assert!(rows.len() == 30 && (2..30).contains(&unknown) && unsettled > 1, "{json}");
    let counts = [format!("and {unknown} unknown"), format!("{unsettled} moves stayed unsettled")];
    assert_says(&notes, &[&counts[0], &counts[1], &format!("leaves out {unknown} positions")]);
    assert_says(&sandbox.read("t.epd"), &[&counts[0]]);
    assert_eq!(sandbox.read("t.epd").lines().count(), 1 + 30 - unknown);
}

#[test]
fn a_lost_position_counts_toward_the_values_only() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", POSITIONS);
    let (_, notes) = sandbox.expect(0, &words("solve p.txt --epd t.epd"));
    assert_says(&notes, &["1 won, 1 drawn, 2 lost", "1 position in which the game is over"]);
    let report = sandbox
        .ok(&words("problems t.epd solver greedy:weights=zero random --nodes 100000 --out p"));
    assert_says(&report, &["“solver”", "the most"]);

    let (answers, standings) = (sandbox.read("p/answers.csv"), sandbox.read("p/standings.csv"));
    assert_eq!(column(&answers, "verdict")[3..6], ["lost"; 3]);
    assert_eq!(column(&standings, "problems"), ["2"; 3]);
    assert_eq!(column(&standings, "valued"), ["3", "3", "0"]);
    // The solver is perfect, and two of two leave much doubt.
    let [solved, low] = ["solved", "solved_low"].map(|name| numbers(&standings, name));
    assert!(solved[0] == 1.0 && (0.15..0.4).contains(&low[0]), "{standings}");
    let scores = column(&answers, "score");
    let errors = [(1, 1.0), (4, 0.0), (7, 0.5)]
        .map(|(row, truth)| scores[row].parse::<f64>().unwrap() - truth);
    let expected = errors.iter().map(|error| error * error).sum::<f64>() / 3.0;
    let brier = column(&standings, "brier");
    assert!((brier[1].parse::<f64>().unwrap() - expected).abs() < 1e-6 && expected > 0.05);
    assert_eq!([&brier[0], &brier[2]], ["0.0", ""]);
    let differences = numbers(&sandbox.read("p/pairings.csv"), "difference");
    assert_eq!(differences, [1.0 - solved[1], 1.0 - solved[2], solved[1] - solved[2]]);
    assert!(sandbox.path("p/charts/calibration.svg").exists());

    assert_says(&sandbox.ok(&words("reproduce p")), &["all 9 answers are identical"]);
    sandbox.write("p/answers.csv", answers.replacen(",solved,", ",failed,", 1));
    assert_says(
        &sandbox.expect(1, &words("reproduce p")).1,
        &["line 2", "solver to problem 1 differs"],
    );
}
