//! What to play: agents, rules, openings and how many games.

pub(crate) mod adaptive;
pub(crate) mod agent;
pub(crate) mod extend;
mod file;
pub(crate) mod manifest;
mod matched;
pub(crate) mod opening_source;
pub(crate) mod schedule;
mod stored_sprt;

use std::path::{Path, PathBuf};
use std::time::Duration;

use loa_agents::{AgentEntry, ConfigError, Entrant, PreparedAgent, Registry, StoredAgent};
use loa_core::{Position, Rules};
use loa_files::{Versions, derive_seed, folder_name_for};
use loa_folders::{FolderKind, Request};
use loa_stats::Sprt;

use self::manifest::{check_agent_name, contestants};
use crate::{
    Error, Format, Manifest, ManifestAgent, OpeningSource, Result, Shard, limits,
    play::adjudication::Adjudication,
};

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SPRT_GAMES: u64 = 100_000;
/// Self-play takes far more openings than a match, and those of four plies would run out.
const SELF_PLAY_PLIES: u32 = 8;

/// A tournament, read from a file by [`load`](Self::load) or built up from [`new`](Self::new).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Experiment {
    name: Option<String>,
    /// What sets it apart, if it is one of a file's list of rules or layouts.
    variant: Option<String>,
    seed: u64,
    games: Option<u64>,
    format: Format,
    matched: bool,
    rules: Rules,
    layout: Position,
    /// `None` for the format's usual ones.
    openings: Option<OpeningSource>,
    is_shuffled: bool,
    time_margin: Option<u64>,
    adjudication: Option<Adjudication>,
    record_moves: bool,
    random_moves: Option<f64>,
    sprt: Option<Sprt>,
    anchor: Option<String>,
    pub(crate) shard: Option<Shard>,
    /// Each as its folder will keep it, and ready to play.
    agents: Vec<(ManifestAgent, PreparedAgent)>,
}

impl Experiment {
    /// A round-robin with no agents yet: 100 games a pairing from four random plies, with seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the agent, or the sweep of agents, that `KIND:key=value,...` describes.
    ///
    /// The key `name` names it, and `KIND` may be an agent's `.toml` file.
    pub fn with_agent(mut self, text: &str, registry: &Registry) -> Result<Self> {
        let entry = AgentEntry::from_text(text, Path::new(""), registry);
        let added = entry.and_then(|entry| self.add(&entry, registry));
        added.map_err(|error| error.within(format!("agent {text:?}")))?;
        Ok(self)
    }

    /// Adds an agent that is already prepared, under this name.
    pub fn with_prepared_agent(mut self, name: &str, agent: PreparedAgent) -> Result<Self> {
        let entrant = Entrant { name: name.to_owned(), has_own_name: true, agent, sweep: None };
        self.enter(entrant).map_err(Error::bad_input)?;
        Ok(self)
    }

    fn add(&mut self, entry: &AgentEntry, registry: &Registry) -> loa_files::Result<()> {
        let mut entrants = entry.expand(registry)?.into_iter();
        entrants.try_for_each(|it| self.enter(it)).map_err(|error| entry.error(error.key(), &error))
    }

    fn enter(&mut self, entrant: Entrant) -> Result<(), ConfigError> {
        let Entrant { name: wanted, has_own_name, agent, sweep } = entrant;
        check_agent_name(&wanted)
            .map_err(|error| ConfigError::new(error.to_string()).at("name"))?;
        let (mut name, mut copies) = (wanted.clone(), 1);
        while self.names().contains(&name.as_str()) {
            if has_own_name {
                return Err(ConfigError::new(format!("two agents are named {name:?}")).at("name"));
            }
            copies += 1;
            name = format!("{wanted}#{copies}");
        }
        if self.agents.len() == limits::AGENTS {
            let most = limits::AGENTS;
            return Err(ConfigError::new(format!("an experiment may have at most {most} agents")));
        }
        self.agents.push((ManifestAgent { name, stored: StoredAgent::of(&agent)?, sweep }, agent));
        Ok(())
    }

