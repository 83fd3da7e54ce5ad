//! The figures, verdicts and caveats of real games.

use std::collections::{HashMap, HashSet};

use crate::support::Sandbox;

fn run(sandbox: &Sandbox, command: &str) -> (String, String) {
    sandbox.expect(0, &command.split(' ').collect::<Vec<_>>())
}

fn rows(sandbox: &Sandbox, file: &str) -> Vec<HashMap<String, String>> {
    let rows = csv::Reader::from_path(sandbox.path(file)).unwrap().into_deserialize();
    rows.map(Result::unwrap).collect()
}

fn number(row: &HashMap<String, String>, column: &str) -> f64 {
    row[column].parse().unwrap()
}

/// Requires the caveat after the results on stdout, on the page, and on these charts.
#[track_caller]
fn assert_caveat(sandbox: &Sandbox, stdout: &str, dir: &str, charts: &[&str], words: &str) {
    let caveat = stdout.lines().find(|line| line.starts_with("Caveat"));
    assert!(caveat.is_some_and(|caveat| caveat.contains(words)), "{stdout}");
    let page = sandbox.read(&format!("{dir}/report.html"));
    let mut warnings = page.lines().filter(|line| line.starts_with("<p class=\"warning\">Caveat"));
    assert!(warnings.any(|warning| warning.contains(words)));
    for chart in charts {
        let svg = sandbox.read(&format!("{dir}/charts/{chart}.svg"));
        let texts = svg.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
        let text = texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        assert!(text.contains(words), "{chart}: {text}");
    }
}

#[test]
fn rank_elo_and_los_side_with_the_score_when_openings_go_round() {
    let sandbox = Sandbox::new();
    run(
        &sandbox,
        "match greedy:weights=classic alphabeta:depth=1,weights=concentration \
         --layout 5x5 --plies 1 --games 10000 --out m",
    );
    let (first, pairing) =
        (&rows(&sandbox, "m/standings.csv")[0], &rows(&sandbox, "m/pairings.csv")[0]);
    assert_eq!((&first["agent"][..9], number(first, "wins")), ("alphabeta", 5471.0));
    assert!(number(first, "elo_low") > 0.0 && number(pairing, "los") > 0.999);
    assert!((2.0 * number(first, "elo") - number(pairing, "elo")).abs() < 0.02);
}

#[test]
fn an_sprt_counts_how_often_games_come_up_and_a_stored_one_keeps_its_rule() {
    let sandbox = Sandbox::new();
    let command = "match alphabeta:depth=1,weights=concentration greedy:guard=true \
                   --layout 6x6 --plies 1 --sprt 0,30 --games 10000 --out m";
    assert!(run(&sandbox, command).0.contains("H0 accepted"));
    run(&sandbox, "reproduce m");

    // Without the key it is a folder of release 1, whose test stops after 200 games.
    let manifest = sandbox.read("m/manifest.toml").replace("sprt_counts_every_game = true\n", "");
    sandbox.write("m/manifest.toml", &manifest);
    let games = sandbox.read("m/games.csv");
    sandbox.write("m/games.csv", games.split_inclusive('\n').take(21).collect::<String>());
    assert!(run(&sandbox, "report m").0.contains("undecided so far after 20 games"));
    let stdout = run(&sandbox, command).0;
    assert!(
        stdout.contains("inconclusive after 200 games") && stdout.contains("older rule"),
        "{stdout}"
    );
    assert_eq!(sandbox.read("m/manifest.toml"), manifest);
    run(&sandbox, "reproduce m");
}

#[test]
fn a_futile_sprt_stops_and_says_why() {
    let sandbox = Sandbox::new();
    // An agent with a clock is not known to be deterministic, so it is given time to show chance.
    for (out, agent, games) in [("known", "depth=2", 2), ("found", "depth=2,movetime=600000", 202)]
    {
        let command = format!(
            "match alphabeta:{agent} alphabeta:depth=1 --layout 5x5 --sprt 0,20 --plies 0 --out {out}"
        );
        let stdout = run(&sandbox, &command).0;
        assert!(stdout.contains(&format!("inconclusive after {games} games")), "{stdout}");
        assert!(stdout.contains("would only repeat") && !stdout.contains("unfinished"), "{stdout}");
        assert!(run(&sandbox, &command).1.contains("Played 0 new games"));
        sandbox.ok(&["reproduce", out]);
    }
}

#[test]
fn a_game_under_two_names_is_one_game() {
    let sandbox = Sandbox::new();
    let (_, stderr) =
        run(&sandbox, "match mcts:nodes=5 mcts:nodes=5 --layout 6x6 --games 60 --out m");
    assert!(stderr.contains("only 30 distinct games among 60"), "{stderr}");
    assert_eq!(rows(&sandbox, "m/pairings.csv")[0]["distinct_games"], "30");

    run(&sandbox, "new v --template rule-variants");
    sandbox.write("v.toml", sandbox.read("v.toml").replace("games = 1000", "games = 12"));
    run(&sandbox, "run v.toml --out v");
    let games = rows(&sandbox, "v/standard/games.csv");
    assert_eq!(games.iter().map(|game| &game["moves"]).collect::<HashSet<_>>().len(), 12);
}

