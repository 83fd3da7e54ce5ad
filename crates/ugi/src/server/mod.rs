//! Any agent as an engine.

mod go;
mod player;
mod position;
mod search;
mod search_moves;
mod session;

use std::{
    fmt,
    io::{self, BufRead, BufReader, Read, Write},
    sync::mpsc::{self, SyncSender},
    thread,
};

use loa_agents::{Agent, AgentError, AgentSpec, ConfigError, Registry};
use loa_core::{Move, Rules};

use self::{player::Player, session::Session};
use crate::lines::{Line, read_line};

/// An agent that speaks UGI. Its parameters, its seed and the rules are the engine's options.
pub struct Server {
    player: Player,
    rules: Rules,
}

enum Event {
    Input(Line),
    EndOfInput,
    Info(String),
    Searched(Result<(Box<dyn Agent>, Move), AgentError>),
}

impl Server {
    /// Checks `agent`, whose paths are relative to the current folder.
    pub fn new(registry: &Registry, agent: AgentSpec) -> Result<Self, ConfigError> {
        Ok(Self { player: Player::new(registry, &agent)?, rules: Rules::STANDARD })
    }

    /// Sets the first value of the option `rules`, which is otherwise `standard`.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets the first value of the option `seed`, which is otherwise 0.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.player.seed = seed;
        self
    }

    /// Answers commands until `quit` or the end of `input`.
    ///
    /// It fails only if `output` or the agent does; a bad line gets an `info string error`.
    pub fn serve(self, input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
        let (sender, events) = mpsc::sync_channel(256);
        let inputs = sender.clone();
        thread::Builder::new().spawn(move || read_input(BufReader::new(input), &inputs))?;
        let mut session = Session::new(self.player, self.rules, output, sender);
        for event in events {
            session.handle(event)?;
            if session.is_over() {
                break;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Server({})", self.player.name())
    }
}

fn read_input(mut input: impl BufRead, events: &SyncSender<Event>) {
    while let Ok(Some(line)) = read_line(&mut input) {
        let is_cut = matches!(line, Line::TooLong);
        if events.send(Event::Input(line)).is_err() || (is_cut && input.skip_until(b'\n').is_err())
        {
            break;
        }
    }
    let _ = events.send(Event::EndOfInput);
}
