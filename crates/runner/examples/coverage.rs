//! Checks every kind of interval against real games: `just coverage`.
//!
//! Each experiment named on the command line is played with many seeds. The truth is what all the
//! seeds' games give together, and each seed's intervals should hold it 95 times in 100. Their
//! width is compared with what the spread of the estimates over the seeds needs.
//!
//! A sweep's curve is its ratings, a running win rate is the overall score of a shorter run, and a
//! comparison of rules gives the first player's score.
//!
//! Usage: coverage SEEDS EXPERIMENT.toml...

use std::{collections::BTreeMap, env, error::Error, fs, path::Path, process::ExitCode};

use loa_agents::Registry;
use loa_plot::Summary;
use loa_runner::{Experiment, Run, RunOptions};
use loa_stats::{Elo, Score};

/// Games a pairing, and how many times wider than needed an interval may be.
const SIZES: [(usize, f64); 2] = [(20, 1.5), (200, 1.3)];
const COVERAGE: std::ops::RangeInclusive<f64> = 0.92..=0.98;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An estimate and its bounds. One that does not exist is infinite.
type Interval = [f64; 3];
/// Every interval of a report, by kind.
type Figures = BTreeMap<&'static str, Vec<Option<Interval>>>;

fn main() -> Result<ExitCode> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [seeds, files @ ..] = &args[..] else {
        return Err("usage: coverage SEEDS EXPERIMENT.toml...".into());
    };
    let mut misses = 0;
    println!("{:18}{:26}{:>22}{:>22}", "", "Interval", "20 games", "200 games");
    for file in files.iter().map(Path::new) {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        let (truth, samples) = play(file, seeds.parse()?)?;
        for (kind, truth) in &truth {
            print!("{name:18}{kind:26}");
            for ((_, widest), samples) in SIZES.iter().zip(&samples) {
                let (coverage, width) = judge(truth, samples.iter().map(|seed| &seed[kind][..]));
                let is_met = COVERAGE.contains(&coverage) && width <= *widest;
                misses += u32::from(!is_met);
                let mark = if is_met { "" } else { "MISS" };
                print!("{mark:>9}{:6.1}% {width:4.2}×", 100.0 * coverage);
            }
            println!();
        }
    }
    println!("{misses} missed a coverage of 92% to 98%, or a width of 1.5× (20) or 1.3× (200)");
    Ok(if misses == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The figures of all the games together, and of each seed at each size.
fn play(file: &Path, seeds: u64) -> Result<(Figures, [Vec<Figures>; 2])> {
    let registry = Registry::builtin();
    let experiment = Experiment::load(file, &registry)?.remove(0);
    let scratch = tempfile::tempdir()?;
    let read = |rows: &str| -> Result<Summary> {
        fs::write(scratch.path().join("games.csv"), rows)?;
        Ok(Summary::read(&scratch.path().join("games.csv"))?)
    };
    let (mut all, mut samples) = (String::from("pair,black,white,winner\n"), [vec![], vec![]]);
    for seed in 0..seeds {
        let dir = scratch.path().join("run");
        let experiment = experiment.clone().with_seed(seed);
        Run::open(&experiment, &dir, &registry, &RunOptions::default())?.play(|_| {})?;
        let text = fs::read_to_string(dir.join("games.csv"))?;
        let rows: Vec<_> = text.split_inclusive('\n').collect();
        // Each stretch of openings is as good as a short run with a seed of its own.
        for ((games, _), samples) in SIZES.iter().zip(&mut samples) {
            for stretch in rows[1..].chunks((rows.len() - 1) * games / SIZES[1].0) {
                samples.push(figures(&read(&[rows[0], &stretch.concat()].concat())?));
            }
        }
        let mut games = loa_records::GamesReader::open(&dir.join("games.csv"))?;
        while let Some(row) = games.next_row()? {
            let pair = seed * rows.len() as u64 + row.pair().unwrap_or_default();
            let winner = row.winner().map_or("draw".to_owned(), |color| color.to_string());
            all += &format!("{pair},\"{}\",\"{}\",{winner}\n", row.black(), row.white());
        }
        fs::remove_dir_all(dir)?;
    }
    Ok((figures(&read(&all)?), samples))
}

fn figures(summary: &Summary) -> Figures {
    let score = |score: Score| Some([score.value(), score.low(), score.high()]);
    let elo = |elo: &Elo| {
        Some([
            elo.value(),
            elo.low().unwrap_or(f64::NEG_INFINITY),
            elo.high().unwrap_or(f64::INFINITY),
        ])
    };
    let (results, agents) = (summary.results(), 0..summary.agents().count());
    let tallies = || results.pairings().iter().map(|pairing| pairing.tally);
    let by_color = agents.clone().flat_map(|agent| results.scores_by_color(agent));
    Figures::from([
        ("rating", results.ratings(None).elos().iter().map(elo).collect()),
        ("rating, anchored", results.ratings(Some(0)).elos()[1..].iter().map(elo).collect()),
        ("overall score", agents.map(|agent| score(results.score(agent))).collect()),
        ("score by colour", by_color.map(|own| score(own?)).collect()),
        ("first player's score", vec![score(results.black_score())]),
        ("pairing's score", tallies().map(|tally| score(tally.score())).collect()),
        ("pairing's Elo", tallies().map(|tally| elo(&tally.elo())).collect()),
        ("pairing's normalized Elo", tallies().map(|t| elo(&t.normalized_elo()?)).collect()),
    ])
}

/// The share of intervals that hold the truth, and their mean width over the width needed.
fn judge<'a>(
    truth: &[Option<Interval>],
    seeds: impl Iterator<Item = &'a [Option<Interval>]> + Clone,
) -> (f64, f64) {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let (mut holds, mut ratios) = (Vec::new(), Vec::new());
    for (figure, truth) in truth.iter().enumerate() {
        let Some([truth, ..]) = *truth else { continue };
        let intervals: Vec<_> = seeds.clone().filter_map(|seed| seed[figure]).collect();
        let of = |part: &dyn Fn(&Interval) -> f64| intervals.iter().map(part).collect::<Vec<_>>();
        holds.extend(of(&|&[_, low, high]| f64::from((low..=high).contains(&truth))));
        let centre = mean(&of(&|interval| interval[0]));
        let spread = mean(&of(&|&[value, ..]| (value - centre) * (value - centre))).sqrt();
        let mut widths = of(&|&[_, low, high]| high - low);
        widths.retain(|width| width.is_finite());
        ratios.push(mean(&widths) / (2.0 * 1.96 * spread));
    }
    (mean(&holds), mean(&ratios))
}
