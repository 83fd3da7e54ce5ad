//! Each playout policy against its definition, and an outsider's.

use loa_agents::{
    ConfigError, Mcts, Param, PreparedAgent, Registry, Rng, StoredAgent, Weights,
    mcts::{Cursor, Playout},
    rand::SeedableRng,
};
use loa_core::{Game, Move, Position, Rules};

use crate::{
    game_at, prepare,
    spy::{Played, is_same, mean, transition, watch},
};

/// One move of a playout.
struct Step<'a> {
    earlier: &'a [Played],
    played: &'a Played,
    ply: usize,
    /// Repetition does not end it, as it does not a playout.
    game: Game,
}

impl Step<'_> {
    fn mv(&self) -> Move {
        self.played.moves[self.ply]
    }

    fn is_first(&self) -> bool {
        self.ply == self.played.depth
    }

    fn assert_best(&self, moves: &[Move], value: impl Fn(Move) -> f64) {
        let best = moves.iter().map(|&mv| value(mv)).fold(f64::NEG_INFINITY, f64::max);
        assert!(moves.contains(&self.mv()), "{} in {}", self.mv(), self.game.fen());
        assert!(value(self.mv()) >= best - 1e-5, "{} in {}", self.mv(), self.game.fen());
    }

    /// The results of each earlier time that this side ended the last `length` − 1 moves with `mv`.
    fn results_of_sequence(&self, length: usize, mv: Move) -> Vec<f64> {
        let Some(start) = (self.ply + 1).checked_sub(length) else { return Vec::new() };
        let sequence = [&self.played.moves[start..self.ply], &[mv]].concat();
        let mut results = Vec::new();
        for played in self.earlier {
            for (at, window) in played.moves.windows(length).enumerate() {
                if at % 2 == start % 2 && window.iter().zip(&sequence).all(|(&a, &b)| is_same(a, b))
                {
                    results.push(played.result_at(self.ply));
                }
            }
        }
        results
    }
}

fn start(layout: &str) -> Game {
    let rules = Rules::TOURNAMENT.with("max_plies", "20").unwrap();
    game_at(layout, rules.with("repetition", "off").unwrap())
}

fn each_step(keys: &str, root: &Game, mut check: impl FnMut(&Step)) {
    let (_, simulations) = watch(keys, root);
    let mut steps = 0;
    for (index, played) in simulations.iter().enumerate() {
        let mut game = root.clone();
        for (ply, &mv) in played.moves.iter().enumerate() {
            if ply >= played.depth && !mv.is_pass() {
                check(&Step { earlier: &simulations[..index], played, ply, game: game.clone() });
                steps += 1;
            }
            game.play(mv).unwrap();
        }
    }
    assert!(steps >= 50, "{keys}: {steps}");
}

fn evaluate(position: &Position) -> f64 {
    static WEIGHTS: std::sync::LazyLock<Weights> =
        std::sync::LazyLock::new(|| Weights::load("default", "".as_ref()).unwrap());
    WEIGHTS.evaluate(position).into()
}

/// The points of a move after `plies` of minimax over the `width` likeliest replies.
fn points(game: &Game, mv: Move, plies: u32, width: usize) -> f64 {
    let child = Game::new(game.position().play(mv).unwrap(), Rules::TOURNAMENT);
    match child.outcome() {
        Some(outcome) => (game.turn().points(outcome.winner()) - 0.5) * 1e6,
        None if plies == 1 => -evaluate(child.position()),
        None if child.position().winning_move(child.rules()).is_some() => -5e5,
        None => {
            let replies = likeliest(&child, width).into_iter();
            -replies.map(|reply| points(&child, reply, 1, width)).fold(f64::NEG_INFINITY, f64::max)
        }
    }
}

