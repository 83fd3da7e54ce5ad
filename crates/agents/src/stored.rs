//! What a folder keeps of an agent: exactly who played.

use std::{collections::BTreeMap, path::Path};

use loa_files::{plain_key, sha256};
use serde::{Deserialize, Serialize};

use crate::{
    AgentSpec, ConfigError, FromValue, Network, PreparedAgent, Registry, Value,
    config::{FILES, PRESET},
    eval::NETWORK,
};

/// What each preset that may change has meant in a release. A line stays for good, so that a folder
/// from that release resumes by the command that made it. A later meaning may set only keys that
/// these set or that have a default.
const RELEASED_PRESETS: [&str; 4] = [
    // Release 2.
    "alphabeta:preset=strongest,network=default,singular_depth=5,reverse_margin=52,\
     futility_margin=56,reduction_base=0.94,reduction_scale=0.65,aspiration=15,\
     capture_bonus=12030,approach_bonus=3323",
    "mcts:preset=strongest,network=default,exploration=0.37,prior_temperature=122,minimax=0.84,\
     sharpness=1.02",
    // Release 3.
    "alphabeta:preset=strongest,network=second,singular_depth=5,singular_margin=8,\
     null_reduction=6,reverse_margin=49,futility_margin=57,late_moves=6,reduction_base=1.11,\
     reduction_scale=0.65,aspiration=7,capture_bonus=11250,approach_bonus=3800",
    "mcts:preset=strongest,network=second,exploration=0.54,prior_temperature=179,minimax=0.68,\
     sharpness=1,lazy_margin=2.5,policy_points=21,static_share=0.26",
];

/// A kind, its revision, every parameter and the hashes of its files.
///
/// It reads without a registry, so a folder opens whatever has become of its kinds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredAgent {
    kind: String,
    revision: u32,
    reproducible: bool,
    external: bool,
    #[serde(default)]
    deterministic: bool,
    params: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "AgentFiles::is_empty")]
    files: AgentFiles,
    /// The hash of a function that is in no file, by what was hashed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    code: BTreeMap<String, String>,
}

/// The files on which an agent's play depends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentFiles {
    /// Where its paths start, from the experiment's folder.
    #[serde(skip_serializing_if = "String::is_empty")]
    base_dir: String,
    sha256: BTreeMap<String, String>,
}

impl AgentFiles {
    /// Whether there is nothing to store.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

fn hash_of(path: &Path) -> std::io::Result<String> {
    loa_files::open_file(path, u64::MAX).and_then(sha256)
}

impl StoredAgent {
    /// Describes `agent`, and hashes its files.
    pub fn of(agent: &PreparedAgent) -> Result<Self, ConfigError> {
        let hash = |name: String| {
            let path = agent.base_dir().join(&name);
            let fault = |error| ConfigError::new(format!("{}: {error}", path.display())).at(FILES);
            Ok((name, hash_of(&path).map_err(fault)?))
        };
        let files = AgentFiles {
            base_dir: loa_files::portable(&agent.source.subfolder),
            sha256: agent.paths().into_iter().map(hash).collect::<Result<_, ConfigError>>()?,
        };
        let stored = Self::from_parts(agent.spec(), agent.revision(), files).with_traits_of(agent);
        let digest = agent.source.kind.foreign_code().and_then(|code| code.digest());
        Ok(Self { code: digest.into_iter().collect(), ..stored })
    }

    /// From a manifest that keeps these three apart, as a tune's does.
    pub fn from_parts(spec: &AgentSpec, revision: u32, files: AgentFiles) -> Self {
        let params = spec.settings().map(|(key, value)| (key.to_owned(), value.clone())).collect();
        Self {
            kind: spec.kind().to_owned(),
            revision,
            reproducible: true,
            params,
            files,
            ..Self::default()
        }
    }

    fn with_traits_of(self, agent: &PreparedAgent) -> Self {
        let (reproducible, external) = (agent.is_reproducible(), agent.is_external());
        Self { reproducible, external, deterministic: agent.is_deterministic(), ..self }
    }

    /// Its kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// Its kind and parameters.
    pub fn spec(&self) -> AgentSpec {
        AgentSpec::new(&self.kind).with_all(&self.params)
    }

    /// Its kind's revision when it was stored.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The files on which its play depends.
    pub fn files(&self) -> &AgentFiles {
        &self.files
    }

    /// Whether it starts another program.
    pub fn is_external(&self) -> bool {
        self.external
    }

