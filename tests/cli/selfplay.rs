//! `loa selfplay`, and what the other commands make of its folder.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    process::Stdio,
    thread,
    time::Duration,
};

use loa_records::{PositionReader, PositionRow, PositionWriter};

use crate::{
    experiments::{assert_says, column, snapshot, words},
    support::Sandbox,
};

/// Short games, so that a test can afford several parts of a thousand.
const PLAY: &str = "selfplay mcts:nodes=4 --layout 5x5 --rules standard:max_plies=6 --plies 4";

/// Returns stderr. Shard 0 of 1 is the whole run without its charts.
fn play(sandbox: &Sandbox, rest: &str) -> String {
    let shard = if rest.contains("--shard") { "" } else { " --shard 0/1" };
    sandbox.expect(0, &words(&format!("{PLAY} {rest}{shard}"))).1
}

/// All that must be the same, however the folder came about.
fn data(sandbox: &Sandbox, dir: &str) -> BTreeMap<String, Vec<u8>> {
    let mut files = snapshot(&sandbox.path(dir).join("positions"));
    files.insert("games.csv".into(), sandbox.read(&format!("{dir}/games.csv")).into());
    files
}

fn rows(sandbox: &Sandbox, path: &str) -> Vec<PositionRow> {
    PositionReader::open(&sandbox.path(path)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn every_move_has_its_row_and_the_other_commands_take_the_folder() {
    let sandbox = Sandbox::new();
    let stdout = sandbox.ok(&words("selfplay mcts:nodes=30 --games 5 --layout 6x6 --out d"));
    let (games, rows) = (sandbox.read("d/games.csv"), rows(&sandbox, "d"));
    assert_says(&stdout, &[&format!("{} positions from 5 games", rows.len()), "(5 distinct)"]);
    let mut left = rows.iter();
    for ((game, moves), winner) in (0..).zip(column(&games, "moves")).zip(column(&games, "winner"))
    {
        for (ply, mv) in (0..).zip(moves.split(' ')).skip(8) {
            let row = left.next().unwrap();
            assert_eq!(
                (row.game, row.ply, row.played.unwrap().to_string()),
                (game, ply, mv.into())
            );
            let has_won = winner == ["black", "white"][ply as usize % 2];
            assert_eq!(row.result, Some(if winner == "draw" { 0.5 } else { has_won.into() }));
        }
    }
    assert_eq!(left.next(), None);
    assert!(rows[0].score.is_some() && rows[0].visits.len() > 1);

    assert_says(&sandbox.ok(&words("reproduce d")), &["all 5 games are identical"]);
    sandbox.ok(&words("reproduce d --game 3"));
    assert_says(&sandbox.ok(&words("report d")), &["In 5 games of self-play"]);
    assert!(!sandbox.read("d/report.html").contains("Standings"));
    sandbox.ok(&words("replay d --out all.npz"));
    assert!(fs::read(sandbox.path("all.npz")).unwrap() == data(&sandbox, "d")["00000.npz"]);
    assert_says(&sandbox.refused(&words("replay d --out d/positions/00000.npz")), &["belongs to"]);
}

#[test]
fn a_random_move_leaves_the_searchs_choice_as_the_policy() {
    let sandbox = Sandbox::new();
    // Black wins at once by one move only.
    let line = words("selfplay mcts:nodes=50 --games 40 --plies 0 --random-moves 0.5 --shard 0/1");
    sandbox.ok(&[&line[..], &["--layout", "l2l/4/3L/L3 w", "--out", "d"]].concat());
    let mut first = rows(&sandbox, "d");
    first.retain(|row| row.ply == 0);
    let win = first[0].position.winning_move(&loa_core::Rules::STANDARD).unwrap();
    for row in &first {
        assert_eq!(row.policy_target(), [(win, 1.0)]);
        assert!(row.played == Some(win) || row.marks.unwrap().is_random);
    }
    assert!(first.iter().filter(|row| row.played != Some(win)).count() > 5);
}

#[test]
fn threads_extensions_and_shards_change_no_byte() {
    let sandbox = Sandbox::new();
    play(&sandbox, "--games 2101 --threads 1 --out whole");
    let whole = data(&sandbox, "whole");
    assert!(whole.keys().eq(["00000.npz", "00001.npz", "00002.npz", "games.csv"]));

    for (games, new) in [(7, 7), (1000, 993), (2101, 1101), (2101, 0)] {
        let stderr = play(&sandbox, &format!("--games {games} --threads 3 --out grown"));
        assert_says(&stderr, &[&format!("Played {new} new")]);
    }
    assert!(data(&sandbox, "grown") == whole);

    for shard in 0..2 {
        play(&sandbox, &format!("--games 2101 --shard {shard}/2 --out m/shard-{shard}-of-2"));
    }
    sandbox.ok(&words("reproduce m/shard-1-of-2 --game 2099"));
    sandbox.ok(&words("merge m --out m"));
    assert!(data(&sandbox, "m") == whole);

    play(&sandbox, "--games 7 --seed 1 --out other");
    assert!(!whole["games.csv"].starts_with(&data(&sandbox, "other")["games.csv"]));
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    let line = format!("{PLAY} --games 4000 --threads 2 --shard 0/1 --out killed");
    for part in ["00000.npz", "00001.npz"] {
        let mut command = sandbox.command(&words(&line));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let part = sandbox.path("killed/positions").join(part);
        while !part.exists() && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    sandbox.ok(&words(&line));
    play(&sandbox, "--games 4000 --out whole");
    assert!(data(&sandbox, "killed") == data(&sandbox, "whole"));
}

#[test]
fn whatever_a_kill_or_a_spreadsheet_leaves_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    let resume = || play(&sandbox, "--games 1010 --out d");
    resume();
    let (whole, games) = (data(&sandbox, "d"), sandbox.read("d/games.csv"));
    // Positions are saved first, so a kill leaves them ahead of the games.
    let second_part = games.find("\n1000,").unwrap() + 1;
    for cut in [0, 500, second_part - 1, second_part, games.len() - 1] {
        sandbox.write("d/games.csv", &games[..cut]);
        sandbox.write("d/positions/.loa-unfinished1", "PK");
        resume();
        assert!(data(&sandbox, "d") == whole, "cut at {cut}");
    }
    let timings = sandbox.read("d/timings.csv");
    sandbox.write("d/games.csv", games.replace('\n', "\r\n"));
    assert_says(&resume(), &["Played 0 new"]);
    assert!(data(&sandbox, "d") == whole && sandbox.read("d/timings.csv") == timings);

    for part in ["00000.npz", "00001.npz"] {
        fs::remove_file(sandbox.path("d/positions").join(part)).unwrap();
        assert_says(&sandbox.expect(1, &words("reproduce d")).1, &[part, "is missing"]);
        assert_says(&sandbox.refused(&words("merge d --out m")), &[part, "is missing"]);
        assert_says(&resume(), &[part, "played again", "Played 0 new"]);
        assert!(data(&sandbox, "d") == whole);
    }
}

#[test]
fn positions_that_are_not_the_games_are_found() {
    let sandbox = Sandbox::new();
    let (line, part) = (format!("{PLAY} --games 4 --shard 0/1 --out d"), "d/positions/00000.npz");
    sandbox.ok(&words(&line));
    let good = rows(&sandbox, part);
    let spoil = |edit: fn(&mut Vec<PositionRow>)| {
        let (mut rows, mut file) =
            (good.clone(), PositionWriter::create(&sandbox.path(part)).unwrap());
        edit(&mut rows);
        rows.iter().for_each(|row| file.push(row).unwrap());
        file.save().unwrap();
        sandbox.expect(1, &words("reproduce d")).1
    };
    assert_says(&spoil(|rows| rows[0].score = Some(0.123)), &["game 0: at ply 4, `score`"]);
    assert_says(&spoil(|rows| rows[0].visits[0].1 += 1), &["the policy"]);
    assert_says(&spoil(|rows| rows[0].marks.as_mut().unwrap().is_random = true), &["a mark"]);
    assert_says(&spoil(|rows| rows[0].result = None), &["`result`"]);
    assert_says(&spoil(|rows| drop(rows.pop())), &["game 3: there are"]);
    assert_says(&sandbox.refused(&words(&line)), &["game 3: there are", "delete that file"]);
    sandbox.write(part, "PK");
    assert_says(&sandbox.refused(&words(&line)), &["00000.npz", "cut short"]);
}

#[test]
fn an_agent_with_a_clock_keeps_its_games_and_cannot_make_them_again() {
    let sandbox = Sandbox::new();
    let line = "selfplay alphabeta:movetime=1 --layout 4x4 --games 3 --shard 0/1 --out d";
    sandbox.ok(&words(line));
    assert_says(&sandbox.ok(&words("reproduce d")), &["all 3 games are legal"]);
    fs::remove_file(sandbox.path("d/positions/00000.npz")).unwrap();
    let before = snapshot(&sandbox.path("d"));
    assert_says(&sandbox.refused(&words(line)), &["is missing", "cannot play the same games"]);
    assert!(snapshot(&sandbox.path("d")) == before);
}

#[test]
fn no_game_is_spent_on_a_repeat() {
    let sandbox = Sandbox::new();
    let line = |rest| format!("selfplay alphabeta:depth=1 --layout 4x4 --shard 0/1 {rest}");
    let distinct = |dir: &str| {
        HashSet::<String>::from_iter(column(&sandbox.read(&format!("{dir}/games.csv")), "moves"))
            .len()
    };
    sandbox.ok(&words(&line("--games 300 --out many")));
    assert_eq!(distinct("many"), 300);

    let refusal = sandbox.refused(&words(&line("--games 20 --plies 0 --out few")));
    assert_says(&refusal, &["deterministically", "1 distinct opening"]);
    assert!(!sandbox.path("few").exists());
    let stderr =
        sandbox.expect(0, &words(&line("--games 20 --plies 0 --random-moves 0.5 --out few"))).1;
    assert_says(&stderr, &["go round"]);
    assert!(distinct("few") > 10);
    sandbox.ok(&words("reproduce few"));
    let refusal =
        sandbox.refused(&words(&line("--games 20 --plies 0 --random-moves 0.4 --out few")));
    assert_says(&refusal, &["random_moves: 0.5 -> 0.4"]);

    sandbox.write("book.txt", "b1-b3\nb1-b3\nc1-c3\nb1-d1\n");
    assert_says(&sandbox.refused(&words(&line("--games 3 --book book.txt"))), &["2 distinct"]);
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "games = 2\nrandom_moves = 0.1\nagents = ['random', 'greedy']");
    sandbox.write("b.toml", "format = 'selfplay'\ngames = 1\nagents = ['random', 'greedy']");
    sandbox.write("c.toml", "format = 'selfplay'\nagents = ['random']\n[sprt]\nelo0 = 0\nelo1 = 5");
    for (line, cause) in [
        ("selfplay random --games 0", "from 1 to"),
        ("selfplay random --games 10000001", "from 1 to"),
        ("selfplay mcts:nodes=[1,2] --games 2", "one agent, not 2"),
        ("selfplay random --games 2 --random-moves 3", "from 0 to 1"),
        ("selfplay random --games 2 --random-moves NaN", "from 0 to 1"),
        ("selfplay random --games 2 --anchor random", "no anchor"),
        ("selfplay random --games 2 --shard 2/2", "count from 0"),
        ("run a.toml", "line 2"),
        ("run b.toml", "one agent, not 2"),
        ("run c.toml", "exactly two agents"),
    ] {
        assert_says(&sandbox.refused(&words(line)), &[cause]);
    }
    assert!(!sandbox.path("results").exists());
}