fn likeliest(game: &Game, count: usize) -> Vec<Move> {
    let mut moves = game.legal_moves().to_vec();
    if moves.len() > count {
        moves.sort_by_cached_key(|&mv| std::cmp::Reverse(transition(game, mv).to_bits()));
        moves.truncate(count);
    }
    moves
}

#[test]
fn mast() {
    each_step("preset=mast,epsilon=0,nodes=60", &start("4x4"), |step| {
        let score = |mv| mean(&step.results_of_sequence(1, mv)).unwrap_or(1.0);
        step.assert_best(&step.game.legal_moves(), score);
    });
}

#[test]
fn nst() {
    // So few moves are possible that sequences come up again.
    let few_moves = start("L3l/5/5/5/l3L w");
    let lengths_used = std::cell::Cell::new([0; 4]);
    each_step("preset=nst,epsilon=0,nodes=700", &few_moves, |step| {
        let score = |mv| {
            let mut means = vec![mean(&step.results_of_sequence(1, mv)).unwrap_or(1.0)];
            let longer = [2, 3].map(|length| step.results_of_sequence(length, mv));
            means.extend(longer.iter().filter(|it| it.len() >= 7).filter_map(|it| mean(it)));
            let mut used = lengths_used.get();
            used[means.len()] += 1;
            lengths_used.set(used);
            mean(&means).unwrap()
        };
        step.assert_best(&step.game.legal_moves(), score);
    });
    assert!(lengths_used.get()[1..].iter().all(|&count| count > 0), "{lengths_used:?}");
}

#[test]
fn epsilon_is_the_share_of_random_moves() {
    let (mut expected, mut strays) = (0.0, 0.0);
    each_step("preset=textbook,epsilon=0.4,nodes=60", &start("6x6"), |step| {
        let values = step
            .game
            .legal_moves()
            .iter()
            .map(|&mv| points(&step.game, mv, 1, 256))
            .collect::<Vec<_>>();
        let best = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        expected +=
            0.4 * values.iter().filter(|&&value| value < best).count() as f64 / values.len() as f64;
        strays += f64::from(points(&step.game, step.mv(), 1, 256) < best);
    });
    assert!((strays - expected).abs() < 3.0 * expected.sqrt(), "{strays} for {expected}");
}

#[test]
fn greedy_and_two_ply() {
    for (playout, plies, width) in [("greedy", 1, 5), ("two-ply", 2, 4), ("two-ply", 2, 256)] {
        let keys =
            format!("preset=textbook,epsilon=0,playout={playout},playout_moves={width},nodes=12");
        each_step(&keys, &start("5x5"), |step| {
            let mut moves = likeliest(&step.game, width);
            if plies == 2 {
                moves.extend(step.game.position().winning_move(step.game.rules()));
            }
            step.assert_best(&moves, |mv| points(&step.game, mv, plies, width));
        });
    }
}

/// Holds the moves to these weights, by how often each tenth of the distribution is drawn.
fn assert_drawn_by(keys: &str, weight: impl Fn(&Game, Move) -> f64) {
    let (mut expected, mut observed) = ([0.0; 10], [0.0; 10]);
    each_step(keys, &start("6x6"), |step| {
        let moves = step.game.legal_moves();
        let mut weighted = Vec::from_iter(moves.iter().map(|&mv| (weight(&step.game, mv), mv)));
        weighted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (total, mut below) = (weighted.iter().map(|it| it.0).sum::<f64>(), 0.0);
        for (weight, mv) in weighted {
            let tenth = ((below + weight / 2.0) / total * 10.0) as usize;
            expected[tenth] += weight / total;
            observed[tenth] += f64::from(mv == step.mv());
            below += weight;
        }
    });
    let surprise = expected.iter().zip(observed).map(|(e, o)| (o - e) * (o - e) / e.max(1.0));
    // The 99.9th percentile of chi-squared with nine degrees of freedom.
    assert!(surprise.sum::<f64>() < 27.9, "{keys}: {observed:?} for {expected:?}");
}

