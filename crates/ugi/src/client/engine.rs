//! The conversation with one running engine.

use std::{
    io::ErrorKind,
    time::{Duration, Instant},
};

use loa_agents::{AgentError, Choice, Clock, Forfeit, Limits};
use loa_core::{Color, Game, Position, Rules};

use super::{
    options::Declared,
    process::{Process, RecvError},
    program::Program,
    timer::Timer,
};
use crate::info::SearchInfo;

/// How much of an engine's line a message repeats.
const MAX_QUOTED_CHARS: usize = 200;

pub(super) struct Engine {
    process: Process,
    declared: Declared,
    /// The rules that it was last told.
    rules: Option<Rules>,
    /// Its last line since `position`, as evidence for a forfeit.
    last_line: Option<String>,
}

impl Engine {
    /// Starts the program and readies it for a game.
    ///
    /// The error is a forfeit if the engine is to blame, and a failure if this machine or the
    /// settings are.
    pub(super) fn start(program: &Program, seed: u64) -> Result<Self, AgentError> {
        let mut engine = Self::launch(program, &program.engine_options)?;
        engine.new_game(program, seed)?;
        Ok(engine)
    }

    /// Starts the program, and sets `options` in order.
    fn launch(program: &Program, options: &[(String, String)]) -> Result<Self, AgentError> {
        let process = Process::start(program.command()).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::PermissionDenied | ErrorKind::ExecutableFileBusy => {
                AgentError::Forfeit(Forfeit::Crash, program.explain(&error))
            }
            _ => AgentError::Failed(program.explain(&error)),
        })?;
        let mut engine =
            Self { process, declared: Declared::default(), rules: None, last_line: None };
        let protocol = &program.options.protocol;
        engine.declared = match engine.ask(program, protocol, &format!("{protocol}ok")) {
            Err(AgentError::Forfeit(Forfeit::Timeout, what)) if protocol == "ugi" => {
                let what = format!("{what}; if it speaks UCI, set protocol to uci");
                return Err(AgentError::Forfeit(Forfeit::Timeout, what));
            }
            lines => Declared::parse(&lines?),
        };

        for (name, value) in options {
            let name = engine.declared.spelling(name).map_err(AgentError::Failed)?;
            engine.process.send(&format!("setoption name {name} value {value}"));
        }
        let lines = engine.ask(program, "isready", "readyok")?;
        match lines.iter().find_map(|line| line.strip_prefix("info string error: ")) {
            Some(why) => {
                Err(AgentError::Failed(format!("it refused an option: {}", printable(why))))
            }
            None => Ok(engine),
        }
    }

    /// A line for each option whose value is outside what the engine declares.
    pub(super) fn warnings(&self, program: &Program) -> Vec<String> {
        let options = &program.engine_options;
        let warning = |(index, (name, value)): (usize, &(String, String))| {
            let option = self.declared.get(name).filter(|option| !option.accepts(value))?;
            // One option may add choices to another, as a file of variants does.
            let may_widen = index > 0 && !option.choices.is_empty();
            let widened = may_widen.then(|| Self::declared_after(program, &options[..index]));
            let widened = widened.and_then(Result::ok).unwrap_or_default();
            let option = widened.get(name).unwrap_or(option);
            let hint = match index + 1 < options.len() && !option.choices.is_empty() {
                true => "; an option that adds that choice must be written before it",
                false => "",
            };
            (!option.accepts(value)).then(|| {
                printable(&format!(
                    "its option {} takes {}, so it may ignore the value {value}{hint}",
                    option.name,
                    option.domain()
                ))
            })
        };
        options.iter().enumerate().filter_map(warning).collect()
    }

    /// What the engine declares once `options` are set. Asking may reset it, so a spare copy is asked.
    fn declared_after(
        program: &Program,
        options: &[(String, String)],
    ) -> Result<Declared, AgentError> {
        let mut spare = Self::launch(program, options)?;
        spare.process.send(&program.options.protocol);
        let lines = spare.ask(program, "isready", "readyok")?;
        spare.quit();
        Ok(Declared::parse(&lines))
    }

    pub(super) fn new_game(&mut self, program: &Program, seed: u64) -> Result<(), AgentError> {
        if let Some(seed) = self.declared.get("seed").map(|option| option.fit(seed)) {
            self.set_default(program, "seed", &seed.to_string());
        }
        self.process.send(&format!("{}newgame", program.options.protocol));
        self.ask(program, "isready", "readyok").map(drop)
    }

    pub(super) fn search(
        &mut self,
        program: &Program,
        game: &Game,
        limits: &Limits,
    ) -> Result<Choice, AgentError> {
        if self.rules.replace(*game.rules()) != Some(*game.rules()) {
            self.set_default(program, "rules", &game.rules().to_string());
        }
        self.last_line = None;
        self.process.send(&position_command(program, game));
        // This clears away late output, which could otherwise pass for the next answer.
        self.ask(program, "isready", "readyok")?;

        let margin = Duration::from_millis(program.options.margin);
        let timeout = Duration::from_millis(program.options.timeout);
        // The referee judges the clock. This only ends the wait for an engine that has hung.
        let time =
            limits.movetime.into_iter().chain(limits.clock.map(|it| it.left + it.margin)).min();
        let mut timer = Timer::start(time.map_or(timeout, |time| time + margin));
        let go = go_command(program, game.turn(), limits);
        self.process.send(&go);
        let (mut info, mut is_stopping) = (SearchInfo::default(), false);
        loop {
            if !is_stopping && limits.is_stopped() {
                self.process.send("stop");
                is_stopping = true;
                timer.shorten(margin);
            }
            let Some(line) = self.poll(&mut timer, &go, "bestmove")? else { continue };
            let mut words = line.split_whitespace();
            match (words.next(), words.clone().next()) {
                (Some("info"), _) => info.update(words),
                (Some("bestmove"), None) => {
                    let what = format!("answered `{go}` with a bestmove that named no move");
                    return Err(self.forfeit(Forfeit::Protocol, &what));
                }
                (Some("bestmove"), Some(text)) => {
                    let text: String = text.chars().take(20).collect();
                    let mv = game.parse_move(&text).map_err(|why| {
                        let fen = program.fen_letters.fen(game.position());
                        self.forfeit(
                            Forfeit::IllegalMove,
                            &format!("played {text:?} in {fen}: {why}"),
                        )
                    })?;
                    return Ok(info.into_choice(game, mv));
                }
                _ => {}
            }
            self.last_line = Some(line);
        }
    }

    pub(super) fn quit(mut self) {
        self.process.send("quit");
        self.process.await_exit();
    }

    /// Sets an option if the engine has it and the user has not set it.
    fn set_default(&mut self, program: &Program, name: &str, value: &str) {
        if let Some(option) = self.declared.get(name).filter(|_| !program.sets_option(name)) {
            self.process.send(&format!("setoption name {} value {value}", option.name));
        }
    }

    /// Sends `command`, and returns the lines that come before `answer`.
    fn ask(
        &mut self,
        program: &Program,
        command: &str,
        answer: &str,
    ) -> Result<Vec<String>, AgentError> {
        let mut timer = Timer::start(Duration::from_millis(program.options.ready_timeout));
        self.process.send(command);
        let mut lines = Vec::new();
        loop {
            match self.poll(&mut timer, command, answer)? {
                Some(line) if line == answer => return Ok(lines),
                Some(line) => {
                    self.last_line = Some(line.clone());
                    lines.push(line);
                }
                None => {}
            }
        }
    }

    /// The next line, if one comes within a tick of the timer.
    fn poll(
        &mut self,
        timer: &mut Timer,
        command: &str,
        awaited: &str,
    ) -> Result<Option<String>, AgentError> {
        let (forfeit, what) = match timer.tick(Instant::now()).map(|t| self.process.receive(t)) {
            Some(Ok(line)) => return Ok(line),
            Some(Err(RecvError::Closed)) => (Forfeit::Crash, self.process.exit_report()),
            Some(Err(RecvError::Flood)) => (Forfeit::Flood, "flooded its output".to_owned()),
            None => {
                let ms = timer.allowed().as_millis();
                (Forfeit::Timeout, format!("sent no {awaited} within {ms} ms"))
            }
        };
        Err(self.forfeit(forfeit, &format!("{what} after `{command}`")))
    }

    /// What the engine did, with the last that it wrote to each of its outputs.
    fn forfeit(&self, forfeit: Forfeit, what: &str) -> AgentError {
        let mut text = format!("it {what}");
        if let Some(line) = self.last_line.as_deref().filter(|line| !line.is_empty()) {
            let line: String = line.chars().take(MAX_QUOTED_CHARS).collect();
            text += &format!("; its last line was `{line}`");
        }
        let stderr = self.process.stderr_tail();
        if !stderr.is_empty() {
            text += &format!("; its stderr ends: {stderr}");
        }
        AgentError::Forfeit(forfeit, printable(&text))
    }
}

