//! Whether an experiment goes on from a folder, and from where.

use std::{fs::File, path::Path};

use loa_agents::Registry;
use loa_files::{MANIFEST, counted};
use loa_records::part_file;

use super::{
    backlog::Backlog,
    check::Verified,
    log::{GAMES, SIDE_FILES, trim_rows},
    plan::Plan,
    positions::GAMES_PER_PART,
    stored::StoredGames,
};
use crate::{Error, Experiment, Manifest, Result, RunOptions, Workers};

/// Whether `root`, the folder that holds all shards and variants, has every game of `experiment`.
///
/// It refuses a manifest that `Run::open` would, and writes nothing and starts no program.
pub fn is_finished(
    experiment: &Experiment,
    root: &Path,
    registry: &Registry,
    options: &RunOptions,
) -> Result<bool> {
    let mut dir = root.to_owned();
    dir.extend(
        experiment.shard.map(crate::Shard::folder_name).into_iter().chain(experiment.variant()),
    );
    if options.fresh || !dir.join(MANIFEST).exists() {
        return Ok(false);
    }
    let new =
        loa_folders::resume(&dir, experiment.request()?, registry, options.allow_changed_files)?
            .manifest;
    let mut games = StoredGames::open(&dir)?.whole_lines_only();
    let due = new.scheduled_games();
    let mut parts = (0..due.div_ceil(GAMES_PER_PART)).filter(|_| new.is_self_play());
    Ok(games.try_fold(0, |count, game| game.map(|_| count + 1))? >= due
        && parts.all(|part| part_file(&dir, part).exists()))
}

/// Checks the games that `dir` holds under its `stored` manifest, and makes `plan` go on from them.
///
/// Returns those that stay in games.csv. If they must be written again, they wait in the backlog.
pub(crate) fn take_over(
    dir: &Path,
    stored: &Manifest,
    plan: &mut Plan,
    workers: &Workers,
    warnings: &mut Vec<String>,
) -> Result<Verified> {
    let old = Plan {
        manifest: stored.clone(),
        schedule: stored.schedule(),
        openings: plan.openings.clone(),
    };
    let old = old.following(dir).map_err(Error::in_earlier_results)?;
    let held = old.check_folder(dir, workers).map_err(Error::in_earlier_results)?;
    if let Some(lost) = held.lost_parts.describe(dir) {
        if !plan.manifest.reproducible {
            let problem = format!("{lost}, and the agent cannot play the same games again");
            return Err(Error::bad_input(problem).in_earlier_results());
        }
        warnings.push(format!("{lost}, so those games are played again first"));
    }
    // After an extension that was cut short, all of the results may be in the backlog.
    let games_so_far = held.standing.games.max(Backlog::count_games(dir)?);
    if games_so_far > 0 {
        plan.manifest.note_extension_of(stored);
        if plan.manifest.record_moves && !stored.record_moves {
            let earlier = counted(games_so_far, "game");
            warnings.push(format!("the moves of the {earlier} so far were not recorded"));
        }
    }
    let is_renumbered = stored.agents.len() != plan.manifest.agents.len();
    if cut_to_whole_pairs(dir, &old, &held)? && !is_renumbered {
        plan.schedule.adaptive = old.schedule.adaptive;
        return Ok(held);
    }
    Backlog::set_aside(dir)?;
    Ok(Verified { lost_parts: held.lost_parts, ..Verified::default() })
}

/// Cuts off what a kill tore. Returns whether games.csv can be appended to.
fn cut_to_whole_pairs(dir: &Path, plan: &Plan, held: &Verified) -> Result<bool> {
    if held.resaved.is_some() {
        return Ok(false);
    }
    let (path, bytes) = (dir.join(GAMES), held.bytes);
    if path.metadata().is_ok_and(|file| file.len() != bytes) {
        let cut = File::options().write(true).open(&path).and_then(|file| file.set_len(bytes));
        cut.map_err(|error| Error::unwritable(&path, error))?;
    }
    for (name, _) in SIDE_FILES {
        trim_rows(dir.join(name), plan.schedule.fixture(held.standing.games).game)?;
    }
    Ok(true)
}
