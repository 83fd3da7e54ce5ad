//! Training a network: rounds of self-play and gradient descent.

mod descent;
mod examples;
mod import;
mod settings;

use std::{ops::Range, path::PathBuf};

use loa_agents::{NETWORK, Network, PreparedAgent};
use loa_core::Game;
use loa_files::{Error, Result};
use loa_network::Dataset;
use loa_records::PositionRow;
use loa_runner::OpeningSource;

pub(crate) use self::settings::Train;
use crate::{
    agent_file::{self, AGENT_FILE},
    examples::{ExampleSet, is_in_share},
    history::{ELO_COLUMNS, LOSS_COLUMNS, NETWORK_COLUMNS},
    method::{Method, Outcome, Schedule, Vocabulary},
    openings::HeldBack,
    progress::Costs,
    rounds::{self, Lesson, SelfPlayLearner, warning_on_openings},
    session::{Checkpoints, Pairing, Session},
    setup::{Closing, Imported, Setup, WEIGHTS},
    state::{State, Step},
};

const NETWORK_FILE: &str = "network.safetensors";
/// Each of the other layouts has at most this many openings, which then go round.
const OTHER_OPENINGS: u64 = 100_000;
/// Learning from one position takes about as long as searching this many nodes.
const NODES_IN_SAMPLE: f64 = 8.0;
/// The progress bar assumes this of an agent whose limit is not in nodes.
const UNKNOWN_NODES: u64 = 1000;

fn network_file(round: u64) -> String {
    format!("round-{round}.safetensors")
}

/// `learner` with this network, and with these nodes as its only limit.
fn with_network(
    learner: &PreparedAgent,
    network: &Network,
    nodes: Option<u64>,
) -> Result<PreparedAgent> {
    let mut spec = learner.spec().clone().with(NETWORK, network.clone());
    if let Some(nodes) = nodes {
        spec = spec.without("depth").without("movetime").without("tc").with("nodes", nodes as i64);
    }
    learner.with_spec(&spec).map_err(Error::bad_input)
}

impl Train {
    fn match_player(&self, session: &Session<'_>, network: &Network) -> Result<PreparedAgent> {
        let learner = &session.agents.learner;
        let learner =
            learner.with_spec(&self.in_matches(learner.spec())).map_err(Error::bad_input)?;
        with_network(&learner, network, self.match_nodes)
    }
}

impl Method for Train {
    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            noun: "training",
            step_column: "round",
            step_axis: "Round",
            values: "weights",
            result_file: NETWORK_FILE,
            text_file: AGENT_FILE,
            columns: &[LOSS_COLUMNS, ELO_COLUMNS, NETWORK_COLUMNS],
        }
    }

    fn schedule(&self) -> Schedule {
        let last_step = self.rounds.len() as u64;
        let openings = self.first_game(last_step + 1);
        Schedule { last_step, stride: 1, openings, round_games: self.round_games }
    }

    fn training_games(&self, step: u64) -> u64 {
        let played = self.rounds[..step as usize].iter().skip(self.data.is_some().into());
        played.map(|round| round.games).sum()
    }

    /// The unit is one node at each move of a game.
    fn costs(&self, step: u64) -> Costs {
        let (round, window) = (self.round(step), self.window(step));
        let games_learnt = self.first_game(window.end) - self.first_game(window.start);
        Costs {
            training_game: round.nodes.unwrap_or(UNKNOWN_NODES) as f64,
            learning: games_learnt as f64 * round.passes * NODES_IN_SAMPLE,
            match_game: self.match_nodes.unwrap_or(UNKNOWN_NODES) as f64,
        }
    }

    fn learning_in_nodes(&self, step: &Step) -> f64 {
        step.positions.unwrap_or(0) as f64 * self.round(step.number).passes * NODES_IN_SAMPLE
    }

    fn check(&self) -> Result<()> {
        self.check_ranges()
    }

    fn warnings(&self, _: &Setup, _: &PreparedAgent, openings: u64) -> Vec<String> {
        warning_on_openings(self, openings).into_iter().collect()
    }

    fn make_comparable(&mut self, setup: &Setup, steps: u64) {
        self.rounds.truncate(steps as usize);
        self.cut_at_sampled_moves = Some(self.target_rules(setup).cut_at_sampled_moves);
    }

    fn imported(&self) -> Option<&Imported> {
        self.data.as_ref()
    }

    fn import(&mut self, files: &[PathBuf], setup: &Setup, mut held: HeldBack) -> Result<Vec<u8>> {
        let bytes = Dataset::encode(&import::read_positions(files, self, setup, &mut held)?);
        self.data = Some(held.into_record_of(&bytes));
        Ok(bytes)
    }

    fn learn(
        &self,
        session: &Session<'_>,
        state: &mut State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<PreparedAgent> {
        let network = rounds::run(self, session, state, checkpoints)?;
        self.match_player(session, &network)
    }

    fn opponents(&self, _: &Closing) -> Vec<String> {
        vec![self.opponent.clone()]
    }

    fn opponent(&self, session: &Session<'_>, _: usize) -> Result<PreparedAgent> {
        Ok(session.agents.of_match.clone())
    }

    fn result_text(&self, outcome: &Outcome<'_>, learner: &PreparedAgent) -> Result<String> {
        let start = agent_file::starting_point(outcome, learner)?;
        let agent =
            self.in_matches(&start).without(WEIGHTS).without("nodes").with(NETWORK, NETWORK_FILE);
        let advice =
            "Trained by `loa train`. Load it with file = \"...\"; its network is beside it.";
        agent_file::text(advice, agent, outcome, learner)
    }

    fn holds_result(&self, outcome: &Outcome<'_>) -> Result<bool> {
        let found = Network::load(NETWORK_FILE, outcome.dir).map_err(Error::failed)?;
        Ok(outcome.step.network.as_deref() == Some(found.sha256()))
    }
}

