//! Intervals against the spread of real games over seeds. `just coverage` is the thorough check.

use loa_agents::Registry;
use loa_core::Position;
use loa_plot::Summary;
use loa_runner::{Experiment, Run, RunOptions};

fn play(agents: &[&str], plies: u32, games: u64, seed: u64) -> Summary {
    let (registry, dir) = (Registry::builtin(), tempfile::tempdir().unwrap());
    let add =
        |experiment: Experiment, agent: &&str| experiment.with_agent(agent, &registry).unwrap();
    let experiment = (agents.iter().fold(Experiment::new(), add))
        .with_layout(Position::standard(5).unwrap())
        .with_random_openings(plies)
        .with_games(games)
        .with_seed(seed);
    let mut run = Run::open(&experiment, dir.path(), &registry, &RunOptions::default()).unwrap();
    run.play(|_| {}).unwrap();
    Summary::read(&dir.path().join("games.csv")).unwrap()
}

/// The first agent's rating and score, and Black's score, each with its bounds.
fn figures(summary: &Summary) -> [[f64; 3]; 3] {
    let results = summary.results();
    let elo = results.ratings(None).elos()[0];
    let [own, black] =
        [results.score(0), results.black_score()].map(|s| [s.value(), s.low(), s.high()]);
    [[elo.value(), elo.low().unwrap(), elo.high().unwrap()], own, black]
}

/// With the pairings taken as independent, the rating's holds in 26 seeds and Black's score's in 11.
#[test]
fn a_fine_sweeps_intervals_hold_the_mean_over_seeds() {
    let agents = [
        "alphabeta:depth=1,weight.quads=0,weight.centralisation=0",
        "alphabeta:depth=1,weight.walls=[0,1,2,3,4]",
    ];
    let seeds: Vec<_> = (0..30).map(|seed| figures(&play(&agents, 4, 30, seed))).collect();
    for figure in 0..3 {
        let mean = seeds.iter().map(|seed| seed[figure][0]).sum::<f64>() / 30.0;
        let holds = seeds.iter().filter(|seed| (seed[figure][1]..=seed[figure][2]).contains(&mean));
        assert!(holds.clone().count() >= 27, "figure {figure}: {} of 30", holds.count());
    }
}

#[test]
fn deterministic_agents_gain_nothing_from_going_round() {
    let agents = ["alphabeta:depth=1,weights=classic", "alphabeta:depth=1", "alphabeta:depth=2"];
    let openings = loa_runner::Openings::random(
        Position::standard(5).unwrap(),
        Default::default(),
        2,
        0,
        1000,
    );
    let round = 2 * openings.unwrap().count();
    let [once, often] = [round, 4 * round].map(|games| figures(&play(&agents, 2, games, 0)));
    for (once, often) in once.as_flattened().iter().zip(often.as_flattened()) {
        assert!((once - often).abs() < 1e-6, "{once} {often}");
    }
}

#[test]
fn agents_that_use_chance_have_an_ordinary_interval_from_one_opening() {
    let [_, own, black] = figures(&play(&["random", "random", "random"], 0, 400, 0));
    for ([_, low, high], games) in [(own, 800.0_f64), (black, 1200.0)] {
        let ratio = (high - low) / (1.96 / games.sqrt());
        assert!((0.85..1.15).contains(&ratio), "{ratio}");
    }
}
