//! Generalized RAVE (Cazenave 2015): all moves as first, from the nearest well-visited ancestor.
//!
//! That ancestor needs a mean for every move of both sides. Few nodes ever become one, so a node
//! only lists its simulations until it has had enough, and then sums them into a table.

use std::sync::Arc;

use loa_core::Position;

use super::interface::{Nodes, Statistic};
use crate::{
    ConfigError, Param, Settings,
    mcts::{
        Descent, Simulation,
        move_table::{CODES, Mean, MoveTable, MovesSince, code},
    },
};

#[derive(Clone)]
pub(in crate::mcts) struct Grave {
    reference_visits: usize,
    /// The lists and tables that one search adds may take as much again as the tree.
    most_bytes: usize,
    bytes: usize,
}

pub(in crate::mcts) enum Record {
    Listed(Vec<Visit>),
    Summed(MoveTable),
}

pub(in crate::mcts) struct Visit {
    /// The whole simulation's distinct moves, of which the first `count` came from this node on.
    codes: Arc<[u16]>,
    count: usize,
    blacks_result: f32,
}

impl Grave {
    pub(in crate::mcts) fn params() -> Vec<Param> {
        let doc = "`grave` comes from the nearest ancestor with more visits than this";
        vec![Param::integer(50, 0..=1_000_000).step(15.0).named("grave_visits", doc)]
    }

    pub(in crate::mcts) fn read(settings: &Settings) -> Result<Self, ConfigError> {
        let most_bytes = settings.get::<usize>("memory")? << 20;
        Ok(Self { reference_visits: settings.get("grave_visits")?, most_bytes, bytes: 0 })
    }

    fn add(&mut self, record: &mut Option<Box<Record>>, visit: Visit, is_root: bool) {
        let has_room = is_root || self.bytes < self.most_bytes;
        if record.is_none() && !has_room {
            return;
        }
        let record = &mut **record.get_or_insert_with(|| Box::new(Record::Listed(Vec::new())));
        match record {
            Record::Summed(table) => {
                table.add_game(&visit.codes[..visit.count], visit.blacks_result)
            }
            Record::Listed(visits) if has_room => {
                self.bytes +=
                    size_of::<Visit>() + if visits.is_empty() { 2 * visit.count } else { 0 };
                visits.push(visit);
                if is_root || visits.len() > self.reference_visits {
                    let mut table = MoveTable::default();
                    for Visit { codes, count, blacks_result } in visits {
                        table.add_game(&codes[..*count], *blacks_result);
                    }
                    self.bytes += CODES * size_of::<Mean>();
                    *record = Record::Summed(table);
                }
            }
            Record::Listed(_) => {}
        }
    }
}

impl Statistic for Grave {
    type Data = Option<Box<Record>>;

    const NAMES: &'static [(&'static str, &'static str)] = &[
        (
            "grave",
            "`amaf`, but of the nearest ancestor with more than `grave_visits` visits, or the root",
        ),
        ("grave_n", "The number of those simulations"),
    ];

    fn begin_search(&mut self, _: &Position) {
        self.bytes = 0;
    }

    fn back_up(&mut self, simulation: &Simulation, nodes: &mut Nodes<Self::Data>) {
        let mut played = MovesSince::end_of(simulation);
        let mut counts = vec![0; simulation.path().len()];
        for (ply, count) in counts.iter_mut().enumerate().rev() {
            played.extend_back_to(ply);
            *count = played.codes.len();
        }
        let (blacks_result, codes) = (played.blacks_result(), Arc::<[u16]>::from(played.codes));
        for (ply, (&node, count)) in simulation.path().iter().zip(counts).enumerate() {
            let visit = Visit { codes: codes.clone(), count, blacks_result };
            self.add(&mut nodes[node], visit, ply == 0);
        }
    }

    fn values(&self, name: &str, descent: &Descent, nodes: &Nodes<Self::Data>, values: &mut [f32]) {
        let table = descent.path().iter().rev().find_map(|&node| match nodes[node].as_deref() {
            Some(Record::Summed(table)) => Some(table),
            _ => None,
        });
        let (read, mover) = (Mean::reader(name), descent.position().turn());
        for (value, child) in values.iter_mut().zip(nodes.child_nodes(descent.node())) {
            *value =
                read(&table.map_or_else(Mean::default, |table| table[code(mover, child.mv())]));
        }
    }
}
