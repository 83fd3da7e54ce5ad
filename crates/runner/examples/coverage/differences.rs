//! The differences between the variants of a comparison and the first.

use std::collections::BTreeMap;

use loa_plot::Summary;
use loa_runner::Experiment;
use loa_stats::{Difference, Measure};

use crate::{
    Result,
    judge::{Finding, Target, mean},
    play,
};

const TARGET: Target = Target { most_coverage: 1.0, most_width: 1.5 };
/// With fewer openings that differ, the interval must allow for swings that it has not seen.
const ENOUGH_DIFFERING: f64 = 10.0;
const MEASURES: [(&str, Measure); 3] = [
    ("first player's score", Measure::BlackScore),
    ("draws", Measure::Draws),
    ("an agent's score", Measure::ScoreOf(0)),
];

pub(crate) fn check(variants: &[Experiment], seeds: u64) -> Result<Vec<(String, [Finding; 2])>> {
    // By variant and measure, and then by size.
    let mut samples = BTreeMap::<(usize, usize), [Vec<Difference>; 2]>::new();
    for seed in 0..seeds {
        let baseline = play(&variants[0], seed)?;
        for (variant, experiment) in variants.iter().enumerate().skip(1) {
            let played = play(experiment, seed)?;
            for (index, (_, measure)) in MEASURES.into_iter().enumerate() {
                for (size, samples) in
                    samples.entry((variant, index)).or_default().iter_mut().enumerate()
                {
                    for (ours, theirs) in
                        played.stretches[size].iter().zip(&baseline.stretches[size])
                    {
                        samples.push(difference(ours, theirs, measure)?);
                    }
                }
            }
        }
    }
    let mut lines = Vec::new();
    for ((variant, index), samples) in samples {
        let (name, measure) = MEASURES[index];
        // Other boards share no openings, so all of them differ in what is not as rare as a draw.
        let all_differ = !samples[1][0].is_paired && measure != Measure::Draws;
        let truth = mean(&Vec::from_iter(samples[1].iter().map(|it| it.value)));
        let findings = samples.map(|samples| {
            let differing =
                mean(&Vec::from_iter(samples.iter().map(|it| it.differing_openings as f64)));
            let target =
                if all_differ || differing >= ENOUGH_DIFFERING { TARGET } else { Target::CAUTIOUS };
            let intervals = samples.iter().map(|it| [it.value, it.low, it.high]);
            Finding::of(&[(truth, intervals.collect())], target)
        });
        lines.push((
            format!("{}: {name}", variants[variant].variant().unwrap_or_default()),
            findings,
        ));
    }
    Ok(lines)
}

/// An error if its interval is wider than the two runs' own imply.
fn difference(ours: &Summary, theirs: &Summary, measure: Measure) -> Result<Difference> {
    let [Some(ours), Some(theirs)] = [ours, theirs].map(|run| run.results().by_opening(measure))
    else {
        return Err("a variant has no games".into());
    };
    let (difference, a, b) = (ours.less(&theirs), ours.score(), theirs.score());
    let both = |x: f64, y: f64| (x * x + y * y).sqrt();
    let below = both(a.value() - a.low(), b.high() - b.value());
    let above = both(a.high() - a.value(), b.value() - b.low());
    if difference.high - difference.low > below + above + 1e-9 {
        return Err(format!("{difference:?} is wider than {a} and {b} imply").into());
    }
    Ok(difference)
}
