//! `loa problems`, and the committed problem set.

use std::path::Path;

use loa_agents::Limits;
use loa_core::{Game, Rules};
use loa_problems::ProblemSet;
use loa_solver::{Solver, Value};

use crate::support::Sandbox;

const SET: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/experiments/problems.epd");

fn easiest(count: usize) -> String {
    let set = std::fs::read_to_string(SET).unwrap();
    set.lines().take(1 + count).map(|line| format!("{line}\n")).collect()
}

#[test]
fn the_easiest_problems_have_the_answers_that_the_set_gives() {
    let problems = ProblemSet::read(Path::new(SET), Rules::STANDARD).unwrap().problems;
    assert_eq!(problems.len(), 300);
    let (solver, mut limits) = (Solver::new("network=none").unwrap(), Limits::default());
    limits.nodes = Some(20_000);
    let mut checked = 0;
    for problem in &problems[..12] {
        for (moves, wins) in [(&problem.best, true), (&problem.avoid, false)] {
            for &mv in moves {
                let game = Game::new(problem.position.play(mv).unwrap(), Rules::STANDARD);
                let Ok(proof) = solver.solve(&game, &limits, &()).proof else { continue };
                assert_eq!(proof.value() == Value::Loss, wins, "{mv} in {problem}");
                checked += 1;
            }
        }
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn agents_and_an_outside_engine_are_scored_alike_and_a_folder_resumes() {
    let sandbox = Sandbox::new();
    sandbox.write("easy.epd", easiest(10));
    let engine = format!("kind = 'ugi'\ncommand = '{}'\nargs = ['ugi']", env!("CARGO_BIN_EXE_loa"));
    sandbox.write("engine.toml", engine);
    let args = [
        "problems",
        "easy.epd",
        "solver",
        "random",
        "engine.toml:name==outside",
        "--nodes=20000,10",
        "--out=p",
    ];
    let table = sandbox.ok(&args);
    let solved = |agent: &str| {
        let row =
            table.lines().find(|line| line.starts_with(agent) && line.contains("20,000")).unwrap();
        row.split_whitespace().nth(2).unwrap().trim_end_matches('%').parse::<f64>().unwrap()
    };
    assert!(
        solved("solver") >= 90.0 && solved("=outside") >= 70.0 && solved("random") <= 30.0,
        "{table}"
    );
    assert!(sandbox.path("p/charts/solved.png").exists());

    let answers = sandbox.read("p/answers.csv");
    assert!(answers.lines().count() == 61 && answers.contains(",'=outside,"));
    sandbox.write("p/answers.csv", String::from_iter(answers.split_inclusive('\n').take(17)));
    assert!(sandbox.expect(0, &["report", "p"]).1.contains("only 2 of the 10 problems"));
    assert_eq!(sandbox.ok(&[&args[..], &["--threads=3"]].concat()), table);
    assert!(sandbox.refused(&[&args[..], &["--seed=1"]].concat()).contains("seed: 0 -> 1"));
}

#[test]
fn a_faulty_problem_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (line, cause) in [
        ("1LL1/l2l/l2l/1LL1 w - - id \"a; bm b1-b3\";", "names no move"),
        ("1LL1/l2l/l2l/1LL1 w bm b1-b2;", "bm `b1-b2`"),
        ("1LL1/l2l/l2l/1LL1 w bm b1-b3; am b1b3;", "both bm and am"),
        ("LL2/4/l2l/4 b bm a2-b3;", "the game is over"),
        ("1LL1/l2l/l2l/1LL1 w bm b1-b3; id \"a", "quote"),
    ] {
        sandbox.write("bad.epd", format!("# A comment\n{line}"));
        let message = sandbox.refused(&["problems", "bad.epd", "random"]);
        assert!(message.contains("bad.epd, line 2") && message.contains(cause), "{message}");
    }
    sandbox.write("twins.epd", "1LL1/l2l/l2l/1LL1 w bm b1-b3; id \"a\";\n".repeat(2));
    let message = sandbox.refused(&["problems", "twins.epd", "random"]);
    assert!(message.contains("line 2: the problem on line 1 has the id `a` too"), "{message}");
    sandbox.write("typo.epd", "1LL1/l2l/l2l/1LL1 w bm b1-b3; c0 \"x\"; acn 9; an c1-a1;");
    let (_, notes) = sandbox.expect(0, &["problems", "typo.epd", "random", "--nodes=1"]);
    assert!(notes.contains("line 1: `an` is ignored"), "{notes}");
    assert!(!notes.contains("c0") && !notes.contains("acn"), "{notes}");
    assert!(sandbox.refused(&["problems", SET, "mcts:nodes=5"]).contains("leave out `nodes`"));
}
