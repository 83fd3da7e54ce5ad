//! The loop that a fit and a training share: play games, learn from the latest rounds, play a match.

use std::{
    collections::BTreeMap,
    ops::{ControlFlow, Range},
};

use loa_agents::PreparedAgent;
use loa_core::Game;
use loa_files::{Error, Result, counted, refuse};
use loa_records::PositionRow;

use crate::{
    examples::{ExampleSet, Examples, digest},
    method::Method,
    progress::Work,
    session::{Checkpoints, Pairing, Session, nodes_of},
    state::{Forfeit, State, Step},
};

/// A method that learns a model from rounds of self-play. Rounds count from 1.
pub(crate) trait SelfPlayLearner: Method + Sync + Sized {
    type Model;
    type Set: ExampleSet;

    /// The numbers of a round's games.
    fn games(&self, round: u64) -> Range<u64>;

    /// The rounds whose games a round learns from.
    fn window(&self, round: u64) -> Range<u64>;

    /// The first round whose positions are still wanted once this many are `done`.
    fn first_needed_after(&self, done: u64) -> u64;

    /// The model that a finished step left.
    fn model_after(
        &self,
        session: &Session<'_>,
        step: &Step,
        checkpoints: &dyn Checkpoints,
    ) -> Result<Self::Model>;

    /// Who plays both sides in this round.
    fn self_player(
        &self,
        session: &Session<'_>,
        round: u64,
        model: &Self::Model,
    ) -> Result<PreparedAgent>;

