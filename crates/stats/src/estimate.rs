//! Scores and Elo differences with their intervals.

use std::fmt;

/// The expected score of a player who is `elo` points stronger.
pub fn score_from_elo(elo: f64) -> f64 {
    1.0 / (1.0 + libm::pow(10.0, -elo / 400.0))
}

/// The Elo difference that gives this expected score. A score of 0 or 1 has none.
pub fn elo_from_score(score: f64) -> Option<f64> {
    (score > 0.0 && score < 1.0).then(|| 400.0 * libm::log10(score / (1.0 - score)))
}

/// A share of the points, from 0 to 1, with its 95% interval.
///
/// Displays as `55.0% [51.2%, 58.7%]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub(crate) value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Score {
    /// The points won, divided by the games played.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The interval's lower end.
    pub fn low(&self) -> f64 {
        self.low
    }

    /// The interval's upper end.
    pub fn high(&self) -> f64 {
        self.high
    }

    /// The other side's score.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { value: 1.0 - self.value, low: 1.0 - self.high, high: 1.0 - self.low }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [value, low, high] = [self.value, self.low, self.high].map(|share| 100.0 * share);
        write!(f, "{value:.1}% [{low:.1}%, {high:.1}%]")
    }
}

/// An Elo difference or rating with its 95% interval, which may be open at either end.
///
/// Displays as `+35.2 [+10.1, +60.3]` or `+921.3 [at least +566.2]`; a precision sets the decimals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elo {
    pub(crate) value: f64,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
}

impl Elo {
    /// The estimate, always finite.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// The interval's lower end, unless the games set none.
    pub fn low(&self) -> Option<f64> {
        self.low
    }

    /// The interval's upper end, unless the games set none.
    pub fn high(&self) -> Option<f64> {
        self.high
    }

    /// The estimate and its interval, as they display.
    fn texts(&self, decimals: usize) -> [String; 2] {
        let signed = |elo: f64| {
            let digits = format!("{:.decimals$}", elo.abs());
            let negative = elo < 0.0 && digits.bytes().any(|digit| digit > b'0');
            format!("{}{digits}", if negative { '-' } else { '+' })
        };
        let interval = match (self.low.map(signed), self.high.map(signed)) {
            (Some(low), Some(high)) => format!("[{low}, {high}]"),
            (Some(low), None) => format!("[at least {low}]"),
            (None, Some(high)) => format!("[at most {high}]"),
            (None, None) => "[no bounds]".to_owned(),
        };
        [signed(self.value), interval]
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.texts(f.precision().unwrap_or(1)).join(" "))
    }
}
