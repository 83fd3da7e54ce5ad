//! A sweep's manifest, which only lists its members. Each of those has a manifest of its own.

use std::path::Path;

use loa_files::{Contents, Differences, Result, Versions, folder_name_for, refuse};
use loa_folders::FolderKind;
use serde::{Deserialize, Serialize};

use super::grid::RECIPE;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    #[serde(flatten)]
    pub(super) versions: Versions,
    pub(super) sweep: MemberList,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MemberList {
    pub(super) name: String,
    /// The swept keys, but for the seed.
    pub(super) keys: Vec<String>,
    pub(super) members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Member {
    pub(super) folder: String,
    pub(super) seed: u64,
    /// Its value for each of the keys.
    pub(super) values: Vec<String>,
}

impl Member {
    /// Its folder has the seed in its name even if that is not swept, so that seeds can be added.
    pub(super) fn new(keys: &[String], values: Vec<String>, seed: u64) -> Self {
        let folder = match describe(keys, &values) {
            recipe if recipe.is_empty() => format!("seed-{seed}"),
            recipe => format!("{}-seed-{seed}", folder_name_for(&recipe)),
        };
        Self { folder, seed, values }
    }
}

/// Such as `train.lambda=0.5,train.window=2`.
pub(super) fn describe(keys: &[String], values: &[String]) -> String {
    let part = |(key, value): (&String, &String)| match key.as_str() {
        RECIPE => value.clone(),
        _ => format!("{key}={value}"),
    };
    Vec::from_iter(keys.iter().zip(values).map(part)).join(",")
}

impl FolderKind for Manifest {
    const CONTENTS: Contents = Contents::Sweep(Vec::new());

    fn noun(&self) -> &'static str {
        "sweep"
    }

    fn versions(&self) -> &Versions {
        &self.versions
    }

    fn check(&self) -> Result<()> {
        let MemberList { keys, members, .. } = &self.sweep;
        if members.is_empty() || members.iter().any(|member| member.values.len() != keys.len()) {
            refuse!("it must list members, each with a value for each of its `keys`");
        }
        Ok(())
    }

    /// More seeds or values extend a sweep, and each member judges its own folder. A member that has
    /// not begun may be dropped.
    fn obstacles_to(&self, new: &Self, dir: &Path) -> Result<Differences> {
        let (old, new) = (&self.sweep, &new.sweep);
        let is_kept = |member: &Member| new.members.iter().any(|it| it.folder == member.folder);
        let mut lines = Vec::new();
        for member in &old.members {
            if !is_kept(member) && dir.join(&member.folder).exists() {
                lines.push(format!("{}: removed", member.folder));
            }
        }
        if !lines.is_empty() && old.keys != new.keys {
            let [old, new] = [old, new].map(|list| list.keys.join(", "));
            lines = vec![format!("the swept keys: [{old}] -> [{new}]")];
        }
        Ok(Differences(lines))
    }
}
