//! Fitting evaluation weights: rounds of self-play and regression.

mod import;
mod regression;
mod samples;
mod settings;

use std::{ops::Range, path::PathBuf};

use loa_agents::{AgentSpec, PreparedAgent, Weights};
use loa_core::Game;
use loa_files::{Error, Result};
use loa_records::PositionRow;

pub(crate) use self::settings::Fit;
use self::{
    samples::{Sample, samples_of},
    settings::weights_of,
};
use crate::{
    examples::{ExampleSet, is_in_share},
    history::{ELO_COLUMNS, LOSS_COLUMNS},
    method::{Method, Outcome, Schedule, Vocabulary, prepare_at},
    openings::HeldBack,
    progress::Work,
    rounds::{self, Lesson, SelfPlayLearner, warning_on_openings},
    session::{Checkpoints, Pairing, Session},
    setup::{Closing, Imported, START, Setup, WEIGHTS},
    state::{State, Step},
};

const WEIGHTS_FILE: &str = "weights.toml";

impl Fit {
    /// The starting weights with the free ones set to `values`.
    fn weights_at(&self, setup: &Setup, values: &[f64]) -> Result<Weights> {
        let mut weights = weights_of(&setup.agent).unwrap_or_default();
        for (name, &value) in self.free.iter().zip(values) {
            weights.set(name, value).map_err(Error::bad_input)?;
        }
        Ok(weights)
    }

    fn values_of(&self, weights: &Weights) -> Vec<f64> {
        self.free.iter().map(|name| weights.get(name).unwrap_or(0.0)).collect()
    }

    /// `base` with the weights of the opponent at `index`: the starting point, or a baseline.
    fn as_opponent(
        &self,
        session: &Session<'_>,
        base: &PreparedAgent,
        index: usize,
    ) -> Result<PreparedAgent> {
        if index == 0 {
            return prepare_at(self, session.setup, base, &self.starting_values(session.setup));
        }
        let weights = session.closing.baselines[index - 1].weights.clone();
        base.with_spec(&base.spec().clone().with(WEIGHTS, weights)).map_err(Error::bad_input)
    }
}

impl Method for Fit {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            noun: "tune",
            step_column: "round",
            step_axis: "Round",
            values: "weights",
            result_file: WEIGHTS_FILE,
            text_file: WEIGHTS_FILE,
            columns: &[LOSS_COLUMNS, ELO_COLUMNS],
        }
    }

    fn schedule(&self) -> Schedule {
        Schedule {
            last_step: self.rounds,
            stride: 1,
            openings: self.rounds * self.games,
            round_games: self.round_games,
        }
    }

    fn training_games(&self, step: u64) -> u64 {
        step.saturating_sub(self.data.is_some().into()) * self.games
    }

    fn check(&self) -> Result<()> {
        self.check_ranges()
    }

    fn warnings(&self, _: &Setup, _: &PreparedAgent, openings: u64) -> Vec<String> {
        warning_on_openings(self, openings).into_iter().collect()
    }

    fn make_comparable(&mut self, _: &Setup, steps: u64) {
        self.rounds = self.rounds.min(steps);
    }

    fn names(&self) -> Vec<String> {
        self.free.clone()
    }

    fn starting_values(&self, setup: &Setup) -> Vec<f64> {
        self.values_of(&weights_of(&setup.agent).unwrap_or_default())
    }

    fn agent_at(&self, setup: &Setup, base: &AgentSpec, values: &[f64]) -> Result<AgentSpec> {
        Ok(base.clone().with(WEIGHTS, self.weights_at(setup, values)?))
    }

    fn imported(&self) -> Option<&Imported> {
        self.data.as_ref()
    }

    fn import(&mut self, files: &[PathBuf], setup: &Setup, mut held: HeldBack) -> Result<Vec<u8>> {
        let examples = import::read_games(files, setup, self.validation, &mut held)?;
        let bytes = ExampleSet::encode(&examples);
        self.data = Some(held.into_record_of(&bytes));
        Ok(bytes)
    }

    fn learn(
        &self,
        session: &Session<'_>,
        state: &mut State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<PreparedAgent> {
        let values = rounds::run(self, session, state, checkpoints)?;
        prepare_at(self, session.setup, &session.agents.of_match, &values)
    }

    fn opponents(&self, closing: &Closing) -> Vec<String> {
        let mut names = vec![START.to_owned()];
        names.extend(closing.baselines.iter().map(|baseline| baseline.name.clone()));
        names
    }

    /// The first baseline, or else the starting point.
    fn round_opponent(&self, closing: &Closing) -> usize {
        closing.baselines.len().min(1)
    }

    fn opponent(&self, session: &Session<'_>, index: usize) -> Result<PreparedAgent> {
        self.as_opponent(session, &session.agents.of_match, index)
    }

    fn result_text(&self, outcome: &Outcome<'_>, _: &PreparedAgent) -> Result<String> {
        let advice = "# Fitted by `loa tune`. Use it as weights = \"path/to/weights.toml\".";
        let weights = self.weights_at(outcome.setup, &outcome.step.values)?;
        Ok(format!("{advice}\n{}", weights.to_toml()))
    }

    fn holds_result(&self, outcome: &Outcome<'_>) -> Result<bool> {
        let found = Weights::load(WEIGHTS_FILE, outcome.dir).map_err(Error::failed)?;
        Ok(found == self.weights_at(outcome.setup, &outcome.step.values)?)
    }
}

