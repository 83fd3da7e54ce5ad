//! The same experiment under several rules, side by side.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use loa_agents::Registry;
use loa_core::Rules;
use loa_files::{Contents, Folder, MANIFEST, Versions, refuse, to_toml, write_atomically};
use loa_records::Termination;
use loa_stats::{Fingerprint, Pair, ResultsBuilder, Score};

use crate::{
    DryRun, Error, Experiment, Manifest, Result, Run, RunOptions, folder::stored::StoredGames,
    play::score::paired_game,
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
    /// The games of all pairings.
    pub games: u64,
    /// The score of the side that moves first, whichever agent that was.
    pub first_player: Score,
    /// What weakens these figures, as clauses.
    pub caveats: Vec<String>,
    /// The drawn games.
    pub draws: u64,
    /// The mean length in plies, openings included.
    pub mean_plies: f64,
    /// The games that ended each way.
    pub endings: BTreeMap<Termination, u64>,
}

impl Comparison {
    /// Claims `dir`, and opens a run for each variant in its subfolder.
    pub fn open(
        variants: &[Experiment],
        dir: &Path,
        registry: &Registry,
        options: &RunOptions,
    ) -> Result<(Self, Vec<Run>)> {
        variants.iter().try_for_each(|variant| DryRun::new(variant).map(drop))?;
        variants.first().map(Experiment::check_engines).transpose()?;
        let this = Self::claim(
            variants.iter().filter_map(Experiment::variant).collect(),
            dir,
            options.fresh,
        )?;
        let options = RunOptions { fresh: false, ..options.clone() };
        let places = || variants.iter().zip(this.variants.iter().map(|name| dir.join(name)));
        let open = |variant, dir: &Path| Run::open(variant, dir, registry, &options);
        // The runs that exist open first, so that a refusal by one of them creates no other.
        let existing =
            places().map(|(variant, dir)| dir.exists().then(|| open(variant, &dir)).transpose());
        let existing = existing.collect::<Result<Vec<_>>>()?;
        this.record()?;
        let runs = places()
            .zip(existing)
            .map(|((variant, dir), run)| run.map_or_else(|| open(variant, &dir), Ok));
        let runs = runs.collect::<Result<_>>()?;
        Ok((this, runs))
    }

    pub(crate) fn claim(variants: Vec<String>, dir: &Path, fresh: bool) -> Result<Self> {
        let folder = Folder::claim(dir, fresh)?;
        if dir.join(MANIFEST).exists() {
            check_extends(dir, &variants).map_err(Error::in_earlier_results)?;
        }
        Ok(Self { folder, variants })
    }

    /// Records the list of variants. Call it once the runs that were there are known to fit.
    pub(crate) fn record(&self) -> Result<()> {
        #[derive(serde::Serialize)]
        struct List<'a> {
            #[serde(flatten)]
            versions: Versions,
            variants: &'a [String],
        }
        let list = List { versions: Versions::default(), variants: &self.variants };
        Ok(self.folder.write(MANIFEST, to_toml(&list))?)
    }

    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.folder.moved_aside()
    }

    /// Sums up each variant's games, and saves that as comparison.csv.
    pub fn summarize(&self) -> Result<Vec<VariantSummary>> {
        let runs: Vec<_> = self.variants.iter().map(|name| self.folder.path().join(name)).collect();
        Self::summarize_into(&runs, self.folder.path())
    }

    /// The same for these runs' folders, finished or not, into the folder `out`.
    pub fn summarize_into(runs: &[PathBuf], out: &Path) -> Result<Vec<VariantSummary>> {
        let summaries = runs.iter().map(|dir| summarize(dir)).collect::<Result<Vec<_>>>()?;
        let (path, mut text) = (out.join("comparison.csv"), Vec::new());
        write_csv(&summaries, &mut text).map_err(Error::failed)?;
        write_atomically(&path, &text).map_err(Error::failed)?;
        Ok(summaries)
    }
}

fn check_extends(dir: &Path, variants: &[String]) -> Result<()> {
    let Contents::Variants(old) = Contents::of(dir)? else {
        refuse!("{} holds results that are not a comparison of rule variants", dir.display());
    };
    match old.iter().find(|old| variants.iter().all(|name| **old != dir.join(name))) {
        Some(old) => {
            refuse!("{} holds a different experiment:\n  {}: removed", dir.display(), old.display())
        }
        None => Ok(()),
    }
}

fn summarize(dir: &Path) -> Result<VariantSummary> {
    let manifest = Manifest::read(dir)?;
    let mut stored = StoredGames::open(dir)?;
    let (mut results, mut endings) = (ResultsBuilder::default(), BTreeMap::new());
    let (mut games, mut draws, mut plies) = (0, 0, 0);
    while let Some(pair) = stored.next_pair(manifest.format.games_per_pair()).transpose()? {
        // The statistics are told that Black is whoever moves first.
        let paired = [0, 1].map(|half| {
            let game = pair.get(half)?;
            *endings.entry(game.verdict.termination()).or_default() += 1;
            (games, plies) = (games + 1, plies + game.plies);
            draws += u64::from(game.verdict.winner().is_none());
            Some(paired_game(game.start.turn(), game.verdict, (game.start, &game.moves)))
        });
        let first = &pair[0];
        let opening: Vec<_> = first.moves.split_whitespace().take(first.opening_plies).collect();
        let index = |name: &String| manifest.agents.iter().position(|agent| agent.name == *name);
        let players = index(&first.names[0]).zip(index(&first.names[1])).filter(|(a, b)| a != b);
        let pair = Pair::new(Some(Fingerprint::of((first.start, opening))), paired);
        results.add(players.map(|(a, b)| [a as u16, b as u16]), first.pair, pair);
    }
    Ok(VariantSummary {
        rules: manifest.rules(),
        games,
        first_player: results.finish(manifest.agents.len()).black_score(),
        caveats: crate::report(dir, None)?.caveats(),
        draws,
        mean_plies: plies as f64 / games.max(1) as f64,
        endings,
    })
}

fn write_csv(summaries: &[VariantSummary], file: &mut dyn std::io::Write) -> csv::Result<()> {
    let mut csv = csv::Writer::from_writer(file);
    let columns = "rules games first_player_score score_low score_high draws mean_plies".split(' ');
    csv.write_record(columns.chain(Termination::ALL.iter().map(|ending| ending.name())))?;
    for summary in summaries {
        let (games, score) = (summary.games, summary.first_player);
        let mut row = vec![summary.rules.to_string(), games.to_string()];
        row.extend([score.value(), score.low(), score.high()].map(|score| format!("{score:.4}")));
        row.extend([summary.draws.to_string(), format!("{:.2}", summary.mean_plies)]);
        let count = |ending| summary.endings.get(ending).unwrap_or(&0).to_string();
        csv.write_record(row.into_iter().chain(Termination::ALL.iter().map(count)))?;
    }
    Ok(csv.flush()?)
}
