//! What each command does, and when.

use std::{
    collections::VecDeque,
    io::{self, Write},
    sync::mpsc::SyncSender,
    time::Instant,
};

use loa_core::{Game, Move, Position, Rules, did_you_mean};

use super::{Event, go::Go, player::Player, position, search::Search};
use crate::lines::{Line, MAX_LINE_BYTES};

const COMMANDS: [&str; 10] = [
    "ugi",
    "isready",
    "setoption",
    "uginewgame",
    "position",
    "moves",
    "go",
    "stop",
    "query",
    "quit",
];
/// The game's name in cutechess and Fairy-Stockfish.
const VARIANT: &str = "linesofaction";
const MAX_QUEUED_BYTES: usize = 64 << 20;
const MAX_ERROR_CHARS: usize = 500;

pub(super) struct Session<W> {
    player: Player,
    game: Game,
    output: W,
    events: SyncSender<Event>,
    search: Option<Search>,
    /// Commands that wait for the search to end, so that a script may be piped in all at once.
    queue: VecDeque<String>,
    queued_bytes: usize,
    /// How many of those came before the last `stop`, which ends their searches too.
    stopped: usize,
    is_closing: bool,
    /// Whether the host opened with `uci`.
    is_uci: bool,
}

impl<W: Write> Session<W> {
    pub(super) fn new(player: Player, rules: Rules, output: W, events: SyncSender<Event>) -> Self {
        Self {
            player,
            game: Game::new(Position::start(), rules),
            output,
            events,
            search: None,
            queue: VecDeque::new(),
            queued_bytes: 0,
            stopped: 0,
            is_closing: false,
            is_uci: false,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_closing && self.search.is_none()
    }

    pub(super) fn handle(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Input(_) if self.is_closing => {}
            Event::Input(Line::Text(line)) => self.receive(line)?,
            Event::Input(Line::TooLong) => {
                self.send_error(&format!("a line may have {MAX_LINE_BYTES} bytes at most"))?;
            }
            Event::EndOfInput => self.is_closing = true,
            Event::Info(line) => self.send(&line)?,
            Event::Searched(result) => {
                let (agent, mv) = result.map_err(io::Error::other)?;
                self.player.agent = Some(agent);
                self.search.iter_mut().for_each(|search| search.best_move = Some(mv));
            }
        }
        self.drain_queue()
    }

    fn receive(&mut self, line: String) -> io::Result<()> {
        match line.split_whitespace().next() {
            None => {}
            Some(command @ ("stop" | "quit")) => {
                self.search.iter().for_each(Search::stop);
                self.stopped = self.queue.len();
                self.is_closing = command == "quit";
            }
            Some("isready") if self.search.is_some() => self.send("readyok")?,
            Some("query") if self.queue.is_empty() => self.execute(&line)?,
            _ if self.queued_bytes > MAX_QUEUED_BYTES => {
                self.send_error("too many commands are waiting for the search; send stop")?;
            }
            _ => {
                self.queued_bytes += line.len();
                self.queue.push_back(line);
            }
        }
        Ok(())
    }

    /// Gives the move if it is due, then executes waiting commands until one starts a search.
    fn drain_queue(&mut self) -> io::Result<()> {
        loop {
            if let Some(search) = &self.search {
                if self.is_closing && search.is_infinite {
                    search.stop();
                }
                let Some(mv) = search.answer() else { return Ok(()) };
                self.search = None;
                self.send(&format!("bestmove {}", mv.ugi()))?;
            }
            let Some(line) = self.queue.pop_front() else { return Ok(()) };
            self.queued_bytes -= line.len();
            self.execute(&line)?;
            if self.stopped > 0 {
                self.stopped -= 1;
                self.search.iter().for_each(Search::stop);
            }
        }
    }

