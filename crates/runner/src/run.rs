//! Playing an experiment into its folder, from wherever an earlier process left off.

use std::{ops::ControlFlow, path::Path};

use loa_agents::{PreparedAgent, Registry};
use loa_files::Folder;
use loa_folders::Opened;

use crate::{
    Cancel, Experiment, Manifest, Result, RunOptions, Workers,
    folder::{
        backlog::{Backlog, EarlierPair},
        check::Verified,
        log::{Log, Rows},
        lost_parts::LostParts,
        plan::Plan,
        resume::take_over,
    },
    play::score::points_of,
    standing::{PairResult, Standing},
};

/// An experiment with its folder, which stays locked for as long as this lives.
#[derive(Debug)]
pub struct Run {
    folder: Folder,
    plan: Plan,
    agents: Vec<PreparedAgent>,
    workers: Workers,
    account: Account,
    lost_parts: LostParts,
    /// Those about the engines and the folder's earlier games. The plan has its own.
    warnings: Vec<String>,
}

const MOST_FORFEITS_KEPT: usize = 5;

/// What a run has to show for itself.
#[derive(Debug)]
struct Account {
    standing: Standing,
    /// The games that were played since it was opened.
    played: u64,
    /// What went wrong in the first few of those that were forfeited.
    forfeits: Vec<String>,
}

impl Account {
    fn progress(&self, plan: &Plan) -> Progress {
        let (standing, manifest) = (&self.standing, &plan.manifest);
        Progress {
            games: standing.games,
            scheduled: plan.schedule.games(),
            played: self.played,
            positions: standing.positions,
            llr: manifest.sprt.map(|_| standing.sprt.llr),
            wins_draws_losses: (manifest.agents.len() == 2).then_some(standing.wins_draws_losses),
            leader: standing.leader(),
        }
    }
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
        let Verified { standing, lost_parts, .. } = match &opened.stored {
            Some(stored) => take_over(dir, stored, &mut plan, &options.workers, &mut warnings)?,
            None => Verified::default(),
        };
        // A run with nothing left to play stays as it is, whichever release wrote it.
        let is_over = standing.games == plan.schedule.games() || standing.sprt.is_over(&plan);
        let is_extended = opened.stored.as_ref().is_none_or(|stored| {
            stored.games != plan.manifest.games || stored.agents.len() != plan.manifest.agents.len()
        });
        if is_extended || !is_over {
            opened.manifest.clone_from(&plan.manifest);
            opened.record()?;
        }
        let Opened { folder, agents, .. } = opened;
        let account = Account { standing, played: 0, forfeits: Vec::new() };
        Ok(Self { folder, plan, agents, workers, account, lost_parts, warnings })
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
        self.account.progress(&self.plan)
    }

    /// What the user should know before the games start.
    pub fn warnings(&self) -> Vec<String> {
        [self.plan.warnings(), self.warnings.clone()].concat()
    }

    /// What went wrong in the first few games that were forfeited in [`play`](Self::play).
    pub fn first_forfeits(&self) -> &[String] {
        &self.account.forfeits
    }

    /// Plays the games that are missing, and calls `report` about ten times a second.
    ///
    /// After an error, open the run again to resume it.
    pub fn play(&mut self, mut report: impl FnMut(Progress)) -> Result<Progress> {
        let dir = self.folder.path().to_owned();
        self.lost_parts.restore(&dir, &self.plan, &self.agents[0], &self.workers)?;
        let mut backlog = Backlog::open(&dir, &self.plan.manifest)?;
        if !backlog.is_empty() {
            // These pairs are in games.csv already, so the backlog only has to move past them.
            for pair in 0..self.pairs_done() {
                backlog.take(&self.plan, pair)?;
            }
        }
        let mut log = Log::open(&dir, self.plan.manifest.is_self_play())?;
        // An adaptive schedule is known only to the end of a round. Any other is one round.
        loop {
            let points = self.play_round(&mut backlog, &mut log, &mut report)?;
            if points.is_empty() {
                break;
            }
            for of_pair in points {
                self.plan.schedule.record(of_pair);
            }
        }
        if !backlog.is_empty() {
            log.sync()?;
            backlog.discard(&dir)?;
        }
        Ok(self.progress())
    }

    fn pairs_done(&self) -> u64 {
        self.account.standing.games / self.plan.schedule.games_per_pair
    }

    /// Plays the pairs that are known. If the schedule is adaptive, it returns their points.
    fn play_round(
        &mut self,
        backlog: &mut Backlog,
        log: &mut Log,
        report: &mut impl FnMut(Progress),
    ) -> Result<Vec<f64>> {
        let (plan, agents, first) = (&self.plan, &self.agents, self.pairs_done());
        let is_over = self.account.standing.sprt.is_over(plan);
        let end = if is_over { first } else { plan.schedule.known_pairs() };
        let mut sink = Sink { log, plan, account: &mut self.account, points: Vec::new() };
        let ending = self.workers.in_order_with_ticks(
            (first..end).map(|pair| (pair, backlog.take(plan, pair))),
            |(pair, earlier), cancel| finish_pair(plan, agents, pair, earlier?, cancel),
            &mut sink,
            Sink::accept,
            |sink| {
                sink.log.flush_if_due()?;
                report(sink.account.progress(plan));
                Ok(())
            },
        );
        // The games that were finished are saved even if the round was cut short.
        sink.log.flush()?;
        ending?;
        Ok(sink.points)
    }
}

struct FinishedPair {
    result: PairResult,
    rows: Rows,
    /// Whether it was played just now, and not taken from the backlog.
    is_new: bool,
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
    let mut games = Vec::with_capacity(2);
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
        games.push(played);
    }
    // An earlier game's positions have stayed where they were.
    if plan.manifest.is_self_play() && earlier.is_none() {
        rows.positions = Some(plan.positions(pair, &mut games[0]));
    }
    let result = PairResult::of(plan, pair, &games);
    Ok(FinishedPair { result, rows, is_new: earlier.is_none(), forfeits })
}

/// Takes pairs in schedule order, so an SPRT stops at the same game at any thread count.
struct Sink<'a> {
    log: &'a mut Log,
    plan: &'a Plan,
    account: &'a mut Account,
    /// What each pair of this round gave its first agent, which an adaptive schedule goes by.
    points: Vec<f64>,
}

impl Sink<'_> {
    fn accept(&mut self, pair: FinishedPair) -> Result<ControlFlow<()>> {
        self.log.append(&pair.rows)?;
        let Account { standing, played, forfeits } = &mut *self.account;
        forfeits.extend(pair.forfeits);
        forfeits.truncate(MOST_FORFEITS_KEPT);
        if pair.is_new {
            *played += self.plan.schedule.games_per_pair;
        }
        if self.plan.schedule.adaptive.is_some() {
            self.points.push(points_of(pair.result.verdicts.iter().copied()));
        }
        standing.add(self.plan, pair.result);
        if standing.sprt.is_over(self.plan) {
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    }
}
