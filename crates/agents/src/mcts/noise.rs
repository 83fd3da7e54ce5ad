//! The chance that self-play needs: noise on the root's priors, and a move drawn by visits.

use rand::Rng as _;

use super::node::Node;
use crate::Rng;

/// Mixes a `share` of a draw from the symmetric Dirichlet distribution into the priors.
pub(super) fn add_noise(children: &mut [Node], share: f32, alpha: f32, rng: &mut Rng) {
    let draws = Vec::from_iter(children.iter().map(|_| gamma(alpha.into(), rng)));
    let total = draws.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    for (child, draw) in children.iter_mut().zip(draws) {
        child.prior += share * ((draw / total) as f32 - child.prior);
    }
}

/// Marsaglia and Tsang's method. rand_distr's would take its logarithms from the platform.
fn gamma(shape: f64, rng: &mut Rng) -> f64 {
    let mut uniform = || 1.0 - rng.random::<f64>();
    // The method needs a shape of at least 1, so it draws for one more and scales that down.
    let d = shape + 1.0 - 1.0 / 3.0;
    loop {
        let normal =
            (-2.0 * libm::log(uniform())).sqrt() * libm::cos(std::f64::consts::TAU * uniform());
        let root = 1.0 + normal / (9.0 * d).sqrt();
        let v = root * root * root;
        if v > 0.0 && libm::log(uniform()) < normal * normal / 2.0 + d * (1.0 - v + libm::log(v)) {
            return d * v * libm::pow(uniform(), 1.0 / shape);
        }
    }
}

/// Draws a child by its visits to the power 1 / `temperature`, but never one that is proven lost.
pub(super) fn draw_child(children: &[Node], temperature: f32, rng: &mut Rng) -> Option<usize> {
    let visits = |child: &Node| if child.is_lost() { 0 } else { child.visits };
    let most = f64::from(children.iter().map(visits).max().filter(|&most| most > 0)?);
    let weight = |child| libm::pow(f64::from(visits(child)) / most, 1.0 / f64::from(temperature));
    let mut rest = rng.random::<f64>() * children.iter().map(weight).sum::<f64>();
    children.iter().position(|child| {
        rest -= weight(child);
        rest < 0.0
    })
}

#[cfg(test)]
mod tests {
    use loa_core::Move;
    use rand::SeedableRng;

    use super::{super::node::Proof, *};

    #[test]
    fn gamma_draws_have_their_shape_for_mean_and_variance() {
        let mut rng = Rng::seed_from_u64(1);
        for shape in [0.03, 0.3, 1.0, 5.0] {
            let draws = Vec::from_iter((0..200_000).map(|_| gamma(shape, &mut rng)));
            let mean = draws.iter().sum::<f64>() / 2e5;
            let variance = draws.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / 2e5;
            assert!((mean / shape - 1.0).abs() < 0.04, "{shape}: {mean}");
            assert!((variance / shape - 1.0).abs() < 0.1, "{shape}: {variance}");
        }
    }

    #[test]
    fn moves_are_drawn_by_a_power_of_their_visits() {
        let mut children = [Node::new(Move::PASS); 4];
        children.iter_mut().zip([10, 30, 0, 500]).for_each(|(child, n)| child.visits = n);
        children[3].prove(Proof::Loss(3));
        let mut rng = Rng::seed_from_u64(1);
        for (temperature, first_share) in [(1.0, 0.25), (0.5, 0.1)] {
            let mut counts = [0.0_f64; 4];
            (0..10_000).for_each(|_| {
                counts[draw_child(&children, temperature, &mut rng).unwrap()] += 1e-4
            });
            assert!((counts[0] - first_share).abs() < 0.015, "{counts:?}");
            assert_eq!(counts[2..], [0.0, 0.0]);
        }
    }
}
