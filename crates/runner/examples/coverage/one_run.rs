//! The figures of one run. A sweep's curve is its ratings, and a running win rate is the overall
//! score of a shorter run.

use std::collections::BTreeMap;

use loa_plot::Summary;
use loa_runner::Experiment;
use loa_stats::{Elo, Score};

use crate::{
    Result,
    judge::{Finding, Interval, Target},
    play, summarize,
};

/// At each size.
const TARGETS: [Target; 2] = [
    Target { most_coverage: 0.98, most_width: 1.5 },
    Target { most_coverage: 0.98, most_width: 1.3 },
];
/// Equal agents whose games are independent split half of their pairs 1–1. Those that split more
/// than this are near-identical.
const NEAR_IDENTICAL: f64 = 0.6;
const ANCHORED: &str = "rating, anchored";

/// Every interval of a report, by kind.
type Figures = BTreeMap<&'static str, Vec<Option<Interval>>>;

pub(crate) fn check(experiment: &Experiment, seeds: u64) -> Result<Vec<(String, [Finding; 2])>> {
    let (mut all, mut samples) = (String::from("pair,black,white,winner\n"), [vec![], vec![]]);
    for seed in 0..seeds {
        let played = play(experiment, seed)?;
        for (samples, stretches) in samples.iter_mut().zip(&played.stretches) {
            samples.extend(stretches.iter().map(figures));
        }
        let mut games = loa_records::GamesReader::open(&played.scratch.path().join("games.csv"))?;
        while let Some(row) = games.next_row()? {
            let pair = seed * played.stretches[1][0].games() + row.pair().unwrap_or_default();
            let winner = row.winner().map_or("draw".to_owned(), |color| color.to_string());
            all += &format!("{pair},\"{}\",\"{}\",{winner}\n", row.black(), row.white());
        }
    }
    let all = summarize(&all)?;
    let lines = figures(&all).into_iter().map(|(kind, truths)| {
        let mut targets = TARGETS;
        // Ten split pairs cannot rule out an agent that wins one pair in five.
        if is_of_one_pairing(kind, &all) && share_of_split_pairs(&all) > NEAR_IDENTICAL {
            targets[0] = Target::CAUTIOUS;
        }
        let findings = [0, 1].map(|size| {
            let figures = truths.iter().enumerate().filter_map(|(figure, truth)| {
                let intervals = samples[size].iter().filter_map(|sample| sample[kind][figure]);
                Some((truth.as_ref()?[0], intervals.collect()))
            });
            Finding::of(&Vec::from_iter(figures), targets[size])
        });
        (kind.to_owned(), findings)
    });
    Ok(lines.collect())
}

fn is_of_one_pairing(kind: &str, games: &Summary) -> bool {
    let is_gauntlet = games.results().pairings().len() + 1 == games.agents().count();
    kind.starts_with("pairing") || kind == ANCHORED && is_gauntlet
}

fn share_of_split_pairs(games: &Summary) -> f64 {
    let split: u64 =
        games.results().pairings().iter().map(|pairing| pairing.tally.pairs()[2]).sum();
    2.0 * split as f64 / games.games() as f64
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
        (ANCHORED, results.ratings(Some(0)).elos()[1..].iter().map(elo).collect()),
        ("overall score", agents.map(|agent| score(results.score(agent))).collect()),
        ("score by colour", by_color.map(|own| score(own?)).collect()),
        ("first player's score", vec![score(results.black_score())]),
        ("pairing's score", tallies().map(|tally| score(tally.score())).collect()),
        ("pairing's Elo", tallies().map(|tally| elo(&tally.elo())).collect()),
        ("pairing's normalized Elo", tallies().map(|t| elo(&t.normalized_elo()?)).collect()),
    ])
}