#[test]
fn rules_are_compared_by_opening() {
    // Six copies of one agent play each game 30 times, and know no more than two do.
    let sandbox = Sandbox::new();
    let widths = [2, 6].map(|copies| {
        let agents = "'alphabeta:depth=1',".repeat(copies);
        let rules = "rules = ['standard', 'tournament']";
        sandbox
            .write("v.toml", format!("games = 60\nlayout = '5x5'\n{rules}\nagents = [{agents}]"));
        run(&sandbox, &format!("run v.toml --out v{copies}"));
        let row = &rows(&sandbox, &format!("v{copies}/comparison.csv"))[0];
        number(row, "score_high") - number(row, "score_low")
    });
    assert!((widths[1] / widths[0] - 1.0).abs() < 0.1, "{widths:?}");

    let games = sandbox.read("v2/tournament/games.csv");
    sandbox
        .write("v2/tournament/games.csv", games.split_inclusive('\n').take(5).collect::<String>());
    let stdout = run(&sandbox, "report v2").0;
    assert!(stdout.contains("Caveat: under tournament, the run is unfinished"), "{stdout}");
    assert_eq!(rows(&sandbox, "v2/comparison.csv")[1]["games"], "4");
}

#[test]
fn an_unfinished_or_extended_run_says_so_beside_its_results() {
    let sandbox = Sandbox::new();
    let play = |games| run(&sandbox, &format!("match greedy random --games {games} --out m")).0;
    assert!(!play(4).contains("Caveat"));
    assert_caveat(&sandbox, &play(10), "m", &["ratings", "win-rates"], "extended from 4 games");
    let manifest = sandbox.read("m/manifest.toml");
    assert!(play(10).contains("extended from 4 games") && manifest.contains("extended_from = [4]"));
    assert_eq!(sandbox.read("m/manifest.toml"), manifest);

    let games = sandbox.read("m/games.csv");
    sandbox.write("m/games.csv", games.split_inclusive('\n').take(7).collect::<String>());
    let stdout = run(&sandbox, "report m").0;
    assert_caveat(
        &sandbox,
        &stdout,
        "m",
        &["head-to-head", "by-colour"],
        "unfinished, with 6 of 10",
    );
}

#[test]
fn a_file_of_one_colour_or_of_mixed_games_says_so() {
    let sandbox = Sandbox::new();
    let small = "1LLLL1/l4l/l4l/l4l/l4l/1LLLL1 w - - 0 1";
    for (rows, words) in [
        ("A,B,black,,\n".repeat(30), "A had one colour only, Black"),
        ("A,B,black,,\n".repeat(45) + &"B,A,black,,\n".repeat(5), "A had Black in 45 of 50 games"),
        (
            "A,B,black,standard,\nB,A,black,tournament,\n".to_owned(),
            "mix rules (standard, tournament)",
        ),
        (format!("A,B,black,,\nB,A,black,,{small}\n"), "mix layouts (6x6, 8x8)"),
    ] {
        sandbox.write("games.csv", format!("black,white,winner,rules,fen\n{rows}"));
        assert_caveat(
            &sandbox,
            &run(&sandbox, "report games.csv --out r").0,
            "r",
            &["ratings"],
            words,
        );
    }
}

#[cfg(unix)]
#[test]
fn verdicts_won_by_forfeits_say_so() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "quitter.sh",
        "while read -r command rest; do case $command in\n\
         ugi) echo 'option name K type spin default 5 min 0 max 10'; echo ugiok;;\n\
         isready) echo readyok;; go) exit 1;; esac; done\n",
    );
    let engine = "kind = 'ugi'\ncommand = 'sh'\nargs = ['quitter.sh']\nnodes = 1";
    let test = "[sprt]\nelo0 = 0\nelo1 = 200\n[[agents]]\nkind = 'random'";
    sandbox.write("test.toml", format!("{test}\n[[agents]]\nname = 'quitter'\n{engine}"));
    let stdout = run(&sandbox, "run test.toml --out m").0;
    let mut lines = stdout.lines().skip_while(|line| !line.contains("H1 accepted"));
    assert!(lines.nth(1).is_some_and(|next| next.contains("by quitter")), "{stdout}");
    assert_caveat(&sandbox, &stdout, "m", &["sprt"], "ended in a forfeit");

    let spsa = "[spsa]\npairs = 2\nparameters = [{ name = 'options.K', min = 0, max = 10 }]";
    sandbox
        .write("tune.toml", format!("match.games = 4\n[agent]\n{engine}\noptions.K = 5\n{spsa}"));
    let stdout = run(&sandbox, "tune tune.toml --out t").0;
    assert_caveat(&sandbox, &stdout, "t", &["closing-matches"], "4 of the 4 closing games");
}
