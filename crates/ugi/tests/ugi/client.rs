//! The kind `ugi`, against mock engines.
#![cfg(unix)]

use std::{
    fs,
    process::Command,
    sync::{Arc, atomic::AtomicBool},
    thread,
    time::Duration,
};

use loa_agents::{
    AgentError, AgentSpec, Choice, Forfeit, Limits, PreparedAgent, Registry, Rng, Score, Value,
    rand::SeedableRng,
};
use loa_core::{Game, Position, Rules};
use loa_ugi::UgiKind;
use tempfile::TempDir;

struct Mock {
    agent: PreparedAgent,
    folder: TempDir,
}

impl Mock {
    /// The mock engine, which runs `on_go` in its first copy.
    fn new(on_go: &str, settings: &str) -> Self {
        let spec: AgentSpec = format!("ugi:command=sh,{settings}").parse().unwrap();
        Self::of(&spec.with("args", Value::List(vec!["mock engine.sh".into(), on_go.into()])))
    }

    fn of(spec: &AgentSpec) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("mock engine.sh"), include_str!("mock-engine.sh")).unwrap();
        let agent = Registry::builtin().with(UgiKind::new()).prepare(spec, folder.path()).unwrap();
        Self { agent, folder }
    }

    /// One move in a game of its own.
    fn choose(&self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        self.agent.spawn(Rng::seed_from_u64(1))?.choose(game, limits)
    }

    fn open(&self) -> Result<Choice, AgentError> {
        self.choose(&Game::default(), self.agent.limits())
    }

    fn lines(&self, file: &str) -> Vec<String> {
        let text = fs::read_to_string(self.folder.path().join(file)).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }
}

fn assert_ends(pid: &str) {
    for _ in 0..1000 {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        if matches!(state.trim_ascii(), [] | [b'Z', ..]) {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("process {pid} is still running");
}

#[test]
fn one_process_is_set_up_once_and_serves_many_games() {
    let Mock { agent, folder } = {
        let mock = Mock::new("", "options={seed=6,hash size=3},depth=2");
        assert!(mock.lines("pids").is_empty(), "preparing started the program");
        mock.open().unwrap();
        mock.open().unwrap();
        mock
    };
    drop(agent);
    let first_game = "ugi|setoption name Seed value 6|setoption name Hash Size value 3|isready|\
        uginewgame|isready|setoption name rules value standard|position startpos|isready|go depth 2";
    let second_game = "uginewgame|isready|position startpos|isready|go depth 2";
    let heard = fs::read_to_string(folder.path().join("heard")).unwrap();
    assert_eq!(heard.replace('\n', "|"), format!("{first_game}|{second_game}|quit|"));
}

#[test]
fn a_uci_engine_is_told_the_seed_the_rules_and_the_position() {
    let mock = Mock::new("", "protocol=uci");
    let mut game = Game::new(Position::standard(6).unwrap(), Rules::TOURNAMENT);
    for text in ["c1xa3", "f5-d5"] {
        game.play(game.parse_move(text).unwrap()).unwrap();
    }
    mock.choose(&game, mock.agent.limits()).unwrap();
    let heard = mock.lines("heard");
    assert_eq!([&heard[0], &heard[3]], ["uci", "ucinewgame"]);
    assert!(
        ["5", "6", "7"].contains(&heard[2].strip_prefix("setoption name Seed value ").unwrap())
    );
    let position = "position fen 1LLLL1/l4l/l4l/l4l/l4l/1LLLL1 w - - 0 1 moves c1a3 f5d5";
    assert_eq!(
        heard[5..],
        ["setoption name rules value tournament", position, "isready", "go movetime 100"]
    );
}

#[test]
fn a_choice_is_checked_against_what_the_options_before_it_allow() {
    let script = "while read -r line; do case $line in
        ugi) echo option name Path type string default
             echo option name Variant type combo default chess var chess $more; echo ugiok;;
        *Path*) more='var loa';; isready) echo readyok;; quit) exit;; esac; done";
    let warnings = |options: &str| {
        let spec = AgentSpec::new("ugi").with("command", "sh").with("options", options);
        let mock = Mock::of(&spec.with("args", Value::List(vec!["-c".into(), script.into()])));
        mock.agent.spawn(Rng::seed_from_u64(1)).unwrap().warnings()
    };
    assert_eq!(warnings("{Path=a,Variant=loa}"), [""; 0]);
    let warning = |takes, value| {
        format!("its option Variant takes {takes}, so it may ignore the value {value}")
    };
    let hint = "; an option that adds that choice must be written before it";
    assert_eq!(warnings("{Variant=loa,Path=a}"), [warning("chess", "loa") + hint]);
    assert_eq!(warnings("{Path=a,Variant=go}"), [warning("chess or loa", "go")]);
}

