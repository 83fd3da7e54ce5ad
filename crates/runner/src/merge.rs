//! Joining shards into the folder that an unsharded run would have made.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use loa_records::GAMES_HEADER;

use crate::{
    Error, Manifest, Shard, Workers,
    difference::Differences,
    error::{Result, refuse},
    folder::{Folder, MANIFEST, entries},
    log::GAMES,
    manifest::to_toml,
    plan::Plan,
    stored::StoredGames,
    timings::{TIMINGS, TIMINGS_HEADER, game_of_line},
};

/// Every shard of one experiment, each finished and checked move by move.
#[derive(Debug)]
pub struct Shards {
    /// The unsharded run's.
    manifest: Manifest,
    /// By shard number.
    dirs: Vec<PathBuf>,
}

/// Whether the run or shard in `dir` holds its last game; for rule variants, whether each does.
///
/// A folder that does not exist is unfinished. So is an SPRT that stopped before its cap.
pub fn is_finished(dir: &Path) -> Result<bool> {
    if !dir.join(MANIFEST).exists() {
        return Ok(false);
    }
    let variants = Manifest::variants_in(dir)?;
    if !variants.is_empty() {
        return variants.iter().try_fold(true, |all, variant| Ok(all && is_finished(variant)?));
    }
    let scheduled = Manifest::read(dir)?.scheduled_games();
    let mut games = StoredGames::open(dir)?.whole_lines_only();
    Ok(games.try_fold(0, |count, game| game.map(|_| count + 1))? >= scheduled)
}

impl Shards {
    /// Replaces each folder that holds `shard-I-of-N` folders with those.
    pub fn find(dirs: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for dir in dirs {
            let is_shard = |name: &String| {
                Shard::from_folder_name(name).is_some_and(|s| s.folder_name() == *name)
            };
            let inner: Vec<_> =
                entries(dir)?.into_iter().filter(is_shard).map(|n| dir.join(n)).collect();
            found.extend(if inner.is_empty() { vec![dir.clone()] } else { inner });
        }
        Ok(found)
    }

    /// Refuses shards that are missing, unfinished, doubled or from another experiment, by name.
    pub fn check(dirs: &[PathBuf], workers: &Workers) -> Result<Self> {
        let Some(first) = dirs.first() else { refuse!("there are no shards to merge") };
        let (manifest, first_shard) = read_shard(first)?;
        let count = first_shard.count();
        let mut plan = Plan::new(manifest.clone())?;
        let mut places: Vec<Option<&PathBuf>> = vec![None; count as usize];
        let mut faults = Vec::new();
        for dir in dirs {
            let (other, shard) = read_shard(dir)?;
            let (name, differences) = (dir.display(), Differences::between(&manifest, &other));
            if !differences.is_empty() {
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
                let (held, due) = (plan.check_folder(dir, workers)?, plan.schedule.games());
                if held.games < due {
                    faults.push(format!(
                        "shard {shard} is unfinished: {name} holds {} of {due} games",
                        held.games
                    ));
                } else if held.bytes.is_none() {
                    faults.push(format!("another program has saved {name}/{GAMES}; run shard {shard} again to restore its form"));
                }
            }
        }
        let missing = (0..).zip(&places).filter(|(_, place)| place.is_none());
        faults.extend(
            missing.map(|(index, _): (u64, _)| format!("shard {index}/{count} is missing")),
        );
        if !faults.is_empty() {
            let more = faults.len().checked_sub(20).filter(|&more| more > 0);
            faults.truncate(20);
            faults.extend(more.map(|more| format!("and {more} more")));
            refuse!("cannot merge:\n  {}", faults.join("\n  "));
        }
        Ok(Self { manifest, dirs: places.into_iter().flatten().cloned().collect() })
    }

