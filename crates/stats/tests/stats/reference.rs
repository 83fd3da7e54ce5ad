//! Agreement with the field's tools, and honest answers where they have none.

use loa_stats::{GameResult, Ratings, Sprt, SprtDecision, SprtModel, SpsaSchedule, Tally};

fn rows<const N: usize>(csv: &str) -> Vec<[f64; N]> {
    let row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect::<Vec<_>>();
    let rows: Vec<_> = csv.lines().skip(1).map(|line| row(line).try_into().unwrap()).collect();
    assert!(!rows.is_empty());
    rows
}

fn pairs(row: &[f64]) -> Tally {
    Tally::from_pairs(std::array::from_fn(|cell| row[cell] as u64))
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, within: f64) {
    assert!((actual - expected).abs() <= within, "{actual} is not within {within} of {expected}");
}

fn check_elo(tally: Tally, expected: &[f64]) {
    let wald = tally.wald().unwrap();
    let (elo, normalized) = (tally.elo(), tally.normalized_elo().unwrap());
    let ours =
        [elo.value(), wald.elo_error, normalized.value(), wald.normalized_elo_error, wald.los];
    ours.iter().zip(expected).for_each(|(&ours, &theirs)| assert_near(ours, theirs, 1e-4));
    if tally.games() > 3000 {
        let error = (elo.high().unwrap() - elo.low().unwrap()) / 2.0;
        assert_near(error / wald.elo_error, 1.0, 0.002);
        assert_near(tally.los(), wald.los, 5e-4);
    }
}

#[test]
fn elo_matches_fastchess() {
    for [losses, draws, wins, expected @ ..] in rows::<8>(include_str!("data/elo-games.csv")) {
        check_elo(Tally::from_games(wins as u64, draws as u64, losses as u64), &expected);
    }
    for row in rows::<10>(include_str!("data/elo-pairs.csv")) {
        check_elo(pairs(&row), &row[5..]);
    }
}

#[test]
fn llr_matches_fishtest() {
    for (model, csv) in [
        (SprtModel::Logistic, include_str!("data/llr-pairs-logistic.csv")),
        (SprtModel::Normalized, include_str!("data/llr-pairs-normalized.csv")),
    ] {
        for [counts @ .., elo0, elo1, llr] in rows::<8>(csv) {
            assert_near(Sprt::new(model, elo0, elo1).unwrap().llr(&pairs(&counts)), llr, 1e-4);
        }
    }
}

#[test]
fn ratings_match_ordo() {
    let results = rows::<5>(include_str!("data/ratings-input.csv")).into_iter().map(|row| {
        let [a, b, wins, draws, losses] = row.map(|cell| cell as u64);
        (a as usize - 1, b as usize - 1, Tally::from_games(wins, draws, losses))
    });
    let [centred, anchored] = [None, Some(3)].map(|at| Ratings::fit(4, results.clone(), at));
    assert!(!centred.used_virtual_draws());
    for [player, mean_zero, on_last, error] in rows(include_str!("data/ratings-expected.csv")) {
        let player = player as usize - 1;
        assert_near(centred.elos()[player].value(), mean_zero, 0.01);
        let elo = anchored.elos()[player];
        assert_near(elo.value(), on_last, 0.01);
        assert_near(elo.high().unwrap() - elo.value(), error, error / 10.0);
    }
}

#[test]
fn spsa_matches_fishtest() {
    for row in rows::<13>(include_str!("data/spsa-steps.csv")) {
        let [count, a, alpha, gamma, c_end, r_end, at, theta, flip, lead, c, r, next] = row;
        let schedule = SpsaSchedule::new(count as u64);
        assert_eq!(schedule.with_decay(a, alpha, gamma), Ok(schedule));
        let step = schedule.step(at as u64, c_end, r_end);
        assert_near(step.c(), c, 1e-6);
        assert_near(step.r(), r, 1e-6);
        assert_near(theta + step.change(flip, lead), next, 1e-6);
    }
}

#[test]
fn a_perfect_score_has_wilsons_bound_on_one_side() {
    for (tally, units) in
        [(Tally::from_games(100, 0, 0), 100.0), (pairs(&[0., 0., 0., 0., 3.]), 3.0)]
    {
        assert_near(tally.score().low(), units / (units + 3.841_459), 1e-6);
        assert_eq!((tally.score().high(), tally.elo().high()), (1.0, None));
        assert_eq!((tally.reversed().score().low(), tally.reversed().elo().low()), (0.0, None));
        assert!(tally.elo().value() > tally.elo().low().unwrap());
        assert_eq!((tally.wald(), tally.normalized_elo()), (None, None));
    }
    assert_eq!(Tally::from_games(100, 0, 0).elo().to_string(), "+921.3 [at least +566.2]");
    assert_near(Tally::from_pairs([0, 0, 0, 0, 3]).los(), 0.958, 1e-3);
}

#[test]
fn zero_variance_and_near_zero_scores_have_width() {
    for (tally, units) in
        [(Tally::from_games(0, 100, 0), 100.0), (pairs(&[0., 0., 50., 0., 0.]), 50.0)]
    {
        assert_near(tally.score().high(), 0.5 + 0.5 * 3.841_459 / (units + 3.841_459), 1e-6);
        assert_near(tally.score().low(), 1.0 - tally.score().high(), 1e-12);
        assert_eq!((tally.elo().value(), tally.los()), (0.0, 0.5));
    }
    let elo = Tally::from_games(1, 1, 726).elo();
    assert!(elo.low().unwrap() < elo.value() - 100.0 && elo.value() + 100.0 < elo.high().unwrap());
    assert_eq!(Tally::new().elo().to_string(), "+0.0 [no bounds]");
}

