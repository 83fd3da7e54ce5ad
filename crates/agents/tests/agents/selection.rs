//! Each preset's selection against its definition.
//!
//! The definitions keep nothing. At every step of every simulation they work each child's value out
//! afresh from the list of the simulations before it, and the search must have taken the greatest.

use loa_agents::{Weights, expected_score};
use loa_core::{Color, Game, Move, Rules};

use crate::{
    game_at,
    spy::{Played, after, is_same, mean, transition, watch},
};

/// A child, at the moment when its parent chooses.
struct Candidate<'a> {
    root: &'a Game,
    earlier: &'a [Played],
    parent: &'a [Move],
    mv: Move,
}

impl Candidate<'_> {
    fn path(&self) -> Vec<Move> {
        [self.parent, &[self.mv]].concat()
    }

    fn visits_of(&self, node: &[Move]) -> usize {
        self.earlier.iter().filter(|played| played.went_through(node)).count()
    }

    fn results(&self) -> Vec<f64> {
        let path = self.path();
        let own = self.earlier.iter().filter(|played| played.went_through(&path));
        own.map(|played| played.result_at(self.parent.len())).collect()
    }

    fn n(&self) -> f64 {
        self.results().len() as f64
    }

    fn q(&self) -> f64 {
        let outcome = after(self.root, &self.path()).outcome().filter(|_| self.n() > 0.0);
        let mover = after(self.root, self.parent).turn();
        outcome.map(|it| mover.points(it.winner())).or(mean(&self.results())).unwrap_or(0.5)
    }

    fn log_parent_n(&self) -> f64 {
        libm::log(self.visits_of(self.parent).max(1) as f64)
    }

    fn uct(&self) -> f64 {
        self.q() + 0.707 * (self.log_parent_n() / self.n()).sqrt()
    }

    /// The results of those simulations in which this side played this move at or below `node`.
    fn all_moves_as_first(&self, node: &[Move], simulations: &[Played]) -> Vec<f64> {
        let ply = self.parent.len();
        let has_it = |played: &&Played| {
            let mut later = played.moves.iter().enumerate().skip(node.len());
            later.any(|(at, &mv)| at % 2 == ply % 2 && is_same(mv, self.mv))
        };
        let through = simulations.iter().filter(|played| played.went_through(node));
        through.filter(has_it).map(|played| played.result_at(ply)).collect()
    }

    fn rave(&self, amaf: &[f64]) -> f64 {
        let (n, m) = (self.n(), amaf.len() as f64);
        let beta = if m == 0.0 { 0.0 } else { m / (m + n + 1e-5 * m * n) };
        let value = (1.0 - beta) * self.q() + beta * mean(amaf).unwrap_or(0.0);
        value + 0.2 * (self.log_parent_n() / n.max(1.0)).sqrt()
    }

    /// The proof and disproof numbers of "`prover` wins".
    fn proof_numbers(&self, node: &[Move], prover: Color) -> [f64; 2] {
        let game = after(self.root, node);
        let has_children = |played: &Played| played.went_through(node) && played.depth > node.len();
        match game.outcome() {
            Some(outcome) if outcome.winner() == Some(prover) => [0.0, f64::INFINITY],
            Some(_) => [f64::INFINITY, 0.0],
            None if !self.earlier.iter().any(has_children) => [1.0, 1.0],
            None => {
                let moves = game.legal_moves();
                let of = |&mv| self.proof_numbers(&[node, &[mv]].concat(), prover);
                let children = Vec::from_iter(moves.iter().map(of));
                let least = |which: usize| {
                    children.iter().map(|it| it[which]).fold(f64::INFINITY, f64::min)
                };
                let sum = |which: usize| children.iter().map(|it| it[which]).sum();
                if game.turn() == prover { [least(0), sum(1)] } else { [sum(0), least(1)] }
            }
        }
    }

    /// For the side that played the last move of `node`.
    fn static_q(&self, node: &[Move]) -> f64 {
        static WEIGHTS: std::sync::LazyLock<Weights> =
            std::sync::LazyLock::new(|| Weights::load("default", "".as_ref()).unwrap());
        let game = after(self.root, node);
        match game.outcome() {
            Some(outcome) => (!game.turn()).points(outcome.winner()),
            None => expected_score(-1.37 * f64::from(WEIGHTS.evaluate(game.position()))),
        }
    }

    fn minimax(&self, node: &[Move]) -> f64 {
        let moves = after(self.root, node).legal_moves();
        if self.visits_of(node) == 0 || moves.is_empty() {
            return self.static_q(node);
        }
        1.0 - moves.iter().map(|&mv| self.minimax(&[node, &[mv]].concat())).fold(0.0, f64::max)
    }
}

/// An infinite value means that the child is unvisited and must go first.
fn check(keys: &str, root: &Game, tolerance: f64, definition: impl Fn(&Candidate) -> f64) {
    let (_, simulations) = watch(keys, root);
    let mut contested = 0;
    for (index, played) in simulations.iter().enumerate() {
        for ply in 0..played.depth {
            let (earlier, parent) = (&simulations[..index], &played.moves[..ply]);
            let value = |mv| definition(&Candidate { root, earlier, parent, mv });
            let values =
                Vec::from_iter(after(root, parent).legal_moves().iter().map(|&mv| value(mv)));
            let best = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            let taken = value(played.moves[ply]);
            assert!(
                taken >= best - tolerance,
                "{keys}: simulation {index}, ply {ply}: {taken} < {best}"
            );
            contested += usize::from(ply > 0 && best.is_finite());
        }
    }
    assert!(contested >= 20, "{keys}: only {contested} choices below the root were by the rule");
}

