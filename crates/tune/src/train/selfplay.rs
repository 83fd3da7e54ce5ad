//! A round's games.

use std::ops::ControlFlow;

use loa_agents::{Choice, Network, Score};
use loa_core::Game;
use loa_runner::{OpeningSource, Openings, Referee};

use super::{
    examples::{Examples, Ply},
    plan::Train,
    policy_of,
};
use crate::{Result, samples::is_in_share, session::Session};

/// Each of the other layouts has at most this many openings, which then go round.
const OTHER_OPENINGS: u64 = 100_000;

impl Session<'_> {
    /// `network` plays both sides. `count` is told of each game.
    pub(super) fn play_round(
        &self,
        train: &Train,
        round: u64,
        network: &Network,
        mut count: impl FnMut() + Send,
    ) -> Result<Examples> {
        let player = self
            .learner(network, train.round(round).nodes)?
            .with_random_moves(train.round(round).random_moves);
        let (others, mut examples) = (self.other_openings(train)?, Examples::default());
        self.workers.in_order(
            train.first_game(round)..train.first_game(round + 1),
            |number, cancel| {
                let (opening, mut plies) = (self.opening(train, &others, number), Vec::new());
                let played = Referee::new(&player, &player)
                    .cancel_on(cancel)
                    .play_observed(opening, self.seed("self-play", number), |game, choice| {
                        plies.push(ply_of(game, choice));
                    })
                    .map_err(|error| error.within(format!("self-play game {number}")))?;
                let result = (!played.game().turn()).points(played.verdict().winner());
                Ok((number, train.examples(&plies, Some(result))))
            },
            |(number, game)| {
                // Drawn, since an even spread could fall in step with the other layouts' share.
                let lot = self.seed("validation", self.openings.training_index(number)) as u32;
                examples.add_game(&game, f64::from(lot) < train.validation * f64::from(u32::MAX));
                count();
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(examples)
    }

    /// A book is for the main layout alone, so the others start with random plies.
    fn other_openings(&self, train: &Train) -> Result<Vec<Openings>> {
        let source = match self.plan.openings {
            OpeningSource::Plies(plies) => OpeningSource::Plies(plies),
            _ => OpeningSource::default(),
        };
        let openings = |(number, layout): (u64, &super::plan::Layout)| {
            source.openings(layout.0, self.plan.rules, self.seed("layout", number), OTHER_OPENINGS)
        };
        (0..).zip(&train.other_layouts).map(openings).collect()
    }

    fn opening(&self, train: &Train, others: &[Openings], number: u64) -> Game {
        if others.is_empty() || !is_in_share(number, train.other_share) {
            return self.openings.training(number);
        }
        let (earlier, layouts) = ((number as f64 * train.other_share) as u64, others.len() as u64);
        others[(earlier % layouts) as usize].game(earlier / layouts)
    }
}

fn ply_of(game: &Game, choice: &Choice) -> Ply {
    let score = choice.score.filter(|_| !choice.is_score_stale);
    let is_proven = score.is_some_and(|score| !matches!(score, Score::Points(_)));
    let best = Some(choice.mv).filter(|_| !choice.is_exploratory && score.is_some());
    Ply {
        position: *game.position(),
        score: score.map(Score::expected),
        leads_on: !choice.is_exploratory,
        policy: policy_of(choice.visits.clone(), best, is_proven),
    }
}