#[test]
fn categories_and_corrective() {
    assert_drawn_by("preset=textbook,playout=categories,nodes=40", transition);
    assert_drawn_by("preset=textbook,playout=corrective,nodes=40", |game, mv| {
        let is_better = points(game, mv, 1, 256) > -evaluate(&game.position().passed());
        if is_better { transition(game, mv) } else { 1e-4 }
    });
}

#[test]
fn mc_loa_is_greedy_after_its_first_move_and_stops_at_a_clear_lead() {
    let (mut stopped, mut first_moves_that_greed_would_not_play) = (0, 0);
    each_step("preset=mc-loa,nodes=40", &start("6x6"), |step| {
        let (game, moves) = (&step.game, likeliest(&step.game, 7));
        let value = |mv| points(game, mv, 1, 256).min(400.0);
        match step.is_first() {
            true => {
                first_moves_that_greed_would_not_play += usize::from(!moves.contains(&step.mv()))
            }
            false => step.assert_best(&moves, value),
        }
        let next = crate::spy::after(game, &[step.mv()]);
        if next.outcome().is_none() {
            let (lead, plies) = (evaluate(next.position()), step.ply + 1 - step.played.depth);
            let is_last = step.ply + 1 == step.played.moves.len();
            assert_eq!(is_last, plies % 3 == 2 && lead.abs() >= 400.0);
            assert!(!is_last || step.played.result_at(step.ply + 1) == f64::from(lead > 0.0));
            stopped += usize::from(is_last);
        }
    });
    assert!(stopped > 5 && first_moves_that_greed_would_not_play > 0);
}

/// Plays its first move again and again.
#[derive(Clone)]
struct Stubborn(Option<Move>);

impl Playout for Stubborn {
    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        *self.0.get_or_insert_with(|| cursor.random_move())
    }
}

fn prepare_stubborn(name: &'static str, key: &'static str) -> Result<PreparedAgent, ConfigError> {
    let params = vec![Param::number(0.5, 0.0..=1.0).named(key, "")];
    let kind = Mcts::new("mine", "", 1).with_playout(name, "", params, |_| Ok(Stubborn(None)));
    let spec = format!("mine:preset=textbook,playout={name}").parse()?;
    Registry::builtin().with(kind).prepare(&spec, "".as_ref())
}

#[test]
fn a_playout_that_moves_illegally_stops_the_search() {
    let agent = prepare_stubborn("stubborn", "resolve").unwrap();
    let error =
        agent.spawn(Rng::seed_from_u64(0)).unwrap().choose(&Game::default(), agent.limits());
    assert!(error.unwrap_err().to_string().starts_with("the playout policy chose"));
}

#[test]
fn a_name_or_a_key_that_is_taken_is_refused() {
    let refusal = |name, key| prepare_stubborn(name, key).unwrap_err().to_string();
    assert!(refusal("mast", "resolve").contains("is taken"));
    for key in ["temperature", "nodes", "root", "playout_moves"] {
        let refusal = refusal("stubborn", key);
        assert!(refusal.contains(&format!("has a key {key:?}")), "{refusal}");
    }
}

#[test]
fn another_program_says_that_it_lacks_the_kind() {
    let stored = StoredAgent::of(&prepare_stubborn("stubborn", "resolve").unwrap()).unwrap();
    let refusal = stored.prepare(&Registry::builtin()).unwrap_err().to_string();
    assert!(refusal.contains("no agent kind \"mine\", so use the program"), "{refusal}");
}

#[test]
fn a_playout_that_epsilon_overrules_brings_a_warning() {
    let warning = |keys: &str| {
        prepare(&format!("mcts:preset=textbook,{keys}")).warning_on(Game::default().position())
    };
    assert!(warning("playout=mast,epsilon=1").unwrap().contains("playout=mast has no effect"));
    assert_eq!([warning("playout=mast"), warning("playout=greedy,epsilon=1")], [None, None]);
}
