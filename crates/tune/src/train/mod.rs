//! Rounds of self-play and gradient descent.

mod effort;
mod examples;
pub(crate) mod file;
pub(crate) mod import;
pub(crate) mod plan;
mod selfplay;

use std::{collections::BTreeMap, ops::ControlFlow};

use loa_agents::{FromValue, NETWORK, Network, PreparedAgent};
use loa_core::Move;
use loa_network::{Dataset, Learner, Provenance, Schedule};
use loa_runner::Error;

use self::{effort::Effort, examples::Examples, plan::Train};
use crate::{
    Result,
    samples::digest,
    session::{Checkpoints, Session, positions_file},
    state::{State, Step},
};

pub(crate) const NETWORK_FILE: &str = "network.safetensors";

fn network_file(round: u64) -> String {
    format!("round-{round}.safetensors")
}

/// A search that has proved a result stops early, so its visits need not favour its move.
fn policy_of(visits: Vec<(Move, u32)>, best: Option<Move>, is_proven: bool) -> Vec<(Move, u32)> {
    if visits.is_empty() || is_proven { Vec::from_iter(best.map(|mv| (mv, 1))) } else { visits }
}

impl Session<'_> {
    /// Returns the agent that plays the closing match.
    ///
    /// Each round starts from the last one's integers, with a new optimiser. So a network's file
    /// is all the state that there is, and a resumed training gives the bytes of an unbroken one.
    pub(crate) fn train(
        &self,
        train: &Train,
        state: &mut State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<PreparedAgent> {
        let mut network = self.network_after(train, state, state.last().number, checkpoints)?;
        let (mut held, effort) = (BTreeMap::new(), Effort::new(self.plan, train));
        for round in state.last().number + 1..=self.plan.last_step() {
            if !checkpoints.wants_more(state) {
                return self.learner(&network, train.match_nodes);
            }
            let stage = format!("round {round} of {}", self.plan.last_step());
            held.retain(|&earlier, _| earlier >= train.first_needed_after(round - 1));
            for earlier in
                Vec::from_iter((train.window(round).start..round).filter(|n| !held.contains_key(n)))
            {
                held.insert(earlier, self.earlier_examples(train, state, earlier, checkpoints)?);
            }
            let mut games = 0.0;
            let (examples, new_positions) =
                self.new_examples(train, round, &network, checkpoints, || {
                    games += 1.0;
                    self.set_done(
                        effort.in_self_play(round, games / train.round(round).games as f64),
                    );
                    self.count(&stage, 1);
                })?;
            held.insert(round, examples);
            let window =
                Vec::from_iter(held.range(train.window(round)).map(|(_, examples)| examples));
            let mut step;
            (network, step) = self.learn(train, round, &network, &window, |share| {
                self.set_done(effort.in_learning(round, share));
                self.count(&format!("{stage}: learning"), 0);
            })?;
            step.new_positions = Some(new_positions);
            checkpoints.keep(&network_file(round), network.file().bytes())?;
            if train.round_games > 0 {
                let player = self.learner(&network, train.match_nodes)?;
                let (pairs, forfeits) =
                    self.play_match(&stage, &player, &self.closer, &self.openings.rounds)?;
                step.pairs = Some(pairs);
                state.forfeits.extend(forfeits);
            }
            state.steps.push(step);
            checkpoints.record(state)?;
        }
        self.set_done(effort.in_self_play(self.plan.last_step() + 1, 0.0));
        checkpoints.keep(NETWORK_FILE, network.file().bytes())?;
        self.learner(&network, train.match_nodes)
    }

    /// The agent with this network, and with these nodes as its only limit.
    fn learner(&self, network: &Network, nodes: Option<u64>) -> Result<PreparedAgent> {
        let mut spec = self.player.spec().clone().with(NETWORK, network.clone());
        if let Some(nodes) = nodes {
            spec =
                spec.without("depth").without("movetime").without("tc").with("nodes", nodes as i64);
        }
        self.player.with_spec(&spec).map_err(Error::bad_input)
    }

    /// The boards of its games, and those that the starting network knew.
    fn provenance(&self, train: &Train) -> Provenance {
        let others = train.other_layouts.iter().map(|layout| layout.0.size());
        let known = self.starting_network().map(|it| it.file().provenance().board_sizes.clone());
        let mut board_sizes = vec![self.plan.layout.size()];
        for size in others.chain(known.into_iter().flatten()) {
            board_sizes.extend(Some(size).filter(|size| !board_sizes.contains(size)));
        }
        Provenance { board_sizes, rules: self.plan.rules }
    }

    fn starting_network(&self) -> Option<Network> {
        self.player.spec().get(NETWORK).and_then(Network::from_value)
    }

    fn network_after(
        &self,
        train: &Train,
        state: &State,
        round: u64,
        checkpoints: &dyn Checkpoints,
    ) -> Result<Network> {
        if round == 0 {
            let random = || {
                Learner::random(train.width, self.seed("weights", 0))
                    .network(&self.provenance(train))
            };
            return Ok(self.starting_network().unwrap_or_else(|| random().into()));
        }
        let due = state.steps[round as usize].network.as_deref();
        let read = |name: &str| loa_network::Network::from_bytes(checkpoints.kept(name)?).ok();
        let name = network_file(round);
        let mut found = [&name, NETWORK_FILE].into_iter().filter_map(read);
        let lost =
            || Error::bad_input(format!("{name} is missing or damaged")).in_earlier_results();
        Ok(found.find(|network| Some(network.sha256()) == due).ok_or_else(lost)?.into())
    }

    /// A round's positions, imported or played, with their digest.
    fn new_examples(
        &self,
        train: &Train,
        round: u64,
        network: &Network,
        checkpoints: &mut dyn Checkpoints,
        count: impl FnMut() + Send,
    ) -> Result<(Examples, String)> {
        if let Some(imported) = train.data.as_ref().filter(|_| round == 1) {
            let examples = Examples::from_bytes(&checkpoints.imported()?);
            let examples =
                examples.ok_or_else(|| Error::bad_input("the imported positions are damaged"))?;
            return Ok((examples, imported.sha256.clone()));
        }
        let examples = self.play_round(train, round, network, count)?;
        let bytes = examples.to_bytes();
        checkpoints.keep(&positions_file(round), &bytes)?;
        Ok((examples, digest(&bytes)))
    }

    /// From the folder, or played again if they have been deleted or damaged.
    fn earlier_examples(
        &self,
        train: &Train,
        state: &State,
        round: u64,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<Examples> {
        let due = &state.steps[round as usize].new_positions;
        let kept =
            checkpoints.kept(&positions_file(round)).filter(|bytes| Some(digest(bytes)) == *due);
        if let Some(examples) = kept.and_then(|bytes| Examples::from_bytes(&bytes)) {
            return Ok(examples);
        }
        let network = self.network_after(train, state, round - 1, checkpoints)?;
        let stage = format!("playing round {round} again");
        Ok(self.new_examples(train, round, &network, checkpoints, || self.count(&stage, 0))?.0)
    }

    /// Trains `network` on the window, and tells `report` what share of that is done.
    fn learn(
        &self,
        train: &Train,
        round: u64,
        network: &Network,
        window: &[&Examples],
        report: impl Fn(f64) + Sync,
    ) -> Result<(Network, Step)> {
        let (settings, data) =
            (train.round(round), Vec::from_iter(window.iter().map(|it| &it.training)));
        let positions: usize = data.iter().map(|set| set.len()).sum();
        if positions == 0 {
            return Err(Error::bad_input(
                "the games end too soon to give any position to learn from",
            ));
        }
        let schedule = Schedule {
            steps: (settings.passes * positions as f64 / settings.batch as f64).ceil() as usize,
            batch: settings.batch as usize,
            rate: settings.rate as f32,
            decay: train.weight_decay as f32,
            policy_weight: train.policy_weight as f32,
            seed: self.seed("order", round),
        };
        let mut held_out = Dataset::default();
        window.iter().for_each(|examples| held_out.append(&examples.validation));
        let work = |(), cancel: &loa_runner::Cancel| {
            let (mut learner, mut steps) = (Learner::new(network.file()), 0.0);
            self.in_pool(|| {
                let training = learner.train(&data, &schedule, || {
                    steps += 1.0;
                    report(steps / schedule.steps as f64);
                    if cancel.is_set() { Err(Error::interrupted()) } else { Ok(()) }
                })?;
                let network = learner.network(&self.provenance(train));
                Ok((training, Learner::losses(&network, &held_out), network))
            })
        };
        // As a job, so that the stop flag reaches it.
        let mut learnt = None;
        self.workers.in_order(std::iter::once(()), work, |done| {
            learnt = Some(done);
            Ok(ControlFlow::Break(()))
        })?;
        let (training, validation, network) = learnt.ok_or_else(Error::interrupted)?;
        let step = Step {
            number: round,
            positions: Some(positions as u64),
            training_loss: training.value(),
            validation_loss: validation.value(),
            training_policy_loss: training.policy(),
            validation_policy_loss: validation.policy(),
            network: Some(network.sha256().to_owned()),
            ..Step::default()
        };
        Ok((network.into(), step))
    }
}
