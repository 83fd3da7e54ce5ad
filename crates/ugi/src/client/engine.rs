//! The conversation with one running engine.

use std::time::{Duration, Instant};

use loa_agents::{AgentError, Choice, Forfeit, Limits};
use loa_core::{Game, Position, Rules, did_you_mean};

use super::{
    process::{Process, RecvError},
    program::Program,
};
use crate::info::SearchInfo;

/// How often a wait for `bestmove` looks at the stop flag.
const STOP_POLL: Duration = Duration::from_millis(20);

pub(super) struct Engine {
    process: Process,
    declared: Vec<DeclaredOption>,
    /// The rules that it was last told.
    rules: Option<Rules>,
}

struct DeclaredOption {
    name: String,
    min: Option<u64>,
    max: Option<u64>,
}

impl DeclaredOption {
    fn parse(line: &str) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().collect();
        let words = words.strip_prefix(&["option", "name"])?;
        let (name, rest) = words.split_at(words.iter().position(|&word| word == "type")?);
        let bound = |key| rest.windows(2).find(|pair| pair[0] == key)?[1].parse().ok();
        Some(Self { name: name.join(" "), min: bound("min"), max: bound("max") })
    }

    /// A seed that is in range, and fits the `int` of an engine that states no range.
    fn fit(&self, seed: u64) -> u64 {
        let (min, max) = (self.min.unwrap_or(0), self.max.unwrap_or(i32::MAX as u64));
        min + seed % max.saturating_sub(min).saturating_add(1)
    }
}

impl Engine {
    /// Starts the program and readies it for a game, or says why that failed.
    pub(super) fn start(program: &Program, seed: u64) -> Result<Self, String> {
        let process = Process::start(program.command()).map_err(|error| program.explain(&error))?;
        let mut engine = Self { process, declared: Vec::new(), rules: None };
        let protocol = &program.options.protocol;
        let lines = engine.ask(program, protocol, &format!("{protocol}ok")).map_err(|error| {
            let may_speak_uci =
                protocol == "ugi" && matches!(error, AgentError::Forfeit(Forfeit::Timeout, _));
            let hint = if may_speak_uci { "; if it speaks UCI, set protocol to uci" } else { "" };
            format!("{error}{hint}")
        })?;
        engine.declared = lines.iter().filter_map(|line| DeclaredOption::parse(line)).collect();

        for (name, value) in &program.options.options {
            // An engine would ignore a misspelt option, and the experiment would be silently wrong.
            let known = engine.option(name).map(|option| &option.name);
            if known.is_none() && !engine.declared.is_empty() {
                let hint = did_you_mean(name, engine.declared.iter().map(|option| &option.name));
                return Err(format!("it has no option {name:?}{hint}"));
            }
            let command = format!("setoption name {} value {value}", known.unwrap_or(name));
            engine.process.send(&command);
        }
        let lines = engine.ask(program, "isready", "readyok").map_err(|error| error.to_string())?;
        if let Some(refusal) =
            lines.iter().find_map(|line| line.strip_prefix("info string error: "))
        {
            return Err(format!(
                "it refused an option: {}",
                refusal.replace(char::is_control, " ")
            ));
        }
        engine.new_game(program, seed).map_err(|error| error.to_string())?;
        Ok(engine)
    }

    pub(super) fn new_game(&mut self, program: &Program, seed: u64) -> Result<(), AgentError> {
        self.set_default(program, "seed", |option| option.fit(seed).to_string());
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
            self.set_default(program, "rules", |_| game.rules().to_string());
        }
        self.process.send(&position_command(game));
        // This clears away late output, which could otherwise pass for the next answer.
        self.ask(program, "isready", "readyok")?;

