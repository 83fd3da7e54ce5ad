//! Rounds of self-play and regression.

pub(crate) mod import;
mod regression;

use std::{collections::VecDeque, ops::ControlFlow};

use loa_agents::Weights;
use loa_runner::{Error, Referee};

use crate::{
    Result,
    plan::Fit,
    samples::{Sample, Samples, is_quiet, result_for},
    session::{Checkpoints, Session},
    state::{Forfeit, State, Step},
};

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
        let earlier = (done + 2).saturating_sub(fit.window).max(1)..=done;
        let mut window =
            earlier.map(|round| checkpoints.samples(round)).collect::<Result<VecDeque<_>>>()?;
        for round in done + 1..=fit.rounds {
            if !checkpoints.wants_more(state) {
                break;
            }
            let stage = format!("round {round} of {}", fit.rounds);
            if round == 1 && fit.data.is_some() {
                window.push_back(checkpoints.samples(round)?);
            } else {
                let samples = self.self_play(fit, round, state, &stage)?;
                checkpoints.keep_samples(round, &samples)?;
                window.push_back(samples);
            }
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

    fn self_play(&self, fit: &Fit, round: u64, state: &mut State, stage: &str) -> Result<Samples> {
        let player =
            self.agent_at(&self.player, &state.last().values)?.with_random_moves(fit.random_moves);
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
                        let result = result_for(position.turn(), played.verdict().winner());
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
                self.count(stage, 1);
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
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.workers.threads()).build();
        pool.map_err(Error::failed)?.install(|| {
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
