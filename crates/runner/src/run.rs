//! Playing an experiment into its folder, from wherever an earlier process left off.

use std::{fs::File, ops::ControlFlow, path::Path};

use loa_agents::{PreparedAgent, Registry};

use crate::{
    Error, Experiment, Manifest, Workers,
    carried::{Carried, CarriedPair},
    difference::Differences,
    error::{Result, refuse},
    folder::{Folder, MANIFEST},
    log::{GAMES, Log, Rows},
    manifest::to_toml,
    plan::{Held, Plan},
    score::{PairResult, Score},
    timings::trim_timings,
    workers::Cancel,
};

/// An experiment with its folder, which stays locked for as long as this lives.
#[derive(Debug)]
pub struct Run {
    folder: Folder,
    plan: Plan,
    agents: Vec<PreparedAgent>,
    workers: Workers,
    score: Score,
    progress: Progress,
    forfeits: Vec<String>,
}

const FORFEITS_TOLD: usize = 5;

/// How to open a [`Run`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The threads and the stop flag.
    pub workers: Workers,
    /// Whether to move earlier results aside and start over.
    pub fresh: bool,
}

/// How far a [`Run`] has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The games in games.csv.
    pub games: u64,
    /// The games that it holds when finished; with SPRT, the most.
    pub scheduled: u64,
    /// Of `games`, those that this `Run` has played.
    pub played: u64,
    /// The log-likelihood ratio of an SPRT.
    pub llr: Option<f64>,
}

impl Run {
    /// Claims `dir` and checks the games that it already holds.
    ///
    /// The experiment must be the folder's own, or that with more games or more agents. Anything
    /// else is refused with the folder untouched, as is an outside engine that cannot start.
    pub fn open(
        experiment: &Experiment,
        dir: &Path,
        registry: &Registry,
        options: &RunOptions,
    ) -> Result<Self> {
        let plan = Plan::new(experiment.manifest()?)?;
        experiment.check_engines()?;
        let folder = Folder::claim(dir, options.fresh)?;
        let workers = options.workers.clone();
        let mut held = Held { score: Score::new(plan.manifest.sprt), ..Held::default() };
        if dir.join(MANIFEST).exists() {
            let old = extended_manifest(dir, experiment, &plan.manifest, registry)
                .map_err(Error::offering_fresh)?;
            let is_renumbered = old.agents.len() != plan.manifest.agents.len();
            let is_same = !is_renumbered && old.games == plan.manifest.games;
            let old =
                Plan { schedule: old.schedule(), manifest: old, openings: plan.openings.clone() };
            let found = old.check_folder(dir, &workers).map_err(Error::offering_fresh)?;
            if cut_to_whole_pairs(dir, &old, &found)? && !is_renumbered {
                held = found;
            } else {
                Carried::set_aside(dir)?;
            }
            if !is_same {
                folder.write(MANIFEST, to_toml(&plan.manifest))?;
            }
        } else {
            folder.write(MANIFEST, to_toml(&plan.manifest))?;
        }
        let progress = Progress {
            games: held.games,
            scheduled: plan.schedule.games(),
            played: 0,
            llr: plan.manifest.sprt.map(|_| held.score.llr),
        };
        Ok(Self {
            folder,
            plan,
            agents: experiment.agents(),
            workers,
            score: held.score,
            progress,
            forfeits: Vec::new(),
        })
    }

    /// The experiment as the folder records it.
    pub fn manifest(&self) -> &Manifest {
        &self.plan.manifest
    }