    /// Sets the master seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the games of each pairing: an even number, except in self-play.
    pub fn with_games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    /// Sets which agents meet.
    pub fn with_format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Has agents meet only where their `nodes`, `depth`, `movetime` and `tc` are equal. In a
    /// gauntlet, the first agent with each budget meets the others with that budget.
    pub fn with_matched(self, matched: bool) -> Self {
        Self { matched, ..self }
    }

    /// Sets the rules.
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets the position that openings start from.
    pub fn with_layout(self, layout: Position) -> Self {
        Self { layout, ..self }
    }

    /// Opens each game with this many seeded random plies.
    pub fn with_random_openings(self, plies: u32) -> Self {
        Self { openings: Some(OpeningSource::Plies(plies)), ..self }
    }

    /// Reads a book by the rules and layout set so far, each opening cut to `plies` if given.
    pub fn with_book(self, path: &Path, plies: Option<u32>) -> Result<Self> {
        let book = OpeningSource::read_book(path, plies, self.layout, self.rules)?;
        Ok(Self { openings: Some(book), ..self })
    }

    /// Plays a book in an order that the seed decides.
    pub fn with_shuffled_book(self, is_shuffled: bool) -> Self {
        Self { is_shuffled, ..self }
    }

    /// Lets each side overdraw its game clock by this much in a game, in whole milliseconds.
    pub fn with_time_margin(self, margin: Duration) -> Self {
        let milliseconds = margin.as_millis().try_into().unwrap_or(u64::MAX);
        Self { time_margin: Some(milliseconds).filter(|&margin| margin > 0), ..self }
    }

    /// Records each move's score, depth, nodes and time in moves.csv. A folder that has begun to
    /// do so goes on, with or without this.
    pub fn with_recorded_moves(self, record_moves: bool) -> Self {
        Self { record_moves, ..self }
    }

    /// In self-play, plays a random move in place of each of the agent's with this `chance`, from 0
    /// to 1. The position keeps the search's score and visits.
    pub fn with_random_moves(self, chance: f64) -> Self {
        Self { random_moves: Some(chance).filter(|&chance| chance != 0.0), ..self }
    }

    /// Stops when this test of the first agent against the second is decided. The games are then
    /// a cap, 100,000 unless they are set.
    pub fn with_sprt(self, sprt: Sprt) -> Self {
        Self { sprt: Some(sprt), ..self }
    }