/// An engine's text, on one line and safe for a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn position_command(program: &Program, game: &Game) -> String {
    let mut command = match game.start() {
        start if *start == Position::start() => "position startpos".to_owned(),
        start => format!("position fen {}", program.fen_letters.fen(start)),
    };
    if !game.moves().is_empty() {
        command.push_str(" moves");
        command.extend(game.moves().iter().map(|mv| format!(" {}", mv.ugi())));
    }
    command
}

/// Engines expect two clocks, so an opponent with none is given the mover's. So is any opponent
/// under UCI, whose engines disagree on which colour moves first.
fn clocks(program: &Program, turn: Color, own: Clock, other: Option<Clock>) -> String {
    let is_ugi = program.options.protocol == "ugi";
    let mut clocks = [own, other.filter(|_| is_ugi).unwrap_or(own)];
    clocks.rotate_left(turn.index());
    let [first, second] = if is_ugi { ["p1", "p2"] } else { ["w", "b"] };
    let (left, increment) =
        (clocks.map(|it| it.left.as_millis().max(1)), clocks.map(|it| it.increment.as_millis()));
    format!(
        " {first}time {} {second}time {} {first}inc {} {second}inc {}",
        left[0], left[1], increment[0], increment[1]
    )
}

fn go_command(program: &Program, turn: Color, limits: &Limits) -> String {
    let parts = [
        limits.clock.map(|own| clocks(program, turn, own, limits.opponent_clock)),
        limits.movetime.map(|time| format!(" movetime {}", time.as_millis().max(1))),
        limits.depth.map(|depth| format!(" depth {depth}")),
        limits.nodes.map(|nodes| format!(" nodes {nodes}")),
    ];
    match parts.into_iter().flatten().collect::<String>().as_str() {
        "" => "go infinite".to_owned(),
        parts => format!("go{parts}"),
    }
}