#[test]
fn the_fen_is_in_the_letters_that_the_engine_reads() {
    let mock = Mock::new("echo bestmove b1b3", "fen_letters=nN");
    mock.choose(&Game::new(Position::standard(6).unwrap(), Rules::STANDARD), mock.agent.limits())
        .unwrap();
    let position = "position fen 1nnnn1/N4N/N4N/N4N/N4N/1nnnn1 b - - 0 1".to_owned();
    assert!(mock.lines("heard").contains(&position), "{:?}", mock.lines("heard"));
}

#[test]
fn the_backslashes_of_a_command_reach_the_program() {
    let mock = Mock::of(&AgentSpec::new("ugi").with("command", r"sh engines\my.sh"));
    fs::write(mock.folder.path().join(r"engines\my.sh"), include_str!("mock-engine.sh")).unwrap();
    assert_eq!(mock.open().unwrap().mv.ugi(), "b1b3");
}

#[test]
fn what_it_says_of_its_search_is_kept() {
    let on_go = r"printf 'hello \377\r\ninfo depth 3 score cp -7 nodes 50 pv b1b3 a2c2 a1a8\r\n';
        echo info depth 3 multipv 2 score cp -90 pv c1c3; echo info string depth 9;
        echo bestmove b1b3 ponder a2c2";
    let choice = Mock::new(on_go, "nodes=50").open().unwrap();
    assert_eq!(
        (choice.depth, choice.nodes, choice.score),
        (Some(3), Some(50), Some(Score::Points(-7)))
    );
    assert_eq!(format!("{:?}", choice.line), "[b1-b3, a2-c2]");
}

#[test]
fn each_misdeed_forfeits_with_its_own_reason_and_the_engine_is_restarted() {
    let cases = [
        ("echo out of cheese >&2; exit 3", "", Forfeit::Crash, "out of cheese"),
        ("kill -s KILL $$", "depth=1", Forfeit::Crash, "signal"),
        ("sleep 600 & exit", "depth=1", Forfeit::Crash, "ended"),
        ("sleep 600", "movetime=10,margin=490", Forfeit::Timeout, "within 500 ms"),
        ("sleep 600", "depth=1,timeout=500", Forfeit::Timeout, "within 500 ms"),
        ("sleep 600", "nodes=1,timeout=500", Forfeit::Timeout, "within 500 ms"),
        ("while echo info; do sleep 0.01; done", "depth=1,timeout=500", Forfeit::Timeout, "500"),
        ("yes >&2", "depth=1,timeout=500", Forfeit::Timeout, "500"),
        ("yes info depth 1", "depth=1", Forfeit::Flood, "flooded"),
        ("cat /dev/zero", "depth=1", Forfeit::Flood, "flooded"),
        ("echo bestmove b1b4", "", Forfeit::IllegalMove, "b1b4"),
        ("echo bestmove 0000", "", Forfeit::IllegalMove, "0000"),
        ("echo bestmove '(none)'", "", Forfeit::IllegalMove, "(none)"),
        ("echo bestmove", "", Forfeit::Protocol, "no move"),
    ];
    for (on_go, settings, expected, words) in cases {
        let mock = Mock::new(on_go, settings);
        let Err(AgentError::Forfeit(forfeit, reason)) = mock.open() else {
            panic!("{on_go} did not forfeit");
        };
        assert_eq!(forfeit, expected, "{on_go}: {reason}");
        assert!(reason.contains(words), "{on_go}: {reason}");
        assert_ends(&mock.lines("pids")[0]);
        assert_eq!(mock.open().unwrap().mv.ugi(), "b1b3");
        assert_eq!(mock.lines("pids").len(), 2);
    }
}

#[test]
fn a_forfeit_tells_what_was_asked_and_what_the_engine_last_wrote() {
    for (on_go, text) in [
        (
            r"echo info depth 7; printf 'out of\n\033cheese' >&2; exit 3",
            "it ended (exit status: 3) after `go depth 9`; its last line was `info depth 7`; \
             its stderr ends: out of  cheese",
        ),
        (
            "echo info string playing chess; echo bestmove e2e4",
            "it played \"e2e4\" in 1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w - - 0 1: \
             there is no piece on e2; its last line was `info string playing chess`",
        ),
    ] {
        assert_eq!(Mock::new(on_go, "depth=9").open().unwrap_err().to_string(), text);
    }
}

