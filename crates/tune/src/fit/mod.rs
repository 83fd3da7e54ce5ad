//! Rounds of self-play and regression.

pub(crate) mod import;
mod regression;

use std::{collections::VecDeque, ops::ControlFlow};

use loa_agents::Weights;
use loa_runner::{Error, Referee};

use crate::{
    Result,
    plan::Fit,
    samples::{Sample, Samples, is_quiet},
    session::{Checkpoints, Session, positions_file},
    state::{Forfeit, State, Step},
};

fn read_samples(bytes: &[u8], name: &str) -> Result<Samples> {
    let damaged =
        || Error::bad_input(format!("cannot read {name}: it is damaged")).in_earlier_results();
    Samples::from_bytes(bytes).ok_or_else(damaged)
}

impl Session<'_> {
    pub(crate) fn fit(
        &self,
        fit: &Fit,
        state: &mut State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<()> {
        let done = state.last().number;
        if done >= fit.rounds {
            return Ok(());
        }
        let mut window = VecDeque::new();
        for round in (done + 2).saturating_sub(fit.window).max(1)..=done {
            // A finished fit keeps no positions, so one that is extended plays them again.
            window.push_back(match checkpoints.kept(&positions_file(round)) {
                Some(bytes) => read_samples(&bytes, &positions_file(round))?,
                None => self.samples_of(fit, round, &mut state.clone(), checkpoints)?,
            });
        }
        for round in done + 1..=fit.rounds {
            if !checkpoints.wants_more(state) {
                break;
            }
            let stage = format!("round {round} of {}", fit.rounds);
            window.push_back(self.samples_of(fit, round, state, checkpoints)?);
            window.drain(..window.len().saturating_sub(fit.window as usize));
            self.count(&format!("{stage}: fitting"), 0);
            let mut step = self.regress(fit, state.last(), &window)?;
            if fit.round_games > 0 {
                let baseline = self.plan.closing.baselines.first().map(|first| &first.weights);
                let (player, reference) = (
                    self.agent_at(&self.player, &step.values)?,
                    self.opponent(&self.player, baseline)?,
                );
                let (pairs, forfeits) =
                    self.play_match(&stage, &player, &reference, &self.openings.rounds)?;
                step.pairs = Some(pairs);
                state.forfeits.extend(forfeits);
            }
            state.steps.push(step);
            checkpoints.record(state)?;
        }
        Ok(())
    }

    fn samples_of(
        &self,
        fit: &Fit,
        round: u64,
        state: &mut State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<Samples> {
        if round == 1 && fit.data.is_some() {
            return read_samples(&checkpoints.imported()?, "the imported positions");
        }
        let samples =
            self.self_play(fit, round, state, &format!("round {round} of {}", fit.rounds))?;
        checkpoints.keep(&positions_file(round), &samples.to_bytes())?;
        Ok(samples)
    }

    fn self_play(&self, fit: &Fit, round: u64, state: &mut State, stage: &str) -> Result<Samples> {
        let (values, is_new) =
            (&state.steps[round as usize - 1].values, round > state.last().number);
        let player = self.agent_at(&self.player, values)?.with_random_moves(fit.random_moves);
        let mut samples = Samples::default();
        self.workers.in_order(
            (round - 1) * fit.games..round * fit.games,
            |number, cancel| {
                let mut seen = Vec::new();
                let played = Referee::new(&player, &player)
                    .cancel_on(cancel)
                    .play_observed(
                        self.openings.training(number),
                        self.seed("self-play", number),
                        |game, choice| {
                            if is_quiet(game.position(), game.rules()) {
                                seen.push((
                                    *game.position(),
                                    choice.score.filter(|_| !choice.is_score_stale),
                                ));
                            }
                        },
                    )
                    .map_err(|error| error.within(format!("self-play game {number}")))?;
                let label =
                    |(position, score): &(loa_core::Position, Option<loa_agents::Score>)| {
                        let result = position.turn().points(played.verdict().winner());
                        let searched = score.map_or(result, |score| score.expected());
                        Sample::new(position, result + fit.blend * (searched - result))
                    };
                // A forfeit says nothing about the positions before it.
                let forfeit = Forfeit::of(stage, &played);
                Ok((
                    number,
                    seen.iter().filter(|_| forfeit.is_none()).map(label).collect(),
                    forfeit,
                ))
            },
            |(number, positions, forfeit)| {
                state.forfeits.extend(forfeit);
                samples.add_game(self.openings.training_index(number), fit.validation, positions);
                self.count(stage, is_new.into());
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(samples)
    }

    fn regress(&self, fit: &Fit, last: &Step, window: &VecDeque<Samples>) -> Result<Step> {
        let training: Vec<_> = window.iter().flat_map(|round| &round.training).copied().collect();
        let validation: Vec<_> =
            window.iter().flat_map(|round| &round.validation).copied().collect();
        if training.is_empty() {
            return Err(Error::bad_input("the games end too soon to give any position to fit"));
        }
        let start = self.plan.weights_at(&last.values)?;
        let is_frozen = |name: &&str| !fit.free.iter().any(|free| free == name);
        let frozen: Vec<String> = Weights::names().filter(is_frozen).map(String::from).collect();
        self.in_pool(|| {
            let weights = regression::fit(&start, &frozen, fit.regularisation, &training);
            Ok(Step {
                number: last.number + 1,
                values: fit.free.iter().map(|name| weights.get(name).unwrap_or(0.0)).collect(),
                positions: Some(training.len() as u64),
                training_loss: regression::loss(&weights, &training),
                validation_loss: regression::loss(&weights, &validation),
                ..Step::default()
            })
        })
    }
}