#[test]
fn every_small_or_lopsided_tally_gives_ordered_finite_figures() {
    let tests = [SprtModel::Normalized, SprtModel::Logistic].map(|model| {
        [(0.0, 5.0), (-1000.0, 1000.0), (100.0, 300.0)]
            .map(|(elo0, elo1)| Sprt::new(model, elo0, elo1).unwrap())
    });
    for code in 1..4_usize.pow(5) {
        let counts = std::array::from_fn(|cell| [0, 1, 7, 50_000_000][code >> (2 * cell) & 3]);
        let tally = Tally::from_pairs(counts);
        let (score, elo) = (tally.score(), tally.elo());
        assert!(score.low() <= score.value() && score.value() <= score.high(), "{counts:?}");
        assert!(0.0 <= score.low() && score.low() < score.high() && score.high() <= 1.0);
        assert!(elo.low().is_none_or(|low| low < elo.value()), "{counts:?}");
        assert_eq!(tally.los() > 0.975, score.low() > 0.5, "{counts:?}");
        if let Some(elo) = tally.normalized_elo() {
            let (low, high) = (elo.low().unwrap(), elo.high().unwrap());
            assert!(low < elo.value() && elo.value() < high && (high - low).is_finite());
        }
        for test in tests.as_flattened() {
            assert!(test.llr(&tally).is_finite(), "{test} at {counts:?}");
        }
    }
}

#[test]
fn repeats_move_the_score_and_narrow_nothing() {
    let distinct = Tally::from_pairs([1, 0, 3, 0, 2]);
    let mut repeated = distinct;
    (0..500).for_each(|_| repeated.add_repeat(GameResult::Win));
    let (before, after) = (distinct.score(), repeated.score());
    assert_eq!(after.value(), 507.0 / 512.0);
    assert!(after.low() <= before.low() && after.value() < after.high() && after.high() < 1.0);
    assert_eq!(repeated.los(), distinct.los());
    assert_eq!(
        Ratings::fit(2, [(0, 1, repeated)], None),
        Ratings::fit(2, [(0, 1, distinct)], None)
    );
}

#[test]
fn los_and_llr_side_with_the_score_that_repeats_make() {
    let mut tally = Tally::from_pairs([10, 0, 20, 0, 40]);
    (0..300).for_each(|_| tally.add_repeat(GameResult::Loss));
    let test = Sprt::new(SprtModel::Normalized, 0.0, 100.0).unwrap();
    assert_eq!(test.decide(test.llr(&tally)), Some(SprtDecision::AcceptH1));
    assert!(
        tally.score().value() < 0.5 && tally.los() < 0.5 && test.llr_with_repeats(&tally) < 0.0
    );
}

#[test]
fn ratings_stay_finite_across_gaps_and_groups() {
    let sweep = Tally::from_pairs([0, 0, 0, 0, 50]);
    let close = Tally::from_pairs([10, 0, 25, 0, 15]);
    let results = [(0, 1, sweep), (1, 2, close), (4, 3, close)];
    let ratings = Ratings::fit(6, results, Some(2));
    assert_eq!(ratings.groups(), [vec![0, 1, 2], vec![3, 4], vec![5]]);
    assert!(ratings.used_virtual_draws());
    let elos = ratings.elos();
    assert_near(elos[1].value(), close.elo().value(), 1e-6);
    assert_near(elos[0].value() - elos[1].value(), sweep.elo().value(), 1e-6);
    assert!(elos[0].low().is_some() && elos[0].high().is_none());
    assert_near(elos[4].value(), close.elo().value() / 2.0, 1e-6);
    assert_eq!((elos[5].low(), elos[5].high()), (None, None));

    let ladder = Ratings::fit(40, (1..40).map(|rung| (rung, rung - 1, sweep)), Some(0));
    assert_near(ladder.elos()[39].value(), 39.0 * sweep.elo().value(), 1e-3);
}

#[test]
fn a_perfect_scores_rating_has_about_its_pairings_bound() {
    for sweep in [Tally::from_pairs([0, 0, 0, 0, 20]), Tally::from_games(300, 0, 0)] {
        let gauntlet = Ratings::fit(9, (1..9).map(|player| (player, 0, sweep)), Some(0));
        assert_near(gauntlet.elos()[1].value(), sweep.elo().value(), 1e-6);
        assert_near(gauntlet.elos()[1].low().unwrap(), sweep.elo().low().unwrap(), 10.0);
    }
}

#[test]
fn sprt_checks_its_settings_and_decides_at_walds_bounds() {
    let test = Sprt::new(SprtModel::Normalized, 0.0, 10.0).unwrap();
    assert_near(test.bounds().1, 2.944_439, 1e-6);
    assert_eq!(test.decide(2.95), Some(SprtDecision::AcceptH1));
    assert_eq!(test.decide(-2.95), Some(SprtDecision::AcceptH0));
    assert_eq!(test.decide(test.llr(&Tally::new())), None);
    for (elo0, elo1) in [(5.0, 5.0), (f64::NAN, 1.0), (0.0, f64::INFINITY)] {
        assert!(Sprt::new(SprtModel::Logistic, elo0, elo1).is_err());
    }
    assert!(test.with_error_rates(0.0, 0.05).is_err());
    assert!(test.with_error_rates(0.05, f64::NAN).is_err());
}
