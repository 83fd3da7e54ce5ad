//! Where more games would narrow a tournament's ratings most.
//!
//! Stored schedules are worked out again from their results, so this must never change. That is why
//! it has a fit of its own, and does not use the ratings that reports show.

use nalgebra::{DMatrix, DVector};

/// A round is handed out in at most this many parts.
const MOST_PARTS: u64 = 256;
const FIT_STEPS: usize = 200;
/// A clean sweep of this many games halves what more of them are thought to be worth. Its gap may
/// be too wide ever to measure, and its variance, which then never falls, would draw every game.
const SWEEP_PATIENCE: f64 = 16.0;

/// Two players, the games between them, and the first's points.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    /// Numbered from 0.
    pub players: [usize; 2],
    /// The games so far.
    pub games: f64,
    /// The first player's points in them.
    pub points: f64,
}

/// How many of `pairs` more pairs of games each encounter should get. Every two players need one.
///
/// It is a greedy A-optimal design: each part goes where it most lowers the sum of the ratings'
/// variances under the Bradley–Terry model.
pub fn allocate(players: usize, encounters: &[Encounter], pairs: u64) -> Vec<u64> {
    // Each player has about one drawn game in all, so that a clean sweep has finite ratings.
    let prior = 1.0 / players as f64;
    let strengths = fit(players, encounters, prior);
    let information = |&Encounter { players: [a, b], .. }: &Encounter| {
        let chance = strengths[a] / (strengths[a] + strengths[b]);
        chance * (1.0 - chance)
    };
    // The constant pins the mean, and leaves every difference as it is.
    let mut fisher = DMatrix::from_element(players, players, 1.0);
    for encounter in encounters {
        let ([a, b], weight) =
            (encounter.players, (encounter.games + prior) * information(encounter));
        for (cell, sign) in [((a, a), 1.0), ((b, b), 1.0), ((a, b), -1.0), ((b, a), -1.0)] {
            fisher[cell] += sign * weight;
        }
    }
    let mut covariance =
        fisher.try_inverse().unwrap_or_else(|| DMatrix::identity(players, players));
    let mut square = &covariance * &covariance;
    let (mut shares, parts) = (vec![0; encounters.len()], pairs.min(MOST_PARTS));
    for part in 0..parts {
        let size = (part + 1) * pairs / parts - part * pairs / parts;
        let along = |matrix: &DMatrix<f64>, [a, b]: [usize; 2]| {
            matrix[(a, a)] + matrix[(b, b)] - 2.0 * matrix[(a, b)]
        };
        // By Sherman and Morrison, the games take this times uu' from the covariance.
        let factor = |encounter: &Encounter| {
            let weight = 2.0 * size as f64 * information(encounter);
            weight / (1.0 + weight * along(&covariance, encounter.players))
        };
        let hope = |&Encounter { games, points, .. }: &Encounter| {
            let is_sweep = points == 0.0 || points == games;
            let doubt = if is_sweep { games / SWEEP_PATIENCE } else { 0.0 };
            1.0 / (1.0 + doubt * doubt)
        };
        let gain = |it| hope(it) * factor(it) * along(&square, it.players);
        let gains = encounters.iter().map(gain).enumerate();
        let Some((best, _)) = gains.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        shares[best] += size;
        let ([a, b], k) = (encounters[best].players, factor(&encounters[best]));
        let [u, v]: [DVector<f64>; 2] =
            [&covariance, &square].map(|it| it.column(a) - it.column(b));
        covariance.ger(-k, &u, &u, 1.0);
        square.ger(-k, &u, &v, 1.0);
        square.ger(k, &(k * u.dot(&u) * &u - &v), &u, 1.0);
    }
    shares
}

/// Zermelo's iteration, in Newman's faster form.
fn fit(players: usize, encounters: &[Encounter], prior: f64) -> Vec<f64> {
    let mut opponents = vec![Vec::new(); players];
    for &Encounter { players: [a, b], games, points } in encounters {
        let [won, lost] = [points, games - points].map(|count| count + prior / 2.0);
        opponents[a].push((b, won, lost));
        opponents[b].push((a, lost, won));
    }
    let mut strengths = vec![1.0; players];
    for player in (0..FIT_STEPS).flat_map(|_| 0..players) {
        let (mut above, mut below) = (0.0, 0.0);
        for &(other, won, lost) in &opponents[player] {
            let total = strengths[player] + strengths[other];
            (above, below) = (above + won * strengths[other] / total, below + lost / total);
        }
        strengths[player] = above / below;
    }
    strengths
}

#[cfg(test)]
mod tests {
    use super::*;

    fn round_robin(players: usize, score: impl Fn(usize, usize) -> f64) -> Vec<Encounter> {
        let pairings = (0..players).flat_map(|a| (a + 1..players).map(move |b| [a, b]));
        pairings
            .map(|[a, b]| Encounter { players: [a, b], games: 100.0, points: 100.0 * score(a, b) })
            .collect()
    }

    #[test]
    fn a_player_who_never_scores_does_not_draw_the_games() {
        let mut encounters = round_robin(4, |_, b| if b == 3 { 1.0 } else { 0.5 });
        for _ in 0..30 {
            let shares = allocate(4, &encounters, 100);
            for (encounter, pairs) in encounters.iter_mut().zip(shares) {
                let growth = 1.0 + 2.0 * pairs as f64 / encounter.games;
                encounter.games = (encounter.games * growth).round();
                encounter.points = (encounter.points * growth).round();
            }
        }
        let hopeless = encounters.iter().filter(|it| it.players[1] == 3).map(|it| it.games);
        assert!(hopeless.sum::<f64>() < 0.5 * 6600.0);
    }

    #[test]
    fn equals_share_evenly_and_foregone_pairings_get_nothing() {
        assert_eq!(allocate(4, &round_robin(4, |_, _| 0.5), 60), [10; 6]);
        let ladder = round_robin(5, |a, b| crate::score_from_elo(300.0 * (b - a) as f64));
        let shares = allocate(5, &ladder, 1000);
        assert_eq!(shares.iter().sum::<u64>(), 1000);
        for (Encounter { players: [a, b], .. }, share) in ladder.iter().zip(shares) {
            assert!(
                if b - a == 1 { share > 100 } else { b - a == 2 || share == 0 },
                "{a} {b} {share}"
            );
        }
    }
}
