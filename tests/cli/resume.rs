//! No game is lost or invented, however a run is cut short or extended.

use std::fs;

use crate::{
    experiments::{AGENTS, assert_says, column, experiment, sandbox, snapshot, words},
    support::Sandbox,
};

/// Shard 0 of 1 is the whole run without its charts, which most of these tests have no use for.
fn run_into(dir: &str) -> Vec<&str> {
    vec!["run", "e.toml", "--shard", "0/1", "--out", dir]
}

#[track_caller]
fn assert_same_games(sandbox: &Sandbox, dir: &str, model: &str) {
    let read = |dir, file| sandbox.read(&format!("{dir}/{file}"));
    assert!(read(dir, "games.csv") == read(model, "games.csv"), "{dir} differs from {model}");
    for name in ["game", "agent", "moves"] {
        assert!(
            column(&read(dir, "timings.csv"), name) == column(&read(model, "timings.csv"), name)
        );
    }
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_bytes() {
    let sandbox = sandbox(4);
    sandbox.ok(&run_into("whole"));
    let (games, timings) = (sandbox.read("whole/games.csv"), sandbox.read("whole/timings.csv"));
    let line_ends = games.match_indices('\n').take(4).flat_map(|(end, _)| [end - 1, end, end + 1]);
    for cut in (0..90).step_by(11).chain(line_ends).chain((0..games.len()).step_by(997)) {
        sandbox.write("cut/manifest.toml", sandbox.read("whole/manifest.toml"));
        sandbox.write("cut/games.csv", &games[..cut]);
        sandbox.write("cut/timings.csv", &timings[..timings.len() - 5]);
        sandbox.ok(&run_into("cut"));
        assert_same_games(&sandbox, "cut", "whole");
    }
}

#[test]
fn zeros_that_a_power_cut_leaves_at_the_end_are_cut_off() {
    let sandbox = sandbox(4);
    sandbox.ok(&run_into("out"));
    let games = sandbox.read("out/games.csv");
    sandbox.write("out/games.csv", [&games.as_bytes()[..games.len() / 2], &[0; 4096]].concat());
    sandbox.ok(&run_into("out"));
    assert_eq!(sandbox.read("out/games.csv"), games);
}

#[test]
fn a_file_that_another_program_saved_keeps_its_games() {
    let sandbox = sandbox(4);
    sandbox.ok(&run_into("out"));
    let games = sandbox.read("out/games.csv");
    for saved in [
        format!("\u{feff}{}", games.replace('\n', "\r\n")),
        games.replace("\n3,", "\n\n 3,"),
        games.replace(",white,connection", ",WHITE,connection"),
        games.replace(',', ";"),
    ] {
        sandbox.write("out/games.csv", saved);
        assert_says(&sandbox.refused(&words("merge out --out merged")), &["another program"]);
        assert_says(&sandbox.expect(0, &run_into("out")).1, &["Played 0 new"]);
        assert_eq!(sandbox.read("out/games.csv"), games);
    }
}

#[test]
fn more_games_and_more_agents_play_only_what_is_new() {
    let sandbox = sandbox(4);
    sandbox.ok(&run_into("grown"));
    let shorter = sandbox.read("grown/games.csv");
    sandbox.write("e.toml", experiment(10));
    assert_says(&sandbox.expect(0, &run_into("grown")).1, &["Played 18 new"]);
    assert!(sandbox.read("grown/games.csv").starts_with(&shorter));

    sandbox.write(
        "e.toml",
        experiment(12).replace(AGENTS, &format!("[[agents]]\nkind = 'random'{AGENTS}")),
    );
    assert_says(&sandbox.expect(0, &run_into("grown")).1, &["Played 42 new"]);
    sandbox.ok(&run_into("whole"));
    assert_same_games(&sandbox, "grown", "whole");
    assert!(snapshot(&sandbox.path("grown")).keys().eq(snapshot(&sandbox.path("whole")).keys()));
    let grown = sandbox.read("grown/manifest.toml");
    let unrecorded = grown.replace("extended_from = [4, 10]\n", "");
    assert!(unrecorded != grown && unrecorded == sandbox.read("whole/manifest.toml"), "{grown}");
}

#[test]
fn games_under_a_clock_survive_an_extension() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("match random mcts:movetime=1 --games 4 --out out"));
    let before = column(&sandbox.read("out/games.csv"), "moves");
    sandbox.ok(&words("match random mcts:movetime=1 greedy --games 4 --out out"));
    let after = column(&sandbox.read("out/games.csv"), "moves");
    assert_eq!([&after[0..2], &after[6..8]].concat(), before);
}

