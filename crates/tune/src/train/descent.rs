//! One round's gradient descent.

use std::ops::ControlFlow;

use loa_agents::Network;
use loa_files::{Error, Result};
use loa_network::{Dataset, Learner, Provenance, Schedule};
use loa_runner::Cancel;

use super::settings::{Train, network_of};
use crate::{progress::Work, rounds::Lesson, session::Session, state::Step};

/// The network that a training starts from: its agent's, or else random weights.
pub(super) fn starting_network(train: &Train, session: &Session<'_>) -> Network {
    network_of(&session.agents.learner).unwrap_or_else(|| {
        let seed = session.setup.seed_for("weights", 0);
        let learner = Learner::random(train.architecture, train.width, seed);
        learner.network(&provenance(train, session)).into()
    })
}

/// Trains `network` on the lesson, which counts as progress of this `cost`.
///
/// Each round starts from the last one's integers, with a new optimiser. So a network's file is all
/// the state that there is, and a resumed training gives the bytes of an unbroken one.
pub(super) fn descend(
    train: &Train,
    session: &Session<'_>,
    network: &Network,
    lesson: &Lesson<'_, Dataset>,
    cost: f64,
) -> Result<(Network, Step)> {
    let round = train.round(lesson.round);
    let data = Vec::from_iter(lesson.window.iter().map(|examples| &examples.training));
    let positions: usize = data.iter().map(|set| set.len()).sum();
    let schedule = Schedule {
        steps: (round.passes * positions as f64 / round.batch as f64).ceil() as usize,
        batch: round.batch as usize,
        rate: round.rate as f32,
        decay: train.weight_decay as f32,
        policy_weight: train.policy_weight as f32,
        seed: session.setup.seed_for("order", lesson.round),
    };
    let mut held_out = Dataset::default();
    lesson.window.iter().for_each(|examples| held_out.append(&examples.validation));
    let stage = format!("{}: learning", lesson.stage);

    until_stopped(session, |cancel| {
        let mut learner = Learner::new(network.file());
        let training = learner.train(&data, &schedule, || {
            session.meter.advance(&stage, Work { games: 0, cost: cost / schedule.steps as f64 });
            if cancel.is_set() { Err(Error::interrupted()) } else { Ok(()) }
        })?;
        let network = learner.network(&provenance(train, session));
        let validation = Learner::losses(&network, &held_out);
        let step = Step {
            positions: Some(positions as u64),
            training_loss: training.value(),
            validation_loss: validation.value(),
            training_policy_loss: training.policy(),
            validation_policy_loss: validation.policy(),
            network: Some(network.sha256().to_owned()),
            new_positions: Some(lesson.digest.to_owned()),
            ..Step::default()
        };
        Ok((network.into(), step))
    })
}

/// Runs `work` on all threads, as a job of the workers so that their stop flag reaches it.
fn until_stopped<T: Send>(
    session: &Session<'_>,
    work: impl Fn(&Cancel) -> Result<T> + Sync,
) -> Result<T> {
    let mut result = None;
    session.workers.in_order(
        std::iter::once(()),
        |(), cancel| session.in_pool(|| work(cancel)),
        |done| {
            result = Some(done);
            Ok(ControlFlow::Break(()))
        },
    )?;
    result.ok_or_else(Error::interrupted)
}

/// The boards of the training's games, and those that the starting network knew.
fn provenance(train: &Train, session: &Session<'_>) -> Provenance {
    let mut sizes = vec![session.setup.layout.size()];
    sizes.extend(train.other_layouts.iter().map(|layout| layout.0.size()));
    if let Some(start) = network_of(&session.agents.learner) {
        sizes.extend(&start.file().provenance().board_sizes);
    }
    let mut board_sizes = Vec::new();
    for size in sizes {
        if !board_sizes.contains(&size) {
            board_sizes.push(size);
        }
    }
    Provenance { board_sizes, rules: session.setup.rules }
}
