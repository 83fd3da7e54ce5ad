//! Joint Bradley–Terry ratings.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use crate::{Elo, Tally, Z95};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// Observations of the greatest possible variance that each player's pairings share, so that a
/// short run of like results does not pass for precision.
const PRIOR_WEIGHT: f64 = 2.0;

/// Ratings on the 400-point scale, fitted to all pairings at once. Players are numbered from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    elos: Vec<Elo>,
    groups: Vec<Vec<usize>>,
    used_virtual_draws: bool,
}

impl Ratings {
    /// Fits `players` ratings to `(player, opponent, the player's results)`. Repeats are left out.
    ///
    /// Each group of players that are linked by games averages zero, but for the group of
    /// `anchor`, in which that player is zero.
    ///
    /// # Panics
    /// If a player or opponent is not below `players`.
    pub fn fit(
        players: usize,
        results: impl IntoIterator<Item = (usize, usize, Tally)>,
        anchor: Option<usize>,
    ) -> Self {
        let mut pairings = BTreeMap::<_, Tally>::new();
        for (a, b, tally) in results {
            if a != b && tally.distinct_games() > 0 {
                *pairings.entry((a.min(b), a.max(b))).or_default() +=
                    if a < b { tally } else { tally.reversed() };
            }
        }
        let met = reachable(players, pairings.keys().flat_map(|&(a, b)| [(a, b), (b, a)]));
        let groups: Vec<Vec<usize>> = (0..players)
            .filter(|&first| !met[first][..first].contains(&true))
            .map(|first| (first..players).filter(|&other| met[first][other]).collect())
            .collect();

        let mut elos = vec![Elo { value: 0.0, low: None, high: None }; players];
        let mut used_virtual_draws = false;
        for members in groups.iter().filter(|members| members.len() > 1) {
            let local = |player| members.binary_search(&player).ok();
            let inside =
                pairings.iter().filter_map(|(&(a, b), &t)| Some((local(a)?, local(b)?, t)));
            let group = Group::new(members.len(), inside);
            used_virtual_draws |= group.edges.iter().any(|edge| edge.virtual_draws > 0.0);
            for (&player, elo) in members.iter().zip(group.elos(anchor.and_then(local))) {
                elos[player] = elo;
            }
        }
        Self { elos, groups, used_virtual_draws }
    }

    /// Each player's rating. One who won every game has no upper bound, and likewise below.
    pub fn elos(&self) -> &[Elo] {
        &self.elos
    }

    /// The groups of players that games link. Ratings compare only within a group.
    pub fn groups(&self) -> &[Vec<usize>] {
        &self.groups
    }

    /// Whether some players took every point from the rest, so that maximum likelihood was
    /// infinite. The pairings across each such gap then share one virtual draw.
    pub fn used_virtual_draws(&self) -> bool {
        self.used_virtual_draws
    }
}