    /// The opening of each game, by its number.
    fn openings(&self, session: &Session<'_>) -> Result<impl Fn(u64) -> Game + Sync>;

    fn examples(&self, session: &Session<'_>, game: &[PositionRow]) -> Self::Set;

    fn is_held_out(&self, session: &Session<'_>, game: u64) -> bool;

    /// The next model, and the step's figures.
    fn improve(
        &self,
        session: &Session<'_>,
        model: &Self::Model,
        lesson: &Lesson<'_, Self::Set>,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<(Self::Model, Step)>;

    /// Who meet in the match after a round.
    fn round_pairing(&self, session: &Session<'_>, model: &Self::Model) -> Result<Pairing>;

    /// Writes whatever file holds the latest model.
    fn publish(&self, _model: &Self::Model, _checkpoints: &mut dyn Checkpoints) -> Result<()> {
        Ok(())
    }
}

/// What one round learns from.
pub(crate) struct Lesson<'a, S> {
    pub(crate) round: u64,
    pub(crate) stage: &'a str,
    /// The examples of each round of its window. There is at least one position to train on.
    pub(crate) window: Vec<&'a Examples<S>>,
    /// The SHA-256 of those that this round added.
    pub(crate) digest: &'a str,
}

/// What a round's games came to.
#[derive(Default)]
struct Games<S> {
    examples: Examples<S>,
    digest: String,
    nodes: u64,
    forfeits: Vec<Forfeit>,
}

/// Carries `state` on for as long as `checkpoints` wants more, and returns the last model.
pub(crate) fn run<L: SelfPlayLearner>(
    learner: &L,
    session: &Session<'_>,
    state: &mut State,
    checkpoints: &mut dyn Checkpoints,
) -> Result<L::Model> {
    let mut model = learner.model_after(session, state.last(), checkpoints)?;
    let mut rounds = Rounds { learner, session, checkpoints, in_memory: BTreeMap::new() };
    rounds.tidy_up(state, &model)?;
    while state.last().number < learner.schedule().last_step && rounds.checkpoints.wants_more(state)
    {
        model = rounds.next(state, &model)?;
        rounds.checkpoints.record(state)?;
        rounds.tidy_up(state, &model)?;
    }
    Ok(model)
}

struct Rounds<'a, L: SelfPlayLearner> {
    learner: &'a L,
    session: &'a Session<'a>,
    checkpoints: &'a mut dyn Checkpoints,
    in_memory: BTreeMap<u64, Examples<L::Set>>,
}

impl<L: SelfPlayLearner> Rounds<'_, L> {
    /// Adds one step to `state`, and returns its model.
    fn next(&mut self, state: &mut State, model: &L::Model) -> Result<L::Model> {
        let (learner, session, round) = (self.learner, self.session, state.last().number + 1);
        let stage = format!("round {round} of {}", learner.schedule().last_step);
        for earlier in learner.window(round).start..round {
            if !self.in_memory.contains_key(&earlier) {
                let examples = self.earlier_examples(state, earlier)?;
                self.in_memory.insert(earlier, examples);
            }
        }
        let costs = learner.costs(round);
        let games = self.games(round, model, &stage, Work::of_games(1, costs.training_game))?;
        self.in_memory.insert(round, games.examples);

        let window = self.in_memory.range(learner.window(round)).map(|(_, examples)| examples);
        let lesson =
            Lesson { round, stage: &stage, window: window.collect(), digest: &games.digest };
        if lesson.window.iter().all(|examples| examples.training.count() == 0) {
            let Some(first) = games.forfeits.first() else {
                refuse!("the games end too soon to give any position to learn from");
            };
            refuse!(
                "{stage} has no position to learn from, since forfeited games are left out and it \
                 had {}; the first: {}",
                counted(games.forfeits.len() as u64, "forfeit"),
                first.reason
            );
        }
        let (model, mut step) = learner.improve(session, model, &lesson, self.checkpoints)?;
        step.number = round;
        step.nodes = session.total_nodes(state.last().nodes, games.nodes);
        step.left_out = state.last().left_out + games.forfeits.len() as u64;
        state.forfeits.extend(games.forfeits);

        if learner.schedule().round_games > 0 {
            let pairing = learner.round_pairing(session, &model)?;
            let openings = &session.openings.rounds;
            let played = session.play_match(&stage, &pairing, openings, costs.match_game)?;
            step.pairs = Some(played.pairs);
            state.forfeits.extend(played.forfeits);
        }
        state.steps.push(step);
        Ok(model)
    }

    /// Shows the recorded state's result, and lets go of the positions that no later round needs.
    fn tidy_up(&mut self, state: &State, model: &L::Model) -> Result<()> {
        let step = state.last();
        if step.number == 0 {
            return Ok(());
        }
        self.learner.publish(model, self.checkpoints)?;
        self.checkpoints.publish(state)?;
        let closing = self.session.closing;
        let opponent = &self.learner.opponents(closing)[self.learner.round_opponent(closing)];
        self.session.meter.set_result(describe(step, opponent));

        let first_needed = self.learner.first_needed_after(step.number);
        self.in_memory.retain(|&round, _| round >= first_needed);
        (1..first_needed).for_each(|round| self.checkpoints.discard(&positions_file(round)));
        Ok(())
    }

    /// A finished round's examples: from the folder, or played again if they are gone or damaged.
    fn earlier_examples(&mut self, state: &State, round: u64) -> Result<Examples<L::Set>> {
        let due = state.steps[round as usize].new_positions.as_ref();
        let is_intact = |bytes: &Vec<u8>| due.is_none_or(|due| *due == digest(bytes));
        let kept = self.checkpoints.kept(&positions_file(round)).filter(is_intact);
        if let Some(examples) = kept.and_then(|bytes| L::Set::decode(&bytes)) {
            return Ok(examples);
        }
        let before = &state.steps[round as usize - 1];
        let model = self.learner.model_after(self.session, before, self.checkpoints)?;
        let stage = format!("playing round {round} again");
        Ok(self.games(round, &model, &stage, Work::default())?.examples)
    }

    /// A round's games, imported or played. Each that is played counts as this much progress.
    fn games(
        &mut self,
        round: u64,
        model: &L::Model,
        stage: &str,
        progress: Work,
    ) -> Result<Games<L::Set>> {
        if let Some(imported) = self.learner.imported().filter(|_| round == 1) {
            let damaged =
                || Error::bad_input("the imported positions are damaged").in_earlier_results();
            let examples = L::Set::decode(&self.checkpoints.imported()?).ok_or_else(damaged)?;
            return Ok(Games { examples, digest: imported.sha256.clone(), ..Games::default() });
        }
        let games = self.self_play(round, model, stage, progress)?;
        let bytes = L::Set::encode(&games.examples);
        self.checkpoints.keep(&positions_file(round), &bytes)?;
        Ok(Games { digest: digest(&bytes), ..games })
    }

    fn self_play(
        &self,
        round: u64,
        model: &L::Model,
        stage: &str,
        progress: Work,
    ) -> Result<Games<L::Set>> {
        let (learner, session) = (self.learner, self.session);
        let player = learner.self_player(session, round, model)?;
        let opening = learner.openings(session)?;
        let mut games = Games::default();
        session.meter.advance(stage, Work::default());
        session.workers.in_order(
            learner.games(round),
            |number, cancel| {
                let seed = session.setup.seed_for("self-play", number);
                let (played, rows) = cancel
                    .referee(&player, &player)
                    .play_for_positions(opening(number), seed, number as u32)
                    .map_err(|error| error.within(format!("self-play game {number}")))?;
                Ok((number, played, learner.examples(session, &rows)))
            },
            |(number, played, examples)| {
                games.examples.add_game(&examples, learner.is_held_out(session, number));
                games.nodes = games.nodes.saturating_add(nodes_of(&played));
                games.forfeits.extend(Forfeit::of(stage, &played));
                session.meter.advance(stage, progress);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(games)
    }
}

/// The file that keeps a round's positions.
fn positions_file(round: u64) -> String {
    format!("round-{round}-positions.bin")
}

fn describe(step: &Step, opponent: &str) -> String {
    let figure = match (step.elo(), step.validation_loss, step.training_loss) {
        (Some(elo), ..) => format!("{elo:.0} Elo against {opponent}"),
        (None, Some(loss), _) => format!("validation loss {loss:.4}"),
        (None, None, Some(loss)) => format!("training loss {loss:.4}"),
        (None, None, None) => return String::new(),
    };
    format!("{figure} after round {}", step.number)
}

/// A warning if the rounds have more games than there are `openings`.
pub(crate) fn warning_on_openings(method: &dyn Method, openings: u64) -> Option<String> {
    let games = method.training_games(method.schedule().last_step);
    (openings < games).then(|| {
        format!("{games} games of self-play have only {openings} openings, which go round again")
    })
}

/// The latest `length` rounds, up to `round` itself.
pub(crate) fn window(round: u64, length: u64) -> Range<u64> {
    (round + 1).saturating_sub(length).max(1)..round + 1
}
