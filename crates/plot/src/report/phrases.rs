//! Estimates in words, which claim no more than their intervals allow.

use loa_stats::Elo;

/// What an interval shows of one agent against another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Stronger,
    Weaker,
    Undecided,
}

impl Verdict {
    pub(crate) fn of_elo(elo: Elo) -> Self {
        if elo.low().is_some_and(|low| low > 0.0) {
            Self::Stronger
        } else if elo.high().is_some_and(|high| high < 0.0) {
            Self::Weaker
        } else {
            Self::Undecided
        }
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Stronger => "stronger",
            Self::Weaker => "weaker",
            Self::Undecided => "undecided",
        }
    }
}

/// The estimate as `spell` writes it. Where the interval is open, the estimate is only what a
/// virtual draw makes it, so this gives the bound that there is.
pub(super) fn estimate_or_bound(elo: Elo, spell: fn(f64) -> String) -> Option<String> {
    match (elo.low(), elo.high()) {
        (Some(_), Some(_)) => Some(spell(elo.value())),
        (Some(low), None) => Some(format!("at least {}", spell(low))),
        (None, Some(high)) => Some(format!("at most {}", spell(high))),
        (None, None) => None,
    }
}

/// Such as `120 Elo` or `at least 566 Elo`.
pub(super) fn lead(elo: Elo) -> String {
    estimate_or_bound(elo, whole).map_or("an unknown margin".to_owned(), |lead| lead + " Elo")
}

/// The same with how sure it is, such as `120 Elo (95% interval 80 to 160)`.
pub(super) fn lead_with_interval(elo: Elo) -> String {
    let lead = lead(elo);
    match (elo.low().map(whole), elo.high().map(whole)) {
        (Some(low), Some(high)) => format!("{lead} (95% interval {low} to {high})"),
        (None, None) => lead,
        _ => format!("{lead} (with 95% confidence)"),
    }
}

fn whole(elo: f64) -> String {
    (elo.round() as i64).to_string().replace('-', "−")
}