        let margin = Duration::from_millis(program.options.margin);
        let timeout = Duration::from_millis(program.options.timeout);
        let mut allowed = limits.movetime.map_or(timeout, |movetime| movetime + margin);
        let mut deadline = Instant::now() + allowed;
        self.process.send(&go_command(limits));
        let (mut info, mut is_stopping) = (SearchInfo::default(), false);
        loop {
            if !is_stopping && limits.is_stopped() {
                self.process.send("stop");
                is_stopping = true;
                if Instant::now() + margin < deadline {
                    (allowed, deadline) = (margin, Instant::now() + margin);
                }
            }
            let line = match self.process.receive(deadline.min(Instant::now() + STOP_POLL)) {
                Ok(line) => line,
                Err(RecvError::Timeout) if Instant::now() < deadline => continue,
                Err(error) => return Err(self.forfeit(error, "bestmove", allowed)),
            };
            let mut words = line.split_whitespace();
            match words.next() {
                Some("info") => info.update(words),
                Some("bestmove") => return parse_bestmove(words.next(), game, info),
                _ => {}
            }
        }
    }

    pub(super) fn quit(mut self) {
        self.process.send("quit");
        self.process.await_exit();
    }

    fn option(&self, name: &str) -> Option<&DeclaredOption> {
        self.declared.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// Sets an option if the engine has it and the user has not set it.
    fn set_default(
        &mut self,
        program: &Program,
        name: &str,
        value: impl Fn(&DeclaredOption) -> String,
    ) {
        if let Some(option) = self.option(name).filter(|_| !program.sets_option(name)) {
            let command = format!("setoption name {} value {}", option.name, value(option));
            self.process.send(&command);
        }
    }

    /// Sends `command`, and returns the lines that come before `answer`.
    fn ask(
        &mut self,
        program: &Program,
        command: &str,
        answer: &str,
    ) -> Result<Vec<String>, AgentError> {
        let allowed = Duration::from_millis(program.options.ready_timeout);
        let deadline = Instant::now() + allowed;
        self.process.send(command);
        let mut lines = Vec::new();
        loop {
            match self.process.receive(deadline) {
                Ok(line) if line == answer => return Ok(lines),
                Ok(line) => lines.push(line),
                Err(error) => return Err(self.forfeit(error, answer, allowed)),
            }
        }
    }

    fn forfeit(&mut self, error: RecvError, awaited: &str, allowed: Duration) -> AgentError {
        let (forfeit, what) = match error {
            RecvError::Closed => (Forfeit::Crash, self.process.exit_report()),
            RecvError::Timeout => {
                (Forfeit::Timeout, format!("sent no {awaited} within {} ms", allowed.as_millis()))
            }
            RecvError::Flood => (Forfeit::Flood, format!("flooded its output before {awaited}")),
        };
        AgentError::Forfeit(forfeit, format!("it {what}"))
    }
}

fn position_command(game: &Game) -> String {
    let mut command = match game.start() {
        start if *start == Position::start() => "position startpos".to_owned(),
        start => format!("position fen {start}"),
    };
    if !game.moves().is_empty() {
        command.push_str(" moves");
        command.extend(game.moves().iter().map(|mv| format!(" {}", mv.ugi())));
    }
    command
}

fn go_command(limits: &Limits) -> String {
    let parts = [
        limits.movetime.map(|time| format!(" movetime {}", time.as_millis().max(1))),
        limits.depth.map(|depth| format!(" depth {depth}")),
        limits.nodes.map(|nodes| format!(" nodes {nodes}")),
    ];
    match parts.into_iter().flatten().collect::<String>().as_str() {
        "" => "go infinite".to_owned(),
        parts => format!("go{parts}"),
    }
}

fn parse_bestmove(text: Option<&str>, game: &Game, info: SearchInfo) -> Result<Choice, AgentError> {
    let Some(text) = text else {
        return Err(AgentError::Forfeit(Forfeit::Protocol, "its bestmove named no move".into()));
    };
    let text: String = text.chars().take(20).collect();
    let mv = game.parse_move(&text).map_err(|error| {
        AgentError::Forfeit(Forfeit::IllegalMove, format!("it played {text:?}: {error}"))
    })?;
    Ok(info.into_choice(game, mv))
}
