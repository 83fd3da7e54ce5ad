//! An agent that is ready to play.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use rand::SeedableRng;

use crate::{Agent, AgentError, AgentKind, AgentSpec, ConfigError, Limits, Rng, Settings, Spawner};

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

impl PreparedAgent {
    pub(crate) fn new(
        kind: Arc<dyn AgentKind>,
        spec: &AgentSpec,
        base_dir: &Path,
        subfolder: &Path,
    ) -> Result<Self, ConfigError> {
        let params = Settings::with_preset(kind.params());
        let dir = base_dir.iter().chain(subfolder).collect::<PathBuf>();
        let settings = Settings::resolve(spec, &params, &dir)?;
        let (limits, spawner) = (settings.limits(), kind.prepare(&settings)?);
        let is_deterministic = kind.is_deterministic(&settings) && limits.movetime.is_none();
        let (given, resolved) = (spec.clone(), settings.to_spec(kind.name()));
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
    #[doc(hidden)]
    #[must_use]
    pub fn or_found_in(self, dir: &Path) -> Self {
        let there = || Self::new(self.source.kind.clone(), self.given(), dir, Path::new("")).ok();
        let there = self.paths().is_empty().then(there).flatten();
        there.filter(|there| !there.paths().is_empty()).unwrap_or(self)
    }

    /// Its kind and the keys that were set, an agent file's included.
    pub fn given(&self) -> &AgentSpec {
        &self.source.given
    }

    /// Its spec with every default and weight written out, so that it needs no file.
    pub fn spec(&self) -> &AgentSpec {
        &self.source.resolved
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

    /// Whether a seed decides its play: it watches no clock and starts no program.
    pub fn is_reproducible(&self) -> bool {
        self.limits.movetime.is_none() && !self.is_external()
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
