//! The n-gram selection technique (Tak, Winands and Björnsson 2012).

use loa_core::{Color, Move, Position};
use rustc_hash::FxHashMap;

use super::{
    cursor::Cursor,
    interface::Playout,
    mast::{Mast, best_move},
};
use crate::{
    ConfigError, Settings,
    mcts::{
        Simulation,
        move_table::{CODES, Mean, code},
    },
};

/// A sequence of two or three moves counts only once it has been played this often.
const LEAST_VISITS: u32 = 7;
/// What an entry of the hash table may take, with the table's spare room.
const BYTES_PER_SEQUENCE: usize = 40;

#[derive(Clone)]
pub(in crate::mcts) struct Nst {
    single_moves: Mast,
    /// The results for the side that plays a sequence's last move.
    sequences: FxHashMap<u64, Mean>,
    /// The sequences may take as much memory again as the tree.
    most_sequences: usize,
    /// For each move, the replies with which it forms a sequence that counts.
    replies: Vec<CodeFilter>,
}

/// A set of move codes that may also claim some others. It saves most of the look-ups.
#[derive(Clone, Copy, Default)]
struct CodeFilter([u64; 4]);

impl CodeFilter {
    /// The word and the bit of a code. The modulus is prime, so both squares bear on them.
    fn place(code: usize) -> (usize, u64) {
        let hash = code % 251;
        (hash / 64, 1 << (hash % 64))
    }

    fn insert(&mut self, code: usize) {
        let (word, bit) = Self::place(code);
        self.0[word] |= bit;
    }

    fn may_contain(&self, code: usize) -> bool {
        let (word, bit) = Self::place(code);
        self.0[word] & bit != 0
    }
}

impl Nst {
    pub(in crate::mcts) fn read(settings: &Settings) -> Result<Self, ConfigError> {
        Ok(Self {
            single_moves: Mast::default(),
            sequences: FxHashMap::default(),
            most_sequences: (settings.get::<usize>("memory")? << 20) / BYTES_PER_SEQUENCE,
            replies: vec![CodeFilter::default(); CODES],
        })
    }
}

/// The keys of the last move and of the last two, to which the code of `mover`'s next is added.
fn contexts(earlier: &[Move], mover: Color) -> [Option<u64>; 2] {
    let back = |plies: usize, side: Color| {
        let mv = earlier[earlier.len().checked_sub(plies)?];
        Some(1 + code(side, mv) as u64)
    };
    let last = back(1, !mover).map(|last| last << 16);
    [last, last.zip(back(2, mover)).map(|(last, before)| last | before << 32)]
}

impl Playout for Nst {
    const EPSILON: f64 = 0.4;

    fn begin_search(&mut self, root: &Position) {
        self.single_moves.begin_search(root);
        self.sequences.clear();
        self.replies.fill(CodeFilter::default());
    }

    fn choose(&mut self, cursor: &mut Cursor) -> Move {
        let mover = cursor.position().turn();
        let contexts = contexts(cursor.moves(), mover);
        let last = cursor.moves().last().map(|&last| code(!mover, last));
        let replies = last.map_or_else(CodeFilter::default, |last| self.replies[last]);
        best_move(cursor, |mv| {
            let code = code(mover, mv);
            if !replies.may_contain(code) {
                return self.single_moves.score(code);
            }
            let (mut sum, mut count) = (self.single_moves.score(code), 1.0);
            for context in contexts.into_iter().flatten() {
                match self.sequences.get(&(context | code as u64)) {
                    Some(mean) if mean.count >= LEAST_VISITS => sum += mean.value,
                    // A longer sequence cannot have been played more often than its end.
                    _ => break,
                }
                count += 1.0;
            }
            sum / count
        })
    }

    fn learn(&mut self, simulation: &Simulation) {
        self.single_moves.learn(simulation);
        let moves = simulation.moves();
        for (ply, &mv) in moves.iter().enumerate() {
            let mover = simulation.mover(ply);
            let reply = code(mover, mv);
            for context in contexts(&moves[..ply], mover).into_iter().flatten() {
                let key = context | reply as u64;
                if self.sequences.len() < self.most_sequences || self.sequences.contains_key(&key) {
                    let mean = self.sequences.entry(key).or_default();
                    mean.add(simulation.result(ply));
                    if mean.count == LEAST_VISITS {
                        self.replies[code(!mover, moves[ply - 1])].insert(reply);
                    }
                }
            }
        }
    }
}
