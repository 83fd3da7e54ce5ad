//! Joining shards into the folder that an unsharded run would have made.

mod lines;
mod positions;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use loa_agents::Registry;
use loa_files::{Contents, Differences, Folder, MANIFEST, Remedy, derive_seed, entries, refuse};
use loa_folders::{FolderKind, changed_files, comparable};
use loa_records::GAMES_HEADER;

use self::{lines::Lines, positions::merge_positions};
use crate::{
    Comparison, Error, Manifest, Result, RunOptions, Shard, Workers,
    folder::{
        log::{GAMES, SIDE_FILES},
        plan::Plan,
        stored::StoredGames,
        timings::TIMINGS,
    },
};

const MOST_FAULTS_SHOWN: usize = 20;

/// Merged results, which stay locked for as long as this lives.
#[derive(Debug)]
pub struct Merge {
    runs: Vec<Folder>,
    comparison: Option<Comparison>,
}

impl Merge {
    /// Checks the shards in `dirs`, or in their `shard-I-of-N` folders, and joins them in `out`.
    ///
    /// Unless [`RunOptions::fresh`] moves it aside, a run that is there already may only gain games.
    pub fn new(
        dirs: &[PathBuf],
        out: &Path,
        registry: &Registry,
        options: &RunOptions,
    ) -> Result<Self> {
        let dirs = find_shards(dirs)?;
        let Some(first) = dirs.first() else { refuse!("there are no shards to merge") };
        if let Ok(real) = out.canonicalize() {
            let is_in_the_way =
                |dir: PathBuf| dir == real || options.fresh && dir.starts_with(&real);
            if dirs.iter().filter_map(|dir| dir.canonicalize().ok()).any(is_in_the_way) {
                let problem = format!("merging into {} would displace the shards", out.display());
                return Err(Error::bad_input(problem).with_remedy(Remedy::OtherFolder));
            }
        }
        let check = |dirs: &[PathBuf]| Shards::check(dirs, registry, options);
        let Contents::Variants(variants) = Contents::of(first)? else {
            return Ok(Self {
                runs: vec![check(&dirs)?.merge(out, options.fresh, registry)?],
                comparison: None,
            });
        };
        let names: Vec<String> =
            variants.iter().filter_map(|dir| Some(dir.file_name()?.to_str()?.into())).collect();
        let checked =
            names.iter().map(|name| check(&Vec::from_iter(dirs.iter().map(|dir| dir.join(name)))));
        let checked = checked.collect::<Result<Vec<_>>>()?;
        let comparison = Comparison::claim(names.clone(), out, registry, options)?;
        comparison.record()?;
        let runs = checked
            .iter()
            .zip(names)
            .map(|(shards, name)| shards.merge(&out.join(name), false, registry));
        Ok(Self { runs: runs.collect::<Result<_>>()?, comparison: Some(comparison) })
    }

    /// The folder of the run, or of each rule variant's.
    pub fn runs(&self) -> impl Iterator<Item = &Path> {
        self.runs.iter().map(Folder::path)
    }

    /// The comparison, if the shards were of rule variants.
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref()
    }

    /// Where [`RunOptions::fresh`] put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.comparison.as_ref().map_or(self.runs[0].moved_aside(), Comparison::moved_aside)
    }
}

/// Replaces each folder that holds `shard-I-of-N` folders with those.
fn find_shards(dirs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for dir in dirs {
        let inner =
            entries(dir)?.into_iter().filter(|name| Shard::from_folder_name(name).is_some());
        let inner: Vec<_> = inner.map(|name| dir.join(name)).collect();
        found.extend(if inner.is_empty() { vec![dir.clone()] } else { inner });
    }
    Ok(found)
}

/// Every shard of one experiment, each finished and checked move by move.
struct Shards {
    /// The unsharded run's.
    manifest: Manifest,
    /// By shard number.
    dirs: Vec<PathBuf>,
}

impl Shards {
    /// Refuses shards that are missing, unfinished, doubled or from another experiment, by name.
    fn check(dirs: &[PathBuf], registry: &Registry, options: &RunOptions) -> Result<Self> {
        let first = &dirs[0];
        let (mut manifest, first_shard) = read_shard(first)?;
        let count = first_shard.count();
        let mut plan = Plan::new(manifest.clone())?;
        let mut places: Vec<Option<&PathBuf>> = vec![None; count as usize];
        let (mut faults, mut changed) = (Vec::new(), Differences::default());
        for dir in dirs {
            let (other, shard) = read_shard(dir)?;
            let name = dir.display();
            let differences =
                comparable(&manifest, registry).differences(&comparable(&other, registry));
            changed.0.extend(changed_files(&manifest, &other).0);
            for (ours, theirs) in manifest.agents.iter_mut().zip(&other.agents) {
                ours.stored.add_files_of(&theirs.stored);
            }
            manifest.note_extension_of(&other);
            manifest.record_moves |= other.record_moves;
            manifest.changed_files.extend(other.changed_files);
            if !differences.0.is_empty() {
                let differences = differences.to_string().replace('\n', "\n  ");
                faults.push(format!(
                    "{name} is from another experiment than {}:{differences}",
                    first.display()
                ));
            } else if shard.count() != count {
                faults.push(format!(
                    "{name} is one of {} shards, but {} is one of {count}",
                    shard.count(),
                    first.display()
                ));
            } else if let Some(twin) = places[shard.index() as usize].replace(dir) {
                faults.push(format!("shard {shard} is doubled: {} and {name}", twin.display()));
            } else {
                plan.schedule.shard = Some(shard);
                faults.extend(fault_of_games(&plan, shard, dir, &options.workers)?);
            }
        }
        for (index, place) in places.iter().enumerate() {
            if place.is_none() {
                faults.push(format!("shard {index}/{count} is missing"));
            }
        }
        if !faults.is_empty() {
            if faults.len() > MOST_FAULTS_SHOWN {
                let more = faults.split_off(MOST_FAULTS_SHOWN).len();
                faults.push(format!("and {more} more"));
            }
            refuse!("cannot merge:\n  {}", faults.join("\n  "));
        }
        changed.0.sort();
        changed.0.dedup();
        if !changed.0.is_empty() && !options.allow_changed_files {
            let problem =
                format!("the shards were played with different files (SHA-256):{changed}");
            return Err(Error::bad_input(problem).with_remedy(Remedy::AllowChangedFiles));
        }
        manifest.changed_files.extend(changed.0);
        manifest.changed_files.sort();
        manifest.changed_files.dedup();
        Ok(Self { manifest, dirs: places.into_iter().flatten().cloned().collect() })
    }

