//! `loa replay`.

use std::{collections::BTreeMap, fs, path::PathBuf};

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Black connects with the last move.
pub(crate) const WIN: &str = "d1-b3 h5-g4 b1-b4 g4xg1 b4-e7 a3xc1 b3-e6 h3xf1 e1-e5";

fn json_lines(text: &str) -> Vec<Value> {
    let games: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    // Indexing gives null for an absent key too.
    for key in ["plies", "winner", "fen", "game", "termination", "black", "white"] {
        assert!(games.iter().all(|game| game.get(key).is_some()), "no `{key}` in {text}");
    }
    games
}

#[test]
fn json_gives_a_line_for_each_game_and_a_bad_one_stops_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("games.txt", format!("{WIN}\n\n1. b1-b4 h2-f2\n\n1. b1-b3\n"));
    let (stdout, stderr) = sandbox.expect(2, &["replay", "games.txt", "--json"]);
    let games = json_lines(&stdout);
    let facts: Vec<_> = games.iter().map(|g| json!([g["game"], g["plies"], g["winner"]])).collect();
    assert_eq!(facts, [json!([1, 9, "black"]), json!([3, 1, null])]);
    assert_eq!(games[1]["fen"], "1LLLLLL1/l6l/l6l/l6l/l6l/lL5l/l6l/2LLLLL1 b - - 1 1");
    let fault = "games.txt, line 3, game 2: move 1 (Black), `b1-b4`: the line holds 2 pieces";
    assert!(stderr.contains(fault), "{stderr}");

    let shown = sandbox.ok(&["replay", "games.txt", "--game", "1"]);
    assert!(
        shown.contains("Black wins by connection (9 plies)") && shown.contains("[B]"),
        "{shown}"
    );
    assert!(sandbox.refused(&["replay", "games.txt", "--game", "4"]).contains("from 1 to 3"));
}

#[test]
fn a_games_csv_carries_its_rules_and_the_flag_outranks_them() {
    let sandbox = Sandbox::new();
    let row = "7,a,b,draw,standard:max_plies=2,b1-b3 h2-f2";
    sandbox.write("run/games.csv", format!("game,black,white,winner,rules,moves\n{row}\n"));
    let termination = |extra: &[&str]| {
        let args = [&["replay", "run", "--json", "--game", "7"], extra].concat();
        json_lines(&sandbox.ok(&args))[0]["termination"].clone()
    };
    assert_eq!(termination(&[]), "move-limit");
    assert_eq!(termination(&["--rules", "tournament"]), "stated-result");
}

#[test]
fn a_result_that_the_board_contradicts_gets_a_warning() {
    let (stdout, stderr) = Sandbox::new().expect(0, &["replay", &format!("{WIN} 0-1"), "--json"]);
    assert_eq!(json_lines(&stdout)[0]["winner"], "black");
    assert!(stderr.contains("the record's result is `white`"), "{stderr}");
}

#[test]
fn exports_read_back_and_pgn_credits_the_right_player() {
    let sandbox = Sandbox::new();
    sandbox.write("in.pgn", format!("[P1 \"Ann\"]\n[P2 \"Bo\"]\n{WIN} 1-0\n[P1 \"Bo\"]\nLbb3 1-0"));
    let original = sandbox.ok(&["replay", "in.pgn", "--json"]);
    for name in ["out.pgn", "out.SGF"] {
        sandbox.ok(&["replay", "in.pgn", "--out", name]);
        assert_eq!(sandbox.ok(&["replay", name, "--json"]), original);
    }
    let pgn = sandbox.ok(&["replay", "in.pgn", "--to", "pgn"]);
    assert_eq!(pgn, sandbox.read("out.pgn"));
    assert!(pgn.contains("[White \"Bo\"]\n[Black \"Ann\"]\n[Result \"0-1\"]"), "{pgn}");
}

#[test]
fn any_record_becomes_a_games_csv_that_reads_back() {
    let sandbox = Sandbox::new();
    let named = format!("[Black \"=Ann\"][White \"Bo, Jr\"]\n{WIN} 0-1\n");
    sandbox.write("in.pgn", named + "[FEN \"1LL1/l2l/l2l/1LL1 w\"]\nb1-b3 *\n");
    let expected = format!(
        "game,pair,black,white,winner,termination,plies,opening_plies,seed,moves,rules,fen\n\
         1,0,'=Ann,\"Bo, Jr\",black,connection,9,,,{WIN},standard,\n\
         2,1,,,*,,1,,,b1-b3,standard,1LL1/l2l/l2l/1LL1 w - - 0 1\n"
    );
    assert_eq!(sandbox.ok(&["replay", "in.pgn", "--to", "csv"]), expected);
    sandbox.ok(&["replay", "in.pgn", "--out", "out.csv"]);
    assert_eq!(sandbox.read("out.csv"), expected);
    let json = |name| sandbox.ok(&["replay", name, "--json"]);
    assert_eq!(json("out.csv"), json("in.pgn"));

    sandbox.ok(&["match", "greedy", "random", "--games", "6", "--out", "run"]);
    let games = sandbox.read("run/games.csv");
    assert_eq!(sandbox.ok(&["replay", "run", "--to", "csv"]), games);
    assert!(sandbox.refused(&["replay", "in.pgn", "--out", "run/games.csv"]).contains("a run's"));
    assert_eq!(sandbox.read("run/games.csv"), games);
}

