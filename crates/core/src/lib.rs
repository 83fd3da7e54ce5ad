//! The rules of Lines of Action, on boards from 4×4 to 8×8.
//!
//! ```
//! use loa_core::{Color, Game};
//!
//! let mut game = Game::default();
//! for text in "d1-b3 h5-g4 b1-b4 g4xg1 b4-e7 a3xc1 b3-e6 h3xf1 e1-e5".split(' ') {
//!     game.play(game.parse_move(text)?)?;
//! }
//! assert_eq!(game.outcome().unwrap().winner(), Some(Color::Black));
//! # Ok::<(), loa_core::MoveError>(())
//! ```

mod action;
mod bitboard;
mod color;
mod connection;
mod cpu;
mod fen;
mod game;
mod legality;
mod lines;
mod movegen;
mod moves;
mod outcome;
mod perft;
mod playout;
mod position;
mod rules;
mod rules_text;
mod shape;
mod square;
mod suggest;
mod symmetry;

pub use action::Action;
pub use bitboard::{Bitboard, Squares};
pub use color::Color;
pub use fen::PositionError;
pub use game::Game;
pub use legality::MoveError;
pub use moves::{Move, MoveList};
pub use outcome::{Ending, Outcome};
pub use perft::{perft, perft_divide};
pub use position::Position;
pub use rules::{Blocked, DoubleConnection, Repetition, Rules};
pub use rules_text::RulesError;
pub use square::{ParseSquareError, Square};
#[doc(hidden)]
pub use suggest::did_you_mean;
pub use symmetry::Symmetry;

/// The inner loops that this workspace's searchers are built from.
///
/// Like every hidden item, these are not public API: they may change in any release.
#[doc(hidden)]
pub mod fast {
    pub use crate::{
        cpu::{Cpu, Portable, accelerated, path_name, prefetch, prefetch_far},
        movegen::Landings,
        playout::{playout, scale_draw},
        position::Board,
    };
}
