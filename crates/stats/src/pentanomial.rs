//! A distribution over the five average scores that a pair of games can have.

/// The average score of a pair in each cell. Single games use the first, middle and last.
pub(crate) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How much weight, counted or probable, lies on each of [`SCORES`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pentanomial(pub(crate) [f64; 5]);

impl Pentanomial {
    pub(crate) fn size(&self) -> f64 {
        self.0.iter().sum()
    }

    pub(crate) fn average(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().zip(SCORES).map(|(weight, score)| weight * of(score)).sum::<f64>()
            / self.size()
    }

    pub(crate) fn mean(&self) -> f64 {
        self.average(|score| score)
    }

    pub(crate) fn variance(&self) -> f64 {
        let mean = self.mean();
        self.average(|score| (score - mean) * (score - mean))
    }

    /// The same results from the opponent's side.
    pub(crate) fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// Moves the same share of each cell to the best or worst, until the mean is `target`.
    pub(crate) fn with_mean(self, target: f64) -> Self {
        let (mean, end) = (self.mean(), if target > self.mean() { 4 } else { 0 });
        let share = if target == mean { 0.0 } else { (target - mean) / (SCORES[end] - mean) };
        let mut cells = self.0.map(|weight| weight * (1.0 - share));
        cells[end] += share * self.size();
        Self(cells)
    }

    /// Puts `weight` in each empty cell, so that a fit can move probability there.
    pub(crate) fn regularized(self, weight: f64) -> Self {
        Self(self.0.map(|count| if count == 0.0 { weight } else { count }))
    }

    /// The logarithm of how much likelier this sample is under `model` than under `rival`.
    pub(crate) fn log_likelihood_ratio(&self, model: &Self, rival: &Self) -> f64 {
        let scale = rival.size() / model.size();
        (0..5).map(|cell| self.0[cell] * libm::log(scale * model.0[cell] / rival.0[cell])).sum()
    }

    /// The distribution that makes this sample likeliest, of those under which `constraint` averages
    /// zero. No cell may be empty, and `constraint` must take both signs.
    pub(crate) fn fit(&self, constraint: [f64; 5]) -> Self {
        // It is weight / (1 + λ constraint), where λ is the root of a function that falls between
        // two poles: Newton's method, with bisection whenever it leaves the bracket.
        let mut low = -1.0 / constraint.into_iter().fold(f64::MIN, f64::max);
        let mut high = -1.0 / constraint.into_iter().fold(f64::MAX, f64::min);
        let mut lambda = 0.0;
        for _ in 0..200 {
            let (mut value, mut slope) = (0.0, 0.0);
            for (weight, constraint) in self.0.into_iter().zip(constraint) {
                let term = constraint / (1.0 + lambda * constraint);
                value += weight * term;
                slope += weight * term * term;
            }
            *(if value > 0.0 { &mut low } else { &mut high }) = lambda;
            let newton = lambda + value / slope;
            if (newton - lambda).abs() <= 1e-15 * (1.0 + lambda.abs()) {
                break;
            }
            let next = if low < newton && newton < high { newton } else { low.midpoint(high) };
            if constraint.iter().any(|constraint| 1.0 + next * constraint <= 0.0) {
                break;
            }
            lambda = next;
        }
        Self(std::array::from_fn(|cell| self.0[cell] / (1.0 + lambda * constraint[cell])))
    }
}
