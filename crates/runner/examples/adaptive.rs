//! Sets an adaptive schedule against the round-robin, on real games: `just adaptive`.
//!
//! The round-robin named on the command line is played with many seeds, and adaptively with
//! half of its games. A format's own truth is what all its seeds' games give together. The two differ
//! as far as strength is not transitive.
//!
//! Usage: adaptive SEEDS EXPERIMENT.toml

use std::{env, error::Error, fs, path::Path};

use loa_agents::Registry;
use loa_plot::Summary;
use loa_runner::{Experiment, Run, RunOptions};
use loa_stats::Elo;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The format, and its games a pairing.
const SCHEDULES: [(&str, u64); 2] = [("round-robin", 80), ("adaptive", 40)];

fn main() -> Result<()> {
    let [_, seeds, file] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: adaptive SEEDS EXPERIMENT.toml".into());
    };
    let agents = fs::read_to_string(file)?;
    let (scratch, mut truth) = (tempfile::tempdir()?, Vec::new());
    println!(
        "Format       Games a pairing  Mean width  Widest  Covers its own truth  and the round-robin's"
    );
    for (format, games) in SCHEDULES {
        let file = scratch.path().join("experiment.toml");
        fs::write(&file, format!("format = '{format}'\ngames = {games}\n{agents}"))?;
        let (runs, pooled) = play(&file, seeds.parse()?)?;
        if truth.is_empty() {
            truth.clone_from(&pooled);
        }
        let width = |elo: &Elo| Some(elo.high()? - elo.low()?);
        let widths = |run: &Vec<Elo>| Vec::from_iter(run.iter().filter_map(width));
        let widest = runs.iter().map(|run| widths(run).into_iter().fold(0.0, f64::max));
        let coverage = |truth: &[Elo]| {
            let holds = runs.iter().flat_map(|run| run.iter().zip(truth)).map(|(elo, truth)| {
                elo.low().is_none_or(|low| low <= truth.value())
                    && elo.high().is_none_or(|high| high >= truth.value())
            });
            100.0 * mean(holds.map(f64::from))
        };
        println!(
            "{format:12} {games:15} {:11.1} {:7.1} {:20.1}% {:21.1}%",
            mean(runs.iter().flat_map(widths)),
            mean(widest),
            coverage(&pooled),
            coverage(&truth),
        );
    }
    Ok(())
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
}

/// Each seed's ratings, and those of all the games together.
fn play(file: &Path, seeds: u64) -> Result<(Vec<Vec<Elo>>, Vec<Elo>)> {
    let registry = Registry::builtin();
    let experiment = Experiment::load(file, &registry)?.remove(0);
    let scratch = tempfile::tempdir()?;
    let (mut runs, mut all) = (Vec::new(), csv::Writer::from_path(scratch.path().join("all.csv"))?);
    all.write_record(["black", "white", "winner"])?;
    for seed in 0..seeds {
        let (experiment, dir) = (experiment.clone().with_seed(seed), scratch.path().join("run"));
        Run::open(&experiment, &dir, &registry, &RunOptions::default())?.play(|_| {})?;
        runs.push(ratings(&dir.join("games.csv"))?);
        let mut games = loa_records::GamesReader::open(&dir.join("games.csv"))?;
        while let Some(row) = games.next_row()? {
            let winner = row.winner().map_or("draw".to_owned(), |color| color.to_string());
            all.write_record([row.black(), row.white(), &winner])?;
        }
        fs::remove_dir_all(dir)?;
    }
    all.flush()?;
    Ok((runs, ratings(&scratch.path().join("all.csv"))?))
}

/// In the order of the agents' names.
fn ratings(games: &Path) -> Result<Vec<Elo>> {
    let summary = Summary::read(games)?;
    let ratings = summary.results().ratings(None);
    let mut named = Vec::from_iter(summary.agents().zip(ratings.elos()));
    named.sort_by_key(|&(name, _)| name);
    Ok(named.into_iter().map(|(_, elo)| *elo).collect())
}
