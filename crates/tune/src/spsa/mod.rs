//! Simultaneous perturbation stochastic approximation, by paired games.

mod parameter;
mod settings;

use std::{collections::BTreeMap, ops::ControlFlow};

use loa_agents::{AgentSpec, PreparedAgent, Rng, Value};
use loa_core::Color;
use loa_files::{Error, Result};
use loa_runner::Cancel;
use loa_stats::{SpsaSchedule, SpsaStep};
use rand::{Rng as _, SeedableRng};

pub(crate) use self::settings::Spsa;
use crate::{
    agent_file::{self, AGENT_FILE},
    method::{Method, Outcome, Schedule, Vocabulary, prepare_at},
    progress::Work,
    session::{Checkpoints, Session, nodes_of},
    setup::Setup,
    state::{Forfeit, State, Step},
};

/// About this many steps are kept in the history, however long the tune.
const STEPS_KEPT: u64 = 100;
const STAGE: &str = "SPSA";

/// How one parameter is moved for one pair of games.
struct Perturbation {
    /// 1 or −1.
    sign: f64,
    gains: SpsaStep,
}

/// What one pair of games says.
struct Update {
    changes: Vec<f64>,
    was_idle: bool,
    nodes: u64,
    forfeits: Vec<Forfeit>,
}