#[test]
fn any_other_change_is_refused_with_the_folder_untouched() {
    let sandbox = sandbox(4);
    sandbox.ok(&words("run e.toml"));
    let before = snapshot(&sandbox.path("results"));
    let swapped =
        experiment(4).replace("\"r\"", "'x'").replace("\"s\"", "'r'").replace("'x'", "'s'");
    let changed = |old, new| experiment(4).replace(old, new);
    for (file, difference) in [
        (experiment(2), "4 -> 2"),
        (changed("seed = 5", "seed = 6"), "seed: 5 -> 6"),
        (changed("depth = 1", "depth = 2"), "agents.ab.params.depth: 1 -> 2"),
        (changed("depth = 1", "depth = 1\nweight.mobility = 1"), "weights.mobility"),
        (changed("\"s\"", "'t'"), "agents: r, ab, s -> r, ab, t"),
        (changed("seed", "rules = 'openspiel'\nseed"), "rules.blocked: pass -> loses"),
        (changed("seed", "openings.plies = 2\nseed"), "openings.plies: 4 -> 2"),
        (changed("seed", "format = 'gauntlet'\nseed"), "format"),
        (changed("seed", "layout = '6x6'\nseed"), "layout"),
        (changed("seed", "rules = ['standard']\nseed"), "not a comparison"),
        (swapped, "agents: r, ab, s -> s, ab, r"),
    ] {
        sandbox.write("e.toml", file);
        assert_says(&sandbox.refused(&words("run e.toml")), &[difference, "--fresh"]);
        assert!(snapshot(&sandbox.path("results")) == before);
    }
    let games = sandbox.read("results/e/games.csv");
    sandbox.ok(&words("run e.toml --fresh"));
    assert_eq!(sandbox.read("results/e.old-1/games.csv"), games);
    assert_ne!(sandbox.read("results/e/games.csv"), games);
}

#[test]
fn an_edited_or_doubled_row_is_refused() {
    let sandbox = sandbox(4);
    sandbox.ok(&run_into("out"));
    let games = sandbox.read("out/games.csv");
    let row = games.lines().nth(3).unwrap();
    for damaged in [
        games.replacen(",white,connection,", ",black,connection,", 1),
        games.replace(row, &format!("{row}\n{row}")),
    ] {
        sandbox.write("out/games.csv", &damaged);
        assert_says(&sandbox.refused(&run_into("out")), &["games.csv, line", "should be"]);
        assert_eq!(sandbox.read("out/games.csv"), damaged);
    }
}

#[test]
fn a_folder_of_other_files_is_refused_even_with_fresh() {
    let sandbox = sandbox(2);
    sandbox.write("thesis/games.csv", "years of work");
    for line in
        ["run e.toml --out thesis", "run e.toml --out thesis --fresh", "run e.toml --out e.toml"]
    {
        sandbox.refused(&words(line));
    }
    assert_eq!(fs::read_dir(sandbox.path("thesis")).unwrap().count(), 1);
    assert_eq!(sandbox.read("thesis/games.csv"), "years of work");
}

#[cfg(unix)]
mod processes {
    use std::{
        process::{Child, Command, Stdio},
        thread::sleep,
        time::Duration,
    };

    use super::*;