    /// Whether it is known to play the same moves whatever the seed. Release 1 did not record it.
    pub fn is_deterministic(&self) -> bool {
        self.deterministic
    }

    /// Copies its network into the folder `dir`, where its manifest says that it is.
    pub fn copy_network_into(&self, dir: &Path) -> loa_files::Result<()> {
        self.params.values().filter_map(Network::from_value).try_for_each(|it| it.copy_into(dir))
    }

    /// Loads its network from the folder `dir` that it was read from. A copy that cannot be read
    /// is an error only when the agent is prepared, since a report needs none.
    pub fn find_network_in(&mut self, dir: &Path) {
        if let Some(value) = self.params.get_mut(NETWORK).filter(|value| Network::is_copy(value)) {
            let path = || dir.join(value.to_string()).to_string_lossy().as_ref().into();
            *value = Network::check(value, dir).unwrap_or_else(|_| path());
        }
    }

    /// Takes the network of `other` if that is the one whose copy could not be read.
    pub fn find_network_of(&mut self, other: &Self) {
        let (Some(ours), Some(theirs)) = (self.params.get_mut(NETWORK), other.params.get(NETWORK))
        else {
            return;
        };
        if let (Value::Text(path), Value::Network(network)) = (&*ours, theirs)
            && !network.is_built_in()
            && Path::new(path).ends_with(network.stored_name())
        {
            *ours = theirs.clone();
        }
    }

    /// The agent as it played. An outside program's paths start from the working directory.
    pub fn prepare(&self, registry: &Registry) -> Result<PreparedAgent, ConfigError> {
        let preset_may_have_changed = self.released_presets().next().is_some();
        let mut spec = self.spec();
        let params = registry.params(&self.kind).map_err(|_| {
            ConfigError::new(format!(
                "this program has no agent kind {:?}, so use the program or the Python script that has it",
                self.kind
            ))
        })?;
        for param in params {
            if self.params.contains_key(param.name()) {
                continue;
            }
            // A parameter that the kind has gained must not take its value from today's preset.
            let default =
                param.default_value().filter(|_| preset_may_have_changed && !param.is_limit());
            if let Some(value) = param.formerly.as_ref().or(default) {
                spec = spec.with(param.name(), value.clone());
            }
        }
        registry.prepare_dropping_idle(spec, Path::new(""), self.files.base_dir.as_ref(), |_| true)
    }

    /// The meanings that its preset has had in releases.
    fn released_presets(&self) -> impl Iterator<Item = AgentSpec> {
        let all = RELEASED_PRESETS.iter().map(|text| text.parse::<AgentSpec>());
        all.map(|spec| spec.expect("the released presets are well formed"))
            .filter(|spec| spec.kind() == self.kind && spec.get(PRESET) == self.params.get(PRESET))
    }

    /// The form in which two are compared: with the parameters that its kind has gained since it
    /// was stored, and without its files, which [`changed_files`](Self::changed_files) compares.
    #[must_use]
    pub fn comparable(&self, registry: &Registry) -> Self {
        let complete = |agent: PreparedAgent| match agent.takes_files() {
            true => agent.spec().clone().without(FILES),
            false => agent.spec().clone(),
        };
        let spec = self.prepare(registry).map_or_else(|_| self.spec(), complete);
        Self::from_parts(&spec, self.revision, AgentFiles::default())
    }

    /// Lines that name each file or function whose content differs in `now`.
    pub fn changed_files(&self, now: &Self) -> Vec<String> {
        let changed = self.files.sha256.iter().chain(&self.code).filter_map(|(path, old)| {
            let new =
                now.files.sha256.get(path).or(now.code.get(path)).filter(|&new| new != old)?;
            Some(format!("{path}: {old:.12} -> {new:.12}"))
        });
        changed.collect()
    }

    /// Takes on the hashes of `other`'s files that it has none for.
    pub fn add_files_of(&mut self, other: &Self) {
        self.files.sha256 =
            other.files.sha256.clone().into_iter().chain(self.files.sha256.clone()).collect();
    }