#[test]
fn a_failed_restart_is_a_forfeit_until_the_engine_is_plainly_broken() {
    let mock = Mock::new("mv 'mock engine.sh' away; exit", "");
    let forfeits = |count| {
        (0..count).all(|_| matches!(mock.open(), Err(AgentError::Forfeit(Forfeit::Crash, _))))
    };
    assert!(forfeits(20));
    let retuned = mock.agent.with_spec(&mock.agent.spec().clone().with("options", "{seed=6}"));
    let restart = retuned.unwrap().spawn(Rng::seed_from_u64(1));
    assert!(matches!(restart, Err(AgentError::Forfeit(Forfeit::Crash, _))));
    assert!(matches!(mock.open(), Err(AgentError::Failed(_))));
    fs::rename(mock.folder.path().join("away"), mock.folder.path().join("mock engine.sh")).unwrap();
    assert_eq!(mock.open().unwrap().mv.ugi(), "b1b3");
}

#[test]
fn a_spare_bestmove_is_not_taken_for_the_next_answer() {
    let mock = Mock::new("echo bestmove b1b3; echo bestmove a1a1", "");
    let mut agent = mock.agent.spawn(Rng::seed_from_u64(1)).unwrap();
    for _ in 0..2 {
        assert_eq!(agent.choose(&Game::default(), mock.agent.limits()).unwrap().mv.ugi(), "b1b3");
    }
}

#[test]
fn an_engine_that_dies_between_games_is_replaced_without_a_forfeit() {
    let mock = Mock::new("echo bestmove c1c3; exit", "");
    assert_eq!(mock.open().unwrap().mv.ugi(), "c1c3");
    assert_eq!(mock.open().unwrap().mv.ugi(), "b1b3");
}

#[test]
fn the_stop_flag_reaches_the_engine() {
    let mock = Mock::new(r#"read -r next; [ "$next" = stop ] && echo bestmove c1c3"#, "");
    let limits = Limits::default().with_stop(Arc::new(AtomicBool::new(true)));
    assert_eq!(mock.choose(&Game::default(), &limits).unwrap().mv.ugi(), "c1c3");
    assert_eq!(mock.lines("heard").last().unwrap(), "go infinite");
}

#[test]
fn the_children_of_an_engine_end_with_it() {
    let mock = Mock::new("sleep 600 & echo $! >child; echo bestmove b1b3", "");
    mock.open().unwrap();
    let pids = [mock.lines("pids"), mock.lines("child")].concat();
    drop(mock);
    assert_eq!(pids.len(), 2);
    pids.iter().for_each(|pid| assert_ends(pid));
}

#[test]
fn an_engine_that_cannot_start_is_a_failure_that_names_the_cause() {
    let cases = [
        ("command=no-such-engine", "no no-such-engine on PATH"),
        ("command=./no-such-engine", "No such file"),
        ("command=./mock engine.sh", "Permission denied"),
        ("command=mock engine.sh", "write ./mock engine.sh"),
        ("command=sh -c 'echo no weights >&2; exit 4'", "its stderr ends: no weights"),
        ("command=cat,ready_timeout=50", "if it speaks UCI"),
        ("command=sh bob's.sh", "a quote that is not closed"),
        ("command=sh 'mock engine.sh',options={hash=1}", "did you mean \"Hash Size\""),
    ];
    for (settings, words) in cases {
        let mock = Mock::of(&format!("ugi:{settings}").parse().unwrap());
        let Err(AgentError::Failed(reason)) = mock.open() else { panic!("{settings} started") };
        assert!(reason.contains(words), "{settings}: {reason}");
    }
}

#[test]
fn no_shell_reads_the_command() {
    let mock = Mock::of(&AgentSpec::new("ugi").with("command", "true ; touch made > written"));
    assert!(mock.open().is_err());
    assert_eq!(fs::read_dir(mock.folder.path()).unwrap().count(), 1);
}

#[test]
fn bad_settings_are_refused() {
    let registry = Registry::builtin().with(UgiKind::new());
    for (spec, key) in [
        ("ugi", "command"),
        ("ugi:command=", "command"),
        ("ugi:command=a,fen_letters=nn", "fen_letters"),
        ("ugi:command=a,options={a=1\nquit}", "options"),
    ] {
        let error = registry.prepare(&spec.parse().unwrap(), "".as_ref()).unwrap_err();
        assert_eq!(error.key(), Some(key), "{error}");
    }
}
