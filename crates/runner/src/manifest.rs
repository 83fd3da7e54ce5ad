//! manifest.toml: everything needed to play a run again.
//!
//! It reads without a registry, so a run opens whatever has become of its agent kinds. Unknown
//! keys are passed over, so that a later release may add some without a new `format_version`.

use std::{
    collections::{BTreeMap, HashSet},
    path::{Path, PathBuf},
};

use loa_agents::{AgentSpec, ConfigError, PreparedAgent, Registry, Value};
use loa_core::{Position, Rules};
use loa_stats::Sprt;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Error, Format, Shard,
    error::{Result, refuse},
    folder::{MANIFEST, check_folder_name},
    limits,
    openings::OpeningSource,
    schedule::Schedule,
};

const FORMAT_VERSION: u32 = 1;

/// What a run's folder says about its experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(flatten)]
    pub(crate) versions: Versions,
    pub(crate) name: String,
    pub(crate) seed: u64,
    pub(crate) games: u64,
    pub(crate) format: Format,
    #[serde(with = "crate::stored_forms::layout")]
    pub(crate) layout: Position,
    pub(crate) anchor: Option<String>,
    pub(crate) shard: Option<Shard>,
    pub(crate) reproducible: bool,
    #[serde(with = "crate::stored_forms::rules")]
    pub(crate) rules: Rules,
    #[serde(default, with = "crate::stored_forms::sprt", skip_serializing_if = "Option::is_none")]
    pub(crate) sprt: Option<Sprt>,
    pub(crate) agents: Vec<ManifestAgent>,
    pub(crate) openings: OpeningSource,
}

/// The first two keys of every manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    /// The version of the folder's layout.
    pub format_version: u32,
    /// The release that wrote the manifest.
    pub program_version: String,
}

impl Versions {
    /// This release's.
    pub fn current() -> Self {
        Self { format_version: FORMAT_VERSION, program_version: env!("CARGO_PKG_VERSION").into() }
    }
}

/// One agent of a run, after sweeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ManifestAgent {
    pub(crate) name: String,
    pub(crate) kind: String,
    pub(crate) revision: u32,
    pub(crate) reproducible: bool,
    pub(crate) external: bool,
    pub(crate) sweep: Option<SweepPoint>,
    pub(crate) params: BTreeMap<String, Value>,
}

/// Where in a sweep an agent stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SweepPoint {
    pub(crate) base: String,
    pub(crate) at: Vec<(String, String)>,
}

/// The manifest of a folder that holds a run for each rule variant.
#[derive(Serialize, Deserialize)]
pub(crate) struct ComparisonManifest {
    #[serde(flatten)]
    pub(crate) versions: Versions,
    pub(crate) variants: Vec<String>,
}

/// Enough of any manifest to tell what it is.
#[derive(Deserialize)]
struct Outline {
    format_version: u32,
    #[serde(default)]
    program_version: String,
    #[serde(default)]
    variants: Vec<String>,
    tune: Option<serde::de::IgnoredAny>,
}

/// The text of the manifest in `dir`, and what sort it is.
fn read_outline(dir: &Path) -> Result<(String, Outline)> {
    let path = dir.join(MANIFEST);
    if !dir.exists() {
        refuse!("there is no folder {}", dir.display());
    }
    if !path.exists() {
        refuse!("{} is not a run's folder: it holds no {MANIFEST}", dir.display());
    }
    let text = loa_files::read_text(&path, limits::MANIFEST_BYTES).map_err(Error::bad_input)?;
    let outline: Outline = parse(&text, &path)?;
    if outline.format_version > FORMAT_VERSION {
        refuse!(
            "{} has format_version {}, from loa {}; this release reads up to {FORMAT_VERSION}",
            path.display(),
            outline.format_version,
            outline.program_version
        );
    }
    Ok((text, outline))
}

fn parse<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start).min(text.len())];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        Error::bad_input(format!("{}, line {line}: {}", path.display(), error.message()))
    })
}

/// Reads the manifest in `dir` as any type, refusing one from a later format.
pub fn read_manifest<T: DeserializeOwned>(dir: &Path) -> Result<T> {
    parse(&read_outline(dir)?.0, &dir.join(MANIFEST))
}

pub(crate) fn to_toml(value: &impl Serialize) -> String {
    toml::to_string(value).expect("a manifest holds only what TOML can express")
}

impl Manifest {
    /// Reads the manifest of the run in `dir`.
    pub fn read(dir: &Path) -> Result<Self> {
        let (text, outline) = read_outline(dir)?;
        if outline.tune.is_some() {
            refuse!("{} holds a tune, not a run", dir.display());
        }
        if let Some(first) = outline.variants.first() {
            let (dir, first) = (dir.display(), dir.join(first));
            refuse!("{dir} holds a run for each rule variant, such as {}", first.display());
        }
        let path = dir.join(MANIFEST);
        let manifest: Self = parse(&text, &path)?;
        manifest.check().map_err(|error| error.within(path.display()))?;
        Ok(manifest)
    }

