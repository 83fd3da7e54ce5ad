//! Checks every kind of interval against real games: `just coverage`.
//!
//! Each experiment named on the command line is played with many seeds. The truth is what all the
//! seeds' games give together, and each seed's intervals should hold it 95 times in 100. Their
//! width is compared with what the spread of the estimates over the seeds needs.
//!
//! An experiment with a list of rules or layouts checks the differences between them, and any
//! other checks the figures of one run.
//!
//! Usage: coverage SEEDS EXPERIMENT.toml...

mod differences;
mod judge;
mod one_run;

use std::{env, error::Error, fs, path::Path, process::ExitCode};

use loa_agents::Registry;
use loa_plot::Summary;
use loa_runner::{Experiment, Run, RunOptions};

/// Games a pairing. The experiments have the last.
const SIZES: [usize; 2] = [20, 200];

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<ExitCode> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [seeds, files @ ..] = &args[..] else {
        return Err("usage: coverage SEEDS EXPERIMENT.toml...".into());
    };
    let mut misses = 0;
    println!("{:18}{:50}{:>22}{:>22}", "", "Interval", "20 games", "200 games");
    for file in files.iter().map(Path::new) {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let lines = match &Experiment::load(file, &Registry::builtin())?[..] {
            [experiment] => one_run::check(experiment, seeds.parse()?)?,
            variants => differences::check(variants, seeds.parse()?)?,
        };
        for (kind, [small, large]) in lines {
            misses += u32::from(!small.is_met()) + u32::from(!large.is_met());
            println!("{name:18}{kind:50}{small}{large}");
        }
    }
    println!("{misses} missed their targets, which docs/statistics.md gives");
    Ok(if misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One seed's games.
struct Played {
    scratch: tempfile::TempDir,
    /// At each of the sizes. Each stretch of openings is as good as a short run with a seed of its own.
    stretches: [Vec<Summary>; 2],
}

fn play(experiment: &Experiment, seed: u64) -> Result<Played> {
    let (scratch, experiment) = (tempfile::tempdir()?, experiment.clone().with_seed(seed));
    Run::open(&experiment, scratch.path(), &Registry::builtin(), &RunOptions::default())?
        .play(|_| {})?;
    let text = fs::read_to_string(scratch.path().join("games.csv"))?;
    let rows: Vec<_> = text.split_inclusive('\n').collect();
    let mut stretches = [Vec::new(), Vec::new()];
    for (games, stretches) in SIZES.into_iter().zip(&mut stretches) {
        for stretch in rows[1..].chunks((rows.len() - 1) * games / SIZES[1]) {
            stretches.push(summarize(&[rows[0], &stretch.concat()].concat())?);
        }
    }
    Ok(Played { scratch, stretches })
}

fn summarize(csv: &str) -> Result<Summary> {
    let file = tempfile::Builder::new().suffix(".csv").tempfile()?;
    fs::write(&file, csv)?;
    Ok(Summary::read(file.path())?)
}
