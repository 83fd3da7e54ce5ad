//! manifest.toml: everything needed to play a run again.

use std::{collections::HashSet, ops::RangeInclusive, path::Path};

use loa_agents::StoredAgent;
use loa_core::{Game, Position, Rules};
use loa_files::{Contents, Differences, MANIFEST, Versions, refuse, stored_forms, to_toml};
use loa_folders::{FolderKind, NamedAgent};
use loa_records::{Termination, Verdict};
use loa_stats::Sprt;
use serde::{Deserialize, Serialize};

use super::{
    adaptive::Adaptive,
    agent::ManifestAgent,
    matched,
    schedule::{Fixture, Schedule},
};
use crate::{Format, OpeningSource, Result, Shard, limits, play::adjudication::Adjudication};

/// The keys that do not bear on the games.
const NOT_COMPARED: [&str; 7] = [
    "program_version",
    "reproducible",
    "changed_files",
    "extended_from",
    "sprt_counts_every_game",
    "record_moves",
    "agents.*.sweep",
];

/// What a run's folder says about its experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub(crate) versions: Versions,
    pub(crate) name: String,
    pub(crate) seed: u64,
    pub(crate) games: u64,
    pub(crate) format: Format,
    /// Whether agents meet only at equal limits.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) matched: bool,
    #[serde(with = "stored_forms::layout")]
    pub(crate) layout: Position,
    pub(crate) anchor: Option<String>,
    pub(crate) shard: Option<Shard>,
    pub(crate) reproducible: bool,
    /// The changes to agents' files that the user chose to go on through.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) changed_files: Vec<String>,
    /// Each value that `games` was raised from when there were results to look at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) extended_from: Vec<u64>,
    /// False for a test that leaves out every repeated pair, even those that chance made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sprt_counts_every_game: bool,
    /// Whether games get their rows in moves.csv.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) record_moves: bool,
    /// The chance of a random move in place of each of the agent's, in self-play.
    pub(crate) random_moves: Option<f64>,
    /// The milliseconds by which a game clock may be overdrawn.
    pub(crate) time_margin: Option<u64>,
    #[serde(with = "stored_forms::rules")]
    pub(crate) rules: Rules,
    #[serde(default, with = "super::stored_sprt", skip_serializing_if = "Option::is_none")]
    pub(crate) sprt: Option<Sprt>,
    pub(crate) adjudication: Option<Adjudication>,
    pub(crate) agents: Vec<ManifestAgent>,
    pub(crate) openings: OpeningSource,
}

impl Manifest {
    /// Reads the manifest of the run in `dir`.
    pub fn read(dir: &Path) -> Result<Self> {
        loa_folders::read(dir)
    }

    /// The experiment's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The release of `loa` that made the run.
    pub fn program_version(&self) -> &str {
        &self.versions.program_version
    }

    /// The master seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The games of each pairing; with SPRT, the most.
    pub fn games_per_pairing(&self) -> u64 {
        self.games
    }

    /// The openings that each pairing plays in the whole run; with SPRT, the most.
    pub(crate) fn scheduled_openings(&self) -> u64 {
        self.games / self.format.games_per_pair()
    }

    /// The most that any pairing can play.
    pub(crate) fn most_openings(&self) -> u64 {
        let pairings =
            if self.format == Format::Adaptive { self.pairing_indices().len() } else { 1 };
        self.scheduled_openings() * pairings as u64
    }

    /// The games that this folder holds when it is finished; with SPRT, the most.
    pub fn scheduled_games(&self) -> u64 {
        self.schedule().games()
    }

    /// Which agents meet.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The agents in the experiment's order.
    pub fn agents(&self) -> &[ManifestAgent] {
        &self.agents
    }

    /// The names of the agents that meet, in the order that they play each opening.
    pub fn pairings(&self) -> Vec<[&str; 2]> {
        let pairings = self.pairing_indices().into_iter();
        pairings.map(|pairing| pairing.map(|agent| self.agents[agent].name())).collect()
    }

    /// The same as indices into [`agents`](Self::agents).
    pub(crate) fn pairing_indices(&self) -> Vec<[usize; 2]> {
        if self.matched {
            matched::pairings(self.format, &self.agents)
        } else {
            self.format.pairings(self.agents.len())
        }
    }

    /// Whether agents meet only at equal limits.
    pub fn is_matched(&self) -> bool {
        self.matched
    }

    /// The agent whose rating is zero, if one was named.
    pub fn anchor(&self) -> Option<&str> {
        self.anchor.as_deref()
    }

    /// The test of the first agent against the second, if this is one.
    pub fn sprt(&self) -> Option<Sprt> {
        self.sprt
    }