    fn execute(&mut self, line: &str) -> io::Result<()> {
        let words: Vec<_> = line.split_whitespace().collect();
        let rules = *self.game.rules();
        let outcome = match words[..] {
            [] | ["debug", ..] => Ok(()),
            [protocol @ ("ugi" | "uci"), ..] => return self.identify(protocol),
            ["isready", ..] => {
                // Tables are allocated now, and not on the clock.
                self.player.agent = Some(self.player.take_agent().map_err(io::Error::other)?);
                return self.send("readyok");
            }
            ["uginewgame" | "ucinewgame", ..] => {
                (self.game, self.player.agent) = (Game::new(Position::start(), rules), None);
                Ok(())
            }
            ["setoption", ref rest @ ..] => self.set_option(rest),
            ["position", ref rest @ ..] => {
                position::parse(rest, rules, self.is_uci).map(|game| self.game = game)
            }
            ["moves", ref rest @ ..] => {
                position::play(self.game.clone(), rest, self.is_uci).map(|game| self.game = game)
            }
            ["go", ref rest @ ..] => return self.go(rest),
            ["query", ref rest @ ..] => match position::answer(&self.game, &rest.join(" ")) {
                Ok(answer) => return self.send(format!("response {answer}").trim_end()),
                Err(problem) => Err(problem),
            },
            [other, ..] => {
                Err(format!("unknown command {other:?}{}", did_you_mean(other, COMMANDS)))
            }
        };
        outcome.or_else(|problem| self.send_error(&problem))
    }

    fn identify(&mut self, protocol: &str) -> io::Result<()> {
        let mut lines = vec![
            format!("id name loa {} {}", env!("CARGO_PKG_VERSION"), self.player.name()),
            "id author the loa project".to_owned(),
            format!("option name rules type string default {}", self.game.rules()),
            format!(
                "option name seed type spin default {} min 0 max {}",
                self.player.seed,
                self.player.seed.max(i32::MAX as u64)
            ),
        ];
        self.is_uci = protocol == "uci";
        if self.is_uci {
            lines.push(format!(
                "option name UCI_Variant type combo default {VARIANT} var {VARIANT}"
            ));
        }
        lines.extend(self.player.option_lines());
        lines.push(format!("{protocol}ok"));
        lines.iter().try_for_each(|line| self.send(line))
    }

    fn set_option(&mut self, words: &[&str]) -> Result<(), String> {
        let (Some(&"name"), Some(at)) = (words.first(), words.iter().position(|&w| w == "value"))
        else {
            return Err("write setoption name NAME value VALUE".to_owned());
        };
        let (name, value) = (words[1..at].join(" "), words[at + 1..].join(" "));
        match name.to_lowercase().as_str() {
            "rules" => {
                let rules = value.parse().map_err(|error| format!("{error}"))?;
                self.game = position::with_rules(&self.game, rules);
            }
            "uci_variant" if value.eq_ignore_ascii_case(VARIANT) => {}
            "uci_variant" => return Err(format!("the only variant is {VARIANT}, not {value:?}")),
            "seed" => {
                let problem = |_| format!("seed must be a whole number from 0, not {value:?}");
                self.player.seed = value.parse().map_err(problem)?;
                self.player.agent = None;
            }
            _ => self.player.set(&name, &value)?,
        }
        Ok(())
    }

    fn go(&mut self, words: &[&str]) -> io::Result<()> {
        let began = Instant::now();
        let Go { limits, is_infinite, search_moves, ignored } = Go::parse(words, self.game.turn());
        if !ignored.is_empty() {
            self.send_error(&format!("go ignores {:?}", ignored.join(" ")))?;
        }
        if let Some(outcome) = self.game.outcome() {
            self.send(&format!("info string the game is over: {outcome}"))?;
            return self.send(&format!("bestmove {}", Move::PASS.ugi()));
        }
        let mut moves = Vec::new();
        for text in search_moves {
            match self.game.parse_move(&text) {
                Ok(mv) if moves.contains(&mv) => {}
                Ok(mv) => moves.push(mv),
                Err(error) => {
                    self.send_error(&format!("searchmoves leaves out {text}: {error}"))?
                }
            }
        }
        let agent = self.player.take_agent().map_err(io::Error::other)?;
        let limits = self.player.limits(&limits, is_infinite);
        let (game, events) = (self.game.clone(), self.events.clone());
        self.search =
            Some(Search::start(agent, (game, moves), limits, is_infinite, began, events)?);
        Ok(())
    }

    fn send_error(&mut self, problem: &str) -> io::Result<()> {
        let problem: String = problem.chars().take(MAX_ERROR_CHARS).collect();
        self.send(&format!("info string error: {problem}"))
    }

    fn send(&mut self, line: &str) -> io::Result<()> {
        writeln!(self.output, "{}", line.replace(char::is_control, " "))?;
        self.output.flush()
    }
}
