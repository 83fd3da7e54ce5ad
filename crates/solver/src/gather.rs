//! Making a proof of what the search believes.
//!
//! Every line is played out under the real rules, with exact positions. Where the table has lost a
//! result it is searched again, and where its move repeats a position another is looked for.

use loa_core::{Color, Move, Position, Repetition};
use loa_proof::{Goal, Identity, Line, NodeKey, Status};

use crate::{
    Unknown,
    attempt::{Attempt, BASE_SALT},
    dfpn::Root,
    strategy::Strategy,
};

/// No line of a win is followed further. Each ply takes a frame of the stack.
const MOST_PLIES: usize = 1000;
/// The least that a search for another move may take before the move above is doubted instead.
const REPAIR_NODES: u64 = 100_000;

struct WinGatherer<'a, 'b> {
    attempt: &'a mut Attempt<'b>,
    winner: Color,
    line: Line,
    strategy: Strategy,
    /// The winner's nodes on the line.
    open: Vec<NodeKey>,
    /// The replies still to be answered, of all the loser's nodes on the line.
    replies: Vec<Move>,
}

/// The winning strategy and its height, unless what the search found breaks a rule of repetition.
pub(crate) fn win(
    attempt: &mut Attempt,
    winner: Color,
    identity: Identity,
) -> Result<Option<(Strategy, u32)>, Unknown> {
    let line = Line::new(attempt.game, Goal { prover: winner, is_win: true }, identity);
    let (strategy, open, replies) = Default::default();
    let mut gatherer = WinGatherer { attempt, winner, line, strategy, open, replies };
    Ok(gatherer.height()?.map(|height| (gatherer.strategy, height)))
}

impl WinGatherer<'_, '_> {
    /// Proves the win at the end of the line, and returns the most plies that it takes.
    fn height(&mut self) -> Result<Option<u32>, Unknown> {
        let first = self.replies.len();
        let height = match self.line.status(&mut self.replies) {
            Status::Leaf(height) => Some(height),
            Status::Failed(_) => None,
            _ if self.line.ply() >= MOST_PLIES => None,
            Status::Choice => self.choose()?,
            Status::Replies => {
                let mut most = Some(0);
                for index in first..self.replies.len() {
                    let Some(so_far) = most else { break };
                    most = self.after(self.replies[index])?.map(|height| height.max(so_far));
                }
                most
            }
        };
        self.replies.truncate(first);
        Ok(height)
    }

    fn after(&mut self, mv: Move) -> Result<Option<u32>, Unknown> {
        self.line.push(mv);
        let height = self.height()?;
        self.line.pop();
        Ok(height.map(|height| height + 1))
    }

    fn choose(&mut self) -> Result<Option<u32>, Unknown> {
        let key = self.line.key();
        if let Some(height) = key.and_then(|key| self.strategy.height(key)) {
            return Ok(Some(height));
        } else if key.is_some_and(|key| self.open.contains(&key)) {
            return Ok(None);
        }
        self.open.extend(key);
        let (mut failed, mut height) = (Vec::new(), None);
        let mut next = self.attempt.best_move(&self.line, self.winner)?;
        while let Some(mv) = next.or_else(|| self.repair(&failed)) {
            height = self.after(mv)?;
            if let Some(height) = height {
                self.strategy.insert(&self.line, mv, height);
                self.attempt.gathered(&self.strategy, 1)?;
                break;
            }
            failed.push(mv);
            next = None;
        }
        self.open.truncate(self.open.len() - usize::from(key.is_some()));
        Ok(height)
    }

    /// A winning move other than the `failed`, that keeps clear of the line so far.
    fn repair(&mut self, failed: &[Move]) -> Option<Move> {
        let base = self.attempt.root(&self.line, self.winner);
        let mut avoided: Vec<Position> =
            self.line.positions().chain(base.avoided).copied().collect();
        avoided.retain(|earlier| earlier.occupied().len() == base.position.occupied().len());
        if self.attempt.game.rules().repetition() == Repetition::SecondBoard {
            avoided.extend(avoided.clone().iter().map(Position::passed));
        }
        // No two repairs begin at the same count of nodes.
        let nodes = self.attempt.engine.nodes;
        let salt = BASE_SALT.wrapping_mul(2 * nodes + 3);
        let root = Root { avoided: &avoided, excluded: failed, salt, ..base };
        let (numbers, mv) =
            self.attempt.search(&root, nodes + REPAIR_NODES.max(nodes / 16)).ok()?;
        (numbers.succeeds() && numbers.is_decisive()).then_some(mv)
    }
}

/// A strategy by which `holder` never loses, unless a position that the search took for held turns
/// out to be lost.
pub(crate) fn hold(
    attempt: &mut Attempt,
    holder: Color,
    identity: Identity,
) -> Result<Option<Strategy>, Unknown> {
    let line = Line::new(attempt.game, Goal { prover: holder, is_win: false }, identity);
    let mut strategy = Strategy::default();
    let choose = |line: &Line| {
        let mv = attempt.best_move(line, !holder)?.ok_or(None)?;
        strategy.insert(line, mv, 0);
        // The walk keeps both sides' nodes, and there is the other side's strategy.
        attempt.gathered(&strategy, 4)?;
        Ok(mv)
    };
    match line.walk(choose, None::<Unknown>) {
        Ok(()) => Ok(Some(strategy)),
        Err(None) => Ok(None),
        Err(Some(unknown)) => Err(unknown),
    }
}
