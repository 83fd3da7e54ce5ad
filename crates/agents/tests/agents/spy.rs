//! Watching a search's simulations through the public traits.

use std::sync::{Arc, Mutex};

use loa_agents::{
    Choice, Mcts, Registry,
    mcts::{Descent, Nodes, Simulation, Statistic},
};
use loa_core::{Game, Move};

use crate::{choose, prepare};

/// One simulation.
#[derive(Clone, Debug)]
pub(crate) struct Played {
    pub(crate) moves: Vec<Move>,
    /// How many of the moves were in the tree.
    pub(crate) depth: usize,
    /// For the side to move at the root.
    result: f64,
}

impl Played {
    pub(crate) fn result_at(&self, ply: usize) -> f64 {
        if ply.is_multiple_of(2) { self.result } else { 1.0 - self.result }
    }

    pub(crate) fn went_through(&self, node: &[Move]) -> bool {
        self.moves[..self.depth].starts_with(node)
    }
}

#[derive(Clone, Default)]
struct Spy(Arc<Mutex<Vec<Played>>>);

impl Statistic for Spy {
    type Data = ();

    const NAMES: &'static [(&'static str, &'static str)] = &[("spy", "Zero")];

    fn back_up(&mut self, simulation: &Simulation, _: &mut Nodes<()>) {
        let (moves, depth) = (simulation.moves().to_vec(), simulation.path().len() - 1);
        self.0.lock().unwrap().push(Played { moves, depth, result: simulation.result(0).into() });
    }

    fn values(&self, _: &str, _: &Descent, _: &Nodes<()>, values: &mut [f32]) {
        values.fill(0.0);
    }
}

/// The choice of `mcts` with these keys, and each of its simulations.
pub(crate) fn watch(keys: &str, game: &Game) -> (Choice, Vec<Played>) {
    let (spy, plain) = (Spy::default(), prepare(&format!("mcts:{keys}")));
    let log = spy.0.clone();
    let kind = Mcts::new("mcts", "", 0).with_statistic(Vec::new(), move |_| Ok(spy.clone()));
    let formula = match plain.spec().get("select").unwrap().to_string().as_str() {
        "none" => "q + 1.414 * sqrt(ln(parent_n)) / sqrt(n)".to_owned(),
        formula => formula.to_owned(),
    };
    let spec = plain.given().clone().with("select", format!("{formula} + spy"));
    let choice =
        choose(&Registry::builtin().with(kind).prepare(&spec, "".as_ref()).unwrap(), game, 5);
    assert_eq!(choice, choose(&plain, game, 5), "watching changed the search of {keys}");
    let played = log.lock().unwrap().clone();
    (choice, played)
}

pub(crate) fn after(game: &Game, moves: &[Move]) -> Game {
    let mut game = game.clone();
    moves.iter().for_each(|&mv| game.play(mv).unwrap());
    game
}

/// Whether two moves leave and reach the same squares, whatever they capture.
pub(crate) fn is_same(a: Move, b: Move) -> bool {
    a.squares() == b.squares()
}

pub(crate) fn mean(results: &[f64]) -> Option<f64> {
    (!results.is_empty()).then(|| results.iter().sum::<f64>() / results.len() as f64)
}

/// A move's transition probability, from the stored counts and the words of their definition.
pub(crate) fn transition(game: &Game, mv: Move) -> f64 {
    let (position, (from, to)) = (game.position(), mv.squares().unwrap());
    let region = |square: loa_core::Square| {
        let rings = [square.file(), square.rank()].map(|at| at.min(position.size() - 1 - at));
        if rings == [0, 0] { 0 } else { 1 + rings[0].min(rings[1]) }
    };
    let centre = position.us().centre_of_mass();
    let change = (to.distance(centre) as i32 - from.distance(centre) as i32).clamp(-3, 3);
    let start = format!("{},{},{},{change},", u8::from(mv.is_capture()), region(from), region(to));
    let mut rows = include_str!("../../weights/move-categories.csv").lines();
    let (possible, played) =
        rows.find_map(|row| row.strip_prefix(&start)?.split_once(',')).unwrap();
    (played.parse::<f64>().unwrap() + 1.0) / (possible.parse::<f64>().unwrap() + 30.0)
}