fn unvisited_first(rule: impl Fn(&Candidate) -> f64) -> impl Fn(&Candidate) -> f64 {
    move |child| if child.n() == 0.0 { f64::INFINITY } else { rule(child) }
}

/// Few moves, so that a short search goes deep, and short playouts.
fn small_game() -> Game {
    game_at("4x4", Rules::TOURNAMENT.with("max_plies", "24").unwrap())
}

#[test]
fn ucb1_tuned() {
    // With this much exploration the variance counts, where it would else be capped.
    let keys = "preset=textbook,nodes=200,select=q + variance + sqrt(ln(parent_n) / n)";
    let variance = |child: &Candidate| {
        let deviations = child.results().into_iter().map(|it| (it - child.q()) * (it - child.q()));
        deviations.sum::<f64>() / child.n()
    };
    let rule = |it: &Candidate| it.q() + variance(it) + (it.log_parent_n() / it.n()).sqrt();
    check(keys, &small_game(), 1e-5, unvisited_first(rule));
    let rule = |child: &Candidate| {
        let share = child.log_parent_n() / child.n();
        child.q() + (share * (variance(child) + (2.0 * share).sqrt()).min(0.25)).sqrt()
    };
    check("preset=ucb1-tuned,nodes=200", &small_game(), 1e-5, unvisited_first(rule));
}

#[test]
fn rave() {
    check("preset=rave,nodes=120", &small_game(), 1e-5, |child| {
        // A node keeps its children's statistics only once it has children, after its first visit.
        let first_visit = child.earlier.iter().position(|it| it.went_through(child.parent));
        let from = first_visit.filter(|_| !child.parent.is_empty()).map_or(0, |first| first + 1);
        child.rave(&child.all_moves_as_first(child.parent, &child.earlier[from..]))
    });
}

#[test]
fn grave() {
    check("preset=grave,grave_visits=8,nodes=120", &small_game(), 1e-5, |child| {
        let mut ancestors = (1..=child.parent.len()).rev().map(|ply| &child.parent[..ply]);
        let reference = ancestors.find(|node| child.visits_of(node) > 8).unwrap_or(&[]);
        child.rave(&child.all_moves_as_first(reference, child.earlier))
    });
}

#[test]
fn progressive_history() {
    let rule = |child: &Candidate| {
        let history = mean(&child.all_moves_as_first(&[], child.earlier)).unwrap();
        child.uct() + history * 3.0 / ((1.0 - child.q()) * child.n() + 1.0)
    };
    check("preset=progressive-history,nodes=150", &small_game(), 1e-4, unvisited_first(rule));
}

#[test]
fn progressive_bias() {
    // The search's table of results has steps of two points, which are worth up to 0.004.
    let rule = |it: &Candidate| it.uct() + 10.0 * it.static_q(&it.path()) / (it.n() + 1.0);
    check("preset=progressive-bias,nodes=200", &small_game(), 0.02, unvisited_first(rule));
    let keys = "preset=progressive-bias,nodes=200,\
                select=q + c * sqrt(ln(parent_n) / n) + w * transition / (n + 1)";
    let rule = |it: &Candidate| {
        it.uct() + 10.0 * transition(&after(it.root, it.parent), it.mv) / (it.n() + 1.0)
    };
    check(keys, &small_game(), 1e-5, unvisited_first(rule));
}

#[test]
fn pn_mcts() {
    let rule = |child: &Candidate| {
        let (prover, parent) = (child.root.turn(), after(child.root, child.parent));
        let which = usize::from(parent.turn() != prover);
        let number = |mv| child.proof_numbers(&[child.parent, &[mv]].concat(), prover)[which];
        let (moves, own) = (parent.legal_moves(), number(child.mv));
        let rank = 1 + moves.iter().filter(|&&mv| number(mv) < own).count();
        child.uct() + 0.5 * (1.0 - rank as f64 / moves.len() as f64)
    };
    // Wins, losses and draws by the move limit are all near, and each side is the prover once.
    for layout in ["L3l/5/5/5/l3L w", "4l/5/2L2/5/l3L b"] {
        let game = game_at(layout, Rules::TOURNAMENT.with("max_plies", "4").unwrap());
        check("preset=pn-mcts,solver=false,nodes=140", &game, 1e-5, unvisited_first(rule));
    }
}

#[test]
fn unbounded_minimax() {
    let game = game_at("5x5", Rules::STANDARD);
    let keys = "preset=unbounded-minimax,solver=false,nodes=30";
    check(keys, &game, 0.005, |child| child.minimax(&child.path()));
    let (choice, simulations) = watch(keys, &game);
    assert!(simulations.iter().all(|played| played.moves.len() == played.depth));
    let (by_value, _) = watch(&format!("{keys},root=minimax"), &game);
    let child = |mv| Candidate { root: &game, earlier: &simulations, parent: &[], mv };
    for &mv in &game.legal_moves() {
        assert!(child(choice.mv).n() >= child(mv).n());
        assert!(child(mv).minimax(&[by_value.mv]) >= child(mv).minimax(&[mv]) - 0.005);
    }
    let value = child(by_value.mv).minimax(&[by_value.mv]);
    assert!((by_value.score.unwrap().expected() - value).abs() < 0.005);
}

#[test]
fn the_root_can_play_the_best_mean() {
    let game = game_at("6x6", Rules::STANDARD);
    let (choice, simulations) = watch("preset=textbook,nodes=90,root=mean", &game);
    let q = |mv| Candidate { root: &game, earlier: &simulations, parent: &[], mv }.q();
    assert!(game.legal_moves().iter().all(|&mv| q(choice.mv) >= q(mv) - 1e-6));
}
