//! How one figure of a variant differs from the first variant's.

use loa_plot::quoted;
use loa_stats::Difference;

use super::summary::{Figure, VariantSummary};

#[derive(Clone, Debug)]
pub(super) struct Contrast {
    pub(super) variant: usize,
    pub(super) figure: Figure,
    /// Under the first variant, and under this one.
    pub(super) shares: [f64; 2],
    pub(super) difference: Difference,
    pub(super) shared_openings: usize,
}

impl Contrast {
    /// Every figure of every later variant that the first has too.
    pub(super) fn all_of(variants: &[VariantSummary]) -> Vec<Self> {
        let mut contrasts = Vec::new();
        for (variant, ours) in variants.iter().enumerate().skip(1) {
            let shared_openings = ours.openings.intersection(&variants[0].openings).count();
            for (figure, scores) in &ours.figures {
                let Some(baseline) = variants[0].figure(figure) else { continue };
                contrasts.push(Self {
                    variant,
                    figure: figure.clone(),
                    shares: [baseline, scores].map(|it| it.score().value()),
                    difference: scores.less(baseline),
                    shared_openings,
                });
            }
        }
        contrasts
    }

    /// The `measure` and `agent` cells of differences.csv.
    pub(super) fn cells(&self) -> [&str; 2] {
        match &self.figure {
            Figure::FirstPlayer => ["first_player_score", ""],
            Figure::Draws => ["draws", ""],
            Figure::Agent(name) => ["agent_score", name],
        }
    }

    pub(super) fn subject(&self) -> String {
        match &self.figure {
            Figure::FirstPlayer => "first player's score".to_owned(),
            Figure::Draws => "share of draws".to_owned(),
            Figure::Agent(name) => format!("score of {name}"),
        }
    }

    pub(super) fn subject_in_a_sentence(&self) -> String {
        match &self.figure {
            Figure::Agent(name) => format!("the score of {}", quoted(name)),
            _ => format!("the {}", self.subject()),
        }
    }

    /// In percentage points.
    pub(super) fn text(&self) -> String {
        let Difference { value, low, high, .. } = self.difference;
        format!("{:+.1} [{:+.1}, {:+.1}]", 100.0 * value, 100.0 * low, 100.0 * high)
    }

    /// How far its interval stays from zero.
    pub(super) fn clearance(&self) -> f64 {
        self.difference.low.max(-self.difference.high)
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