    /// Where [`RunOptions::fresh`] put the earlier results.
    pub fn moved_aside(&self) -> Option<&Path> {
        self.folder.moved_aside()
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// What the user should know before the games start.
    pub fn warnings(&self) -> Vec<String> {
        self.plan.warnings()
    }

    /// What went wrong in the first few games that were forfeited in [`play`](Self::play).
    pub fn first_forfeits(&self) -> &[String] {
        &self.forfeits
    }

    /// Plays the games that are missing, and calls `report` about ten times a second.
    ///
    /// After an error, open the run again to resume it.
    pub fn play(&mut self, mut report: impl FnMut(Progress)) -> Result<Progress> {
        let Self { folder, plan, agents, workers, score, progress, forfeits } = self;
        let mut carried = Carried::open(folder.path())?;
        let done = progress.games / 2;
        let last = if score.decision().is_some() { done } else { progress.scheduled / 2 };
        if !carried.is_empty() {
            (0..done).try_for_each(|pair| carried.take(plan, pair).map(drop))?;
        }
        let mut sink = Sink { log: Log::open(folder.path())?, score, progress, forfeits };
        let ending = workers.in_order_with_ticks(
            (done..last).map(|pair| (pair, carried.take(plan, pair))),
            |(pair, earlier), cancel| finish_pair(plan, agents, pair, earlier?, cancel),
            &mut sink,
            Sink::accept,
            |sink| sink.log.flush().map(|()| report(*sink.progress)),
        );
        sink.log.flush().and(ending)?;
        if !carried.is_empty() {
            sink.log.sync()?;
            carried.discard(folder.path())?;
        }
        Ok(*progress)
    }
}

/// The folder's manifest, provided that the plan equals or extends it.
fn extended_manifest(
    dir: &Path,
    experiment: &Experiment,
    new: &Manifest,
    registry: &Registry,
) -> Result<Manifest> {
    let mut old = Manifest::read(dir)?;
    if !experiment.has_own_name() {
        old.name.clone_from(&new.name);
    }
    old.agents.iter_mut().for_each(|agent| agent.add_new_defaults(registry));
    let differences = Differences::beyond_extension(&old, new);
    if !differences.is_empty() {
        refuse!("{} holds a different experiment (there -> now):{differences}", dir.display());
    }
    Ok(old)
}

/// Refuses what [`Run::open`] would of the experiment and the manifest in `dir`, and writes nothing.
pub fn check_extension(experiment: &Experiment, dir: &Path, registry: &Registry) -> Result<()> {
    let plan = Plan::new(experiment.manifest()?)?;
    experiment.check_engines()?;
    extended_manifest(dir, experiment, &plan.manifest, registry)
        .map(drop)
        .map_err(Error::offering_fresh)
}

/// Cuts off what a kill tore. Returns whether games.csv can be appended to.
fn cut_to_whole_pairs(dir: &Path, plan: &Plan, held: &Held) -> Result<bool> {
    let Some(bytes) = held.bytes else { return Ok(false) };
    let path = dir.join(GAMES);
    if path.metadata().is_ok_and(|file| file.len() != bytes) {
        let cut = File::options().write(true).open(&path).and_then(|file| file.set_len(bytes));
        cut.map_err(|error| Error::unwritable(&path, error))?;
    }
    trim_timings(dir, plan.schedule.fixture(held.games).game)?;
    Ok(true)
}

struct FinishedPair {
    rows: Rows,
    is_new: bool,
    result: Option<PairResult>,
    forfeits: Vec<String>,
}

fn finish_pair(
    plan: &Plan,
    agents: &[PreparedAgent],
    pair: u64,
    earlier: Option<Box<CarriedPair>>,
    cancel: &Cancel,
) -> Result<FinishedPair> {
    let (mut rows, mut forfeits) = (Rows::default(), Vec::new());
    let fixtures = plan.pair(pair);
    let mut finish = |half: usize| -> Result<_> {
        let fixture = fixtures[half];
        let played = match &earlier {
            Some(earlier) => earlier.replay(plan, half, fixture)?,
            None => plan.play(fixture, fixture.agents.map(|agent| &agents[agent]), cancel)?,
        };
        plan.write(fixture, &played, &mut rows);
        if let Some(complaint) = &played.complaint {
            let game = plan.schedule.describe(fixture);
            forfeits.push(format!("{game}: {}: {complaint}", played.verdict()));
        }
        Ok(played)
    };
    let games = [finish(0)?, finish(1)?];
    let result = plan.manifest.sprt.map(|_| PairResult::of(&games));
    Ok(FinishedPair { rows, is_new: earlier.is_none(), result, forfeits })
}

/// Takes pairs in schedule order, so an SPRT stops at the same game at any thread count.
struct Sink<'a> {
    log: Log,
    score: &'a mut Score,
    progress: &'a mut Progress,
    forfeits: &'a mut Vec<String>,
}

impl Sink<'_> {
    fn accept(&mut self, pair: FinishedPair) -> Result<ControlFlow<()>> {
        self.log.append(&pair.rows)?;
        self.forfeits.extend(pair.forfeits.into_iter().take(FORFEITS_TOLD - self.forfeits.len()));
        self.progress.games += 2;
        self.progress.played += if pair.is_new { 2 } else { 0 };
        if let Some(result) = pair.result {
            self.score.add(result);
            self.progress.llr = Some(self.score.llr);
        }
        Ok(self.score.decision().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(())))
    }
}