#[test]
fn a_record_becomes_a_page_or_a_picture() {
    let sandbox = Sandbox::new();
    sandbox.ok(&["replay", WIN, "--out", "game.html"]);
    assert!(sandbox.read("game.html").contains(WIN));
    sandbox.ok(&["replay", WIN, "--ply", "0", "--out", "start.svg"]);
    sandbox.ok(&["replay", "1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w", "--out", "fen.svg"]);
    sandbox.ok(&["replay", WIN, "--out", "end.svg"]);
    assert_eq!(sandbox.read("start.svg"), sandbox.read("fen.svg"));
    assert_ne!(sandbox.read("start.svg"), sandbox.read("end.svg"));
    sandbox.ok(&["replay", "1LL1/l2l/l2l/1LL1 w", "--out", "small.png"]);
    assert!(fs::read(sandbox.path("small.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn bad_input_is_refused_and_changes_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("two.pgn", "b1-b3\nc1-c3\n");
    for (args, cause) in [
        (&["game1.sgf"][..], "game1.sgf: "),
        (&["two.pgn", "--out", "two.pgn"], "the file being read"),
        (&["two.pgn", "--out", "a.svg"], "--game N"),
        (&["two.pgn", "--out", "a.doc"], ".pgn, .sgf"),
        (&["two.pgn", "--out", "no/a.pgn"], "no folder"),
        (&["b1-b4", "--out", "two.pgn"], "the line holds"),
        (&["b1-b3", "--ply", "2"], "has 1 ply"),
    ] {
        let stderr = sandbox.refused(&[&["replay"], args].concat());
        assert!(stderr.contains(cause), "{stderr}");
    }
    assert_eq!(sandbox.read("two.pgn"), "b1-b3\nc1-c3\n");
    assert_eq!(fs::read_dir(sandbox.path(".")).unwrap().count(), 1);
}

#[test]
#[ignore = "needs LOA_RECORDS, a folder of real records with an expected.csv"]
fn real_records_give_their_expected_rows() {
    let folder = PathBuf::from(std::env::var_os("LOA_RECORDS").expect("LOA_RECORDS is not set"));
    let path = |name: &str| folder.join(name).canonicalize().unwrap().display().to_string();
    let mut expected = BTreeMap::<String, Vec<Vec<String>>>::new();
    for row in csv::Reader::from_path(path("expected.csv")).unwrap().deserialize() {
        let mut row: Vec<String> = row.unwrap();
        expected.entry(row.remove(0)).or_default().push(row);
    }
    assert!(!expected.is_empty());
    let sandbox = Sandbox::new();
    let row = |game: &Value| {
        let text = |key: &str| game[key].as_str().unwrap_or_default();
        let fen = text("fen").split(" - ").next().unwrap();
        let (number, plies) = (game["game"].to_string(), game["plies"].to_string());
        vec![
            number,
            plies,
            text("winner").into(),
            text("termination").replace('-', " "),
            fen.into(),
        ]
    };
    for (name, rows) in &expected {
        let original = path(name);
        sandbox.ok(&["replay", &original, "--out", "copy.pgn"]);
        sandbox.ok(&["replay", &original, "--out", "copy.sgf"]);
        sandbox.ok(&["replay", &original, "--out", "copy.csv"]);
        for file in [&original, "copy.pgn", "copy.sgf", "copy.csv"] {
            let games = json_lines(&sandbox.ok(&["replay", file, "--json"]));
            assert_eq!(&games.iter().map(row).collect::<Vec<_>>(), rows, "{name} as {file}");
        }
    }
    let stderr = sandbox.refused(&["replay", &path("olympiad-typo.txt")]);
    assert!(stderr.contains("game 1: move 7 (White), `f8-6`: "), "{stderr}");
}

#[test]
fn a_file_of_another_kind_gets_a_few_errors_and_a_record_gets_all_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("log.yaml", "- step: 1\n  legal: b1-b3 b1-d3 c1-c3\n".repeat(40));
    let errors = sandbox.refused(&["replay", "log.yaml"]);
    assert!(errors.lines().count() == 4 && errors.contains("40 of 40 games"), "{errors}");
    sandbox.write("club.txt", "1. b1-b3 h2-f2\n1. b1-b4\n".repeat(10));
    assert_eq!(sandbox.refused(&["replay", "club.txt"]).matches("`b1-b4`").count(), 10);
}

#[test]
fn the_diagrams_in_the_rules_are_what_the_command_there_draws() {
    let (sandbox, docs) = (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/docs"));
    let read = |name: &str| std::fs::read_to_string(format!("{docs}/{name}")).unwrap();
    let rules = read("rules.md");
    let moves = rules.split("loa replay \"").nth(1).unwrap().split('"').next().unwrap();
    for (name, ply) in [("move.svg", "1"), ("capture.svg", "4"), ("win.svg", "9")] {
        sandbox.ok(&["replay", moves, "--ply", ply, "--out", name]);
        assert!(sandbox.read(name) == read(&format!("diagrams/{name}")), "draw {name} again");
    }
}
