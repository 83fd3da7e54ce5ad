//! Monte Carlo tree search, and the parts of it that can be replaced.
//!
//! A selection rule needs no Rust: it is the formula under the key `select`. What a formula cannot
//! say is one of three traits, which the built-in variants implement too.
//!
//! | To change | Implement | Add it with | Users then write |
//! |---|---|---|---|
//! | What the nodes keep | [`Statistic`] | [`Mcts::with_statistic`] | Its names, in `select` |
//! | The moves of a playout | [`Playout`] | [`Mcts::with_playout`] | `playout=NAME` |
//! | The visits and the choice at the root | [`RootPolicy`] | [`Mcts::with_root_policy`] | `root=NAME` |
//!
//! ```
//! use loa_agents::{Mcts, Registry, mcts::{Cursor, Playout}};
//! use loa_core::Move;
//!
//! #[derive(Clone)]
//! struct Captures;
//!
//! impl Playout for Captures {
//!     fn choose(&mut self, cursor: &mut Cursor) -> Move {
//!         let enemies = cursor.position().them();
//!         cursor.random_move_onto(enemies).unwrap_or_else(|| cursor.random_move())
//!     }
//! }
//!
//! let kind = Mcts::new("mine", "MCTS with my playout", 1)
//!     .with_playout("captures", "Capture if possible", Vec::new(), |_| Ok(Captures));
//! let spec = "mine:preset=textbook,playout=captures".parse()?;
//! Registry::builtin().with(kind).prepare(&spec, ".".as_ref())?;
//! # Ok::<(), loa_agents::ConfigError>(())
//! ```

mod backup;
mod categories;
mod descent;
mod evaluator;
mod expansion;
mod improved_policy;
mod kind;
mod lazy;
mod move_table;
mod node;
mod noise;
mod options;
mod parts;
mod plan;
mod playout;
mod presets;
mod root;
mod rule;
mod scales;
mod searcher;
mod selection;
mod simulator;
mod statistic;
mod tree;
mod virtual_loss;
pub(crate) mod working_set;

pub(crate) use self::options::warning_on_playout;
pub use self::{
    descent::{Descent, Simulation},
    evaluator::{BatchEvaluator, Leaf},
    kind::Mcts,
    node::{Node, NodeId},
    playout::{Cursor, Playout},
    root::{Root, RootPolicy},
    statistic::{Nodes, Statistic},
};