    /// Writes the manifest, games and timings of the whole run into `out`.
    ///
    /// Unless `fresh` moves it aside, a run that is there already may only gain games.
    pub fn merge(&self, out: &Path, fresh: bool) -> Result<Merged> {
        Self::check_destination(&self.dirs, out, fresh)?;
        let folder = Folder::claim(out, fresh)?;
        if out.join(MANIFEST).exists() {
            self.check_nothing_is_lost(out).map_err(Error::offering_fresh)?;
        } else {
            folder.write(MANIFEST, to_toml(&self.manifest))?;
        }
        folder.write_with(TIMINGS, |file| self.interleave(TIMINGS, TIMINGS_HEADER, file))?;
        folder.write_with(GAMES, |file| self.interleave(GAMES, GAMES_HEADER, file))?;
        folder.write(MANIFEST, to_toml(&self.manifest))?;
        Ok(Merged { folder, games: self.manifest.scheduled_games() })
    }

    /// Refuses to merge over one of `dirs`, or to move them aside.
    #[doc(hidden)]
    pub fn check_destination(dirs: &[PathBuf], out: &Path, fresh: bool) -> Result<()> {
        if let Ok(out) = out.canonicalize() {
            let is_in_the_way = |dir: PathBuf| dir == out || fresh && dir.starts_with(&out);
            if dirs.iter().filter_map(|dir| dir.canonicalize().ok()).any(is_in_the_way) {
                refuse!(
                    "merging into {} would displace the shards; choose another --out",
                    out.display()
                );
            }
        }
        Ok(())
    }

    fn check_nothing_is_lost(&self, out: &Path) -> Result<()> {
        let old = Manifest::read(out)?;
        let differences = Differences::beyond_extension(&old, &self.manifest);
        if !differences.is_empty() {
            refuse!(
                "{} holds a different experiment (there -> shards):{differences}",
                out.display()
            );
        }
        if old.is_reproducible() {
            return Ok(());
        }
        let identity = |seed, moves: &str| crate::seed::derive_seed(seed, &[moves], 0);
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
        let per_opening = 2 * schedule.pairings.len() as u64;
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

/// A merged folder, which stays locked for as long as this lives.
#[derive(Debug)]
pub struct Merged {
    folder: Folder,
    games: u64,
}

impl Merged {
    /// The games that it holds.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Where `fresh` put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.folder.moved_aside()
    }
}

/// The unsharded run's manifest, and which share `dir` holds.
fn read_shard(dir: &Path) -> Result<(Manifest, Shard)> {
    let mut manifest = Manifest::read(dir)?;
    match manifest.shard.take() {
        Some(shard) => Ok((manifest, shard)),
        None => refuse!("{} is a whole run, not a shard", dir.display()),
    }
}

/// A file's lines, read a chunk at a time. It is closed in between, because there may be more
/// shards than a process can have open files.
struct Lines {
    path: PathBuf,
    offset: u64,
    chunk_bytes: usize,
    chunk: Vec<u8>,
    used: usize,
}

impl Lines {
    fn new(path: PathBuf, chunk_bytes: usize) -> Self {
        Self { path, offset: 0, chunk_bytes, chunk: Vec::new(), used: 0 }
    }

    fn copy_games_before(&mut self, end: u64, out: &mut dyn Write) -> io::Result<()> {
        while self.used < self.chunk.len() || self.refill()? {
            let rest = &self.chunk[self.used..];
            let line = &rest[..{ rest }.skip_until(b'\n')?];
            match game_of_line(line) {
                Some(game) if game >= end => break,
                Some(_) => out.write_all(line)?,
                // The header, or a blank line.
                None => {}
            }
            self.used += line.len();
        }
        Ok(())
    }

    fn refill(&mut self) -> io::Result<bool> {
        self.chunk.clear();
        self.used = 0;
        if self.path.exists() {
            let mut file = BufReader::new(File::open(&self.path)?);
            file.seek(SeekFrom::Start(self.offset))?;
            while self.chunk.len() < self.chunk_bytes
                && file.read_until(b'\n', &mut self.chunk)? > 0
            {}
        }
        self.offset += self.chunk.len() as u64;
        Ok(!self.chunk.is_empty())
    }
}
