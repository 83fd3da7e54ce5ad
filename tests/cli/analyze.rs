//! `loa analyze`.

use serde_json::Value;

use crate::{replay::WIN, support::Sandbox};

const AGENT: &str = "alphabeta:depth=2,weights=classic";

fn analyze(args: &[&str]) -> Value {
    let args = [&["analyze", "--json", "--agent", AGENT], args].concat();
    serde_json::from_str(&Sandbox::new().ok(&args)).unwrap()
}

#[test]
fn a_position_gives_its_best_moves_in_order() {
    let analysis = analyze(&[WIN, "--ply", "8", "--top", "100"]);
    let moves = analysis["position"]["moves"].as_array().unwrap();
    assert_eq!((&moves[0]["move"], &moves[0]["score"]["win_in"]), (&"e1-e5".into(), &1.into()));
    assert!(moves.iter().map(|mv| mv["score"]["expected"].as_f64()).is_sorted_by(|a, b| a >= b));
    assert!(moves.iter().all(|mv| mv["line"][0] == mv["move"]));
    assert_eq!(analyze(&["--top", "100"])["position"]["moves"].as_array().unwrap().len(), 36);
}

#[test]
fn the_features_add_up_and_keep_their_colours() {
    let features = |turn: &str| {
        let analysis = analyze(&[&format!("8/1LL5/8/1L6/8/8/l6l/l6l {turn}")]);
        let features = analysis["position"]["features"].as_array().unwrap().clone();
        let sum: f64 = features.iter().map(|feature| feature["points"].as_f64().unwrap()).sum();
        assert!((sum - analysis["position"]["evaluation"].as_f64().unwrap()).abs() <= 1.0);
        features.into_iter().find(|feature| feature["name"] == "concentration").unwrap()
    };
    let (black_to_move, white_to_move) = (features("w"), features("b"));
    assert_eq!(black_to_move["black"], white_to_move["black"]);
    assert_ne!(black_to_move["black"], black_to_move["white"]);
}

#[test]
fn a_game_has_scores_for_black_and_marks_the_move_that_lost_it() {
    let analysis = analyze(&[WIN]);
    let plies = analysis["plies"].as_array().unwrap();
    assert_eq!((plies.len(), &analysis["position"]), (9, &Value::Null));
    assert_eq!(
        (&plies[7]["score"]["win_in"], &plies[8]["score"]["win_in"]),
        (&1.into(), &0.into())
    );
    assert_eq!(
        (&plies[7]["turning_point"], &plies[8]["turning_point"]),
        (&true.into(), &false.into())
    );
    let text = Sandbox::new().ok(&["analyze", WIN, "--agent", AGENT]);
    assert!(text.contains("4... h3xf1 took Black from"), "{text}");
}

#[test]
fn a_blocked_side_has_only_the_pass() {
    assert_eq!(analyze(&["3lL/3ll/5/ll3/Ll3 w"])["position"]["moves"][0]["move"], "pass");
}

#[test]
fn bad_input_names_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("two.txt", "b1-b3\nc1-c3\n");
    for (args, cause) in [
        (&["two.txt"][..], "--game N"),
        (&["b1-b3 b3-b4"], "move 1 (White)"),
        (&["1LL1/l2l/l2l/1LL2 w"], "rank 1"),
        (&["--agent", "random"], "gives no scores"),
        (&["--agent", "alfabeta"], "alphabeta"),
    ] {
        let stderr = sandbox.refused(&[&["analyze"], args].concat());
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn a_game_is_analysed_by_a_search_that_is_cut_off() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["match", "alphabeta:nodes=2000", "greedy", "--games", "10", "--out", "m"]);
    for agent in ["alphabeta:nodes=2000", "alphabeta:nodes=1"] {
        assert!(
            sandbox
                .ok(&["analyze", "m", "--game", "8", "--agent", agent])
                .contains("Scores are for Black")
        );
    }
}

