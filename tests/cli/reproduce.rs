//! `loa reproduce`, and the folders of format 1 that every release must open.

use std::{fs, io::Write, path::Path};

use flate2::{Compression, write::GzEncoder};

use crate::{
    experiments::{assert_says, column, sandbox, snapshot, words},
    support::Sandbox,
};

#[test]
fn gzipped_games_are_read_but_never_appended_to() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("match greedy random --games 6 --out m"));
    let (standings, replayed) = (sandbox.read("m/standings.csv"), sandbox.ok(&words("replay m")));
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(sandbox.read("m/games.csv").as_bytes()).unwrap();
    let packed = packer.finish().unwrap();
    sandbox.write("m/games.csv.gz", &packed);
    fs::remove_file(sandbox.path("m/games.csv")).unwrap();

    assert_says(&sandbox.ok(&words("reproduce m")), &["all 6 games are identical"]);
    assert_eq!(sandbox.ok(&words("replay m")), replayed);
    sandbox.ok(&words("report m --out again"));
    assert_eq!(sandbox.read("again/standings.csv"), standings);
    let before = snapshot(&sandbox.path("m"));
    assert_says(&sandbox.refused(&words("match greedy random --games 8 --out m")), &["gunzip"]);
    assert!(snapshot(&sandbox.path("m")) == before);
    sandbox.write("m/games.csv.gz", &packed[..packed.len() / 2]);
    assert_says(&sandbox.refused(&words("report m")), &["games.csv.gz"]);
}

#[test]
fn the_folder_is_enough() {
    let sandbox = Sandbox::new();
    sandbox.write("in/book.txt", "b1-b3 h5-f5\nc1xa3\n");
    sandbox.write("in/w.toml", "mobility = 0.1\nconcentration = 333.3333333333333\n");
    let agents = "agents = ['random', { kind = 'greedy', weights = 'w.toml' }]";
    sandbox.write("in/e.toml", format!("games = 6\nopenings.file = 'book.txt'\n{agents}"));
    sandbox.ok(&words("run in/e.toml"));
    fs::remove_dir_all(sandbox.path("in")).unwrap();
    fs::rename(sandbox.path("results/e"), sandbox.path("moved")).unwrap();
    let before = snapshot(&sandbox.path("moved"));
    assert_says(&sandbox.ok(&words("reproduce moved")), &["all 6 games are identical"]);
    assert!(snapshot(&sandbox.path("moved")) == before);
}

#[test]
fn the_first_difference_is_named() {
    let sandbox = sandbox(4);
    sandbox.ok(&words("run e.toml --out out"));
    let games = sandbox.read("out/games.csv");
    let moves = column(&games, "moves");
    let mut altered = words(&moves[7]);
    altered[8] = "a1-a2";
    sandbox.write(
        "out/games.csv",
        games.replace(&moves[7], &altered.join(" ")).replace(&moves[9], "pass"),
    );
    assert_says(&sandbox.expect(1, &words("reproduce out")).1, &["game 7 ", "ply 9 ", "a1-a2"]);
    assert_says(&sandbox.expect(1, &words("reproduce out --game 9")).1, &["game 9 ", "ply 1 "]);
    assert_says(&sandbox.ok(&words("reproduce out --game 8")), &["game 8 is identical"]);
    assert_says(&sandbox.refused(&words("reproduce out --game 12")), &["no game 12"]);

    let rows: Vec<_> = games.split_inclusive('\n').collect();
    for (edited, cause) in [
        (games.replacen(",white,connection,", ",black,connection,", 1), "`winner` is black"),
        (rows[..11].concat(), "game 10 is missing"),
        ([&rows[..3], &rows[4..]].concat().concat(), "game 2 differs"),
        (games.clone() + rows[12], "schedule ends"),
    ] {
        sandbox.write("out/games.csv", edited);
        assert_says(&sandbox.expect(1, &words("reproduce out")).1, &[cause]);
    }
}

#[test]
fn games_under_a_clock_are_checked_for_legality() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("match alphabeta:movetime=1 random greedy --games 2 --out out"));
    assert_says(&sandbox.read("out/manifest.toml"), &["reproducible = false"]);
    let verdict = sandbox.ok(&words("reproduce out"));
    assert_says(&verdict, &["2 games are identical", "4 are not reproducible"]);
    let games = sandbox.read("out/games.csv");
    let moves = &column(&games, "moves")[1];
    sandbox.write(
        "out/games.csv",
        games.replace(moves, &format!("{}a1-h7{}", &moves[..36], &moves[41..])),
    );
    assert_says(&sandbox.expect(1, &words("reproduce out")).1, &["game 1 ", "move 4 (Black), `"]);
}

