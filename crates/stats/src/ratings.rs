//! Joint Bradley–Terry ratings.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use crate::{Elo, Tally, Z95, cluster::ClusterSums, pentanomial::SCORES};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// How a pairing bears on one rating.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Influence {
    /// How far each point of its first player moves the rating, in logits.
    pub(crate) per_point: f64,
    /// That player's fitted score.
    pub(crate) expected: f64,
}

impl Influence {
    /// The residual and the greatest variance of one observation of so many games.
    pub(crate) fn of(self, points: f64, games: f64) -> (f64, f64) {
        let Self { per_point, expected } = self;
        let range = per_point * games;
        (per_point * (points - games * expected), range * range * expected * (1.0 - expected))
    }
}

/// Ratings on the 400-point scale, fitted to all pairings at once. Players are numbered from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Ratings {
    elos: Vec<Elo>,
    groups: Vec<Vec<usize>>,
    used_virtual_draws: bool,
}

impl Ratings {
    /// Fits `players` ratings to `(player, opponent, the player's results)`. Repeats are left out,
    /// and the pairings are taken as independent of each other.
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
        let pairings: Vec<_> =
            pairings.into_iter().map(|((a, b), t)| (a, b, t.without_repeats())).collect();
        Self::fit_clustered(players, &pairings, anchor, |influences| {
            let mut sums = ClusterSums::default();
            for ((_, _, tally), influence) in pairings.iter().zip(influences) {
                let Some(sample) = tally.sample() else { continue };
                let games = tally.games() as f64 / sample.size();
                for (count, score) in sample.0.into_iter().zip(SCORES) {
                    let (residual, ceiling) = influence.of(score * games, games);
                    sums.add(count, residual, ceiling);
                }
            }
            sums
        })
    }

    /// Fits to every game of `pairings`. `sum_clusters` is given each one's influence on a rating.
    pub(crate) fn fit_clustered(
        players: usize,
        pairings: &[(usize, usize, Tally)],
        anchor: Option<usize>,
        sum_clusters: impl Fn(&[Influence]) -> ClusterSums,
    ) -> Self {
        let groups = linked_groups(players, pairings);
        let mut elos = vec![Elo { value: 0.0, low: None, high: None }; players];
        let mut used_virtual_draws = false;
        for members in groups.iter().filter(|members| members.len() > 1) {
            let group = Group::among(members, pairings);
            used_virtual_draws |= !group.gaps.is_empty();
            let anchor = anchor.and_then(|anchor| members.binary_search(&anchor).ok());
            let rated = group.elos(anchor, pairings.len(), &sum_clusters);
            members.iter().zip(rated).for_each(|(&player, elo)| elos[player] = elo);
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

/// Weighted sums of the ratings that [`Ratings::fit_clustered`] gives. None for one that is empty
/// or spans groups.
pub(crate) fn contrasts(
    players: usize,
    pairings: &[(usize, usize, Tally)],
    contrasts: &[Vec<(usize, f64)>],
    sum_clusters: impl Fn(&[Influence]) -> ClusterSums,
) -> Vec<Option<Elo>> {
    let mut elos = vec![None; contrasts.len()];
    if contrasts.iter().all(Vec::is_empty) {
        return elos;
    }
    for members in linked_groups(players, pairings) {
        let group = Group::among(&members, pairings);
        let mut fit = Fit::of(&group, pairings.len());
        for (elo, weights) in elos.iter_mut().zip(contrasts).filter(|(_, w)| !w.is_empty()) {
            let local = |&(player, weight)| Some((members.binary_search(&player).ok()?, weight));
            let Some(weights) = weights.iter().map(local).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let mut contrast = DVector::zeros(members.len());
            weights.iter().for_each(|&(player, weight)| contrast[player] += weight);
            let side = |sign: f64| weights.iter().filter(move |w| sign * w.1 > 0.0).map(|w| w.0);
            let is_held =
                |sign: f64| side(sign).all(|a| side(-sign).all(|b| group.scored_on[a][b]));
            *elo = Some(fit.elo(&contrast, (is_held(1.0), is_held(-1.0)), &sum_clusters));
        }
    }
    elos
}

/// The groups of players that games link.
fn linked_groups(players: usize, pairings: &[(usize, usize, Tally)]) -> Vec<Vec<usize>> {
    let met = reachable(players, pairings.iter().flat_map(|&(a, b, _)| [(a, b), (b, a)]));
    (0..players)
        .filter(|&first| !met[first][..first].contains(&true))
        .map(|first| (first..players).filter(|&other| met[first][other]).collect())
        .collect()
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
    pairing: usize,
    a: usize,
    b: usize,
    tally: Tally,
    virtual_draws: f64,
}

impl Edge {
    fn games(&self) -> f64 {
        self.tally.games() as f64 + self.virtual_draws
    }

    fn points(&self) -> f64 {
        self.tally.points() + self.virtual_draws / 2.0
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
}

/// Players that games link.
struct Group {
    size: usize,
    edges: Vec<Edge>,
    /// Whether a chain of players, each taking points from the next, leads from one to another.
    scored_on: Vec<Vec<bool>>,
    /// For each two tiers, of which one took every point from the other, the edges between them.
    gaps: Vec<Vec<usize>>,
}

/// A group's ratings, with what their intervals need.
struct Fit<'a> {
    group: &'a Group,
    logits: DVector<f64>,
    hessian: Option<nalgebra::Cholesky<f64, nalgebra::Dyn>>,
    influences: Vec<Influence>,
}

impl<'a> Fit<'a> {
    fn of(group: &'a Group, pairings: usize) -> Self {
        let logits = group.logits();
        let mut influences = vec![Influence::default(); pairings];
        group.edges.iter().for_each(|e| influences[e.pairing].expected = e.expected(&logits));
        Self { group, hessian: group.hessian(&logits), logits, influences }
    }

    fn value(&self, contrast: &DVector<f64>) -> f64 {
        ELO_PER_LOGIT * contrast.dot(&self.logits)
    }

    /// A weighted sum of ratings, with the sandwich estimate of its interval: the fit assumes
    /// independent games, and this does not.
    fn elo(
        &mut self,
        contrast: &DVector<f64>,
        (has_floor, has_ceiling): (bool, bool),
        sum_clusters: impl Fn(&[Influence]) -> ClusterSums,
    ) -> Elo {
        let value = self.value(contrast);
        let Self { group, hessian, influences, .. } = self;
        let margin = hessian.as_ref().map(|hessian| {
            let shift = hessian.solve(contrast);
            for edge in &group.edges {
                influences[edge.pairing].per_point = shift[edge.a] - shift[edge.b];
            }
            let across_gaps = group.squared_margin_of_gaps(influences);
            for &index in group.gaps.iter().flatten() {
                influences[group.edges[index].pairing].per_point = 0.0;
            }
            let within = sum_clusters(influences).squared_margin();
            ELO_PER_LOGIT * (within + across_gaps).sqrt()
        });
        Elo {
            value,
            low: margin.filter(|_| has_floor).map(|margin| value - margin),
            high: margin.filter(|_| has_ceiling).map(|margin| value + margin),
        }
    }
}

impl Group {
    /// Numbers the `members` from 0.
    fn among(members: &[usize], pairings: &[(usize, usize, Tally)]) -> Self {
        let local = |player| members.binary_search(&player).ok();
        let edges = pairings.iter().enumerate().filter_map(|(pairing, &(a, b, tally))| {
            Some(Edge { pairing, a: local(a)?, b: local(b)?, tally, virtual_draws: 0.0 })
        });
        Self::new(members.len(), edges.collect())
    }

    fn new(size: usize, mut edges: Vec<Edge>) -> Self {
        let arrows = edges.iter().flat_map(|edge| {
            let forward = (edge.points() > 0.0).then_some((edge.a, edge.b));
            forward.into_iter().chain((edge.points() < edge.games()).then_some((edge.b, edge.a)))
        });
        let scored_on = reachable(size, arrows);
        // Players who all lead to each other form a tier, which its first member stands for.
        let tier = |a: usize| (0..size).find(|&b| scored_on[a][b] && scored_on[b][a]);
        let tiers: Vec<_> = (0..size).map(tier).collect();
        let mut gaps = BTreeMap::<_, Vec<usize>>::new();
        for (index, edge) in edges.iter().enumerate().filter(|(_, e)| tiers[e.a] != tiers[e.b]) {
            let (a, b) = (tiers[edge.a], tiers[edge.b]);
            gaps.entry((a.min(b), a.max(b))).or_default().push(index);
        }
        // If every game was played ten times then so is the virtual draw, and no gap grows.
        let plays = |edge: &Edge| edge.tally.games() as f64 / edge.tally.distinct_games() as f64;
        let draws = edges.iter().map(plays).fold(f64::MAX, f64::min);
        for gap in gaps.values() {
            gap.iter().for_each(|&index| edges[index].virtual_draws = draws / gap.len() as f64);
        }
        Self { size, edges, scored_on, gaps: gaps.into_values().collect() }
    }

    /// The information matrix, factored. Games fix only differences, so a constant pins the mean.
    fn hessian(&self, logits: &DVector<f64>) -> Option<nalgebra::Cholesky<f64, nalgebra::Dyn>> {
        let mut matrix = DMatrix::from_element(self.size, self.size, 1.0);
        for edge in &self.edges {
            let weight = edge.information(logits) + 1e-12;
            for (a, b) in [(edge.a, edge.b), (edge.b, edge.a)] {
                matrix[(a, a)] += weight;
                matrix[(a, b)] -= weight;
            }
        }
        matrix.cholesky()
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

    fn elos(
        &self,
        anchor: Option<usize>,
        pairings: usize,
        sum_clusters: impl Fn(&[Influence]) -> ClusterSums,
    ) -> Vec<Elo> {
        let mut fit = Fit::of(self, pairings);
        let rate = |player: usize| {
            let mut contrast = DVector::zeros(self.size);
            match anchor {
                Some(anchor) => contrast[anchor] = -1.0,
                None => contrast.fill(-1.0 / self.size as f64),
            }
            contrast[player] += 1.0;
            if let Some([low, high]) = self.bounds_from_one_pairing(player, anchor) {
                return Elo { value: fit.value(&contrast), low, high };
            }
            let mut others = (0..self.size).filter(|&other| other != player);
            let bounds = match anchor {
                Some(anchor) => (self.scored_on[player][anchor], self.scored_on[anchor][player]),
                None => (
                    others.clone().any(|other| self.scored_on[player][other]),
                    others.any(|other| self.scored_on[other][player]),
                ),
            };
            fit.elo(&contrast, bounds, &sum_clusters)
        };
        (0..self.size).map(rate).collect()
    }

    /// Where a rating is just one pairing's Elo, or half of it, so are its bounds.
    fn bounds_from_one_pairing(
        &self,
        player: usize,
        anchor: Option<usize>,
    ) -> Option<[Option<f64>; 2]> {
        let mut edges = self.edges.iter().filter(|edge| edge.a == player || edge.b == player);
        let edge = edges.next().filter(|_| edges.next().is_none())?;
        let (opponent, tally) =
            if edge.a == player { (edge.b, edge.tally) } else { (edge.a, edge.tally.reversed()) };
        let share = match anchor {
            Some(anchor) => (anchor == opponent).then_some(1.0)?,
            None => (self.size == 2).then_some(0.5)?,
        };
        let elo = tally.elo();
        Some([elo.low, elo.high].map(|bound| Some(share * bound?)))
    }

    /// With no upsets there is no spread to measure. This takes the bound from the virtual half
    /// point out to Wilson's, at which z² whole openings are upsets.
    fn squared_margin_of_gaps(&self, influences: &[Influence]) -> f64 {
        let squared_margin = |gap: &Vec<usize>| {
            // An opening's games count in each pairing as far as an upset there is likely.
            let (mut upsets, mut shift, mut opening, mut largest) = (0.0, 0.0, 0.0, 0.0_f64);
            for edge in gap.iter().map(|&index| &self.edges[index]) {
                let Influence { per_point, expected } = influences[edge.pairing];
                let fitted = edge.games() * expected.min(1.0 - expected);
                let games_per_opening =
                    edge.tally.sample().map_or(0.0, |s| edge.games() / s.size());
                upsets += fitted;
                shift += fitted * if edge.tally.points() > 0.0 { per_point } else { -per_point };
                opening += fitted * games_per_opening;
                largest = largest.max(fitted);
            }
            let margin = shift * libm::log(Z95 * Z95 * opening / largest / upsets).max(0.0);
            margin * margin
        };
        self.gaps.iter().map(squared_margin).sum()
    }
}
