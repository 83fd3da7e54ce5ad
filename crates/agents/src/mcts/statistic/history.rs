//! A move's results wherever it was played, for progressive history (Nijssen and Winands 2011).

use loa_core::Position;

use super::interface::{Nodes, Statistic};
use crate::mcts::{
    Descent, Simulation,
    move_table::{Mean, MoveTable, MovesSince, code},
};

#[derive(Clone, Default)]
pub(in crate::mcts) struct History(MoveTable);

impl Statistic for History {
    type Data = ();

    const NAMES: &'static [(&'static str, &'static str)] = &[
        (
            "history",
            "The mean result of this search's simulations in which this side played the move anywhere, or 0.5",
        ),
        ("history_n", "The number of those simulations"),
    ];

    fn begin_search(&mut self, _: &Position) {
        self.0 = MoveTable::default();
    }

    fn back_up(&mut self, simulation: &Simulation, _: &mut Nodes<()>) {
        let mut played = MovesSince::end_of(simulation);
        played.extend_back_to(0);
        self.0.add_game(&played.codes, played.blacks_result());
    }

    fn values(&self, name: &str, descent: &Descent, nodes: &Nodes<()>, values: &mut [f32]) {
        let (read, mover) = (Mean::reader(name), descent.position().turn());
        for (value, child) in values.iter_mut().zip(nodes.child_nodes(descent.node())) {
            *value = read(&self.0[code(mover, child.mv())]);
        }
    }
}
