//! How often intervals hold the truth, and how wide they are.

use std::fmt;

const LEAST_COVERAGE: f64 = 0.92;

/// An estimate and its bounds. One that does not exist is infinite.
pub(crate) type Interval = [f64; 3];

/// What is asked of a kind of interval, beside that it covers enough.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub(crate) most_coverage: f64,
    /// How many times wider than needed it may be.
    pub(crate) most_width: f64,
}

impl Target {
    /// For games that say too little to rule out a rare event.
    pub(crate) const CAUTIOUS: Self = Self { most_coverage: 1.0, most_width: f64::INFINITY };
}

/// How a kind of interval did at one size.
pub(crate) struct Finding {
    coverage: f64,
    /// The mean width over the width needed.
    width: f64,
    target: Target,
}

impl Finding {
    /// From the true value of each figure of this kind, with its interval in each sample.
    pub(crate) fn of(figures: &[(f64, Vec<Interval>)], target: Target) -> Self {
        let (mut holds, mut ratios) = (Vec::new(), Vec::new());
        for (truth, intervals) in figures {
            let of = |part: &dyn Fn(&Interval) -> f64| Vec::from_iter(intervals.iter().map(part));
            holds.extend(of(&|&[_, low, high]| f64::from((low..=high).contains(truth))));
            let centre = mean(&of(&|interval| interval[0]));
            let spread = mean(&of(&|&[value, ..]| (value - centre) * (value - centre))).sqrt();
            let mut widths = of(&|&[_, low, high]| high - low);
            widths.retain(|width| width.is_finite());
            ratios.push(mean(&widths) / (2.0 * 1.96 * spread));
        }
        Self { coverage: mean(&holds), width: mean(&ratios), target }
    }

    pub(crate) fn is_met(&self) -> bool {
        (LEAST_COVERAGE..=self.target.most_coverage).contains(&self.coverage)
            && self.width <= self.target.most_width
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = match (self.is_met(), self.target.most_width.is_finite()) {
            (false, _) => "MISS",
            (true, false) => "cautious",
            (true, true) => "",
        };
        write!(f, "{mark:>9}{:6.1}% {:4.2}×", 100.0 * self.coverage, self.width)
    }
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
