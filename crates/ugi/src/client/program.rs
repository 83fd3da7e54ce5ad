//! Which program to start, and how to talk to it.

use std::{
    collections::BTreeMap,
    io,
    path::{self, Path, PathBuf},
    process::Command,
};

use loa_agents::{ConfigError, Param, ParamType, Settings, parameters};

use super::{
    fen::{DEFAULT_LETTERS, FenLetters},
    words,
};

const DAY_MS: i64 = 86_400_000;

parameters! {
    pub(super) struct Options {
        /// The program: a name on PATH, or a path. No shell reads it
        command: String = Param::optional(ParamType::Text),
        /// The program's arguments
        args: Vec<String> = Param::list(),
        /// The engine's own options, sent by `setoption` in the order written
        options: BTreeMap<String, String> = Param::table(),
        /// `uci` for an engine that expects `uci` and `ucinewgame`
        protocol: String = Param::choice(&["ugi", "uci"]),
        /// Black's and White's letters in the FEN that it reads, such as `nN`
        fen_letters: String = Param::text(DEFAULT_LETTERS),
        /// Milliseconds that it may run over `movetime` before it forfeits
        margin: u64 = Param::integer(1000, 0..=DAY_MS),
        /// Milliseconds that a move with no `movetime` or `tc` may take before it forfeits
        timeout: u64 = Param::integer(30_000, 1..=DAY_MS),
        /// Milliseconds that it may take to start, and to answer `isready`
        ready_timeout: u64 = Param::integer(10_000, 1..=DAY_MS),
    }
}

pub(super) struct Program {
    pub(super) options: Options,
    /// The entries of `options`, in order.
    pub(super) engine_options: Vec<(String, String)>,
    pub(super) fen_letters: FenLetters,
    /// Where it runs, so that paths among its arguments are relative to the experiment file too.
    folder: PathBuf,
}

impl Program {
    pub(super) fn new(settings: &Settings) -> Result<Self, ConfigError> {
        let options = Options::read(settings)?;
        if options.command.trim().is_empty() {
            return Err(ConfigError::new("command is empty").at("command"));
        }
        let is_one_line = |text: &str| !text.contains(char::is_control);
        if let Some((name, _)) =
            options.options.iter().find(|o| !is_one_line(o.0) || !is_one_line(o.1))
        {
            let problem =
                format!("the option {name:?} has a line break or other control character");
            return Err(ConfigError::new(problem).at("options"));
        }
        let engine_options = settings.entries("options")?;
        let fen_letters = FenLetters::parse(&options.fen_letters).ok_or_else(|| {
            let problem = format!(
                "fen_letters must be Black's and White's letters, one of them a capital, as in nN; \
                 or those and then each side's letter for its turn, as in xoxo; not {:?}",
                options.fen_letters
            );
            ConfigError::new(problem).at("fen_letters")
        })?;
        let folder = path::absolute(Path::new(".").join(settings.base_dir()))
            .map_err(|error| ConfigError::new(format!("the engine has no folder: {error}")))?;
        Ok(Self { options, engine_options, fen_letters, folder })
    }

    pub(super) fn command(&self) -> Command {
        // `python3 engine.py` is a program and an argument, unless a file has that very name.
        let text = &self.options.command;
        let has_words = text.contains(' ') && !self.folder.join(text).exists();
        let words = words::split(text).filter(|_| has_words).unwrap_or_default();
        let (name, leading_args) = words.split_first().unwrap_or((text, &[]));
        let is_path = name.contains(path::is_separator);
        let mut command = Command::new(if is_path { self.folder.join(name) } else { name.into() });
        command.args(leading_args).args(&self.options.args).current_dir(&self.folder);
        command
    }

    /// The same for two agents that start one program in one way, whatever their options.
    pub(super) fn identity(&self) -> String {
        let Options { command, args, protocol, .. } = &self.options;
        format!("{:?}", (&self.folder, command, args, protocol))
    }

    /// Whatever may name a file: the program if given by path, each argument, and each option.
    pub(super) fn named_paths(&self) -> Vec<String> {
        let command = self.command();
        let program = Some(Path::new(command.get_program())).filter(|path| path.is_absolute());
        let program =
            program.map(|path| path.strip_prefix(&self.folder).unwrap_or(path).as_os_str());
        let words = program.into_iter().chain(command.get_args()).filter_map(|word| word.to_str());
        // `--weights=net.bin` names a file too.
        let words = words.flat_map(|word| [Some(word), word.split_once('=').map(|parts| parts.1)]);
        words.flatten().map(str::to_owned).chain(self.options.options.values().cloned()).collect()
    }

    /// Why the system would not start it, in terms of what the user wrote.
    pub(super) fn explain(&self, error: &io::Error) -> String {
        let program = PathBuf::from(self.command().get_program());
        let shown = program.display();
        match error.kind() {
            io::ErrorKind::NotFound if words::split(&self.options.command).is_none() => {
                "it has a quote that is not closed, and no program has that whole name".to_owned()
            }
            io::ErrorKind::NotFound if program.is_absolute() => format!("{shown}: {error}"),
            io::ErrorKind::NotFound if self.folder.join(&program).is_file() => {
                format!("it is not on PATH; for the file of that name, write ./{shown}")
            }
            io::ErrorKind::NotFound => format!("there is no {shown} on PATH"),
            _ => format!("{shown}: {error}"),
        }
    }

    pub(super) fn sets_option(&self, name: &str) -> bool {
        self.options.options.keys().any(|key| key.eq_ignore_ascii_case(name))
    }
}
