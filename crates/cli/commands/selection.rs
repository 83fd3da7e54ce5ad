//! What `replay`, `report`, `analyze`, `solve` and `play` share: choosing and naming games.

use std::{
    io::{self, Cursor},
    path::Path,
};

use anyhow::Context;
use loa_agents::{AgentEntry, PreparedAgent, Registry};
use loa_core::{Color, Game, Position, Rules};
use loa_files::{Contents, counted, find_name, refuse};
use loa_folders::FolderKind;
use loa_records::{ReadOptions, Record, RecordReader};
use loa_runner::Manifest;

use crate::terminal::{failure::bad_input, output::note};

/// The most that a command holds in memory at once.
pub(crate) const MOST_GAMES: usize = 100_000;

/// Which games to read, and how.
#[derive(clap::Args)]
pub(crate) struct Selection {
    /// Only this game: its `game` cell in a games.csv, or else its place in the file from 1
    #[arg(long, value_name = "N")]
    pub(crate) game: Option<u64>,
    /// The position after this many plies
    #[arg(long, value_name = "N")]
    pub(crate) ply: Option<usize>,
    #[command(flatten)]
    setup: Setup,
}

/// The rules and the start to read records with.
#[derive(clap::Args)]
pub(crate) struct Setup {
    /// Play by these rules [default: the record's own, or else standard]
    #[arg(long, value_name = "R")]
    pub(super) rules: Option<Rules>,
    /// Where a game starts if it does not say: standard, scrambled-eggs, 4x4 to 8x8, or a FEN
    #[arg(long, value_parser = Position::from_layout)]
    pub(super) layout: Option<Position>,
}

impl Setup {
    pub(crate) fn is_given(&self) -> bool {
        self.rules.is_some() || self.layout.is_some()
    }

    fn read_options(&self) -> ReadOptions {
        let options = ReadOptions::default().with_start(self.layout.unwrap_or_default());
        self.rules.map_or(options, |rules| options.with_rules(rules))
    }

    /// Opens a file, a run's folder, `-` for standard input, or a FEN or moves written out.
    pub(crate) fn open(&self, input: &Path, game: Option<u64>) -> anyhow::Result<RecordReader> {
        let options = self.read_options();
        let options = game.map_or(options, |game| options.with_number(game));
        if let Ok(
            other @ (Contents::Tune | Contents::Sweep(_) | Contents::Solve | Contents::Problems),
        ) = Contents::of(input)
        {
            refuse!("{} holds {}, which keeps no games", input.display(), other.noun());
        }
        let reader = match input.to_str() {
            Some("-") => RecordReader::new("standard input", io::stdin(), options),
            Some(text) if !input.exists() && is_notation(text) => {
                RecordReader::new("the argument", Cursor::new(text.to_owned()), options)
            }
            _ if input.is_dir() => RecordReader::open(&loa_records::games_file(input), options),
            _ => RecordReader::open(input, options),
        };
        reader.map_err(bad_input)
    }
}

impl Selection {
    /// The rules and the start, whichever the game.
    pub(crate) fn read_options(&self) -> ReadOptions {
        self.setup.read_options()
    }

    pub(crate) fn open(&self, input: &Path) -> anyhow::Result<RecordReader> {
        self.setup.open(input, self.game)
    }

    /// The one game that `input` and `--game` name, cut at `--ply`.
    pub(crate) fn single(&self, input: Option<&Path>) -> anyhow::Result<Record> {
        let record = match input {
            Some(input) => self.whole(input)?,
            None => {
                let Setup { layout, rules } = self.setup;
                self.reaching_ply(Record::new(Game::new(
                    layout.unwrap_or_default(),
                    rules.unwrap_or_default(),
                )))?
            }
        };
        Ok(match self.ply {
            Some(ply) => record.truncated(ply),
            None => record,
        })
    }

    /// Every game that `input` and `--game` name, each cut at `--ply`.
    pub(crate) fn games(&self, input: Option<&Path>) -> anyhow::Result<Vec<Game>> {
        let Some(input) = input else { return Ok(vec![self.single(None)?.game().clone()]) };
        let (mut games, mut remarks) = (Vec::new(), Remarks::default());
        let mut records = self.open(input)?;
        for record in records.by_ref() {
            if games.len() == MOST_GAMES {
                refuse!("{} holds more than {MOST_GAMES} positions", input.display());
            }
            let record = self.reaching_ply(record.map_err(bad_input)?)?;
            remarks.add(&record);
            games.push(record.truncated(self.ply.unwrap_or(usize::MAX)).game().clone());
        }
        remarks.tell(input, &records);
        Ok(games)
    }