/// `result[a][b]`: whether arrows lead from `a` to `b`.
fn reachable(players: usize, arrows: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<bool>> {
    let mut next = vec![Vec::new(); players];
    arrows.for_each(|(from, to)| next[from].push(to));
    let from = |start: usize| {
        let mut seen = vec![false; players];
        seen[start] = true;
        let mut stack = vec![start];
        while let Some(player) = stack.pop() {
            let unseen = |&&to: &&usize| !std::mem::replace(&mut seen[to], true);
            stack.extend(next[player].iter().filter(unseen));
        }
        seen
    };
    (0..players).map(from).collect()
}

/// A pairing, from `a`'s side.
struct Edge {
    a: usize,
    b: usize,
    tally: Tally,
    virtual_draws: f64,
}

impl Edge {
    fn games(&self) -> f64 {
        self.tally.distinct_games() as f64 + self.virtual_draws
    }

    fn points(&self) -> f64 {
        self.tally.distinct_points() + self.virtual_draws / 2.0
    }

    fn expected(&self, logits: &DVector<f64>) -> f64 {
        1.0 / (1.0 + libm::exp(logits[self.b] - logits[self.a]))
    }

    fn information(&self, logits: &DVector<f64>) -> f64 {
        let expected = self.expected(logits);
        self.games() * expected * (1.0 - expected)
    }

    fn loss(&self, logits: &DVector<f64>) -> f64 {
        let lead = logits[self.a] - logits[self.b];
        let softplus = lead.max(0.0) + libm::log1p(libm::exp(-lead.abs()));
        self.games() * softplus - self.points() * lead
    }

    /// The variance of `points`, from the spread of whole pairs about the fitted score.
    fn variance(&self, logits: &DVector<f64>, prior_weight: f64) -> f64 {
        let Some(sample) = self.tally.sample() else { return 0.0 };
        let (expected, units) = (self.expected(logits), sample.size());
        if self.virtual_draws > 0.0 {
            // With no upsets there is no spread to measure. This is the variance that takes the
            // bound from the virtual half point out to Wilson's, of z² upset observations.
            let upsets = Z95 * Z95 * self.tally.distinct_games() as f64 / units;
            let error = libm::log(upsets / 0.5) / Z95;
            return 0.5 * error * error * self.games() * expected.min(1.0 - expected);
        }
        let greatest = expected * (1.0 - expected);
        let seen = sample.average(|score| (score - expected) * (score - expected));
        // Near a perfect score the spread rests on a few upsets, and may show none at all.
        let trust = units * (4.0 * greatest);
        let spread = (trust * seen + prior_weight * greatest) / (trust + prior_weight);
        self.games() * self.games() * spread / units
    }
}

/// Players that games link.
struct Group {
    size: usize,
    edges: Vec<Edge>,
    /// Whether a chain of players, each taking points from the next, leads from one to another.
    scored_on: Vec<Vec<bool>>,
}

impl Group {
    fn new(size: usize, pairings: impl Iterator<Item = (usize, usize, Tally)>) -> Self {
        let mut edges: Vec<_> =
            pairings.map(|(a, b, tally)| Edge { a, b, tally, virtual_draws: 0.0 }).collect();
        let arrows = edges.iter().flat_map(|edge| {
            let forward = (edge.points() > 0.0).then_some((edge.a, edge.b));
            forward.into_iter().chain((edge.points() < edge.games()).then_some((edge.b, edge.a)))
        });
        let scored_on = reachable(size, arrows);
        // Players who all lead to each other form a tier, which its first member stands for.
        let tier = |a: usize| (0..size).find(|&b| scored_on[a][b] && scored_on[b][a]);
        let tiers: Vec<_> = (0..size).map(tier).collect();
        let mut gaps = BTreeMap::<_, Vec<&mut Edge>>::new();
        for edge in edges.iter_mut().filter(|edge| tiers[edge.a] != tiers[edge.b]) {
            let (a, b) = (tiers[edge.a], tiers[edge.b]);
            gaps.entry((a.min(b), a.max(b))).or_default().push(edge);
        }
        for across in gaps.into_values() {
            let share = 1.0 / across.len() as f64;
            across.into_iter().for_each(|edge| edge.virtual_draws = share);
        }
        Self { size, edges, scored_on }
    }

    fn laplacian(&self, weight: impl Fn(&Edge) -> f64) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(self.size, self.size);
        for edge in &self.edges {
            let weight = weight(edge);
            for (a, b) in [(edge.a, edge.b), (edge.b, edge.a)] {
                matrix[(a, a)] += weight;
                matrix[(a, b)] -= weight;
            }
        }
        matrix
    }

    /// The information matrix, factored. Games fix only differences, so a constant pins the mean.
    fn hessian(&self, logits: &DVector<f64>) -> Option<nalgebra::Cholesky<f64, nalgebra::Dyn>> {
        self.laplacian(|edge| edge.information(logits) + 1e-12).add_scalar(1.0).cholesky()
    }

    /// Maximum likelihood by Newton's method, halving any step that overshoots.
    fn logits(&self) -> DVector<f64> {
        let loss = |logits: &DVector<f64>| self.edges.iter().map(|e| e.loss(logits)).sum::<f64>();
        let mut logits = DVector::zeros(self.size);
        for _ in 0..200 {
            let mut gradient = DVector::zeros(self.size);
            for edge in &self.edges {
                let residual = edge.points() - edge.games() * edge.expected(&logits);
                gradient[edge.a] += residual;
                gradient[edge.b] -= residual;
            }
            let Some(hessian) = self.hessian(&logits) else { break };
            let mut step = hessian.solve(&gradient);
            let before = loss(&logits);
            while step.amax() > 1e-3 && loss(&(&logits + &step)) > before {
                step /= 2.0;
            }
            logits += &step;
            if step.amax() < 1e-8 {
                break;
            }
        }
        logits
    }

    fn elos(&self, anchor: Option<usize>) -> Vec<Elo> {
        let logits = self.logits();
        let mut opponents = vec![0.0_f64; self.size];
        for edge in &self.edges {
            opponents[edge.a] += 1.0;
            opponents[edge.b] += 1.0;
        }
        // The sandwich estimate: the fit assumes independent games, and this does not.
        let meat = self.laplacian(|edge| {
            edge.variance(&logits, PRIOR_WEIGHT / opponents[edge.a].min(opponents[edge.b]))
        });
        let hessian = self.hessian(&logits);
        let rate = |player: usize| {
            let mut contrast = DVector::zeros(self.size);
            match anchor {
                Some(anchor) => contrast[anchor] = -1.0,
                None => contrast.fill(-1.0 / self.size as f64),
            }
            contrast[player] += 1.0;
            let value = ELO_PER_LOGIT * contrast.dot(&logits);
            let error = hessian.as_ref().map(|hessian| {
                let influence = hessian.solve(&contrast);
                Z95 * ELO_PER_LOGIT * influence.dot(&(&meat * &influence)).max(0.0).sqrt()
            });
            let mut others = (0..self.size).filter(|&other| other != player);
            let (has_floor, has_ceiling) = match anchor {
                Some(anchor) => (self.scored_on[player][anchor], self.scored_on[anchor][player]),
                None => (
                    others.clone().any(|other| self.scored_on[player][other]),
                    others.any(|other| self.scored_on[other][player]),
                ),
            };
            Elo {
                value,
                low: error.filter(|_| has_floor).map(|error| value - error),
                high: error.filter(|_| has_ceiling).map(|error| value + error),
            }
        };
        (0..self.size).map(rate).collect()
    }
}