impl SelfPlayLearner for Train {
    type Model = Network;
    type Set = Dataset;

    fn games(&self, round: u64) -> Range<u64> {
        self.first_game(round)..self.first_game(round + 1)
    }

    fn window(&self, round: u64) -> Range<u64> {
        rounds::window(round, self.round(round).window)
    }

    /// The last round's window stays, for an extension.
    fn first_needed_after(&self, done: u64) -> u64 {
        let last = self.rounds.len() as u64;
        ((done + 1).min(last)..=last).map(|round| self.window(round).start).min().unwrap_or(1)
    }

    fn model_after(
        &self,
        session: &Session<'_>,
        step: &Step,
        checkpoints: &dyn Checkpoints,
    ) -> Result<Network> {
        if step.number == 0 {
            return Ok(descent::starting_network(self, session));
        }
        let own_file = network_file(step.number);
        for name in [&own_file, NETWORK_FILE] {
            let Some(bytes) = checkpoints.kept(name) else { continue };
            let Ok(network) = loa_network::Network::from_bytes(bytes) else { continue };
            if step.network.as_deref() == Some(network.sha256()) {
                return Ok(network.into());
            }
        }
        Err(Error::bad_input(format!("{own_file} is missing or damaged")).in_earlier_results())
    }

    fn self_player(
        &self,
        session: &Session<'_>,
        round: u64,
        network: &Network,
    ) -> Result<PreparedAgent> {
        let round = self.round(round);
        Ok(with_network(&session.agents.learner, network, round.nodes)?
            .with_random_moves(round.random_moves))
    }

    /// The other layouts take turns in their share of the games.
    fn openings(&self, session: &Session<'_>) -> Result<impl Fn(u64) -> Game + Sync> {
        let setup = session.setup;
        // A book is for the main layout alone, so the others start with random plies.
        let source = match setup.openings {
            OpeningSource::Plies(plies) => OpeningSource::Plies(plies),
            _ => OpeningSource::default(),
        };
        let mut others = Vec::new();
        for (index, layout) in (0..).zip(&self.other_layouts) {
            let seed = setup.seed_for("layout", index);
            others.push(source.openings(layout.0, setup.rules, seed, OTHER_OPENINGS)?);
        }
        Ok(move |number| {
            if others.is_empty() || !is_in_share(number, self.other_share) {
                return session.openings.training(number);
            }
            let earlier = (number as f64 * self.other_share) as u64;
            let layouts = others.len() as u64;
            others[(earlier % layouts) as usize].game(earlier / layouts)
        })
    }

    fn examples(&self, session: &Session<'_>, game: &[PositionRow]) -> Dataset {
        examples::dataset_of(game, &self.target_rules(session.setup))
    }

    /// It is drawn by lot, since an even spread could fall in step with the other layouts' share.
    fn is_held_out(&self, session: &Session<'_>, game: u64) -> bool {
        let lot = session.setup.seed_for("validation", session.openings.training_index(game));
        f64::from(lot as u32) < self.validation * f64::from(u32::MAX)
    }

    fn improve(
        &self,
        session: &Session<'_>,
        network: &Network,
        lesson: &Lesson<'_, Dataset>,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<(Network, Step)> {
        let cost = self.costs(lesson.round).learning;
        let (network, step) = descent::descend(self, session, network, lesson, cost)?;
        checkpoints.keep(&network_file(lesson.round), network.file().bytes())?;
        Ok((network, step))
    }

    fn round_pairing(&self, session: &Session<'_>, network: &Network) -> Result<Pairing> {
        let result = self.match_player(session, network)?;
        Ok(Pairing { result, opponent: self.opponent(session, 0)? })
    }

    fn publish(&self, network: &Network, checkpoints: &mut dyn Checkpoints) -> Result<()> {
        checkpoints.keep(NETWORK_FILE, network.file().bytes())
    }
}