#[test]
fn a_tree_search_shows_its_root_visits() {
    let args = ["analyze", "b1-b3 h4-f2", "--json", "--top", "1", "--agent", "mcts:nodes=60"];
    let analysis: Value = serde_json::from_str(&Sandbox::new().ok(&args)).unwrap();
    for search in [&analysis["plies"][0], &analysis["plies"][1], &analysis["position"]] {
        let visits = search["visits"].as_array().unwrap();
        let counts: Vec<_> = visits.iter().map(|it| it["visits"].as_u64().unwrap()).collect();
        assert!(counts.len() > 1 && counts.is_sorted_by(|a, b| a >= b), "{search}");
        assert!((50..=60).contains(&counts.iter().sum::<u64>()), "{search}");
    }
    for entry in analysis["plies"][0]["visits"].as_array().unwrap() {
        let mv = loa_core::Position::start().parse_move(entry["move"].as_str().unwrap());
        assert_eq!(entry["action"], mv.unwrap().action().index());
    }
    assert_eq!(analyze(&[])["position"]["visits"], Value::Array(Vec::new()));
}

#[test]
fn the_opening_is_nobodys_fault_and_each_sides_largest_drop_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("given.pgn", format!("[OpeningPlies \"8\"]\n{WIN}"));
    let given = sandbox.ok(&["analyze", "given.pgn", "--agent", AGENT, "--solve=1000"]);
    assert!(given.contains("No turning points.") && !given.contains("largest drop"), "{given}");
    assert!(given.contains("Proved: Black wins from the opening"), "{given}");

    // The agent agrees with each of its own moves, so this game has no turning point.
    let agent = "alphabeta:depth=1,table=false,history=false,killers=false,counter_moves=false";
    sandbox.ok(&["match", agent, &format!("{agent},name=twin"), "--games=2", "--out=m"]);
    let args = ["analyze", "m", "--game=0", "--agent=twin"];
    let analysis: Value =
        serde_json::from_str(&sandbox.ok(&[&args[..], &["--json"]].concat())).unwrap();
    let plies = analysis["plies"].as_array().unwrap();
    assert!(plies.iter().all(|ply| ply["opening"] == (ply["ply"].as_u64() <= Some(4))));
    assert!(plies.iter().all(|ply| ply["turning_point"] == false));
    let fall = |ply: &&Value| {
        let [before, after] = ["score_before", "score"].map(|key| ply[key]["expected"].as_f64());
        before.unwrap() - after.unwrap()
    };
    let blacks = || plies[4..].iter().filter(|ply| ply["side"] == "black");
    let largest = blacks().max_by(|one, other| fall(one).total_cmp(&fall(other))).unwrap();
    assert_eq!(Vec::from_iter(blacks().filter(|ply| ply["largest_drop"] == true)), [largest]);
    let text = sandbox.ok(&args);
    assert!(text.contains("Black's largest drop: ") && text.contains("moves.csv counts"), "{text}");
}

#[test]
fn an_agent_goes_by_its_name_in_the_run_or_by_its_settings_as_typed() {
    let sandbox = Sandbox::new();
    let (typed, engine) = ("mcts:preset=textbook,nodes=25", env!("CARGO_BIN_EXE_loa"));
    sandbox
        .write("e.toml", format!("kind = 'ugi'\ncommand = '{engine}'\nargs = ['ugi']\ndepth = 1"));
    let agents = [typed, &format!("{AGENT},name=mine"), "e.toml:name=outside"];
    let flags = ["--games=2", "--layout=5x5", "--out=m", "--anchor", typed];
    let table = sandbox.ok(&[&["match"], &agents[..], &flags].concat());
    let anchored = table.lines().find(|line| line.contains("anchor")).unwrap();
    assert!(anchored.contains("mcts:nodes=25,preset=textbook"), "{table}");

    let plies = |input, agent| {
        let text = sandbox.ok(&["analyze", input, "--game=0", "--json", "--agent", agent]);
        serde_json::from_str::<Value>(&text).unwrap()["plies"].take()
    };
    assert_eq!(plies("m", "mine"), plies("m", AGENT));
    assert_eq!(plies("m/games.csv", "mine"), plies("m", AGENT));
    for (agent, cause) in [("outside", "is an outside program"), ("mien", "\"mine\"")] {
        let message = sandbox.refused(&["analyze", "m", "--game=0", "--agent", agent]);
        assert!(message.contains(cause), "{message}");
    }
}
