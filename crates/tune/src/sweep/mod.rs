//! A tuning file with a `[sweep]`: a tune or training for each combination of some values.

mod grid;
mod grouping;
mod manifest;
mod report;

use std::{collections::HashSet, path::Path, thread, time::Duration};

use loa_agents::Registry;
use loa_files::{Error, ErrorKind, MANIFEST, Result, Setting, Versions, refuse};
use loa_folders::{OpenOptions, Opened, Request};
use loa_plot::Font;
use loa_runner::{Shard, Workers};

pub(crate) use self::grid::SWEEP;
pub use self::report::SweepReport;
use self::{
    grid::Grid,
    manifest::{Manifest, Member, MemberList, describe},
};
use crate::{
    progress::{Progress, Reporter, Work},
    run::{Standing, Tune},
};

/// The tasks of an array start together, and take turns to record the list of members.
const CLAIM_ATTEMPTS: u32 = 100;
const CLAIM_PAUSE: Duration = Duration::from_millis(100);
const PAGE: &str = "report.html";

/// A checked tuning file with a `[sweep]`. Each member gets the bytes that it would have alone.
#[derive(Clone, Debug)]
pub struct Sweep {
    list: MemberList,
    /// One for each member of the list.
    tunes: Vec<Tune>,
    sweeps_seed: bool,
    fresh: bool,
}

impl Sweep {
    pub(crate) fn read(file: &Setting, sweep: &Setting, registry: &Registry) -> Result<Self> {
        let grid = Grid::read(file, sweep)?;
        let keys = grid.keys();
        let (mut members, mut tunes, mut folders) = (Vec::new(), Vec::new(), HashSet::new());
        for point in grid.points()? {
            let tune =
                Tune::read(&point.file, registry).map_err(|error| match keys.is_empty() {
                    true => error,
                    false => {
                        error.within(format!("in the member {}", describe(&keys, &point.values)))
                    }
                })?;
            let member = Member::new(&keys, point.values, tune.file.plan.setup.seed);
            // Some file systems ignore letter case.
            if !folders.insert(member.folder.to_lowercase()) {
                return Err(sweep.error(format!("it makes the member {} twice", member.folder)));
            }
            members.push(member);
            tunes.push(tune);
        }
        let list = MemberList { name: tunes[0].name().to_owned(), keys, members };
        Ok(Self { list, tunes, sweeps_seed: grid.sweeps_seed(), fresh: false })
    }

    pub(crate) fn with_seed(mut self, seed: u64) -> Result<Self> {
        if self.sweeps_seed {
            refuse!("the file's [sweep] gives the seeds, so no other can be set");
        }
        let tunes = self.tunes.into_iter().map(|tune| tune.with_seed(seed));
        self.tunes = tunes.collect::<Result<_>>()?;
        for member in &mut self.list.members {
            *member = Member::new(&self.list.keys, member.values.clone(), seed);
        }
        Ok(self)
    }

    pub(crate) fn with_fresh(self, fresh: bool) -> Self {
        Self { fresh, ..self }
    }

    pub(crate) fn with_allow_changed_files(self, allow: bool) -> Self {
        let tunes = self.tunes.into_iter().map(|tune| tune.with_allow_changed_files(allow));
        Self { tunes: tunes.collect(), ..self }
    }

    pub(crate) fn name(&self) -> &str {
        &self.list.name
    }

