//! What a tune found.

use std::path::{Path, PathBuf};

use loa_files::{Result, Versions, counted};

use crate::{
    plan::{Manifest, Plan},
    setup::START,
    state::{ClosingMatch, State},
};

/// A tune's history and closing matches.
#[derive(Clone, Debug)]
pub struct Tuned {
    pub(crate) plan: Plan,
    pub(crate) state: State,
    /// The release that wrote the manifest.
    pub(crate) versions: Versions,
    moved_aside: Option<PathBuf>,
}

impl Tuned {
    pub(crate) fn new(manifest: Manifest, state: State, moved_aside: Option<&Path>) -> Self {
        let Manifest { versions, plan } = manifest;
        Self { plan, state, versions, moved_aside: moved_aside.map(Path::to_owned) }
    }

    pub(crate) fn manifest(&self) -> Manifest {
        Manifest { versions: self.versions.clone(), plan: self.plan.clone() }
    }

    pub(crate) fn manifest_text(&self) -> String {
        loa_files::to_toml(&self.manifest())
    }

    /// Reads a tune's folder, finished or not.
    pub fn read(dir: &Path) -> Result<Self> {
        let manifest: Manifest = loa_folders::read(dir)?;
        let state = manifest.plan.read_state(dir)?;
        Ok(Self::new(manifest, state, None))
    }

    /// The tune's name.
    pub fn name(&self) -> &str {
        &self.plan.setup.name
    }

    /// Where a fresh start put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.moved_aside.as_deref()
    }

    /// The closing matches, the first of them against the starting point.
    pub fn matches(&self) -> &[ClosingMatch] {
        &self.state.matches
    }

    /// Whether the result beat its starting point, or a training's opponent, in a plain sentence.
    pub fn verdict(&self) -> String {
        let Some(closing) = self.matches().first() else {
            return format!("The {} is unfinished, so its result is untested.", self.plan.noun());
        };
        let (elo, games) = (closing.tally().elo(), closing.tally().games());
        let finding = match (elo.low(), elo.high()) {
            (Some(low), _) if low > 0.0 => "is better than",
            (_, Some(high)) if high < 0.0 => "is WORSE than",
            _ => "is not shown to be any better than",
        };
        let opponent =
            if closing.opponent() == START { "its starting point" } else { closing.opponent() };
        format!(
            "The result {finding} {opponent}: {elo:.0} Elo over {games} games on unseen openings."
        )
    }

    /// What casts doubt on the result.
    pub fn warnings(&self) -> Vec<String> {
        let (last, mut warnings) = (self.state.last(), Vec::new());
        if last.idle_pairs > last.number / 2 {
            warnings.push(format!(
                "in {} of {} pairs both players chose the same moves throughout: \
                 the steps are too small to change the agent",
                last.idle_pairs, last.number
            ));
        }
        if last.forfeits > 0 {
            let (forfeits, games) = (last.forfeits, 2 * last.number);
            warnings
                .push(format!("{forfeits} of {games} games were forfeited, and count as losses"));
        }
        if last.left_out > 0 {
            let games = counted(self.plan.method().training_games(last.number), "game");
            let left_out = last.left_out;
            warnings.push(format!(
                "{left_out} of {games} of self-play were forfeited, and not learnt from"
            ));
        }
        for closing in self.matches().iter().filter(|closing| closing.forfeits > 0) {
            warnings.push(format!(
                "{} of the {} closing games against {} were forfeited, and count as losses",
                closing.forfeits,
                closing.tally().games(),
                closing.opponent
            ));
        }
        if !self.plan.is_finished(&self.state) {
            warnings.push(format!("the {} is unfinished", self.plan.noun()));
        }
        if let Some(first) = self.state.forfeits.first() {
            let (stage, reason) = (&first.stage, &first.reason);
            warnings.push(format!(
                "state.toml keeps the reason for each forfeit; the first ({stage}): {reason}"
            ));
        }
        let pooled = |change| format!("a file changed while it ran ({change})");
        warnings.extend(self.plan.setup.changed_files.iter().map(pooled));
        let played = self.matches().first().map(|closing| closing.tally().games());
        if let Some(games) = played.filter(|&games| games < self.plan.closing.games) {
            warnings.push(format!("there were unseen openings for only {games} closing games"));
        }
        warnings
    }

    /// The file that holds the result: `weights.toml`, `agent.toml` or `network.safetensors`.
    pub fn file_name(&self) -> &'static str {
        self.plan.method().vocabulary().result_file
    }
}