impl SelfPlayLearner for Fit {
    /// The values of the free weights.
    type Model = Vec<f64>;
    type Set = Vec<Sample>;

    fn games(&self, round: u64) -> Range<u64> {
        (round - 1) * self.games..round * self.games
    }

    fn window(&self, round: u64) -> Range<u64> {
        rounds::window(round, self.window)
    }

    /// A finished fit keeps no positions, so one that is extended plays them again.
    fn first_needed_after(&self, done: u64) -> u64 {
        if done == self.rounds { done + 1 } else { self.window(done + 1).start }
    }

    fn model_after(&self, _: &Session<'_>, step: &Step, _: &dyn Checkpoints) -> Result<Vec<f64>> {
        Ok(step.values.clone())
    }

    fn self_player(
        &self,
        session: &Session<'_>,
        _: u64,
        values: &Vec<f64>,
    ) -> Result<PreparedAgent> {
        let player = prepare_at(self, session.setup, &session.agents.learner, values)?;
        Ok(player.with_random_moves(self.random_moves))
    }

    fn openings(&self, session: &Session<'_>) -> Result<impl Fn(u64) -> Game + Sync> {
        Ok(|number| session.openings.training(number))
    }

    fn examples(&self, session: &Session<'_>, game: &[PositionRow]) -> Vec<Sample> {
        samples_of(game, &session.setup.rules, self.blend)
    }

    /// Games from one opening are alike, or even the same, so they go together.
    fn is_held_out(&self, session: &Session<'_>, game: u64) -> bool {
        is_in_share(session.openings.training_index(game), self.validation)
    }

    fn improve(
        &self,
        session: &Session<'_>,
        values: &Vec<f64>,
        lesson: &Lesson<'_, Vec<Sample>>,
        _: &mut dyn Checkpoints,
    ) -> Result<(Vec<f64>, Step)> {
        session.meter.advance(&format!("{}: fitting", lesson.stage), Work::default());
        let (mut training, mut validation) = (Vec::new(), Vec::new());
        for examples in &lesson.window {
            training.add_all(&examples.training);
            validation.add_all(&examples.validation);
        }
        let start = self.weights_at(session.setup, values)?;
        let is_frozen = |name: &&str| !self.free.iter().any(|free| free == name);
        let frozen: Vec<String> = Weights::names().filter(is_frozen).map(String::from).collect();
        session.in_pool(|| {
            let weights = regression::fit(&start, &frozen, self.regularisation, &training);
            let step = Step {
                values: self.values_of(&weights),
                positions: Some(training.len() as u64),
                training_loss: regression::loss(&weights, &training),
                validation_loss: regression::loss(&weights, &validation),
                ..Step::default()
            };
            Ok((step.values.clone(), step))
        })
    }

    fn round_pairing(&self, session: &Session<'_>, values: &Vec<f64>) -> Result<Pairing> {
        let learner = &session.agents.learner;
        Ok(Pairing {
            result: prepare_at(self, session.setup, learner, values)?,
            opponent: self.as_opponent(session, learner, self.round_opponent(session.closing))?,
        })
    }
}