    /// The share that this folder holds, if not the whole.
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// Whether every game repeats exactly: no agent has a clock or several threads, or is an
    /// outside program.
    pub fn is_reproducible(&self) -> bool {
        self.reproducible
    }

    /// The manifest as TOML for people to read, with a book given only by its size.
    pub(crate) fn settings_text(&self) -> String {
        let OpeningSource::Book(book) = &self.openings else { return to_toml(self) };
        let text = to_toml(&Self { openings: OpeningSource::Book(Vec::new()), ..self.clone() });
        let before = text.rsplit_once("book = ").map_or(text.as_str(), |(before, _)| before);
        format!("{before}# a book of {} openings, listed in {MANIFEST}\n", book.len())
    }

    /// Refuses an anchor that the run's [`report`](crate::report) would, so that no game is played for nothing.
    pub fn check_anchor(&self, anchor: Option<&str>) -> Result<()> {
        if anchor.is_some() && self.is_self_play() {
            refuse!("self-play rates no agents, so it takes no anchor");
        }
        let names = || self.agents.iter().map(ManifestAgent::name);
        if let Some(anchor) =
            anchor.filter(|&anchor| loa_files::find_name(anchor, names()).is_none())
        {
            let hint = loa_core::did_you_mean(anchor, names());
            refuse!("the anchor {anchor:?} is not one of the agents{hint}");
        }
        Ok(())
    }

    /// Every difference that bears on the games, but for the agents' files. The agents of both must
    /// be [comparable](loa_folders::comparable).
    pub(crate) fn differences(&self, new: &Self) -> Differences {
        let [old, new] = [self, new].map(|manifest| Self {
            openings: manifest.openings.kept_for(self.most_openings()),
            ..manifest.clone()
        });
        Differences::between(&old, &new, &NOT_COMPARED)
    }

    /// Whether its name only lists its agents, and so follows them.
    pub(crate) fn is_named_after_agents(&self) -> bool {
        self.name == contestants(&Vec::from_iter(self.agents.iter().map(ManifestAgent::name)))
    }

    /// Records that this goes on from `old`, whose results someone may have looked at.
    pub(crate) fn note_extension_of(&mut self, old: &Self) {
        self.extended_from.extend(&old.extended_from);
        self.extended_from.extend((old.games < self.games).then_some(old.games));
        self.extended_from.sort_unstable();
        self.extended_from.dedup();
    }

    pub(crate) fn agent(&self, name: &str) -> Option<&ManifestAgent> {
        self.agents.iter().find(|agent| agent.name == name)
    }

    pub(crate) fn is_self_play(&self) -> bool {
        self.format == Format::SelfPlay
    }

    pub(crate) fn schedule(&self) -> Schedule {
        Schedule {
            seed: self.seed,
            names: self.agents.iter().map(|agent| agent.name.clone()).collect(),
            pairings: self.pairing_indices(),
            games_per_pair: self.format.games_per_pair(),
            openings: self.scheduled_openings(),
            shard: self.shard,
            adaptive: (self.format == Format::Adaptive)
                .then(|| Adaptive::new(self.agents.len(), self.pairing_indices())),
        }
    }

    /// The verdict that is due to a game that stops unfinished and is `stated` to end so, if it may.
    pub(crate) fn off_the_board(
        &self,
        fixture: Fixture,
        game: &Game,
        stated: Verdict,
    ) -> Option<Verdict> {
        let (mover, how) =
            (&self.agents[fixture.agents[game.turn().index()]].stored, stated.termination());
        let may_forfeit =
            mover.is_external() || how == Termination::Timeout && mover.spec().get("tc").is_some();
        match how {
            Termination::Adjudication => {
                self.adjudication?.could_give(stated.winner(), game.moves().len()).then_some(stated)
            }
            _ => (how.is_forfeit() && may_forfeit).then(|| Verdict::new(Some(!game.turn()), how)),
        }
    }
}

impl FolderKind for Manifest {
    const CONTENTS: Contents = Contents::Run;

