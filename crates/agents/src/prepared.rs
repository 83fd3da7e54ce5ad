//! An agent that is ready to play.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use loa_core::Position;
use loa_files::plain_key;
use rand::SeedableRng;

use crate::{
    Agent, AgentError, AgentKind, AgentSpec, ConfigError, ForeignCode, Limits, Network, Param, Rng,
    Settings, Spawner, Weights, config::FILES, eval::NETWORK,
};

/// An agent whose settings are checked and loaded. Cloning it is cheap.
#[derive(Clone)]
pub struct PreparedAgent {
    pub(crate) source: Arc<Source>,
    pub(crate) limits: Limits,
    pub(crate) is_deterministic: bool,
    pub(crate) spawner: Spawner,
}

pub(crate) struct Source {
    pub(crate) kind: Arc<dyn AgentKind>,
    pub(crate) settings: Settings,
    given: AgentSpec,
    resolved: AgentSpec,
    /// The folder of the experiment that names it.
    base_dir: PathBuf,
    /// From there, the folder that its own paths start from.
    pub(crate) subfolder: PathBuf,
}

/// The kind's own parameters, and those that it declares for the other keys in `spec`.
fn params_for(kind: &dyn AgentKind, spec: &AgentSpec) -> Vec<Param> {
    let mut params = Settings::with_preset(kind.params());
    for (key, value) in spec.settings() {
        let key = plain_key(key);
        if params.iter().all(|param| plain_key(param.name()) != key) {
            params.extend(kind.foreign_code().and_then(|code| code.other_param(&key, value)));
        }
    }
    params
}

impl PreparedAgent {
    pub(crate) fn new(
        kind: Arc<dyn AgentKind>,
        spec: &AgentSpec,
        base_dir: &Path,
        subfolder: &Path,
    ) -> Result<Self, ConfigError> {
        let params = params_for(&*kind, spec);
        let dir = base_dir.iter().chain(subfolder).collect::<PathBuf>();
        let settings = Settings::resolve(spec, &params, &dir)?;
        let (limits, spawner) = (settings.limits(), kind.prepare(&settings)?);
        let is_deterministic =
            kind.is_deterministic(&settings) && !limits.is_timed() && kind.threads(&settings) <= 1;
        let stored_name = kind.foreign_code().map_or(kind.name(), ForeignCode::stored_name);
        let (given, resolved) = (spec.clone(), settings.to_spec(stored_name));
        let (base_dir, subfolder) = (base_dir.to_owned(), subfolder.to_owned());
        let source = Arc::new(Source { kind, settings, given, resolved, base_dir, subfolder });
        Ok(Self { source, limits, is_deterministic, spawner })
    }

    /// The same kind with other settings, whose paths start from the same folder.
    pub fn with_spec(&self, spec: &AgentSpec) -> Result<Self, ConfigError> {
        let Source { kind, base_dir, subfolder, .. } = &*self.source;
        Self::new(kind.clone(), spec, base_dir, subfolder)
    }

    /// Itself, unless none of its files is where its paths start and some are in `dir`.
    pub(crate) fn or_found_in(self, dir: &Path) -> Self {
        self.paths().is_empty().then(|| self.found_in(dir)).flatten().unwrap_or(self)
    }

    /// The same agent with its paths starting from the experiment's folder, if its files are there.
    pub(crate) fn beside_experiment(&self) -> Option<Self> {
        self.found_in(&self.source.base_dir)
    }

    fn found_in(&self, dir: &Path) -> Option<Self> {
        let there = Self::new(self.source.kind.clone(), self.given(), dir, Path::new("")).ok()?;
        there.paths().iter().any(|path| dir.join(path).exists()).then_some(there)
    }

    /// Its checked settings, as its kind was given them.
    pub fn settings(&self) -> &Settings {
        &self.source.settings
    }

    /// The folder that its paths start from.
    pub(crate) fn base_dir(&self) -> &Path {
        self.source.settings.base_dir()
    }

    pub(crate) fn takes_files(&self) -> bool {
        self.source.kind.params().contains(&Param::files())
    }

    fn declared_files(&self) -> Vec<String> {
        self.source.settings.get(FILES).ok().filter(|_| self.takes_files()).unwrap_or_default()
    }

