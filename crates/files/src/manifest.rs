//! manifest.toml, which says what a folder holds.
//!
//! Unknown keys are passed over, so that a later release may add some without a new format.

use std::{
    mem::discriminant,
    path::{Path, PathBuf},
};

use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::{Error, Result, check_folder_name, read_text, refuse};

/// The manifest's name.
pub const MANIFEST: &str = "manifest.toml";
const FORMAT_VERSION: u32 = 1;
/// A manifest holds the whole book.
const MAX_BYTES: u64 = 256 << 20;

/// The first two keys of every manifest. The default is this release's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    /// The version of the folder's layout.
    pub format_version: u32,
    /// The release that wrote the manifest.
    pub program_version: String,
}

impl Default for Versions {
    fn default() -> Self {
        Self { format_version: FORMAT_VERSION, program_version: env!("CARGO_PKG_VERSION").into() }
    }
}

/// What a folder holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// One experiment's games, or a shard of them.
    Run,
    /// A run in each of these folders, one for each variant of the rules or layout.
    Variants(Vec<PathBuf>),
    /// A fit, an SPSA or a training.
    Tune,
    /// One of those in each of these folders, for each combination of some values.
    Sweep(Vec<PathBuf>),
    /// Solved positions and their proofs.
    Solve,
    /// Agents' answers to a problem set.
    Problems,
}

impl Contents {
    /// Asks the manifest in `dir`, and refuses one from a later format.
    pub fn of(dir: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Sweep {
            members: Vec<Member>,
        }
        #[derive(Deserialize)]
        struct Member {
            folder: String,
        }
        #[derive(Deserialize)]
        struct Outline {
            format_version: u32,
            #[serde(default)]
            program_version: String,
            #[serde(default)]
            variants: Vec<String>,
            tune: Option<IgnoredAny>,
            sweep: Option<Sweep>,
            solve: Option<IgnoredAny>,
            problems: Option<IgnoredAny>,
        }
        let path = dir.join(MANIFEST);
        if !dir.exists() {
            refuse!("there is no folder {}", dir.display());
        }
        if !path.exists() {
            refuse!("{} is not a run's folder: it holds no {MANIFEST}", dir.display());
        }
        let Outline { format_version, program_version, variants, tune, sweep, solve, problems } =
            read_toml(&path)?;
        if format_version > FORMAT_VERSION {
            refuse!(
                "{} has format_version {format_version}, from loa {program_version}; \
                 this release reads up to {FORMAT_VERSION}",
                path.display()
            );
        }
        let members = sweep.iter().flat_map(|sweep| &sweep.members).map(|member| &member.folder);
        let checked =
            variants.iter().chain(members.clone()).try_for_each(|name| check_folder_name(name));
        checked.map_err(|error| Error::unreadable(&path, error))?;
        Ok(match tune {
            Some(_) => Self::Tune,
            None if sweep.is_some() => Self::Sweep(members.map(|name| dir.join(name)).collect()),
            None if solve.is_some() => Self::Solve,
            None if problems.is_some() => Self::Problems,
            None if variants.is_empty() => Self::Run,
            None => Self::Variants(variants.iter().map(|name| dir.join(name)).collect()),
        })
    }

    /// The folders of results that it lists in place of any of its own.
    pub fn members(&self) -> &[PathBuf] {
        match self {
            Self::Variants(dirs) | Self::Sweep(dirs) => dirs,
            _ => &[],
        }
    }

    /// Such as `a run`.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Run => "a run",
            Self::Variants(_) => "a comparison with a subfolder for each variant",
            Self::Tune => "a tune or training",
            Self::Sweep(_) => "a sweep of tunes or trainings",
            Self::Solve => "a solve",
            Self::Problems => "a set of answers",
        }
    }
}

/// Reads the manifest in `dir`, which must hold the kind of results that is `wanted`.
pub fn read_manifest<T: DeserializeOwned>(dir: &Path, wanted: &Contents) -> Result<T> {
    let found = Contents::of(dir)?;
    if discriminant(&found) != discriminant(wanted) {
        refuse!("{} holds {}, not {}", dir.display(), found.noun(), wanted.noun());
    }
    read_toml(&dir.join(MANIFEST))
}

/// Reads a file that [`to_toml`] wrote.
pub fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path, MAX_BYTES)?;
    toml::from_str(&text).map_err(|error| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        let line = 1 + before.filter(|&byte| byte == b'\n').count();
        Error::bad_input(format!("{}, line {line}: {}", path.display(), error.message()))
    })
}

/// The text of a manifest, or of another file that a folder keeps for itself.
pub fn to_toml(value: &impl Serialize) -> String {
    toml::to_string(value).expect("a folder's files hold only what TOML can express")
}
