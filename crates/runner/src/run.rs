//! Playing an experiment into its folder, from wherever an earlier process left off.

use std::{ops::ControlFlow, path::Path};

use loa_agents::{PreparedAgent, Registry};
use loa_files::Folder;
use loa_folders::Opened;
use loa_records::Verdict;
use loa_stats::Pair;

use crate::{
    Cancel, Experiment, Manifest, PlayedGame, Result, RunOptions, Workers,
    folder::{
        backlog::{Backlog, EarlierPair},
        check::Verified,
        log::{Log, Rows},
        lost_parts::LostParts,
        plan::Plan,
        resume::take_over,
    },
    play::score::{Scoreboard, count_results, points_of},
    sprt::SprtState,
};

/// An experiment with its folder, which stays locked for as long as this lives.
#[derive(Debug)]
pub struct Run {
    folder: Folder,
    plan: Plan,
    agents: Vec<PreparedAgent>,
    workers: Workers,
    score: SprtState,
    scoreboard: Scoreboard,
    progress: Progress,
    lost_parts: LostParts,
    /// Those about the engines and the folder's earlier games. The plan has its own.
    warnings: Vec<String>,
    forfeits: Vec<String>,
}

const MOST_FORFEITS_KEPT: usize = 5;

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
    /// The positions in which an agent moved, in all of `games`.
    pub positions: u64,
    /// The log-likelihood ratio of an SPRT.
    pub llr: Option<f64>,
    /// The first agent's wins, draws and losses, if there are two agents.
    pub wins_draws_losses: Option<[u64; 3]>,
    /// The index of the agent with the best score, and its share of the points.
    #[doc(hidden)]
    pub leader: Option<(usize, f64)>,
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
        let request = experiment.request()?;
        let mut plan = Plan::new(request.manifest.clone())?;
        plan.check_variety()?;
        let workers = options.workers.for_agents(&request.agents)?;
        let mut warnings = experiment.check_engines()?;
        let mut opened = loa_folders::open(dir, request, registry, options.for_opening())?;
        plan.manifest.clone_from(&opened.manifest);
        let held = match &opened.stored {
            Some(stored) => take_over(dir, stored, &mut plan, &options.workers, &mut warnings)?,
            None => Verified::default(),
        };
        // A run with nothing left to play stays as it is, whichever release wrote it.
        let is_over = held.games == plan.schedule.games() || held.score.is_over(&plan);
        let is_extended = opened.stored.as_ref().is_none_or(|stored| {
            stored.games != plan.manifest.games || stored.agents.len() != plan.manifest.agents.len()
        });
        if is_extended || !is_over {
            opened.manifest.clone_from(&plan.manifest);
            opened.record()?;
        }
        let Opened { folder, agents, .. } = opened;
        let progress = Progress {
            games: held.games,
            scheduled: plan.schedule.games(),
            played: 0,
            positions: held.positions,
            llr: plan.manifest.sprt.map(|_| held.score.llr),
            wins_draws_losses: (agents.len() == 2).then_some(held.results),
            leader: held.scoreboard.leader(),
        };
        Ok(Self {
            folder,
            plan,
            agents,
            workers,
            score: held.score,
            scoreboard: held.scoreboard,
            progress,
            lost_parts: held.lost_parts,
            warnings,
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
        [self.plan.warnings(), self.warnings.clone()].concat()
    }

    /// What went wrong in the first few games that were forfeited in [`play`](Self::play).
    pub fn first_forfeits(&self) -> &[String] {
        &self.forfeits
    }

    /// Plays the games that are missing, and calls `report` about ten times a second.
    ///
    /// After an error, open the run again to resume it.
    pub fn play(&mut self, mut report: impl FnMut(Progress)) -> Result<Progress> {
        let Self {
            folder,
            plan,
            agents,
            workers,
            score,
            scoreboard,
            progress,
            lost_parts,
            forfeits,
            ..
        } = self;
        lost_parts.restore(folder.path(), plan, &agents[0], workers)?;
        let mut backlog = Backlog::open(folder.path(), &plan.manifest)?;
        let done = progress.games / plan.schedule.games_per_pair;
        if !backlog.is_empty() {
            // These pairs are in games.csv already, so the backlog only has to move past them.
            for pair in 0..done {
                backlog.take(plan, pair)?;
            }
        }
        let mut log = Log::open(folder.path(), plan.manifest.is_self_play())?;
        // An adaptive schedule is known only to the end of a round. Any other is one round.
        loop {
            let done = progress.games / plan.schedule.games_per_pair;
            let last = if score.is_over(plan) { done } else { plan.schedule.known_pairs() };
            let mut sink = Sink {
                log: &mut log,
                plan,
                score,
                scoreboard,
                progress,
                forfeits,
                points: Vec::new(),
            };
            let ending = workers.in_order_with_ticks(
                (done..last).map(|pair| (pair, backlog.take(plan, pair))),
                |(pair, earlier), cancel| finish_pair(plan, agents, pair, earlier?, cancel),
                &mut sink,
                Sink::accept,
                |sink| sink.log.flush_if_due().map(|()| report(*sink.progress)),
            );
            sink.log.flush()?;
            ending?;
            let points = sink.points;
            if points.is_empty() {
                break;
            }
            for of_pair in points {
                plan.schedule.record(of_pair);
            }
        }
        if !backlog.is_empty() {
            log.sync()?;
            backlog.discard(folder.path())?;
        }
        Ok(*progress)
    }
}

