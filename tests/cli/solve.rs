//! `loa solve`, `loa verify`, the agent `proof`, and `loa analyze --solve`.

use std::{fs, process::Stdio, thread, time::Duration};

use serde_json::Value;

use crate::support::Sandbox;

/// Black wins, White to move loses, nobody wins, and the game is over.
const POSITIONS: &str =
    "1LL1/l2l/l2l/1LL1 w\n1LL1/lL1l/l2l/2L1 b\n4/2l1/LLlL/l1lL w\nLL2/4/l2l/4 b\n";

fn solve(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    let lines = sandbox.ok(&[&["solve", "--json"], args].concat());
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_file_of_positions_gets_a_line_and_a_proof_for_each() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", POSITIONS);
    let found = solve(&sandbox, &["p.txt", "--out=s"]);
    let values = Vec::from_iter(
        found.iter().map(|it| (it["value"].as_str().unwrap(), it["move"].is_string())),
    );
    assert_eq!(values, [("win", true), ("loss", false), ("draw", true), ("loss", false)]);
    let verified = sandbox.ok(&["verify", "s"]);
    assert!(
        verified.contains("neither side can force a win")
            && verified.ends_with("Verified 4 proofs.\n")
    );
    assert!(
        sandbox.ok(&["verify", "s/proofs/1.proof.gz"]).contains("Black wins in at most 3 plies")
    );

    for (args, cause) in [
        (&["solve", "p.txt", "--out=s", "--rules=tournament"][..], "holds a different solve"),
        (
            &["solve", "p.txt", "--out=s", "--set=attack_epsilon=1"],
            "solver.attack_epsilon: 0.3 -> 1.0",
        ),
        (&["solve", "--set=attack_epsilom=1"], "\"attack_epsilon\""),
        (&["solve", "b1-b4"], "move 1 (Black)"),
        (&["verify", "nowhere"], "there is no folder"),
    ] {
        let message = sandbox.refused(args);
        assert!(message.contains(cause), "{args:?}: {message}");
    }
}

#[test]
fn an_answer_shows_its_position_and_a_solves_own_table_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("two.txt", "c1-a1\na2-c2\n");
    let (answer, notes) = sandbox.expect(0, &["solve", "two.txt", "--layout=4x4"]);
    assert!(answer.starts_with("1LL1/l2l/2ll/LL2 w  "), "{answer}");
    assert!(notes.contains("two.txt: lines 1 to 2 are read as one game"), "{notes}");

    sandbox.write("p.txt", POSITIONS);
    let answers = |args| {
        let rows = solve(&sandbox, args).into_iter();
        Vec::from_iter(rows.map(|row| [row["fen"].clone(), row["value"].clone()]))
    };
    assert_eq!(answers(&["p.txt", "--out=s"]), answers(&["s/solutions.csv"]));
}

#[test]
fn verify_holds_the_folder_to_its_proofs() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", POSITIONS);
    solve(&sandbox, &["p.txt", "--out=s"]);
    let flaw = || sandbox.expect(1, &["verify", "s"]).1;
    let table = sandbox.read("s/solutions.csv");
    sandbox.write("s/solutions.csv", table.replace(",draw,", ",win,"));
    assert!(flaw().contains("3.proof.gz: its `value` is `draw`, but solutions.csv says `win`"));
    sandbox.write("s/solutions.csv", &table);
    fs::copy(sandbox.path("s/proofs/1.proof.gz"), sandbox.path("s/proofs/2.proof.gz")).unwrap();
    assert!(flaw().contains("2.proof.gz: its `fen` is"));
    sandbox.write("s/proofs/2.proof.gz", "trust me");
    assert!(flaw().contains("2.proof.gz: it is damaged, or not a proof"));
    fs::remove_file(sandbox.path("s/proofs/2.proof.gz")).unwrap();
    assert!(flaw().contains("2.proof.gz"));
    // A solve mends a proof that is lost or damaged, in whatever order the rows were saved.
    sandbox.write("s/proofs/3.proof.gz", "trust me");
    let (header, rows) = table.split_once('\n').unwrap();
    let reversed = String::from_iter(rows.lines().rev().map(|row| format!("{row}\n")));
    sandbox.write("s/solutions.csv", format!("{header}\n{reversed}"));
    solve(&sandbox, &["p.txt", "--out=s", "--threads=1"]);
    assert!(sandbox.ok(&["verify", "s"]).ends_with("Verified 4 proofs.\n"));
    sandbox.write("s/solutions.csv", format!("{table}{rows}"));
    assert!(sandbox.refused(&["verify", "s"]).contains("a row too many for position 1"));
}

