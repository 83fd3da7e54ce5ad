//! Simultaneous perturbation stochastic approximation, by paired games.

use std::ops::ControlFlow;

use loa_agents::Rng;
use loa_core::Color;
use loa_runner::{Cancel, Error, Referee};
use loa_stats::SpsaSchedule;
use rand::{Rng as _, SeedableRng};

use crate::{
    Result,
    plan::{Parameter, Spsa},
    session::{Checkpoints, Session},
    state::{Forfeit, State},
};

/// What one pair of games says.
struct Update {
    changes: Vec<f64>,
    was_idle: bool,
    forfeits: Vec<Forfeit>,
}

impl Session<'_> {
    pub(crate) fn spsa(
        &self,
        spsa: &Spsa,
        state: &mut State,
        checkpoints: &mut dyn Checkpoints,
    ) -> Result<()> {
        let schedule =
            SpsaSchedule::new(spsa.pairs).with_decay(spsa.stability, spsa.alpha, spsa.gamma);
        let schedule = schedule.map_err(Error::bad_input)?;
        let mut step = state.last().clone();
        while step.number < spsa.pairs && checkpoints.wants_more(state) {
            // Every pair of a batch perturbs the same values, so that the pairs can run at once.
            let (theta, end) = (step.values.clone(), (step.number + spsa.batch).min(spsa.pairs));
            self.workers.in_order(
                step.number..end,
                |pair, cancel| self.play_pair(&spsa.parameters, &schedule, &theta, pair, cancel),
                |update| {
                    for ((value, change), parameter) in
                        step.values.iter_mut().zip(update.changes).zip(&spsa.parameters)
                    {
                        *value = (*value + change).clamp(parameter.min, parameter.max);
                    }
                    step.idle_pairs += u64::from(update.was_idle);
                    step.forfeits += update.forfeits.len() as u64;
                    state.forfeits.extend(update.forfeits);
                    self.count("SPSA", 2);
                    Ok(ControlFlow::Continue(()))
                },
            )?;
            step.number = end;
            if end == spsa.pairs {
                // The result is for people to read, and its last digits are noise.
                for (value, parameter) in step.values.iter_mut().zip(&spsa.parameters) {
                    *value = format!("{value:.3e}").parse().unwrap_or(*value);
                    *value = value.clamp(parameter.min, parameter.max);
                }
            }
            if end == spsa.pairs || end.is_multiple_of(self.plan.stride()) {
                state.steps.push(step.clone());
                checkpoints.record(state)?;
            }
        }
        Ok(())
    }

    fn play_pair(
        &self,
        parameters: &[Parameter],
        schedule: &SpsaSchedule,
        theta: &[f64],
        pair: u64,
        cancel: &Cancel,
    ) -> Result<Update> {
        let mut rng = Rng::seed_from_u64(self.seed("flips", pair));
        let mut draw = |parameter: &Parameter| {
            (
                if rng.random() { 1.0 } else { -1.0 },
                schedule.step(pair, parameter.step, parameter.rate),
            )
        };
        let draws: Vec<_> = parameters.iter().map(&mut draw).collect();
        let perturbed = |sign: f64| {
            let values: Vec<f64> = theta
                .iter()
                .zip(&draws)
                .map(|(value, (flip, gains))| value + sign * flip * gains.c())
                .collect();
            self.agent_at(&self.player, &values)
        };
        let (plus, minus) = (perturbed(1.0)?, perturbed(-1.0)?);
        // One seed for both games, so that only the perturbation can make them differ.
        let play = |black, white| {
            Referee::new(black, white)
                .cancel_on(cancel)
                .play(self.openings.training(pair), self.seed("spsa", pair))
                .map_err(|error| error.within(format!("SPSA pair {pair}")))
        };
        let (first, second) = (play(&plus, &minus)?, play(&minus, &plus)?);
        let points = Color::Black.points(first.verdict().winner())
            + Color::White.points(second.verdict().winner());
        let wins_minus_losses = 2.0 * (points - 1.0);
        Ok(Update {
            changes: draws
                .iter()
                .map(|(flip, gains)| gains.change(*flip, wins_minus_losses))
                .collect(),
            was_idle: first.game().moves() == second.game().moves(),
            forfeits: [first, second].iter().filter_map(|game| Forfeit::of("SPSA", game)).collect(),
        })
    }
}
