//! Evaluating with a neural network.

use std::{path::Path, sync::OnceLock};

use loa_core::{Move, Position, did_you_mean, fast::Cpu, with_cpu};
use loa_files::NETWORKS;
use loa_network::Activations;
use serde::{Serialize, Serializer};

use super::Evaluator;
use crate::{ConfigError, FromValue, Param, ParamType, Settings, Value};

/// The key that names an agent's network.
pub const NETWORK: &str = "network";
const NONE: &str = "none";

/// A network that is part of the program.
struct BuiltIn {
    name: &'static str,
    bytes: &'static [u8],
    parsed: OnceLock<loa_network::Network>,
}

/// Manifests name these and keep no copy, so once released each keeps its name and its bytes for
/// good. A better network takes a new name, and `default` stays the first.
static BUILT_IN: [BuiltIn; 2] = [
    BuiltIn::new("default", include_bytes!("../../networks/default.safetensors")),
    BuiltIn::new("second", include_bytes!("../../networks/second.safetensors")),
];

impl BuiltIn {
    const fn new(name: &'static str, bytes: &'static [u8]) -> Self {
        Self { name, bytes, parsed: OnceLock::new() }
    }

    fn network(&self) -> Network {
        let file = self.parsed.get_or_init(|| {
            loa_network::Network::from_bytes(self.bytes.to_vec())
                .expect("the built-in networks are sound")
        });
        Network { file: file.clone(), built_in: Some(self.name) }
    }
}

/// A value and policy network, as `loa train` makes them. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(crate) file: loa_network::Network,
    built_in: Option<&'static str>,
}

impl Network {
    /// The built-in network of this name, such as `default`, or else
    /// a safetensors file whose path is relative to `base_dir`.
    pub fn load(source: &str, base_dir: &Path) -> Result<Self, ConfigError> {
        let source = source.trim();
        if let Some(built_in) = BUILT_IN.iter().find(|it| it.name.eq_ignore_ascii_case(source)) {
            return Ok(built_in.network());
        }
        let path = base_dir.join(source);
        if !path.exists() && !source.contains(['.', '/', '\\']) {
            let hint = did_you_mean(source, BUILT_IN.iter().map(|it| it.name).chain([NONE]));
            return Err(ConfigError::new(format!("no network or file is named {source:?}{hint}")));
        }
        let network = Self::from(loa_network::Network::read(&path)?);
        let is_digest =
            |name: &str| name.len() == 64 && name.bytes().all(|b| b.is_ascii_hexdigit());
        let name = path.file_stem().and_then(|name| name.to_str()).filter(|name| is_digest(name));
        if name.is_some_and(|name| name != network.sha256()) {
            let problem = "it has changed: its SHA-256 is not the one in its name";
            return Err(loa_files::Error::unreadable(&path, problem).into());
        }
        Ok(network)
    }

    /// The SHA-256 of its file, in hexadecimal.
    pub fn sha256(&self) -> &str {
        self.file.sha256()
    }

    /// The value of an unfinished position to its side to move, in points.
    pub fn evaluate(&self, position: &Position) -> i32 {
        Activations::new(&self.file).evaluate(position)
    }

    /// The probability that it gives each move in an unfinished position.
    pub fn policy(&self, position: &Position) -> Vec<(Move, f32)> {
        let moves = position.moves();
        let mut odds = vec![0.0; moves.len()];
        with_cpu!(|cpu| Activations::new(&self.file).logits_on(cpu, position, &moves, &mut odds));
        let best = odds.iter().copied().fold(f32::MIN, f32::max);
        odds.iter_mut().for_each(|logit| *logit = libm::expf(*logit - best));
        let total: f32 = odds.iter().sum();
        moves.iter().zip(odds).map(|(&mv, odds)| (mv, odds / total)).collect()
    }

    /// Its safetensors file.
    #[doc(hidden)]
    pub fn file(&self) -> &loa_network::Network {
        &self.file
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.built_in.is_some()
    }

    /// How a manifest names it: a built-in one by its name, and any other by its copy's path.
    pub(crate) fn stored_name(&self) -> String {
        let copy = || format!("{NETWORKS}/{}.safetensors", self.sha256());
        self.built_in.map_or_else(copy, String::from)
    }

    /// Whether a manifest's value names a copy in its folder.
    pub(crate) fn is_copy(value: &Value) -> bool {
        matches!(value, Value::Text(text) if Path::new(text).parent() == Some(NETWORKS.as_ref()))
    }

    /// Writes its copy in the folder `dir`, unless it is built in or is there already.
    pub(crate) fn copy_into(&self, dir: &Path) -> loa_files::Result<()> {
        let (path, bytes) = (dir.join(self.stored_name()), self.file.bytes());
        match self.is_built_in() || std::fs::read(&path).is_ok_and(|held| held == bytes) {
            true => Ok(()),
            false => loa_files::write_atomically(&path, bytes),
        }
    }

    /// The checked form of a `network` key's value.
    pub(crate) fn check(value: &Value, base_dir: &Path) -> Result<Value, ConfigError> {
        match value {
            Value::Network(_) => Ok(value.clone()),
            Value::Text(text) if text.trim().eq_ignore_ascii_case(NONE) => Ok(NONE.into()),
            Value::Text(text) => Ok(Self::load(text, base_dir)?.into()),
            _ => Err(ConfigError::new(format!("{NETWORK} must be a name or a file, not {value}"))),
        }
    }

    pub(crate) fn param() -> Param {
        let doc = "Evaluate with a network, and not with `weights`: `default`, the stronger `second`, a file or `none`";
        Param::optional(ParamType::Network).named(NETWORK, doc)
    }

    /// The evaluator that the settings ask for, if any.
    pub(crate) fn evaluator(settings: &Settings) -> Option<Activations> {
        settings.get::<Self>(NETWORK).ok().map(|network| Activations::new(&network.file))
    }
}

#[doc(hidden)]
impl From<loa_network::Network> for Network {
    fn from(file: loa_network::Network) -> Self {
        Self { file, built_in: None }
    }
}

impl Serialize for Network {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.stored_name())
    }
}

impl FromValue for Network {
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Network(network) => Some(network.clone()),
            _ => None,
        }
    }
}

impl Evaluator for Activations {
    fn evaluate(&mut self, position: &Position) -> i32 {
        with_cpu!(|cpu| self.value(cpu, position))
    }

    #[inline(always)]
    fn evaluate_on<C: Cpu>(&mut self, cpu: C, position: &Position) -> i32 {
        self.value(cpu, position)
    }

    const HAS_POLICY: bool = true;

    #[inline(always)]
    fn logits_on<C: Cpu>(
        &mut self,
        cpu: C,
        position: &Position,
        moves: &[Move],
        logits: &mut [f32],
    ) {
        self.policy(cpu, position, moves, logits);
    }
}