    fn noun(&self) -> &'static str {
        "experiment"
    }

    fn versions(&self) -> &Versions {
        &self.versions
    }

    fn stored_agents(&self) -> Vec<NamedAgent> {
        let named =
            |it: &ManifestAgent| NamedAgent { name: it.name.clone(), stored: it.stored.clone() };
        self.agents.iter().map(named).collect()
    }

    fn set_stored_agents(&mut self, agents: Vec<StoredAgent>) {
        for (agent, stored) in self.agents.iter_mut().zip(agents) {
            agent.stored = stored;
        }
    }

    /// More games and more agents extend a run.
    fn obstacles_to(&self, new: &Self, _: &Path) -> Result<Differences> {
        let mut cut = Self { games: new.games.min(self.games), ..new.clone() };
        if new.is_named_after_agents() {
            cut.name.clone_from(&self.name);
        }
        // A new agent would change every round of an adaptive schedule.
        if self.format != Format::Adaptive
            && self.agents.iter().all(|agent| new.agent(&agent.name).is_some())
        {
            // An agent that takes over as a gauntlet's host is a difference.
            let pairings = if new.format == Format::Gauntlet { new.pairings() } else { Vec::new() };
            let is_host = |name: &str| {
                pairings.iter().any(|&[host, guest]| host == name && self.agent(guest).is_some())
            };
            cut.agents.retain(|agent| self.agent(&agent.name).is_some() || is_host(&agent.name));
        }
        Ok(self.differences(&cut))
    }

    fn inherit(&mut self, stored: &Self) {
        self.sprt_counts_every_game = stored.sprt_counts_every_game;
        self.record_moves |= stored.record_moves;
        self.extended_from.clone_from(&stored.extended_from);
    }

    fn changed_files_mut(&mut self) -> Option<&mut Vec<String>> {
        Some(&mut self.changed_files)
    }

    /// What must hold of every experiment, however it was made.
    fn check(&self) -> Result<()> {
        let agents = self.agents.len();
        if self.is_self_play() && agents != 1 {
            refuse!("self-play takes one agent, not {agents}");
        }
        if !self.is_self_play() && !(2..=limits::AGENTS).contains(&agents) {
            refuse!("an experiment takes from 2 to {} agents, not {agents}", limits::AGENTS);
        }
        check_games(self.games, self.format)?;
        if let Some(chance) = self.random_moves {
            check_random_moves(chance, self.format)?;
        }
        if self.matched {
            matched::check(self.format, &self.agents)?;
        }
        let total = self.games * self.pairing_indices().len() as u64;
        if total > limits::GAMES {
            refuse!("that makes {total} games in all, and the limit is {}", limits::GAMES);
        }
        let mut names = HashSet::new();
        for agent in &self.agents {
            check_agent_name(&agent.name)?;
            if !names.insert(&agent.name) {
                refuse!("two agents are named {:?}", agent.name);
            }
        }
        self.check_anchor(self.anchor())?;
        if self.time_margin.is_some_and(|margin| !limits::TIME_MARGIN.contains(&margin)) {
            refuse!("the time margin may be at most {} ms", limits::TIME_MARGIN.end());
        }
        if self.format == Format::Adaptive && self.shard.is_some() {
            refuse!(
                "an adaptive schedule cannot be sharded: each round depends on all earlier games; \
                 give one process more threads instead"
            );
        }
        if self.sprt.is_some() && agents != 2 {
            refuse!("an SPRT compares exactly two agents, not {agents}");
        }
        if self.sprt.is_some() && self.shard.is_some() {
            refuse!(
                "an SPRT cannot be sharded: it stops by the results of all earlier games; \
                 give one process more threads instead"
            );
        }
        Ok(())
    }
}

/// The name of an experiment that has none of its own.
pub(crate) fn contestants(names: &[&str]) -> String {
    match names {
        [only] => format!("{only} against itself"),
        [first, others @ ..] if others.len() > 3 => format!("{first} and {} others", others.len()),
        _ => names.join(" vs "),
    }
}

pub(crate) fn check_random_moves(chance: f64, format: Format) -> Result<()> {
    if format != Format::SelfPlay {
        refuse!("random moves are for self-play: in a match they would distort the ratings");
    }
    if !(0.0..=1.0).contains(&chance) {
        refuse!("the chance of a random move must be from 0 to 1, not {chance}");
    }
    Ok(())
}

/// The games that a pairing may have.
pub(crate) fn games_range(format: Format) -> RangeInclusive<u64> {
    format.games_per_pair()..=limits::GAMES_PER_PAIRING
}

pub(crate) fn check_games(games: u64, format: Format) -> Result<()> {
    let range = games_range(format);
    if !range.contains(&games) {
        refuse!("games must be from {} to {}, not {games}", range.start(), range.end());
    }
    if !games.is_multiple_of(format.games_per_pair()) {
        refuse!("games must be even, not {games}: each opening is played with both colours");
    }
    Ok(())
}

/// A name must read back from a CSV cell as it was written, and keep its row on one line.
pub(crate) fn check_agent_name(name: &str) -> Result<()> {
    if name.is_empty() || name.trim() != name {
        refuse!("an agent's name cannot be empty, or start or end with a space");
    }
    if name.chars().count() > limits::NAME_CHARS {
        refuse!("an agent's name may have at most {} characters", limits::NAME_CHARS);
    }
    if name.contains(char::is_control) {
        refuse!("the name {name:?} holds a control character");
    }
    Ok(())
}