#[test]
fn a_stored_answer_is_held_to_its_proof() {
    let sandbox = Sandbox::new();
    sandbox.write("p.txt", POSITIONS);
    solve(&sandbox, &["p.txt", "--out=s"]);
    let table = sandbox.read("s/solutions.csv");
    sandbox.write("s/solutions.csv", table.replace(",draw,", ",win,"));
    let (answers, notes) = sandbox.expect(0, &["solve", "p.txt", "--out=s", "--nodes=1"]);
    assert!(answers.lines().nth(2).unwrap().contains("draw: Black holds"), "{answers}");
    assert!(notes.contains("its `value` is `draw`, but solutions.csv says `win`"), "{notes}");
    assert_eq!(sandbox.read("s/solutions.csv"), table);

    // Another position's proof does not answer this one, even with its row.
    fs::copy(sandbox.path("s/proofs/1.proof.gz"), sandbox.path("s/proofs/3.proof.gz")).unwrap();
    let rows = Vec::from_iter(table.lines());
    sandbox.write("s/solutions.csv", table.replace(&rows[3][1..], &rows[1][1..]));
    assert_eq!(solve(&sandbox, &["p.txt", "--out=s"])[2]["value"], "draw");
}

#[test]
fn a_proof_that_rests_on_a_history_is_not_taken_for_the_bare_position() {
    let sandbox = Sandbox::new();
    solve(&sandbox, &["c1-a1 d3-b3", "--layout=4x4", "--out=s"]);
    sandbox.write("s/solutions.csv", sandbox.read("s/solutions.csv").replace(" w,2,", " w,0,"));
    assert!(sandbox.expect(1, &["verify", "s"]).1.contains("its `played` is `2`"));
}

#[test]
fn a_finished_proof_is_kept_whatever_the_limit() {
    assert_eq!(solve(&Sandbox::new(), &["--layout=4x4", "--nodes=1"])[0]["value"], "win");
}

#[test]
fn threads_that_dive_stop_at_the_longest_line() {
    let args = ["--set=overlap=1,network=none,weights=zero", "--threads=2", "--nodes=3000000"];
    assert_eq!(solve(&Sandbox::new(), &args)[0]["reason"], "out of nodes");
}

#[test]
fn a_solve_goes_on_from_a_limit_and_from_a_kill() {
    let sandbox = Sandbox::new();
    let args = ["b6-b4 f3-d5", "--layout=6x6", "--rules=tournament", "--threads=1", "--out=s"];
    let nodes_until = |most: &str| {
        let found = solve(&sandbox, &[&args[..], &["--nodes", most]].concat()).remove(0);
        assert_eq!(
            (&found["value"], &found["reason"]),
            (&"unknown".into(), &"out of nodes".into())
        );
        found["nodes"].as_u64().unwrap()
    };
    let mut command = sandbox.command(&[&["solve"], &args[..]].concat());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !sandbox.path("s/checkpoints/1.bin").exists() && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let kept = nodes_until("1");
    assert!(kept > 4_000_000, "{kept}");
    let further = nodes_until(&(kept + 50_000).to_string());
    assert!(further >= kept + 50_000 && nodes_until("1") >= further);
    assert!(sandbox.refused(&["verify", "s"]).contains("holds no proof"));
}

#[test]
fn the_agent_proof_wins_every_game_as_black_and_refuses_other_rules() {
    let sandbox = Sandbox::new();
    for rules in ["standard", "openspiel"] {
        let setup = ["--layout=5x5", "--rules", rules, "--fresh"];
        solve(&sandbox, &[&setup[..], &["--out=s"]].concat());
        let agents = ["proof:file=s,depth=1,name=p", "random", "mcts:nodes=200,temperature=1"];
        let play = ["--gauntlet", "--plies=0", "--games=60", "--out=m"];
        sandbox.ok(&[&["match"], &agents[..], &setup, &play].concat());
        let games = sandbox.read("m/games.csv");
        let mut games = csv::Reader::from_reader(games.as_bytes());
        let as_black = games.records().map(Result::unwrap).filter(|row| &row[2] == "p");
        assert_eq!(Vec::from_iter(as_black.map(|row| row[4].to_owned())), ["black"; 60]);
    }
    let other = sandbox.expect(1, &["match", "proof:file=s", "random", "--layout=5x5"]).1;
    assert!(
        other.contains("the proof is for 5x5 under openspiel, not 5x5 under standard"),
        "{other}"
    );
    assert!(
        sandbox.refused(&["match", "proof:file=m/games.csv", "random"]).contains("not a proof")
    );
}

#[test]
fn analyze_marks_the_move_that_lost_the_game() {
    let sandbox = Sandbox::new();
    let args = [
        "analyze",
        "c1-a1 d3-b3 b4-d4 d2-b2",
        "--layout=4x4",
        "--agent=alphabeta:depth=1",
        "--solve",
    ];
    let text = sandbox.ok(&args);
    assert!(text.contains("<- lost here") && text.contains("lost the game; "), "{text}");
    let json: Value =
        serde_json::from_str(&sandbox.ok(&[&args[..], &["--json"]].concat())).unwrap();
    let (solved, ply) = (&json["solved"], json["solved"]["lost_at"].as_u64().unwrap() as usize);
    // Its mover could win, and after it the other side can.
    assert_eq!(
        [ply - 1, ply].map(|it| solved["positions"][it]["value"].as_str()),
        [Some("win"); 2]
    );
    assert_eq!((ply, &solved["exact"]), (1, &true.into()));
}
