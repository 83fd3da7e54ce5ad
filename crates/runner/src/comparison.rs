//! The same experiment under several rules, side by side.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use loa_core::Rules;
use loa_records::Termination;
use loa_stats::Tally;

use crate::{
    Error, Experiment, Manifest,
    dry_run::DryRun,
    error::{Result, refuse},
    folder::{Folder, MANIFEST},
    manifest::{ComparisonManifest, Versions, to_toml},
    score::{PairResult, Score},
    stored::StoredGames,
};

/// A folder with a run for each rule variant, locked for as long as this lives.
#[derive(Debug)]
pub struct Comparison {
    folder: Folder,
    variants: Vec<String>,
}

/// How the games went under one set of rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VariantSummary {
    /// The rules.
    pub rules: Rules,
    /// The results of the side that moves first, whichever agent that was.
    pub first_player: Tally,
    /// The drawn games.
    pub draws: u64,
    /// The mean length in plies, openings included.
    pub mean_plies: f64,
    /// The games that ended each way.
    pub endings: BTreeMap<Termination, u64>,
}

impl Comparison {
    /// Checks every variant, then claims `dir` for their subfolders.
    pub fn open(variants: &[Experiment], dir: &Path, fresh: bool) -> Result<Self> {
        variants.iter().try_for_each(|variant| DryRun::new(variant).map(drop))?;
        variants.first().map_or(Ok(()), Experiment::check_engines)?;
        Self::claim(variants.iter().filter_map(Experiment::variant).collect(), dir, fresh)
    }

    /// Claims `dir` for the same variants as the comparison in `model`, to merge shards into.
    pub fn open_like(model: &Path, dir: &Path, fresh: bool) -> Result<Self> {
        Self::claim(names(&Manifest::variants_in(model)?), dir, fresh)
    }

    fn claim(variants: Vec<String>, dir: &Path, fresh: bool) -> Result<Self> {
        let folder = Folder::claim(dir, fresh)?;
        if dir.join(MANIFEST).exists() {
            check_extends(dir, &variants).map_err(Error::offering_fresh)?;
        }
        Ok(Self { folder, variants })
    }

    /// Records the list of variants. Call it once the runs that were there are known to fit.
    pub fn record(&self) -> Result<()> {
        let variants = self.variants.clone();
        self.folder.write(
            MANIFEST,
            to_toml(&ComparisonManifest { versions: Versions::current(), variants }),
        )
    }

    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.folder.moved_aside()
    }

    /// Sums up each variant's games, and saves that as comparison.csv.
    pub fn summarize(&self) -> Result<Vec<VariantSummary>> {
        let summaries = self.variants.iter().map(|name| summarize(&self.folder.path().join(name)));
        let summaries = summaries.collect::<Result<Vec<_>>>()?;
        self.folder.write_with("comparison.csv", |file| Ok(write_csv(&summaries, file)?))?;
        Ok(summaries)
    }
}

fn names(dirs: &[PathBuf]) -> Vec<String> {
    dirs.iter().filter_map(|dir| Some(dir.file_name()?.to_str()?.to_owned())).collect()
}

fn check_extends(dir: &Path, variants: &[String]) -> Result<()> {
    let old = names(&Manifest::variants_in(dir)?);
    if old.is_empty() {
        refuse!("{} holds results that are not a comparison of rule variants", dir.display());
    }
    match old.iter().find(|name| !variants.contains(name)) {
        Some(name) => {
            refuse!("{} holds a different experiment:\n  rules {name}: removed", dir.display())
        }
        None => Ok(()),
    }
}

fn summarize(dir: &Path) -> Result<VariantSummary> {
    let manifest = Manifest::read(dir)?;
    let mut games = StoredGames::open(dir)?;
    let (mut score, mut endings, mut draws, mut plies) = (Score::default(), BTreeMap::new(), 0, 0);
    while let Some(pair) = games.next_pair().transpose()? {
        let results = pair.each_ref().map(|game| {
            *endings.entry(game.verdict.termination()).or_default() += 1;
            plies += game.plies;
            draws += u64::from(game.verdict.winner().is_none());
            crate::score::result_for(game.start.turn(), game.verdict)
        });
        let identity = pair.each_ref().map(|game| (&game.names, game.start, &game.moves));
        score.add(PairResult::new(results, identity));
    }
    let mean_plies = plies as f64 / score.tally.games().max(1) as f64;
    Ok(VariantSummary {
        rules: manifest.rules(),
        first_player: score.tally,
        draws,
        mean_plies,
        endings,
    })
}

fn write_csv(summaries: &[VariantSummary], file: &mut dyn std::io::Write) -> csv::Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    let columns = "rules games first_player_score score_low score_high draws mean_plies".split(' ');
    csv.write_record(columns.chain(Termination::ALL.iter().map(|ending| ending.name())))?;
    for summary in summaries {
        let (games, score) = (summary.first_player.games(), summary.first_player.score());
        let mut row = vec![summary.rules.to_string(), games.to_string()];
        row.extend([score.value(), score.low(), score.high()].map(|score| format!("{score:.4}")));
        row.extend([summary.draws.to_string(), format!("{:.2}", summary.mean_plies)]);
        let count = |ending| summary.endings.get(ending).unwrap_or(&0).to_string();
        csv.write_record(row.into_iter().chain(Termination::ALL.iter().map(count)))?;
    }
    Ok(csv.flush()?)
}