    /// All of that game, which must be as long as `--ply`.
    pub(crate) fn whole(&self, input: &Path) -> anyhow::Result<Record> {
        let mut records = self.open(input)?;
        let first = records.next().context("no game found")?;
        if records.next().is_some() {
            let input = input.display();
            refuse!("{input} holds several games; choose one with --game N");
        }
        let (record, mut remarks) = (first.map_err(bad_input)?, Remarks::default());
        remarks.add(&record);
        remarks.tell(input, &records);
        self.reaching_ply(record)
    }

    pub(crate) fn reaching_ply(&self, record: Record) -> anyhow::Result<Record> {
        let plies = record.game().moves().len();
        if let Some(ply) = self.ply.filter(|&ply| ply > plies) {
            refuse!("--ply is {ply}, but the game has {}", counted(plies as u64, "ply"));
        }
        Ok(record)
    }
}

/// The folder of the run that `input` is, or whose games.csv it is.
pub(crate) fn run_folder(input: &Path) -> Option<&Path> {
    let dir = if input.is_dir() { input } else { input.parent()? };
    let is_runs = dir == input || loa_records::games_file(dir) == input;
    (is_runs && dir.join(loa_files::MANIFEST).is_file()).then_some(dir)
}

/// The agent that `text` spells out, or else the one of that name in the run that `input` is.
pub(crate) fn agent(
    text: &str,
    input: Option<&Path>,
    registry: &Registry,
) -> anyhow::Result<PreparedAgent> {
    let spelt = AgentEntry::from_text(text, Path::new(""), registry);
    let spelt = spelt.and_then(|entry| entry.single(registry));
    let manifest = input.and_then(run_folder).and_then(|dir| Manifest::read(dir).ok());
    let agents = manifest.map(|manifest| manifest.stored_agents()).unwrap_or_default();
    let names = || agents.iter().map(|agent| agent.name.as_str());
    let Some(place) = find_name(text, names()) else {
        return spelt.map_err(|error| match agents[..] {
            [] => bad_input(error),
            _ => bad_input(format!(
                "{error}; nor is it one of the run's agents{}",
                loa_core::did_you_mean(text, names())
            )),
        });
    };
    let runs_own = agents[place].stored.prepare(registry);
    if let Ok(spelt) = spelt {
        if runs_own.is_ok_and(|own| own.spec() != spelt.spec()) {
            note!(
                "warning: {text} is read as an agent's settings, which differ from the run's {text}"
            );
        }
        return Ok(spelt);
    }
    let runs_own = runs_own.map_err(|error| bad_input(format!("the run's {text}: {error}")))?;
    // A folder may be anyone's, so no program starts on its word.
    if runs_own.is_external() {
        refuse!(
            "the run's {text} is an outside program; to start it, write it out with its command"
        );
    }
    Ok(runs_own)
}

/// What a user should know of lines that did not each become a game.
#[derive(Default)]
pub(crate) struct Remarks {
    first_joined: Option<(u64, u64)>,
    joined: u64,
}

impl Remarks {
    pub(crate) fn add(&mut self, record: &Record) {
        self.first_joined = self.first_joined.or(record.joined_lines());
        self.joined += u64::from(record.joined_lines().is_some());
    }

    /// Call it once `records` has given its last game.
    pub(crate) fn tell(self, input: &Path, records: &RecordReader) {
        let input = input.display();
        if let Some((first, last)) = self.first_joined {
            let others = match self.joined - 1 {
                0 => String::new(),
                more => format!(", as are the lines of {}", counted(more, "other game")),
            };
            note!("note: {input}: lines {first} to {last} are read as one game{others}");
        }
        if let Some(line) = records.torn_line() {
            note!("warning: {input}, line {line}: the last row is cut short");
        }
    }
}

/// Tells `b1-b3 h4-f2` or a FEN from the name of a file that is missing.
fn is_notation(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        (2..=4).contains(&extension.len()) && extension.chars().all(char::is_alphabetic)
    });
    let is_board = first.matches('/').count() >= 3 && !first.starts_with(['/', '.']);
    let is_move = first.contains(|c: char| c.is_ascii_digit()) && !first.contains('/');
    !has_extension && (is_board || is_move || text.contains(' '))
}

/// Such as `Game 3: Ann (Black) against Bo (White)`.
pub(crate) fn heading(record: &Record) -> String {
    let about = match Color::ALL.map(|color| record.player(color)) {
        [None, None] => record.title().map(|title| {
            // A heading may number its game already.
            title.strip_prefix(&format!("{}: ", record.number())).unwrap_or(title).to_owned()
        }),
        players => {
            let [black, white] = players.map(|name| name.unwrap_or("?"));
            Some(format!("{black} (Black) against {white} (White)"))
        }
    };
    format!("Game {}{}", record.number(), about.map_or(String::new(), |text| format!(": {text}")))
}

/// How the game ended, or who is to move.
pub(crate) fn status(record: &Record) -> String {
    let unfinished = || format!("Unfinished, {} to move", record.game().turn());
    record.verdict().map_or_else(unfinished, |verdict| verdict.to_string())
}

/// The lower-case ending of a file's name.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