impl Spsa {
    /// Moves `step` on by one batch. Every pair of it perturbs the same values, so that the pairs
    /// can run at once.
    fn play_batch(
        &self,
        session: &Session<'_>,
        gains: &SpsaSchedule,
        step: &mut Step,
        forfeits: &mut Vec<Forfeit>,
    ) -> Result<()> {
        let theta = step.values.clone();
        let end = (step.number + self.batch).min(self.pairs);
        session.workers.in_order(
            step.number..end,
            |pair, cancel| self.play_pair(session, gains, &theta, pair, cancel),
            |update| {
                for (index, parameter) in self.parameters.iter().enumerate() {
                    step.values[index] =
                        parameter.clamp(step.values[index] + update.changes[index]);
                }
                step.idle_pairs += u64::from(update.was_idle);
                step.forfeits += update.forfeits.len() as u64;
                step.nodes = session.total_nodes(step.nodes, update.nodes);
                forfeits.extend(update.forfeits);
                session.meter.advance(STAGE, Work::of_games(2, 1.0));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        step.number = end;
        Ok(())
    }

    fn play_pair(
        &self,
        session: &Session<'_>,
        gains: &SpsaSchedule,
        theta: &[f64],
        pair: u64,
        cancel: &Cancel,
    ) -> Result<Update> {
        let mut rng = Rng::seed_from_u64(session.setup.seed_for("flips", pair));
        let mut perturbations = Vec::new();
        for parameter in &self.parameters {
            let sign = if rng.random() { 1.0 } else { -1.0 };
            let gains = gains.step(pair, parameter.step, parameter.rate);
            perturbations.push(Perturbation { sign, gains });
        }
        let perturbed = |direction: f64| {
            let moved =
                |(value, by): (&f64, &Perturbation)| value + direction * by.sign * by.gains.c();
            let values = Vec::from_iter(theta.iter().zip(&perturbations).map(moved));
            prepare_at(self, session.setup, &session.agents.learner, &values)
        };
        let (plus, minus) = (perturbed(1.0)?, perturbed(-1.0)?);
        // One seed for both games, so that only the perturbation can make them differ.
        let play = |black, white| {
            cancel
                .referee(black, white)
                .play(session.openings.training(pair), session.setup.seed_for("spsa", pair))
                .map_err(|error| error.within(format!("SPSA pair {pair}")))
        };
        let (first, second) = (play(&plus, &minus)?, play(&minus, &plus)?);
        let points = Color::Black.points(first.verdict().winner())
            + Color::White.points(second.verdict().winner());
        let wins_minus_losses = 2.0 * (points - 1.0);
        let changes = perturbations.iter().map(|by| by.gains.change(by.sign, wins_minus_losses));
        Ok(Update {
            changes: changes.collect(),
            was_idle: first.game().moves() == second.game().moves(),
            nodes: nodes_of(&first).saturating_add(nodes_of(&second)),
            forfeits: [first, second].iter().filter_map(|game| Forfeit::of(STAGE, game)).collect(),
        })
    }

    /// The result is for people to read, and all but its first four digits are noise.
    fn round_off(&self, values: &mut [f64]) {
        for (value, parameter) in values.iter_mut().zip(&self.parameters) {
            *value = parameter.clamp(format!("{value:.3e}").parse().unwrap_or(*value));
        }
    }

    /// Shows the recorded state's result.
    fn publish(
        &self,
        session: &Session<'_>,
        state: &State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<()> {
        /// A line of progress has no room for more.
        const MOST_SHOWN: usize = 3;
        let step = state.last();
        let values = self.parameters.iter().zip(&step.values).take(MOST_SHOWN);
        let shown = values.map(|(parameter, value)| format!("{} = {value:.3}", parameter.key));
        let shown = Vec::from_iter(shown).join(", ");
        session.meter.set_result(format!("{shown} after {} pairs", step.number));
        checkpoints.publish(state)
    }
}

impl Method for Spsa {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            noun: "tune",
            step_column: "pairs",
            step_axis: "Pairs of games",
            values: "parameters",
            result_file: AGENT_FILE,
            text_file: AGENT_FILE,
            columns: &[],
        }
    }

    fn schedule(&self) -> Schedule {
        Schedule {
            last_step: self.pairs,
            stride: self.pairs.div_ceil(self.batch * STEPS_KEPT) * self.batch,
            openings: self.pairs,
            round_games: 0,
        }
    }

    fn training_games(&self, step: u64) -> u64 {
        2 * step
    }

    fn check(&self) -> Result<()> {
        self.check_ranges()
    }

    fn warnings(&self, setup: &Setup, learner: &PreparedAgent, _: u64) -> Vec<String> {
        let of_network = learner.warning_on(&setup.layout).map(|text| format!("the agent: {text}"));
        let mut warnings = Vec::from_iter(of_network);
        for parameter in &self.parameters {
            if parameter.integer && parameter.step < 0.5 {
                warnings.push(format!(
                    "{} is a whole number, and a step of {} is too small to change the agent: \
                     both players will mostly round to the same value. Use a step of 0.5 or more",
                    parameter.key, parameter.step
                ));
            }
        }
        warnings
    }

    fn names(&self) -> Vec<String> {
        self.parameters.iter().map(|parameter| parameter.key.clone()).collect()
    }

    fn starting_values(&self, _: &Setup) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.start).collect()
    }

    fn value_text(&self, index: usize, value: f64) -> String {
        self.parameters[index].value(value).to_string()
    }

    fn agent_at(&self, _: &Setup, base: &AgentSpec, values: &[f64]) -> Result<AgentSpec> {
        let mut agent = base.clone();
        for (parameter, &theta) in self.parameters.iter().zip(values) {
            agent = parameter.set(agent, theta);
        }
        Ok(agent)
    }

    fn learn(
        &self,
        session: &Session<'_>,
        state: &mut State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<PreparedAgent> {
        let gains = SpsaSchedule::new(self.pairs)
            .with_decay(self.stability, self.alpha, self.gamma)
            .map_err(Error::bad_input)?;
        let mut step = state.last().clone();
        if step.number > 0 {
            self.publish(session, state, checkpoints)?;
        }
        while step.number < self.pairs && checkpoints.wants_more(state) {
            self.play_batch(session, &gains, &mut step, &mut state.forfeits)?;
            let is_last = step.number == self.pairs;
            if is_last {
                self.round_off(&mut step.values);
            }
            if is_last || step.number.is_multiple_of(self.schedule().stride) {
                state.steps.push(step.clone());
                checkpoints.record(state)?;
                self.publish(session, state, checkpoints)?;
            }
        }
        prepare_at(self, session.setup, &session.agents.of_match, &state.last().values)
    }

    fn opponent(&self, session: &Session<'_>, _: usize) -> Result<PreparedAgent> {
        let start = self.starting_values(session.setup);
        prepare_at(self, session.setup, &session.agents.of_match, &start)
    }

    fn result_text(&self, outcome: &Outcome<'_>, learner: &PreparedAgent) -> Result<String> {
        let start = agent_file::starting_point(outcome, learner)?;
        let agent = self.agent_at(outcome.setup, &start, &outcome.step.values)?;
        let advice =
            "Tuned by `loa tune`. Paste it into an experiment, or load it with file = \"...\".";
        agent_file::text(advice, agent, outcome, learner)
    }

    /// A later release may have written the file again, with parameters that the kind has gained.
    fn holds_result(&self, outcome: &Outcome<'_>) -> Result<bool> {
        let file: BTreeMap<String, [AgentSpec; 1]> =
            loa_files::read_toml(&outcome.dir.join(AGENT_FILE)).map_err(Error::failed)?;
        let Some([found]) = file.get("agents") else { return Ok(false) };
        let due = self.agent_at(outcome.setup, &outcome.setup.agent, &outcome.step.values)?;
        let has = |(key, value): (&str, &Value)| {
            found.get(key).map(Value::to_string) == Some(value.to_string())
        };
        Ok(found.kind() == due.kind() && due.settings().all(has))
    }
}
