//! `loa ugi`, and outside engines in a run.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use crate::support::Sandbox;

const LOA: &str = env!("CARGO_BIN_EXE_loa");

#[test]
fn each_searcher_answers_isready_and_stop_while_it_searches() {
    for agent in ["alphabeta", "mcts"] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&["ugi", agent]);
        let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = engine.stdin.take().unwrap();
        let lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut answers = lines.filter(|line| !line.starts_with("info"));
        let mut ask = |commands: &str| {
            writeln!(input, "{commands}").unwrap();
            answers.next().unwrap()
        };
        assert_eq!(ask("go infinite\nisready"), "readyok");
        assert_eq!(ask("stop").split(' ').map(str::len).collect::<Vec<_>>(), [8, 4]);
        let one_from_a_win = "position startpos moves d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1";
        assert_eq!(ask(&format!("{one_from_a_win}\ngo depth 2 nodes 2000")), "bestmove e1e5");
        assert!(ask("position startpos\ngo p1time 200 p2time 9999999").starts_with("bestmove"));
        writeln!(input, "go infinite\nquit").unwrap();
        assert!(engine.wait().unwrap().success());
    }
}

#[test]
fn a_bad_agent_is_refused() {
    assert!(Sandbox::new().refused(&["ugi", "alphabta"]).contains("\"alphabeta\""));
}

#[test]
fn loa_plays_itself_through_the_protocol_with_fresh_seeds_and_the_rules_in_force() {
    let sandbox = Sandbox::new();
    let engine = format!("kind = 'ugi', command = '{LOA}', args = ['ugi', 'random']");
    sandbox.write(
        "e.toml",
        format!(
            "games = 20\nlayout = '5x5'\nrules = 'standard:repetition=off'\nopenings.plies = 0\n\
             agents = [{{ name = 'a', {engine} }}, {{ name = 'b', protocol = 'uci', {engine} }}]"
        ),
    );
    sandbox.ok(&["run", "e.toml", "--out=run"]);
    let games = sandbox.read("run/games.csv");
    assert_eq!(games.matches("connection").count(), 20, "{games}");
    let pairing = sandbox.read("run/pairings.csv");
    assert!(pairing.contains("a,b,20,20,"), "games were repeated: {pairing}");
}

#[test]
fn an_engine_that_cannot_start_fails_the_run_before_any_file() {
    let sandbox = Sandbox::new();
    let error = sandbox.refused(&["match", "random", "ugi:command=no-such-engine"]);
    assert!(error.contains("no no-such-engine on PATH"), "{error}");
    assert!(!sandbox.path("results").exists());
}

#[cfg(unix)]
mod mocks {
    use std::{fs, process::Command, thread, time::Duration};

    use super::*;

    /// An experiment in a subfolder, with an engine that runs `on_go` on `go`.
    fn experiment(on_go: &str, limits: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        let script = format!(
            "echo $$ >>pids\nwhile read -r line; do case $line in\n\
             ugi) echo ugiok;; isready) echo readyok;; go*) {on_go};; esac; done"
        );
        sandbox.write("sub/engine.sh", script);
        let engine = "name = 'mock', kind = 'ugi', command = 'sh', args = ['engine.sh']";
        let agents = format!("[{{ kind = 'random' }}, {{ {engine}, {limits} }}]");
        sandbox.write("sub/e.toml", format!("games = 2\nagents = {agents}"));
        sandbox
    }

    fn await_that(what: &str, condition: impl Fn() -> bool) {
        for _ in 0..3000 {
            if condition() {
                return;
            }
            thread::sleep(Duration::from_millis(10));
        }
        panic!("gave up waiting until {what}");
    }

    fn await_end_of_engines(sandbox: &Sandbox) {
        for pid in sandbox.read("sub/pids").lines() {
            await_that("the engine has ended", || {
                let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
                matches!(state.stdout.trim_ascii(), [] | [b'Z', ..])
            });
        }
    }

    #[test]
    fn forfeits_are_recorded_by_reason_and_shown_in_the_standings() {
        for (on_go, limits, termination) in [
            ("exit 1", "depth = 1", "crash"),
            ("sleep 600", "nodes = 1, timeout = 20", "timeout"),
            ("yes", "depth = 1", "flood"),
            ("echo bestmove a1a1", "depth = 1", "illegal-move"),
        ] {
            let sandbox = experiment(on_go, limits);
            let standings = sandbox.ok(&["run", "sub/e.toml", "--out=run"]);
            assert!(standings.to_lowercase().contains("forfeit"), "{standings}");
            let games = sandbox.read("run/games.csv");
            assert!(games.contains(&format!("random,mock,black,{termination},")), "{games}");
            assert!(games.contains(&format!("mock,random,white,{termination},")), "{games}");
            await_end_of_engines(&sandbox);

            let started = sandbox.read("sub/pids");
            let mut reproduce = sandbox.command(&["reproduce", "../run"]);
            let checked = reproduce.current_dir(sandbox.path("sub")).output().unwrap();
            assert!(checked.status.success(), "{checked:?}");
            assert_eq!(checked.stdout, b"../run: not reproducible, but all 2 games are legal\n");
            assert_eq!(sandbox.read("sub/pids"), started, "reproduce started the engine");
        }
    }

