//! The generalized sequential probability ratio test, on pairs of games.

use std::{fmt, str::FromStr};

use crate::{
    InvalidSetting, NORMALIZED_SCALE, Tally,
    pentanomial::{Pentanomial, SCORES},
    require, score_from_elo,
};

/// The count given to an empty cell, as in fishtest.
const EMPTY_CELL: f64 = 1e-3;
const MAX_ELO: f64 = 1000.0;

/// The scale on which a test's hypotheses are stated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SprtModel {
    /// Normalized Elo: a test's length does not depend on the draw rate or the openings.
    #[default]
    Normalized,
    /// Ordinary Elo, a function of the score alone.
    Logistic,
}

impl fmt::Display for SprtModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

impl FromStr for SprtModel {
    type Err = InvalidSetting;

    fn from_str(text: &str) -> Result<Self, InvalidSetting> {
        match text.trim().to_ascii_lowercase().as_str() {
            "normalized" | "normalised" => Ok(Self::Normalized),
            "logistic" => Ok(Self::Logistic),
            _ => Err(InvalidSetting(format!(
                "unknown SPRT model `{text}`; it is `normalized` or `logistic`"
            ))),
        }
    }
}

/// The hypothesis that a finished test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SprtDecision {
    /// The difference is `elo0` rather than `elo1`.
    AcceptH0,
    /// The difference is `elo1` rather than `elo0`.
    AcceptH1,
}

impl fmt::Display for SprtDecision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AcceptH0 => "H0 accepted",
            Self::AcceptH1 => "H1 accepted",
        })
    }
}

/// A test of H0, that a player is `elo0` stronger, against H1, that it is `elo1` stronger.
///
/// Displays as `SPRT of 0 against 10 normalized Elo, alpha 0.05, beta 0.05`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    model: SprtModel,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// A test with both error rates at 5%.
    pub fn new(model: SprtModel, elo0: f64, elo1: f64) -> Result<Self, InvalidSetting> {
        require(elo0.abs() <= MAX_ELO && elo1.abs() <= MAX_ELO, || {
            format!("SPRT bounds must be from -{MAX_ELO} to {MAX_ELO}, not {elo0} and {elo1}")
        })?;
        require(elo0 < elo1, || format!("SPRT needs elo0 ({elo0}) to be below elo1 ({elo1})"))?;
        Ok(Self { model, elo0, elo1, alpha: 0.05, beta: 0.05 })
    }

    /// Sets the chances of accepting H1 when H0 holds (`alpha`) and the reverse (`beta`).
    pub fn with_error_rates(self, alpha: f64, beta: f64) -> Result<Self, InvalidSetting> {
        for (name, rate) in [("alpha", alpha), ("beta", beta)] {
            require((1e-12..0.5).contains(&rate), || {
                format!("SPRT {name} must be at least 1e-12 and below 0.5, not {rate}")
            })?;
        }
        Ok(Self { alpha, beta, ..self })
    }

    /// The scale of `elo0` and `elo1`.
    pub fn model(&self) -> SprtModel {
        self.model
    }

    /// The difference under H0.
    pub fn elo0(&self) -> f64 {
        self.elo0
    }

    /// The difference under H1.
    pub fn elo1(&self) -> f64 {
        self.elo1
    }

    /// The chance of accepting H1 when H0 holds.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// The chance of accepting H0 when H1 holds.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        (libm::log(self.beta / (1.0 - self.alpha)), libm::log((1.0 - self.beta) / self.alpha))
    }

    /// The log-likelihood ratio of H1 to H0. Only pairs count: not single games, nor repeats.
    pub fn llr(&self, tally: &Tally) -> f64 {
        self.llr_with_repeats(&Tally::from_pairs(tally.pairs()))
    }

    /// As [`llr`](Self::llr), but it sides with the score of all the games. Repeats never enlarge it.
    pub fn llr_with_repeats(&self, tally: &Tally) -> f64 {
        if tally.pairs() == [0; 5] {
            return 0.0;
        }
        let pairs = Pentanomial(tally.pairs().map(|count| count as f64));
        match tally.games() == tally.distinct_games() {
            true => self.llr_of(pairs),
            false => tally.cautious(pairs, |pairs| self.llr_of(pairs)),
        }
    }

    fn llr_of(&self, pairs: Pentanomial) -> f64 {
        let sample = pairs.regularized(EMPTY_CELL);
        let [h0, h1] = [self.elo0, self.elo1].map(|elo| match self.model {
            SprtModel::Logistic => {
                let mean = score_from_elo(elo);
                sample.fit(SCORES.map(|score| score - mean))
            }
            SprtModel::Normalized => {
                fit_t_value(&sample, std::f64::consts::SQRT_2 * elo / NORMALIZED_SCALE)
            }
        });
        sample.log_likelihood_ratio(&h1, &h0)
    }

    /// What the test concludes at this log-likelihood ratio, or None if it must go on.
    pub fn decide(&self, llr: f64) -> Option<SprtDecision> {
        let (lower, upper) = self.bounds();
        if llr >= upper {
            Some(SprtDecision::AcceptH1)
        } else {
            (llr <= lower).then_some(SprtDecision::AcceptH0)
        }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { model, elo0, elo1, alpha, beta } = self;
        write!(f, "SPRT of {elo0} against {elo1} {model} Elo, alpha {alpha}, beta {beta}")
    }
}

/// The likeliest distribution whose mean is `t_value` of its standard deviations above a half.
fn fit_t_value(sample: &Pentanomial, t_value: f64) -> Pentanomial {
    if t_value < 0.0 {
        return fit_t_value(&sample.reversed(), -t_value).reversed();
    }
    // The condition is not linear in the probabilities, so fit to its tangent until that settles.
    let tangent = |at: &Pentanomial| {
        let (mean, deviation) = (at.mean(), at.variance().sqrt());
        SCORES.map(|score| {
            let z = (score - mean) / deviation;
            score - 0.5 - t_value * deviation * (1.0 + z * z) / 2.0
        })
    };
    let mut fit = Pentanomial([1.0; 5]);
    // A large lead is out of reach of the tangent at the uniform distribution.
    while tangent(&fit).iter().all(|&constraint| constraint < 1e-3) {
        fit.0[4] *= 2.0;
    }
    for _ in 0..100 {
        let next = sample.fit(tangent(&fit));
        let change = |cell: usize| (next.0[cell] / next.size() - fit.0[cell] / fit.size()).abs();
        let settled = (0..5).all(|cell| change(cell) < 1e-10);
        fit = next;
        if settled {
            break;
        }
    }
    fit
}