    /// The runs' folders if `dir` holds a comparison of rule variants, and otherwise none.
    #[doc(hidden)]
    pub fn variants_in(dir: &Path) -> Result<Vec<PathBuf>> {
        let variants = read_outline(dir)?.1.variants;
        let within = |error: Error| error.within(dir.join(MANIFEST).display());
        variants.iter().try_for_each(|name| check_folder_name(name)).map_err(within)?;
        Ok(variants.iter().map(|name| dir.join(name)).collect())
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
        let pairings = self.format.pairings(self.agents.len()).into_iter();
        pairings.map(|pairing| pairing.map(|agent| self.agents[agent].name())).collect()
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

    /// Whether every game repeats exactly: no agent has a clock or is an outside program.
    pub fn is_reproducible(&self) -> bool {
        self.reproducible
    }

    /// The manifest as TOML for people to read, with a book given only by its size.
    #[doc(hidden)]
    pub fn settings_text(&self) -> String {
        let OpeningSource::Book(book) = &self.openings else { return to_toml(self) };
        let text = to_toml(&Self { openings: OpeningSource::Book(Vec::new()), ..self.clone() });
        let before = text.rsplit_once("book = ").map_or(text.as_str(), |(before, _)| before);
        format!("{before}# a book of {} openings, listed in {MANIFEST}\n", book.len())
    }

    /// Refuses an anchor that is none of the agents.
    #[doc(hidden)]
    pub fn check_anchor(&self, anchor: Option<&str>) -> Result<()> {
        let names = || self.agents.iter().map(ManifestAgent::name);
        if let Some(anchor) = anchor.filter(|&anchor| names().all(|name| name != anchor)) {
            let hint = loa_core::did_you_mean(anchor, names());
            refuse!("the anchor {anchor:?} is not one of the agents{hint}");
        }
        Ok(())
    }

    pub(crate) fn schedule(&self) -> Schedule {
        Schedule {
            seed: self.seed,
            names: self.agents.iter().map(|agent| agent.name.clone()).collect(),
            pairings: self.format.pairings(self.agents.len()),
            openings: self.games / 2,
            shard: self.shard,
        }
    }

    /// What must hold of every experiment, however it was made.
    pub(crate) fn check(&self) -> Result<()> {
        let agents = self.agents.len();
        if !(2..=limits::AGENTS).contains(&agents) {
            refuse!("an experiment takes from 2 to {} agents, not {agents}", limits::AGENTS);
        }
        check_games(self.games)?;
        let total = self.games * self.format.pairings(agents).len() as u64;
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

pub(crate) fn check_games(games: u64) -> Result<()> {
    if !(2..=limits::GAMES_PER_PAIRING).contains(&games) {
        refuse!("games must be from 2 to {}, not {games}", limits::GAMES_PER_PAIRING);
    }
    if !games.is_multiple_of(2) {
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

impl ManifestAgent {
    /// Its name in games.csv.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Its place in a sweep, if it comes from one.
    #[doc(hidden)]
    pub fn sweep(&self) -> Option<&SweepPoint> {
        self.sweep.as_ref()
    }

    pub(crate) fn new(name: String, agent: &PreparedAgent, sweep: Option<SweepPoint>) -> Self {
        Self {
            name,
            kind: agent.spec().kind().to_owned(),
            revision: agent.revision(),
            reproducible: agent.is_reproducible(),
            external: agent.is_external(),
            sweep,
            params: agent.spec().settings().map(|(key, v)| (key.to_owned(), v.clone())).collect(),
        }
    }

    pub(crate) fn prepare(&self, registry: &Registry) -> Result<PreparedAgent, ConfigError> {
        let with = |spec: AgentSpec, (key, value): (&String, &Value)| spec.with(key, value.clone());
        registry.prepare(&self.params.iter().fold(AgentSpec::new(&self.kind), with), Path::new(""))
    }

    /// Fills in the parameters and weights that its kind has gained since the manifest was written.
    /// While the revision stands, their defaults leave its play as it was.
    pub(crate) fn add_new_defaults(&mut self, registry: &Registry) {
        if let Ok(now) = self.prepare(registry) {
            self.params = Self::new(String::new(), &now, None).params;
        }
    }

    /// Every parameter's value as text, with a table's entries under dotted keys.
    pub(crate) fn flat_params(&self) -> BTreeMap<String, String> {
        let text = |value: &Value| match value {
            Value::List(items) => {
                format!("{:?}", items.iter().map(Value::to_string).collect::<Vec<_>>())
            }
            other => other.to_string(),
        };
        let entries = self.params.iter().flat_map(|(key, value)| match value {
            Value::Table(table) => {
                table.iter().map(|(part, v)| (format!("{key}.{part}"), text(v))).collect()
            }
            other => vec![(key.clone(), text(other))],
        });
        entries.collect()
    }
}

impl SweepPoint {
    /// The name that all agents of this sweep share.
    pub fn base(&self) -> &str {
        &self.base
    }

    /// Each swept key with this agent's value, in the order that the experiment gives them.
    pub fn coordinates(&self) -> &[(String, String)] {
        &self.at
    }
}
