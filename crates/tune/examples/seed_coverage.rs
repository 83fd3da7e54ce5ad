//! How often the intervals over seeds cover the truth, on real, tiny trainings.
//!
//! `cargo run --release --example seed_coverage -- SEEDS FIRST.toml SECOND.toml` trains both recipes
//! with each seed. The mean over all seeds stands for the truth. It then draws a few seeds many
//! times, as a study would have, and fails unless each interval covers 92% to 98% of the draws.

use std::{error::Error, path::Path, process::ExitCode};

use loa_agents::{Registry, Rng};
use loa_runner::Workers;
use loa_stats::{BySeed, Elo};
use loa_tune::Tune;
use rand::{SeedableRng, seq::index::sample};

const DRAWS: usize = 4000;
const STUDY_SIZES: [usize; 3] = [3, 5, 10];
const ALLOWED: std::ops::RangeInclusive<f64> = 0.92..=0.98;

/// The closing match of one recipe, for each seed.
struct Population(Vec<Elo>);

impl Population {
    fn train(file: &Path, seeds: u64) -> Result<Self, Box<dyn Error>> {
        let registry = Registry::builtin();
        let tune = Tune::load(file, &registry)?;
        let mut results = Vec::new();
        for seed in 0..seeds {
            let dir = tempfile::tempdir()?;
            let tune = tune.clone().with_seed(seed)?;
            let tuned = tune.run(dir.path(), &registry, &Workers::default(), |_| {})?;
            results.push(tuned.matches()[0].tally().elo());
        }
        Ok(Self(results))
    }

    fn truth(&self) -> f64 {
        self.0.iter().map(Elo::value).sum::<f64>() / self.0.len() as f64
    }

    fn study(&self, seeds: &[usize]) -> BySeed {
        seeds.iter().map(|&seed| (seed as u64, self.0[seed].value())).collect()
    }
}

fn covers(elo: Elo, truth: f64) -> bool {
    elo.low().is_none_or(|low| low <= truth) && elo.high().is_none_or(|high| truth <= high)
}

/// The shares of studies of this `size` in which each of the four intervals covers its truth.
fn coverage(first: &Population, second: &Population, size: usize) -> [f64; 4] {
    let mut rng = Rng::seed_from_u64(size as u64);
    let truths = [first.truth(), second.truth()];
    let mut covered = [0_u32; 4];
    for _ in 0..DRAWS {
        let drawn = sample(&mut rng, first.0.len(), 2 * size).into_vec();
        let (seeds, other_seeds) = drawn.split_at(size);
        let (ours, theirs) = (first.study(seeds), second.study(seeds));
        let lead = |over: &BySeed| ours.lead_over(over).map(|lead| lead.elo);
        let intervals = [
            (ours.mean(), truths[0]),
            (theirs.mean(), truths[1]),
            (lead(&theirs), truths[0] - truths[1]),
            (lead(&second.study(other_seeds)), truths[0] - truths[1]),
        ];
        for (count, (interval, truth)) in covered.iter_mut().zip(intervals) {
            *count += u32::from(interval.is_some_and(|interval| covers(interval, truth)));
        }
    }
    covered.map(|count| f64::from(count) / DRAWS as f64)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [seeds, first, second] = &arguments[..] else {
        return Err("usage: seed_coverage SEEDS FIRST.toml SECOND.toml".into());
    };
    let seeds: u64 = seeds.parse()?;
    if seeds < 100 {
        return Err("it takes at least 100 seeds for their mean to stand for the truth".into());
    }
    let populations =
        [Population::train(first.as_ref(), seeds)?, Population::train(second.as_ref(), seeds)?];
    for (file, population) in [first, second].into_iter().zip(&populations) {
        let truth = population.truth();
        let covering = population.0.iter().filter(|&&elo| covers(elo, truth)).count();
        let share = 100.0 * covering as f64 / seeds as f64;
        println!(
            "{file}: {truth:+.0} Elo, which one training's own interval covers {share:.1}% of the time"
        );
    }
    println!("Seeds   First  Second  Paired lead  Unpaired lead");
    let mut is_sound = true;
    for size in STUDY_SIZES {
        let shares = coverage(&populations[0], &populations[1], size);
        let [first, second, paired, unpaired] = shares.map(|share| 100.0 * share);
        println!("{size:5}  {first:5.1}%  {second:5.1}%  {paired:10.1}%  {unpaired:12.1}%");
        is_sound &= shares.iter().all(|share| ALLOWED.contains(share));
    }
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
