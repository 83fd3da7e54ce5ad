//! One way of learning, and what each of its seeds achieved.

use std::collections::BTreeMap;

use loa_stats::{BySeed, Elo};

/// The settings that some trainings share, all but their seeds.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// What charts and sentences call it.
    pub name: String,
    /// Its value for each of the keys in which the recipes differ.
    pub values: Vec<String>,
    /// No two have the same seed.
    pub trials: Vec<Trial>,
}

/// A recipe's training with one seed.
#[derive(Clone, Debug)]
pub struct Trial {
    /// Its folder, or its last checkpoint's name.
    pub source: String,
    /// Its seed.
    pub seed: u64,
    /// Its strength as it learnt.
    pub curve: Vec<Measurement>,
    /// Its final strength, once it has finished.
    pub result: Option<Measurement>,
}

/// The strength of one training at one time.
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    /// The round, or whatever else counts the learning.
    pub step: u64,
    /// The work so far, in nodes, if that is known.
    pub computation: Option<f64>,
    /// The interval is that of this training's own games.
    pub elo: Elo,
}

/// The seeds' measurements at one step, taken together.
pub(super) struct Average {
    pub(super) step: u64,
    pub(super) computation: Option<f64>,
    pub(super) seeds: BySeed,
    pub(super) elo: Elo,
}

impl Average {
    fn of(measured: &[(u64, Measurement)]) -> Option<Self> {
        let seeds: BySeed = measured.iter().map(|(seed, it)| (*seed, it.elo.value())).collect();
        let total: Option<f64> = measured.iter().map(|(_, it)| it.computation).sum();
        Some(Self {
            step: measured.first()?.1.step,
            computation: total.map(|total| total / measured.len() as f64),
            elo: seeds.mean()?,
            seeds,
        })
    }
}

impl Recipe {
    /// The final strength of the seeds that have finished.
    pub(super) fn result(&self) -> Option<Average> {
        let finished = self.trials.iter().filter_map(|trial| Some((trial.seed, trial.result?)));
        Average::of(&Vec::from_iter(finished))
    }

    /// Each step, with the seeds that have reached it.
    pub(super) fn curve(&self) -> Vec<Average> {
        let mut by_step = BTreeMap::<u64, Vec<_>>::new();
        for trial in &self.trials {
            for measurement in &trial.curve {
                by_step.entry(measurement.step).or_default().push((trial.seed, *measurement));
            }
        }
        by_step.values().filter_map(|measured| Average::of(measured)).collect()
    }
}