fn format_1() -> Sandbox {
    fixture("format-1")
}

fn fixture(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name);
    snapshot(&fixture)
        .iter()
        .for_each(|(name, bytes)| sandbox.write(&format!("old/{name}"), bytes));
    sandbox
}

#[test]
fn a_format_1_folder_is_reported_on_whatever_became_of_its_agents() {
    let sandbox = format_1();
    let manifest = sandbox.read("old/manifest.toml");
    for manifest in [manifest.clone(), manifest.replace("\"alphabeta\"", "\"long-gone\"")] {
        sandbox.write("old/manifest.toml", manifest);
        sandbox.ok(&words("report old"));
        let standings = sandbox.read("old/standings.csv");
        assert_eq!(
            column(&standings, "agent"),
            ["textbook:depth=2", "textbook:depth=1", "random", "hasard, né"]
        );
        assert_eq!(column(&standings, "wins"), ["12", "8", "3", "1"]);
    }
    assert_says(&sandbox.expect(1, &words("reproduce old")).1, &["long-gone", "loa 0.1.0"]);
    assert_says(&sandbox.ok(&words("reproduce old --game 13")), &["identical"]);
}

#[test]
fn a_format_1_folder_keeps_its_schedule_seeds_and_openings() {
    // This game is between the two random agents, so it needs no searcher's revision.
    assert_says(&format_1().ok(&words("reproduce old --game 13")), &["identical"]);
}

#[test]
fn format_1_tunes_are_reported_on_and_their_results_load() {
    for (name, verdict, agent) in [
        ("format-1-fit", "+191 [+29, +365] Elo over 20 games", "greedy:weights=old/weights.toml"),
        ("format-1-spsa", "+0 [-162, +162] Elo over 10 games", "old/agent.toml"),
    ] {
        let sandbox = fixture(name);
        assert_says(&sandbox.ok(&words("report old")), &[verdict]);
        sandbox.ok(&["match", agent, "random", "--games", "2"]);
    }
}

#[test]
fn a_later_format_or_a_damaged_manifest_is_refused() {
    let sandbox = format_1();
    let manifest = sandbox.read("old/manifest.toml");
    for (old, new, cause) in [
        ("format_version = 1", "format_version = 99", "format_version 99"),
        ("games = 4", "games = 'x'", "line 5"),
        ("games = 4", "games = 9000000000000000000", "games must be"),
        ("plies = 4", "plies = 4000000000", "at most"),
    ] {
        sandbox.write("old/manifest.toml", manifest.replace(old, new));
        assert_says(&sandbox.refused(&words("reproduce old")), &[cause]);
    }
    std::fs::create_dir(sandbox.path("empty")).unwrap();
    assert_says(&sandbox.refused(&words("reproduce empty")), &["no manifest.toml"]);
}

#[test]
fn several_folders_or_one_that_holds_them_are_all_checked() {
    let sandbox = crate::releases::stored("release-2");
    std::fs::create_dir_all(sandbox.path("all/deeper")).unwrap();
    for name in ["deeper/layouts", "deeper/solve", "clocks", "problems", "selfplay"] {
        let from = sandbox.path(name.trim_start_matches("deeper/"));
        std::fs::rename(from, sandbox.path("all").join(name)).unwrap();
    }
    sandbox.write("all/other/manifest.toml", "julia_version = '1.10'");
    let (verdicts, notes) = sandbox.expect(0, &words("reproduce all strongest all/selfplay"));
    assert_says(
        &verdicts,
        &[
            "5x5: all 4 games are identical",
            "solve: 2 proofs verified",
            "7 folders: 5 reproduced, 2 not wholly reproducible, 0 failed.",
        ],
    );
    assert_says(&notes, &["keeps no copy of its problems"]);

    // The folders after one that differs are still checked.
    let solutions = sandbox.read("all/deeper/solve/solutions.csv");
    sandbox.write("all/deeper/solve/solutions.csv", solutions.replace(",win,", ",draw,"));
    let (verdicts, notes) = sandbox.expect(1, &words("reproduce all --game 1"));
    assert_says(&verdicts, &["solve: FAILED", "selfplay: game 1 is identical", "1 failed."]);
    assert_says(&notes, &["its `value` is `win`", "did not reproduce"]);
    assert_says(&sandbox.refused(&words("reproduce expected")), &["holds no manifest.toml"]);
    assert_says(&sandbox.refused(&words("reproduce all nowhere")), &["there is no folder nowhere"]);
    assert_says(&sandbox.refused(&words("reproduce all --steps 1")), &["--steps is for tunes"]);
}
