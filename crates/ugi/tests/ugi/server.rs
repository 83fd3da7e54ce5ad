//! `Server`, with an agent that tells what it was asked.

use std::{io::Cursor, thread, time::Duration};

use loa_agents::{
    Agent, AgentError, AgentKind, Choice, ConfigError, Limits, Param, Registry, Score, Settings,
    Spawner,
};
use loa_core::Game;
use loa_ugi::Server;

const BLACK_WINS: &str = "d1b3 h5g4 b1b4 g4g1 b4e7 a3c1 b3e6 h3f1 e1e5";

/// Reports `mood` as its score and its node limit as its nodes. With no limit it awaits `stop`.
struct Probe {
    mood: i32,
}

impl AgentKind for Probe {
    fn name(&self) -> &str {
        "probe"
    }

    fn summary(&self) -> &str {
        "Tells what it was asked"
    }

    fn revision(&self) -> u32 {
        1
    }

    fn params(&self) -> Vec<Param> {
        vec![Param::nodes(Some(77)), Param::integer(1, -9..=9).named("mood", "Its score")]
    }

    fn prepare(&self, settings: &Settings) -> Result<Spawner, ConfigError> {
        let mood = settings.get("mood")?;
        Ok(Spawner::new(move |_| Self { mood }))
    }
}

impl Agent for Probe {
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, AgentError> {
        while limits.nodes.is_none() && !limits.is_stopped() {
            thread::sleep(Duration::from_millis(1));
        }
        let mut choice = Choice::from(game.legal_moves()[0]);
        (choice.nodes, choice.score) = (limits.nodes, Some(Score::Points(self.mood)));
        Ok(choice)
    }
}

fn talk(agent: &str, script: impl Into<Vec<u8>>) -> Vec<String> {
    let registry = Registry::builtin().with(Probe { mood: 0 });
    let server = Server::new(&registry, agent.parse().unwrap()).unwrap();
    let mut output = Vec::new();
    server.serve(Cursor::new(script.into()), &mut output).unwrap();
    String::from_utf8(output).unwrap().lines().map(str::to_owned).collect()
}

fn first_words(lines: &[String]) -> Vec<&str> {
    lines.iter().map(|line| line.split(' ').next().unwrap()).collect()
}

#[test]
fn parameters_seed_and_rules_are_options() {
    let expected = [
        "option name rules type string default standard",
        "option name seed type spin default 0 min 0 max 2147483647",
        "option name nodes type spin default 0 min 0 max 1000000000000",
        "option name mood type spin default 4 min -9 max 9",
        "ugiok",
        "readyok",
    ];
    assert_eq!(talk("probe:mood=4", "ugi\r\nisready\r\n")[2..], expected);
    assert_eq!(talk("probe", "uci").last().unwrap(), "uciok");
}

#[test]
fn a_uci_host_learns_the_variant_and_meets_no_keyword_among_the_values() {
    let script = "uci\nsetoption name UCI_Variant value linesofaction\n\
        setoption name preset value Default\nsetoption name weights value Default\n";
    let lines = talk("alphabeta", script);
    for option in [
        "option name UCI_Variant type combo default linesofaction var linesofaction",
        "option name preset type combo default Default var Default var textbook var strongest",
        "option name weights type string default Default",
    ] {
        assert!(lines.iter().any(|line| line == option), "{option}: {lines:?}");
    }
    assert_eq!(lines.last().unwrap(), "uciok");
}

#[test]
fn only_a_uci_host_may_play_on_after_a_repetition() {
    let thrice = format!("position startpos moves {}", "b1h1 a2a8 h1b1 a8a2 ".repeat(2));
    let answer = |protocol: &str, more: &str| {
        talk("random", format!("{protocol}\n{thrice}{more}\ngo\n")).pop().unwrap()
    };
    assert_eq!(answer("ugi", ""), "bestmove 0000");
    assert_ne!(answer("uci", ""), "bestmove 0000");
    assert!(matches!(answer("uci", "b1b3").as_bytes()[9], b'a' | b'h'), "White is to move");
}

#[test]
fn a_good_option_takes_effect_and_a_bad_one_does_not() {
    let lines = talk("probe", "setoption name Mood value -3\nsetoption name mood value 10\ngo\n");
    assert!(lines[0].starts_with("info string error: mood must be"), "{lines:?}");
    assert!(lines[1].starts_with("info score cp -3 "), "{lines:?}");
}

#[test]
fn go_replaces_a_default_limit_and_is_capped_by_a_given_one() {
    for (agent, script, nodes) in [
        ("probe", "go", 77),
        ("probe", "go nodes 500", 500),
        ("probe", "go depth 3", 77),
        ("probe:NODES=90", "go nodes 500", 90),
        ("probe:nodes=90", "go nodes 5", 5),
        ("probe:nodes=90", "setoption name nodes value 0\ngo nodes 500", 500),
    ] {
        let lines = talk(agent, script);
        assert!(lines[0].contains(&format!(" nodes {nodes} ")), "{agent}, {script}: {lines:?}");
    }
}

