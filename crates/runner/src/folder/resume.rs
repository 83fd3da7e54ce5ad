//! Whether an experiment goes on from a folder, and from where.

use std::{fs::File, path::Path};

use loa_agents::{PreparedAgent, Registry};
use loa_files::MANIFEST;
use loa_records::part_file;

use super::{
    log::{GAMES, SIDE_FILES, trim_rows},
    plan::{Plan, Verified},
    positions::GAMES_PER_PART,
    stored::StoredGames,
};
use crate::{Error, Experiment, Manifest, Result, RunOptions};

impl Experiment {
    /// Whether the folder that holds all of its shards and variants has every game of this one.
    ///
    /// It refuses a manifest that `Run::open` would, and writes nothing and starts no program.
    #[doc(hidden)]
    pub fn is_finished_under(
        &self,
        root: &Path,
        registry: &Registry,
        options: &RunOptions,
    ) -> Result<bool> {
        let mut dir = root.to_owned();
        dir.extend(self.shard.map(crate::Shard::folder_name).into_iter().chain(self.variant()));
        if options.fresh || !dir.join(MANIFEST).exists() {
            return Ok(false);
        }
        let (_, new, _) = resume(self, &dir, registry, options)?;
        let mut games = StoredGames::open(&dir)?.whole_lines_only();
        let due = new.scheduled_games();
        let mut parts = (0..due.div_ceil(GAMES_PER_PART)).filter(|_| new.is_self_play());
        Ok(games.try_fold(0, |count, game| game.map(|_| count + 1))? >= due
            && parts.all(|part| part_file(&dir, part).exists()))
    }
}

/// The folder's manifest, the one that continues it and the agents that then play, provided that
/// the experiment equals or extends the folder's.
pub(crate) fn resume(
    experiment: &Experiment,
    dir: &Path,
    registry: &Registry,
    options: &RunOptions,
) -> Result<(Manifest, Manifest, Vec<PreparedAgent>)> {
    let mut old = Manifest::read(dir).map_err(Error::in_earlier_results)?;
    let experiment = experiment.continuing(&old, registry)?;
    let mut new = experiment.manifest()?;
    if experiment.name.is_none() {
        old.name.clone_from(&new.name);
    }
    let (differences, changed) =
        (old.differences_beyond_extension(&new, registry), old.changed_files(&new));
    differences.refuse_to_resume(dir, "experiment", &changed, options.allow_changed_files)?;
    new.sprt_counts_every_game = old.sprt_counts_every_game;
    new.record_moves |= old.record_moves;
    new.extended_from.clone_from(&old.extended_from);
    new.changed_files = [old.changed_files.clone(), changed.0].concat();
    Ok((old, new, experiment.agents()))
}

/// Cuts off what a kill tore. Returns whether games.csv can be appended to.
pub(crate) fn cut_to_whole_pairs(dir: &Path, plan: &Plan, held: &Verified) -> Result<bool> {
    if held.resaved.is_some() {
        return Ok(false);
    }
    let (path, bytes) = (dir.join(GAMES), held.bytes);
    if path.metadata().is_ok_and(|file| file.len() != bytes) {
        let cut = File::options().write(true).open(&path).and_then(|file| file.set_len(bytes));
        cut.map_err(|error| Error::unwritable(&path, error))?;
    }
    for (name, _) in SIDE_FILES {
        trim_rows(dir.join(name), plan.schedule.fixture(held.games).game)?;
    }
    Ok(true)
}