    /// `agent` as it must play to go on from this one, and what the folder should then keep.
    ///
    /// Parameters that its kind has gained keep their former values, unless the user has set them.
    /// They stay out of the stored form, which is how the next resume will know them. A preset
    /// keeps the meaning that it had then.
    pub fn continued_by(
        &self,
        agent: &PreparedAgent,
        now: &Self,
        registry: &Registry,
    ) -> Result<(PreparedAgent, Self), ConfigError> {
        let Some(then) = self.prepare(registry).ok().filter(|_| self.kind == now.kind) else {
            return Ok((agent.clone(), now.clone()));
        };
        // Release 1 ran an agent file's engine beside the experiment, and it is that one that goes on.
        let has_moved = self.files.base_dir.is_empty() && !now.files.base_dir.is_empty();
        if let Some(unmoved) = has_moved.then(|| agent.beside_experiment()).flatten() {
            return self.continued_by(&unmoved, &Self::of(&unmoved)?, registry);
        }
        let mut readings = vec![agent.spec().clone()];
        readings.extend(self.released_presets().filter_map(|it| under_preset(agent, &it)));
        let gained = Vec::from_iter(
            then.spec()
                .settings()
                .filter(|&(key, _)| !self.params.contains_key(key) && !is_set(agent, key)),
        );
        let spec = readings
            .into_iter()
            .map(|spec| spec.with_all(gained.iter().copied()))
            .min_by_key(|spec| count_differences(spec, then.spec()))
            .expect("today's reading is among them");

        let mut now = now.clone();
        for (key, value) in &mut now.params {
            if let Some(due) = spec.get(key).filter(|&due| agent.spec().get(key) != Some(due)) {
                value.clone_from(due);
            }
        }
        now.params.retain(|key, value| {
            self.params.contains_key(key) || then.spec().get(key) != Some(value)
        });
        let agent = agent.with_spec(&spec)?;
        let mut now = now.with_traits_of(&agent);
        // A file stays watched until it is left out by name.
        for path in self.files.sha256.keys().filter(|path| !agent.leaves_out(path)) {
            let hash = || hash_of(&agent.base_dir().join(path)).unwrap_or("(missing)".to_owned());
            now.files.sha256.entry(path.clone()).or_insert_with(hash);
        }
        Ok((agent, now))
    }

    /// The agent, if its games can be played again, and adds to `changes` what might make them differ.
    ///
    /// A manifest may be anyone's, so it is the kind that says whether a program would be started.
    pub fn for_reproduction(
        &self,
        registry: &Registry,
        allow_external: bool,
        changes: &mut Vec<String>,
    ) -> Result<Option<PreparedAgent>, ConfigError> {
        if !(if self.external { allow_external } else { self.reproducible }) {
            return Ok(None);
        }
        let (agent, Self { kind, revision, .. }) = (self.prepare(registry)?, self);
        let change = format!("{kind} has changed from revision {revision} to {}", agent.revision());
        if agent.revision() != *revision && !changes.contains(&change) {
            changes.push(change);
        }
        let can_repeat = if agent.is_external() {
            allow_external && !agent.limits().is_timed()
        } else {
            agent.is_reproducible()
        };
        if !can_repeat {
            return Ok(None);
        }
        let advice =
            "its paths start from the working directory, so work in the experiment's folder";
        agent.check_start().map_err(|error| ConfigError::new(format!("{error}; {advice}")))?;
        let files = self.changed_files(&self.continued_by(&agent, &Self::of(&agent)?, registry)?.1);
        changes.extend(files.iter().map(|file| format!("a file has changed: {file}")));
        Ok(Some(agent))
    }
}

/// Whether the user gave this key a value.
fn is_set(agent: &PreparedAgent, key: &str) -> bool {
    agent.given().settings().any(|(written, _)| plain_key(written) == key)
}

/// Every key of `agent` as it would be if its preset had this `meaning`, unless it has another
/// preset or its own keys do not fit that meaning.
fn under_preset(agent: &PreparedAgent, meaning: &AgentSpec) -> Option<AgentSpec> {
    let preset = meaning.get(PRESET).filter(|&preset| agent.spec().get(PRESET) == Some(preset))?;
    let from_preset = meaning.settings().filter(|&(key, _)| !is_set(agent, key));
    let own = agent.given().settings().filter(|&(key, _)| plain_key(key) != PRESET);
    let spec = AgentSpec::new(meaning.kind()).with_all(from_preset).with_all(own);
    Some(agent.with_spec(&spec).ok()?.spec().clone().with(PRESET, preset.clone()))
}

fn count_differences(spec: &AgentSpec, other: &AgentSpec) -> usize {
    spec.settings().filter(|&(key, value)| other.get(key) != Some(value)).count()
}