    /// An engine that lists two options, and logs each `setoption`.
    fn listing_engine() -> Sandbox {
        let sandbox = Sandbox::new();
        let script = format!(
            "exec 3>&1\nwhile read -r line; do case $line in\n\
             ugi) echo option name Threads type spin default 1 min 1 max 8 >&3\n\
                  echo option name Hash type spin default 16 min 1 max 64 >&3; echo ugiok >&3;;\n\
             setoption*) echo \"$line\" >>setoption.log;;\n\
             *) echo \"$line\";; esac; done | '{LOA}' ugi random"
        );
        sandbox.write("engine.sh", script);
        sandbox
    }

    const LISTING_ENGINE: &str = "kind = 'ugi'\ncommand = 'sh engine.sh'\nnodes = 10\n\
        options = { Threads = 2, Hash = 4096 }";
    const HASH_WARNING: &str = "Hash takes a whole number from 1 up to 64";

    #[test]
    fn options_are_sent_as_written_and_checked_once_also_after_a_resume() {
        let sandbox = listing_engine();
        for games in [2, 4] {
            let agents = format!("[[agents]]\nkind = 'greedy'\n[[agents]]\n{LISTING_ENGINE}");
            sandbox.write("e.toml", format!("games = {games}\n{agents}"));
            sandbox.write("setoption.log", "");
            let (_, stderr) = sandbox.expect(0, &["run", "e.toml", "--out=run", "--threads=1"]);
            assert_eq!(stderr.matches(HASH_WARNING).count(), 1, "{stderr}");
            let each_copy = "setoption name Threads value 2\nsetoption name Hash value 4096\n";
            let log = sandbox.read("setoption.log");
            assert_eq!(log, each_copy.repeat((log.len() / each_copy.len()).max(1)));
            assert_eq!(sandbox.read("run/games.csv").lines().count(), 1 + games);
        }
    }

    #[test]
    fn every_command_that_starts_an_engine_warns_of_its_options() {
        let sandbox = listing_engine();
        let spsa =
            "pairs = 2\nparameters = [{ name = 'options.Threads', min = 1, max = 8, step = 1 }]";
        sandbox.write(
            "t.toml",
            format!("layout = '5x5'\nmatch.games = 2\n[agent]\n{LISTING_ENGINE}\n[spsa]\n{spsa}"),
        );
        let engine = "ugi:command=sh engine.sh,nodes=10,options={Hash=4096}";
        for args in [&["tune", "t.toml"][..], &["play", engine], &["analyze", "--agent", engine]] {
            let stderr = String::from_utf8(sandbox.command(args).output().unwrap().stderr).unwrap();
            assert_eq!(stderr.matches(HASH_WARNING).count(), 1, "{args:?}: {stderr}");
        }
    }

    #[test]
    fn a_failed_restart_costs_one_game() {
        let sandbox = Sandbox::new();
        let script = format!(
            "echo >>starts\ncase $(($(wc -l <starts))) in\n\
             1) while read -r line; do case $line in\n\
                ugi) echo ugiok;; isready) echo readyok;; go*) exit 3;; esac; done;;\n\
             2) exit 1;;\nesac\nexec '{LOA}' ugi greedy"
        );
        sandbox.write("flaky.sh", script);
        let engine = "ugi:command=sh flaky.sh";
        sandbox.ok(&["match", "random", engine, "--games=6", "--threads=1", "--out=run"]);
        let games = sandbox.read("run/games.csv");
        assert_eq!((games.matches(",crash,").count(), games.lines().count()), (2, 7), "{games}");
    }

    #[test]
    fn the_time_for_which_loa_is_suspended_is_not_the_engines() {
        for command in ["isready", "go"] {
            let sandbox = Sandbox::new();
            let script = format!(
                "while read -r line; do case $line in {command}*) if [ ! -e paused ]; then\n\
                 : >paused; kill -s STOP $PPID; sleep 2; kill -s CONT $PPID; sleep 0.1; fi;; esac\n\
                 echo \"$line\"; done | '{LOA}' ugi greedy"
            );
            sandbox.write("engine.sh", script);
            let engine = "ugi:command=sh engine.sh,depth=1,timeout=1900,ready_timeout=1900";
            sandbox.ok(&["match", "random", engine, "--games=2", "--out=run"]);
            assert!(sandbox.path("paused").exists());
            assert_eq!(sandbox.read("run/games.csv").matches("connection").count(), 2);
        }
    }

    #[test]
    fn no_engine_or_child_of_one_outlives_a_signal() {
        for signal in ["KILL", "TERM", "INT"] {
            let on_go = "trap '' INT TERM; sleep 600 & echo $! >>pids; : >hung; wait";
            let sandbox = experiment(on_go, "movetime = 600000");
            let mut command = sandbox.command(&["run", "sub/e.toml", "--out=run"]);
            let mut run = command.stderr(Stdio::null()).spawn().unwrap();
            await_that("the engine hangs", || fs::exists(sandbox.path("sub/hung")).unwrap());
            let kill = format!("kill -s {signal} {}", run.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            assert!(!run.wait().unwrap().success());
            await_end_of_engines(&sandbox);
            assert!(!sandbox.read("run/games.csv").contains("mock"), "a signal became a forfeit");
        }
    }
}