    fn start(sandbox: &Sandbox, args: &[&str]) -> Child {
        sandbox.command(args).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn size(sandbox: &Sandbox, file: &str) -> u64 {
        fs::metadata(sandbox.path(file)).map_or(0, |file| file.len())
    }

    fn wait_until(child: &mut Child, is_time: impl Fn() -> bool) {
        while !is_time() && child.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(1));
        }
    }

    fn kill(mut child: Child) {
        child.kill().unwrap();
        child.wait().unwrap();
    }

    #[test]
    fn kills_at_any_instant_lose_and_invent_nothing() {
        let sandbox = sandbox(400);
        let kill_repeatedly = || {
            for delay in [0, 1, 2, 4, 8, 16, 32] {
                let child = start(&sandbox, &run_into("killed"));
                sleep(Duration::from_millis(delay));
                kill(child);
            }
            for _ in 0..3 {
                let before = size(&sandbox, "killed/games.csv");
                let mut child = start(&sandbox, &run_into("killed"));
                wait_until(&mut child, || {
                    size(&sandbox, "killed/games.csv").abs_diff(before) > 1000
                });
                kill(child);
            }
        };
        kill_repeatedly();
        sandbox.write("e.toml", experiment(400) + "[[agents]]\nkind = 'random'\n");
        kill_repeatedly();
        sandbox.ok(&run_into("killed"));
        sandbox.ok(&run_into("whole"));
        assert_same_games(&sandbox, "killed", "whole");
    }

    #[test]
    fn ctrl_c_ends_even_an_endless_search_and_a_second_process_is_refused() {
        let sandbox = Sandbox::new();
        let line = "match random:name=a random:name=b alphabeta:depth=64,preset=textbook --out out";
        let mut child = start(&sandbox, &words(line));
        // The first pair is written while the second is still being played.
        wait_until(&mut child, || size(&sandbox, "out/games.csv") > 200);
        let second = sandbox.command(&words(&format!("{line} --fresh"))).output().unwrap();
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let first = child.wait_with_output().unwrap();
        assert_eq!((first.status.code(), second.status.code()), (Some(1), Some(2)));
        assert_says(&String::from_utf8_lossy(&first.stderr), &["interrupted", "resumes"]);
        assert_says(&String::from_utf8_lossy(&second.stderr), &["in use"]);
        assert_eq!(column(&sandbox.read("out/games.csv"), "black"), ["a", "b"]);
    }

    /// Runs `loa` from a shell, after the commands in `setup`.
    fn after_setup(sandbox: &Sandbox, setup: &str, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{setup}; exec \"$@\""), "sh", env!("CARGO_BIN_EXE_loa")]);
        command.args(words(line)).current_dir(sandbox.path(""));
        command
    }

    #[test]
    fn a_hang_up_that_is_ignored_stays_ignored() {
        let sandbox = Sandbox::new();
        let line = "match alphabeta:depth=3 greedy --games 200 --threads 1 --out out";
        let mut child = after_setup(&sandbox, "trap '' HUP", line)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(&mut child, || size(&sandbox, "out/games.csv") > 0);
        Command::new("sh").args(["-c", &format!("kill -HUP {}", child.id())]).status().unwrap();
        assert!(child.wait().unwrap().success());
        assert_eq!(column(&sandbox.read("out/games.csv"), "game").len(), 200);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_lack_of_memory_is_an_error_that_names_the_key() {
        let sandbox = Sandbox::new();
        for (agent, key) in [
            ("alphabeta:depth=64,hash=4096", "`hash`"),
            ("mcts:nodes=100000000,memory=4096", "`memory`"),
        ] {
            let line = format!("match {agent} random --threads 1 --fresh");
            let output = after_setup(&sandbox, "ulimit -v 400000", &line).output().unwrap();
            assert_says(&String::from_utf8_lossy(&output.stderr), &["not enough memory", key]);
            assert_eq!(output.status.code(), Some(1));
        }
    }

    #[test]
    fn an_extension_that_fails_between_two_writes_keeps_its_caveat() {
        let sandbox = Sandbox::new();
        sandbox.ok(&words("match greedy random --layout 5x5 --games 2 --out r"));
        let extend = "extend r --games 4 --add mcts:nodes=2";
        let failed = after_setup(&sandbox, "trap '' XFSZ; ulimit -f 1", extend).output().unwrap();
        assert!(!failed.status.success() && sandbox.path("r/carried").exists(), "{failed:?}");
        assert!(!sandbox.read("r/manifest.toml").contains("mcts"));
        assert!(sandbox.ok(&words(extend)).contains("extended from 2 games"));
    }

    #[test]
    fn a_full_disk_fails_the_run_and_it_resumes() {
        let sandbox = sandbox(60);
        sandbox.ok(&run_into("whole"));
        // A limit on file size makes writes fail part-way, as a full disk does.
        for blocks in [0, 9, 40] {
            let setup = format!("trap '' XFSZ; ulimit -f {blocks}");
            let output =
                after_setup(&sandbox, &setup, &run_into("full").join(" ")).output().unwrap();
            assert_eq!(output.status.code(), Some(1));
            assert_says(&String::from_utf8_lossy(&output.stderr), &["cannot write"]);
        }
        sandbox.ok(&run_into("full"));
        assert_same_games(&sandbox, "full", "whole");
    }
}