    /// Plays only this share of the schedule.
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Its name, which is fit for a folder. Without one of its own it is named after its settings,
    /// the number of games aside, so that more games extend the same folder.
    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| folder_name_for(&self.summary()))
    }

    /// `results/<name>`, or `results/<name>/shard-I-of-N`.
    pub fn default_folder(&self) -> PathBuf {
        let parts = ["results".to_owned(), self.name()].into_iter();
        parts.chain(self.shard.map(Shard::folder_name)).collect()
    }

    /// The subfolder that it runs in, if it is one of a file's list of rules or layouts.
    pub fn variant(&self) -> Option<String> {
        self.variant.as_deref().map(folder_name_for)
    }

    /// The test that stops it, if any.
    pub fn sprt(&self) -> Option<Sprt> {
        self.sprt
    }

    /// Checks it, and returns what its folder's manifest.toml would say.
    pub fn manifest(&self) -> Result<Manifest> {
        let usual_games = if self.sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        let games = self.games.unwrap_or(usual_games);
        let mut openings = self.openings.clone().unwrap_or_else(|| self.usual_openings());
        if self.is_shuffled {
            openings = openings.shuffled(self.seed);
        }
        if self.format == Format::SelfPlay {
            openings = openings.without_repeats(self.layout, self.rules)?;
        }
        let mut manifest = Manifest {
            versions: Versions::default(),
            name: match (&self.name, &self.variant) {
                (Some(name), Some(variant)) => format!("{name} ({variant})"),
                (Some(name), None) => name.clone(),
                (None, _) => contestants(&self.names()),
            },
            seed: self.seed,
            games,
            format: self.format,
            matched: self.matched,
            layout: self.layout,
            anchor: self.anchor.clone(),
            shard: self.shard,
            reproducible: self.agents.iter().all(|(_, agent)| agent.is_reproducible()),
            changed_files: Vec::new(),
            extended_from: Vec::new(),
            sprt_counts_every_game: self.sprt.is_some(),
            record_moves: self.record_moves,
            random_moves: self.random_moves,
            time_margin: self.time_margin,
            adjudication: self.adjudication,
            rules: self.rules,
            sprt: self.sprt,
            agents: self.agents.iter().map(|(entry, _)| entry.clone()).collect(),
            openings: OpeningSource::default(),
        };
        manifest.check()?;
        manifest.openings = openings.kept_for(manifest.most_openings());
        Ok(manifest)
    }

    /// What it asks of a folder.
    pub(crate) fn request(&self) -> Result<Request<Manifest>> {
        let agents = self.agents.iter().map(|(_, agent)| agent.clone()).collect();
        Ok(Request { manifest: self.manifest()?, agents })
    }

    /// Starts each outside engine once, so that one that cannot start costs no games, and returns
    /// their warnings.
    pub(crate) fn check_engines(&self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for (ManifestAgent { name, .. }, agent) in &self.agents {
            let refusal = |error| Error::bad_input(format!("agent {name} cannot start: {error}"));
            let mut found = agent.check_start().map_err(refusal)?;
            found.extend(agent.warning_on(&self.layout));
            warnings.extend(found.iter().map(|text| format!("agent {name}: {text}")));
        }
        Ok(warnings)
    }

    fn usual_openings(&self) -> OpeningSource {
        match self.format {
            Format::SelfPlay => OpeningSource::Plies(SELF_PLAY_PLIES),
            _ => OpeningSource::default(),
        }
    }

    fn names(&self) -> Vec<&str> {
        self.agents.iter().map(|(entry, _)| entry.name.as_str()).collect()
    }

    /// The agents, and every setting that is not the default.
    fn summary(&self) -> String {
        let hash = |text: &str| format!("{:06x}", derive_seed(0, &[text], 0) >> 24);
        let usual = Self::default();
        let settings = [
            (self.format != usual.format).then(|| self.format.to_string()),
            self.matched.then(|| "matched".to_owned()),
            (self.rules != usual.rules).then(|| self.rules.to_string()),
            (self.layout != usual.layout)
                .then(|| format!("layout {}", hash(&self.layout.short_fen()))),
            self.openings.as_ref().filter(|&it| *it != self.usual_openings()).map(|it| match it {
                OpeningSource::Plies(plies) => format!("plies {plies}"),
                OpeningSource::Book(book) => format!("book {}", hash(&book.join("\n"))),
            }),
            self.is_shuffled.then(|| "shuffled".to_owned()),
            self.time_margin.map(|margin| format!("margin {margin}")),
            self.sprt.map(|test| {
                let rates = [test.alpha(), test.beta()];
                let rates = if rates == [0.05; 2] {
                    String::new()
                } else {
                    format!(" {} {}", rates[0], rates[1])
                };
                format!("sprt {} {} {}{rates}", test.model(), test.elo0(), test.elo1())
            }),
            self.random_moves.map(|chance| format!("random moves {chance}")),
            (self.seed != usual.seed).then(|| format!("seed {}", self.seed)),
            self.variant.is_some().then(|| "and variants".to_owned()),
        ];
        let mut parts = vec![self.names().join(" vs ")];
        parts.extend(settings.into_iter().flatten());
        parts.join("_")
    }
}