#[test]
fn it_answers_while_searching() {
    let lines = talk("probe", "go infinite\nisready\nquery gameover\nstop\n");
    assert_eq!(first_words(&lines), ["readyok", "response", "info", "bestmove"]);
}

#[test]
fn every_go_gets_one_bestmove_of_two_words() {
    for (script, count) in [
        ("go infinite\ngo infinite\nstop\nstop\ngo nodes 1\n", 3),
        ("go infinite\ngo infinite\nquit\ngo\n", 2),
        ("go infinite\ngo infinite\n", 2),
        ("go nodes many\ngo p1time 100 p2time 100\n", 2),
    ] {
        let lines = talk("probe", script);
        let answers: Vec<_> = lines.iter().filter_map(|l| l.strip_prefix("bestmove ")).collect();
        assert_eq!(answers, vec![Game::default().legal_moves()[0].ugi(); count], "{script}");
    }
}

#[test]
fn an_infinite_search_that_ends_early_waits_for_stop() {
    let script = format!("go infinite\n{}stop\n", "isready\n".repeat(2000));
    assert!(talk("random", script).last().unwrap().starts_with("bestmove"));
}

#[test]
fn queries_follow_the_position_and_the_rules() {
    let ask = |setup: &str| {
        talk("random", format!("{setup}\nquery p1turn\nquery gameover\nquery result\n"))
            .join(" ")
            .replace("response ", "")
    };
    assert_eq!(ask(""), "true false none");
    assert_eq!(ask(&format!("position startpos moves {BLACK_WINS}")), "false true p1win");
    assert_eq!(ask(&format!("moves {BLACK_WINS}\nuginewgame")), "true false none");
    assert_eq!(ask("position fen L2L/4/ll2/4 w - - 0 1"), "true true p2win");
    let repeated = "position startpos moves b1h1 a2a8 h1b1 a8a2 b1h1";
    assert_eq!(ask(repeated), "false false none");
    assert!(
        ask(&format!("{repeated}\nsetoption name rules value openspiel")).ends_with("true draw")
    );
}

#[test]
fn a_finished_game_has_no_move() {
    assert_eq!(talk("probe", format!("moves {BLACK_WINS}\ngo\n"))[1], "bestmove 0000");
}

#[test]
fn a_bad_line_is_reported_and_changes_nothing() {
    let long = vec![b'x'; 3 << 20];
    let bad: [&[u8]; 14] = [
        b"postion startpos",
        b"position",
        b"position fen",
        b"position fen 9/9 w",
        b"position startpos moves c1c3 c3c4",
        b"moves a2c2 zz",
        b"setoption",
        b"setoption name value",
        b"setoption name seed value -1",
        b"setoption name rules value chess",
        b"setoption name UCI_Variant value chess",
        b"query",
        b"\xff\xfe\0",
        &long,
    ];
    let expected = talk("random", "moves b1b3\nquery fen");
    for line in bad {
        let lines = talk("random", [b"moves b1b3\n\n", line, b"\nquery fen"].concat());
        assert!(lines[0].starts_with("info string error: "), "{lines:?}");
        assert_eq!(lines[1..], expected);
    }
}

#[test]
fn the_seed_decides_the_play_of_each_game() {
    let game = "uginewgame\ngo\ngo\ngo\ngo\n";
    let lines = talk("random", format!("{game}{game}setoption name seed value 1\n{game}"));
    assert_eq!(lines[..4], lines[4..8]);
    assert_ne!(lines[..4], lines[8..]);
}

#[test]
fn searchmoves_gives_the_best_of_its_moves_for_any_agent() {
    let one_from_a_win = BLACK_WINS.rsplit_once(' ').unwrap().0;
    let go = |agent: &str, words: &str| {
        talk(agent, format!("position startpos moves {one_from_a_win}\ngo {words}\n"))
    };
    for agent in ["alphabeta", "mcts", "greedy"] {
        let lines = go(agent, "searchmoves b8b7 e1e5 c8c6 nodes 300");
        assert_eq!(lines.last().unwrap(), "bestmove e1e5", "{agent}: {lines:?}");
        for words in ["nodes 300 searchmoves b8b7", "searchmoves b8b7 infinite"] {
            assert_eq!(go(agent, words).last().unwrap(), "bestmove b8b7", "{agent}: {words}");
        }
    }
    let lines = go("probe:mood=3", "searchmoves b8b1 b8b7 c8c6 nodes 101");
    assert!(lines[0].starts_with("info string error: searchmoves leaves out b8b1"), "{lines:?}");
    assert!(lines[1].starts_with("info score cp -3 nodes 100 "), "{lines:?}");
}

#[test]
fn threads_is_spelt_as_hosts_expect_and_stop_ends_them_all() {
    let script = "ugi\nsetoption name Threads value 3\nugi\ngo infinite\nstop\n";
    let lines = talk("alphabeta", script);
    for default in [1, 3] {
        let option = format!("option name Threads type spin default {default} min 1 max 256");
        assert!(lines.contains(&option), "{lines:?}");
    }
    assert!(lines.last().unwrap().starts_with("bestmove "), "{lines:?}");
}