    /// Those of each recipe, which are the same for all its seeds.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let (mut recipes, mut warnings) = (HashSet::new(), Vec::new());
        for (member, tune) in self.list.members.iter().zip(&self.tunes) {
            if recipes.insert(&member.values) {
                for warning in tune.warnings() {
                    if !warnings.contains(&warning) {
                        warnings.push(warning);
                    }
                }
            }
        }
        warnings
    }

    /// The number of members.
    pub fn members(&self) -> usize {
        self.tunes.len()
    }

    /// Runs each member into its subfolder of `dir`, or resumes it there, and writes its report with
    /// `font`. The sweep's own report is for the caller to [write](SweepReport::write).
    pub fn run(
        &self,
        dir: &Path,
        registry: &Registry,
        workers: &Workers,
        font: &Font,
        report: impl Fn(Progress<'_>) + Sync,
    ) -> Result<SweepReport> {
        let opened = self.claim(dir, registry)?;
        // A member that would be refused is refused now, and not after hours of the others.
        let pending = self.pending(dir, 0..self.members(), registry)?;
        opened.record()?;
        self.run_members(dir, pending, registry, workers, font, &report)?;
        let report = SweepReport::read(&[dir.to_owned()], registry)?;
        Ok(report.with_moved_aside(opened.folder.moved_aside()))
    }

    /// As [`run`](Self::run), for this shard's members alone. Other shards may run in `dir` at the
    /// same time.
    pub fn run_shard(
        &self,
        dir: &Path,
        shard: Shard,
        registry: &Registry,
        workers: &Workers,
        font: &Font,
        report: impl Fn(Progress<'_>) + Sync,
    ) -> Result<()> {
        if self.fresh {
            refuse!("a shard cannot start over, since the other shards share its folder");
        }
        self.check_list(dir, registry)?;
        let pending = self.pending(dir, self.members_of(shard), registry)?;
        self.record_in_turn(dir, registry)?;
        self.run_members(dir, pending, registry, workers, font, &report)
    }

    /// Whether this shard has nothing left to do in `dir`. A folder that it would refuse is an error.
    pub fn is_finished(&self, dir: &Path, shard: Shard, registry: &Registry) -> Result<bool> {
        if self.fresh {
            return Ok(false);
        }
        self.check_list(dir, registry)?;
        Ok(self.pending(dir, self.members_of(shard), registry)?.members.is_empty())
    }

    fn members_of(&self, shard: Shard) -> impl Iterator<Item = usize> {
        (shard.index() as usize..self.members()).step_by(shard.count() as usize)
    }

    fn request(&self) -> Request<Manifest> {
        let manifest = Manifest { versions: Versions::default(), sweep: self.list.clone() };
        Request { manifest, agents: Vec::new() }
    }

    fn claim(&self, dir: &Path, registry: &Registry) -> Result<Opened<Manifest>> {
        let options = OpenOptions { fresh: self.fresh, allow_changed_files: false };
        loa_folders::open(dir, self.request(), registry, options)
    }

    fn check_list(&self, dir: &Path, registry: &Registry) -> Result<()> {
        if dir.join(MANIFEST).exists() {
            loa_folders::resume(dir, self.request(), registry, false)?;
        }
        Ok(())
    }

    fn record_in_turn(&self, dir: &Path, registry: &Registry) -> Result<()> {
        let is_recorded =
            || loa_folders::read::<Manifest>(dir).is_ok_and(|stored| stored.sweep == self.list);
        let mut attempts = 1;
        while !is_recorded() {
            match self.claim(dir, registry).and_then(|opened| opened.record()) {
                Err(_) if attempts < CLAIM_ATTEMPTS => thread::sleep(CLAIM_PAUSE),
                outcome => return outcome,
            }
            attempts += 1;
        }
        Ok(())
    }

    /// What is left to do of these members.
    fn pending(
        &self,
        dir: &Path,
        members: impl Iterator<Item = usize>,
        registry: &Registry,
    ) -> Result<Pending> {
        let mut pending = Pending::default();
        for index in members {
            let folder = dir.join(&self.list.members[index].folder);
            let standing = self.tunes[index].standing_in(&folder, registry)?;
            pending.done.add(standing.done);
            pending.total.add(standing.total);
            if !standing.is_finished || !folder.join(PAGE).exists() {
                pending.members.push((index, standing));
            }
        }
        Ok(pending)
    }

    fn run_members(
        &self,
        dir: &Path,
        Pending { members, mut done, total }: Pending,
        registry: &Registry,
        workers: &Workers,
        font: &Font,
        report: &Reporter<'_>,
    ) -> Result<()> {
        for (index, standing) in members {
            let name = &self.list.members[index].folder;
            let (folder, of_others) = (dir.join(name), done.less(standing.done));
            let report_as_part = |part: Progress<'_>| {
                report(Progress {
                    games: of_others.games + part.games,
                    total: total.games,
                    stage: &format!("{name}, {}", part.stage),
                    done: ((of_others.cost + part.done * standing.total.cost) / total.cost)
                        .min(1.0),
                    result: part.result,
                });
            };
            // A member is finished once it has its page, so that of a shorter one must not stay.
            let _ = std::fs::remove_file(folder.join(PAGE));
            let tuned = self.tunes[index].run(&folder, registry, workers, report_as_part);
            let tuned = tuned.map_err(|error| match error.kind() {
                ErrorKind::Interrupted => error,
                _ => error.within(name),
            })?;
            tuned.write_report(&folder, font).map_err(Error::failed)?;
            done = of_others;
            done.add(standing.total);
        }
        Ok(())
    }
}

/// The members that have work left, and the work of all that were asked about.
#[derive(Default)]
struct Pending {
    members: Vec<(usize, Standing)>,
    done: Work,
    total: Work,
}