    /// Writes the files of the whole run into `out`.
    fn merge(&self, out: &Path, fresh: bool, registry: &Registry) -> Result<Folder> {
        let folder = Folder::claim(out, fresh)?;
        let mut manifest = self.manifest.clone();
        if out.join(MANIFEST).exists() {
            self.check_nothing_is_lost(out, registry).map_err(Error::in_earlier_results)?;
            manifest.note_extension_of(&Manifest::read(out)?);
        } else {
            loa_folders::write(&folder, &self.manifest)?;
        }
        for (name, header) in SIDE_FILES {
            if name == TIMINGS || self.dirs.iter().any(|dir| dir.join(name).exists()) {
                folder.write_with(name, |file| self.interleave(name, header, file))?;
            }
        }
        if manifest.is_self_play() {
            merge_positions(&self.dirs, manifest.games, out)?;
        }
        folder.write_with(GAMES, |file| self.interleave(GAMES, GAMES_HEADER, file))?;
        loa_folders::write(&folder, &manifest)?;
        Ok(folder)
    }

    fn check_nothing_is_lost(&self, out: &Path, registry: &Registry) -> Result<()> {
        let old = Manifest::read(out)?;
        let differences =
            comparable(&old, registry).obstacles_to(&comparable(&self.manifest, registry), out)?;
        if !differences.0.is_empty() {
            refuse!(
                "{} holds a different experiment (there -> shards):{differences}",
                out.display()
            );
        }
        if old.record_moves && !self.manifest.record_moves {
            refuse!("{} holds recorded moves, which the shards do not", out.display());
        }
        if old.is_reproducible() {
            return Ok(());
        }
        let identity = |seed, moves: &str| derive_seed(seed, &[moves], 0);
        let mut merged = std::collections::HashSet::new();
        for dir in &self.dirs {
            for game in StoredGames::open(dir)? {
                merged.insert(game.map(|game| identity(game.seed, &game.moves))?);
            }
        }
        for game in StoredGames::open(out)? {
            let game = game?;
            if !merged.contains(&identity(game.seed, &game.moves)) {
                refuse!("{} holds a game {} that no shard has", out.display(), game.number);
            }
        }
        Ok(())
    }

    /// Copies each opening's rows from its shard. They have the whole run's numbers already.
    fn interleave(&self, name: &str, header: &str, out: &mut dyn Write) -> io::Result<()> {
        let schedule = self.manifest.schedule();
        let per_opening = schedule.games_per_opening();
        let chunk_bytes = ((32 << 20) / self.dirs.len()).min(256 << 10);
        let mut sources: Vec<_> =
            self.dirs.iter().map(|dir| Lines::new(dir.join(name), chunk_bytes)).collect();
        out.write_all(header.as_bytes())?;
        for opening in 0..schedule.openings {
            let source = &mut sources[(opening % self.dirs.len() as u64) as usize];
            source.copy_games_before((opening + 1) * per_opening, out)?;
        }
        Ok(())
    }
}

/// What keeps the games of `shard`, which `plan` schedules, from being merged.
fn fault_of_games(
    plan: &Plan,
    shard: Shard,
    dir: &Path,
    workers: &Workers,
) -> Result<Option<String>> {
    let held = plan.check_folder(dir, workers)?;
    let (name, found, due) = (dir.display(), held.standing.games, plan.schedule.games());
    if found < due {
        return Ok(Some(format!(
            "shard {shard} is unfinished: {name} holds {found} of {due} games"
        )));
    }
    if let Some(file) = held.resaved {
        return Ok(Some(format!(
            "another program has saved {name}/{file}; run shard {shard} again to restore its form"
        )));
    }
    let lost = held.lost_parts.describe(dir);
    Ok(lost.map(|lost| format!("{lost}; run shard {shard} again to restore its positions")))
}

/// The unsharded run's manifest, and which share `dir` holds.
fn read_shard(dir: &Path) -> Result<(Manifest, Shard)> {
    let mut manifest = Manifest::read(dir)?;
    match manifest.shard.take() {
        Some(shard) => Ok((manifest, shard)),
        None => refuse!("{} is a whole run, not a shard", dir.display()),
    }
}