struct FinishedPair {
    number: u64,
    rows: Rows,
    is_new: bool,
    positions: u64,
    result: Option<Pair>,
    verdicts: Vec<Verdict>,
    forfeits: Vec<String>,
}

fn finish_pair(
    plan: &Plan,
    agents: &[PreparedAgent],
    pair: u64,
    earlier: Option<Box<EarlierPair>>,
    cancel: &Cancel,
) -> Result<FinishedPair> {
    let (mut rows, mut forfeits) = (Rows::default(), Vec::new());
    let (mut games, mut positions) = (Vec::with_capacity(2), 0);
    for (half, fixture) in plan.pair(pair).enumerate() {
        let played = match &earlier {
            Some(earlier) => earlier.replay(plan, half, fixture)?,
            None => plan.play(fixture, fixture.agents.map(|agent| &agents[agent]), cancel)?,
        };
        plan.write(fixture, &played, &mut rows);
        if let Some(complaint) = played.complaint.as_ref().filter(|_| earlier.is_none()) {
            let game = plan.schedule.describe(fixture);
            forfeits.push(format!("{game}: {}: {complaint}", played.verdict()));
        }
        positions += plan.moves_in(fixture, &played);
        games.push(played);
    }
    // An earlier game's positions have stayed where they were.
    if plan.manifest.is_self_play() && earlier.is_none() {
        rows.positions = Some(plan.positions(pair, &mut games[0]));
    }
    let result = plan.for_sprt(pair, &games);
    let verdicts = games.iter().map(PlayedGame::verdict).collect();
    Ok(FinishedPair {
        number: pair,
        rows,
        verdicts,
        is_new: earlier.is_none(),
        positions,
        result,
        forfeits,
    })
}

/// Takes pairs in schedule order, so an SPRT stops at the same game at any thread count.
struct Sink<'a> {
    log: &'a mut Log,
    plan: &'a Plan,
    score: &'a mut SprtState,
    scoreboard: &'a mut Scoreboard,
    progress: &'a mut Progress,
    forfeits: &'a mut Vec<String>,
    /// What each pair of this round gave its first agent, which an adaptive schedule goes by.
    points: Vec<f64>,
}

impl Sink<'_> {
    fn accept(&mut self, pair: FinishedPair) -> Result<ControlFlow<()>> {
        self.log.append(&pair.rows)?;
        self.forfeits
            .extend(pair.forfeits.into_iter().take(MOST_FORFEITS_KEPT - self.forfeits.len()));
        let games = self.plan.schedule.games_per_pair;
        self.progress.games += games;
        self.progress.played += if pair.is_new { games } else { 0 };
        self.progress.positions += pair.positions;
        if let Some(results) = &mut self.progress.wins_draws_losses {
            count_results(results, pair.verdicts.iter().copied());
        }
        for (fixture, &verdict) in self.plan.pair(pair.number).zip(&pair.verdicts) {
            self.scoreboard.add(fixture.agents, verdict);
        }
        self.progress.leader = self.scoreboard.leader();
        if self.plan.schedule.adaptive.is_some() {
            self.points.push(points_of(pair.verdicts));
        }
        if let Some(result) = pair.result {
            self.score.add(&self.plan.manifest, result);
            self.progress.llr = Some(self.score.llr);
        }
        Ok(if self.score.is_over(self.plan) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    }
}
