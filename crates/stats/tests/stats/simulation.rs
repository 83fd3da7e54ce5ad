//! Seeded simulations of coverage and error rates. `--nocapture` prints the figures.

use loa_stats::{GameResult, Ratings, Sprt, SprtDecision, SprtModel, Tally, score_from_elo};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Games in which the opening adds `bias` to one colour's expected score, and takes it from the other.
#[derive(Clone, Copy, Debug)]
struct Match {
    score: f64,
    draws: f64,
    bias: f64,
}

impl Match {
    fn game(&self, bias: f64, rng: &mut ChaCha8Rng) -> GameResult {
        match rng.random::<f64>() {
            roll if roll < self.draws => GameResult::Draw,
            roll if roll < self.score + bias + self.draws / 2.0 => GameResult::Win,
            _ => GameResult::Loss,
        }
    }

    fn add_pair(&self, tally: &mut Tally, rng: &mut ChaCha8Rng) {
        tally.add_pair(self.game(self.bias, rng), self.game(-self.bias, rng));
    }

    fn play(&self, games: u32, paired: bool, rng: &mut ChaCha8Rng) -> Tally {
        let mut tally = Tally::new();
        if paired {
            (0..games / 2).for_each(|_| self.add_pair(&mut tally, rng));
        } else {
            (0..games).for_each(|_| tally.add_game(self.game(0.0, rng)));
        }
        tally
    }

    fn coverage(&self, games: u32, paired: bool) -> f64 {
        let mut rng = ChaCha8Rng::seed_from_u64(games.into());
        // Few tallies are possible, so most trials meet one that has been judged.
        let mut judged = std::collections::HashMap::new();
        let coverage = rate(4000, || {
            let tally = self.play(games, paired, &mut rng);
            *judged.entry(tally).or_insert_with(|| {
                (tally.score().low()..=tally.score().high()).contains(&self.score)
            })
        });
        println!("{self:?}, {games} games, paired {paired}: coverage {coverage:.3}");
        coverage
    }
}

fn rate(trials: u32, mut happens: impl FnMut() -> bool) -> f64 {
    (0..trials).filter(|_| happens()).count() as f64 / f64::from(trials)
}

#[test]
fn intervals_cover_93_to_97_percent_at_ordinary_scores() {
    for (score, draws, bias) in
        [(0.5, 0.05, 0.0), (0.55, 0.3, 0.1), (0.6, 0.02, 0.2), (0.75, 0.05, 0.0)]
    {
        for (games, paired) in [(24, true), (100, true), (400, true), (100, false)] {
            let coverage = Match { score, draws, bias }.coverage(games, paired);
            // A dozen pairs at 75% have so few likely tallies that coverage moves in big steps.
            let most = if (score, games) == (0.75, 24) { 0.98 } else { 0.97 };
            assert!((0.93..=most).contains(&coverage), "{score} over {games}: {coverage}");
        }
    }
}

#[test]
fn intervals_cover_at_least_93_percent_at_extreme_scores() {
    let extremes = [0.9, 0.95, 0.97, 0.98, 0.99, 0.995, 0.9985, 0.03].map(|score| (score, 0.0));
    for (score, draws) in extremes.into_iter().chain([(0.97, 0.04), (0.51, 0.97)]) {
        for (games, paired) in [(6, true), (24, true), (100, true), (400, true), (100, false)] {
            let coverage = Match { score, draws, bias: 0.0 }.coverage(games, paired);
            assert!(coverage >= 0.93, "{score} over {games}: {coverage}");
        }
    }
}

#[test]
fn normalized_elo_intervals_cover_the_truth_far_from_an_even_score() {
    for score in [0.55_f64, 0.75, 0.92] {
        let truth =
            (score - 0.5) / (score * (1.0 - score)).sqrt() * 800.0 / std::f64::consts::LN_10;
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        let coverage = rate(2000, || {
            let elo =
                Match { score, draws: 0.0, bias: 0.0 }.play(100, true, &mut rng).normalized_elo();
            elo.is_none_or(|elo| (elo.low()..=elo.high()).contains(&Some(truth)))
        });
        println!("normalized Elo at score {score}, 100 games: coverage {coverage:.3}");
        assert!(coverage >= 0.93, "{coverage}");
    }
}

#[test]
fn rating_intervals_cover_the_truth_when_openings_decide_many_games() {
    let ordinary = [-90.0, -20.0, 30.0, 80.0];
    let extreme = [-600.0, -50.0, 200.0, 450.0];
    for (truth, games, bias, most) in
        [(ordinary, 24, 0.0, 0.97), (ordinary, 200, 0.25, 0.97), (extreme, 100, 0.0, 1.0)]
    {
        let mut rng = ChaCha8Rng::seed_from_u64(7);
        let mut players = (0..4).cycle();
        let coverage = rate(2000, || {
            let results = (0..4).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| {
                let score = score_from_elo(truth[a] - truth[b]);
                (a, b, Match { score, draws: 0.0, bias }.play(games, true, &mut rng))
            });
            let player = players.next().unwrap();
            let elo = Ratings::fit(4, results, None).elos()[player];
            elo.low().is_none_or(|low| low <= truth[player])
                && elo.high().is_none_or(|high| truth[player] <= high)
        });
        println!("ratings {truth:?}, {games} games, bias {bias}: coverage {coverage:.3}");
        assert!((0.93..=most).contains(&coverage), "{coverage}");
    }
}

#[test]
fn sprt_keeps_its_error_rates() {
    // With no draws and no bias a game's variance is score (1 - score).
    let lead = 50.0 * std::f64::consts::LN_10 / 800.0;
    let normalized = 0.5 + lead / (2.0 * (1.0 + lead * lead).sqrt());
    for (model, h1, draws) in
        [(SprtModel::Normalized, normalized, 0.0), (SprtModel::Logistic, score_from_elo(50.0), 0.1)]
    {
        let test = Sprt::new(model, 0.0, 50.0).unwrap();
        let mut judged = std::collections::HashMap::new();
        for (score, wrong) in [(0.5, SprtDecision::AcceptH1), (h1, SprtDecision::AcceptH0)] {
            let mut rng = ChaCha8Rng::seed_from_u64(11);
            let errors = rate(2000, || {
                let mut tally = Tally::new();
                loop {
                    Match { score, draws, bias: 0.0 }.add_pair(&mut tally, &mut rng);
                    let llr = *judged.entry(tally).or_insert_with(|| test.llr(&tally));
                    if let Some(decision) = test.decide(llr) {
                        return decision == wrong;
                    }
                }
            });
            println!("{test}, true score {score:.3}: error rate {errors:.3}");
            // Two standard errors above 5%. Overshooting a bound makes the true rate a little lower.
            assert!((0.025..=0.06).contains(&errors), "{errors}");
        }
    }
}