    pub(crate) fn leaves_out(&self, path: &str) -> bool {
        let is_it = |other: &str| {
            self.base_dir().join(".").join(other) == self.base_dir().join(".").join(path)
        };
        self.declared_files().iter().any(|file| file.strip_prefix('!').is_some_and(is_it))
    }

    /// Those that the user declared, and those of its kind's candidates that exist.
    pub(crate) fn paths(&self) -> Vec<String> {
        let found = self.source.kind.files(&self.source.settings).into_iter();
        let found = found.filter(|path| self.base_dir().join(path).is_file());
        let declared = self.declared_files().into_iter().filter(|path| !path.starts_with('!'));
        found.chain(declared).filter(|path| !self.leaves_out(path)).collect()
    }

    /// Its kind and the keys that were set, an agent file's included.
    pub fn given(&self) -> &AgentSpec {
        &self.source.given
    }

    /// Its spec with every default and weight written out, so that it needs no file.
    pub fn spec(&self) -> &AgentSpec {
        &self.source.resolved
    }

    /// The keys that it takes: its kind's parameters, and any that it passes on to the user's code.
    pub fn params(&self) -> Vec<Param> {
        params_for(&*self.source.kind, self.given())
    }

    /// Its kind's [`revision`](AgentKind::revision).
    pub fn revision(&self) -> u32 {
        self.source.kind.revision()
    }

    /// The limits to pass to [`Agent::choose`].
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Whether it starts another program.
    pub fn is_external(&self) -> bool {
        self.source.kind.is_external()
    }

    /// How many threads it keeps busy while it chooses a move.
    pub fn threads(&self) -> usize {
        self.source.kind.threads(&self.source.settings).max(1)
    }

    /// Whether a seed decides its play: it watches no clock, starts no program and has one thread.
    pub fn is_reproducible(&self) -> bool {
        !self.limits.is_timed()
            && self.threads() == 1
            && !self.is_external()
            && self.source.kind.is_reproducible()
    }

    /// Whether it plays the same moves whatever the seed.
    pub fn is_deterministic(&self) -> bool {
        self.is_deterministic
    }

    /// Starts an outside program once, so that one that cannot start costs no games, and returns
    /// its [`warnings`](Agent::warnings). Other agents have none.
    pub fn check_start(&self) -> Result<Vec<String>, AgentError> {
        let started = self.is_external().then(|| self.spawn(Rng::seed_from_u64(0))).transpose()?;
        Ok(started.map(|agent| agent.warnings()).unwrap_or_default())
    }

    /// Why it may not play as intended from this position, such as a network that has not learnt
    /// that size of board.
    pub fn warning_on(&self, position: &Position) -> Option<String> {
        let warnings = [
            self.warning_on_network(position),
            self.warning_on_weights(),
            crate::mcts::warning_on_playout(&self.source.settings),
        ];
        let warnings = Vec::from_iter(warnings.into_iter().flatten());
        (!warnings.is_empty()).then(|| warnings.join("; "))
    }

    fn warning_on_network(&self, position: &Position) -> Option<String> {
        let network: Network = self.source.settings.get(NETWORK).ok()?;
        let (size, known) = (position.size(), &network.file.provenance().board_sizes);
        let boards = Vec::from_iter(known.iter().map(|size| format!("{size}×{size}"))).join(", ");
        (!known.contains(&size)).then(|| {
            format!("its network has learnt only on {boards}, and may be weak on {size}×{size}")
        })
    }

    /// A preset may bring a network without the user's noticing.
    fn warning_on_weights(&self) -> Option<String> {
        let settings = &self.source.settings;
        let (_, weights): (Network, Weights) =
            (settings.get(NETWORK).ok()?, settings.get("weights").ok()?);
        (weights != Weights::load("default", Path::new("")).ok()?).then(|| {
            "its weights have no effect, because it has a network; add network=none to use them"
                .to_owned()
        })
    }

    /// A player for one game.
    pub fn spawn(&self, rng: Rng) -> Result<Box<dyn Agent>, AgentError> {
        (self.spawner.0)(rng)
    }
}

impl fmt::Debug for PreparedAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PreparedAgent({})", self.spec())
    }
}
