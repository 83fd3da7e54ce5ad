//! Making a proof of what the search believes.
//!
//! Every line is played out under the real rules, with exact positions. Where the table has lost a
//! result it is searched again, and where its move repeats a position another is looked for.

use loa_core::{Color, Move, Position, Repetition};
use loa_proof::{Goal, Line, NodeKey, Status};

use crate::{
    attempt::{Attempt, BASE_SALT},
    dfpn::{Root, SearchResult},
    solution::Unknown,
    strategy::Strategy,
};

/// No line of a win is followed further. Each ply takes a frame of the stack.
const MOST_PLIES: usize = 1000;
/// The least nodes that a search for another move gets. If it finds none, the winner's move before
/// that one is replaced instead.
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

/// A strategy that wins.
pub(crate) struct Win {
    pub(crate) strategy: Strategy,
    /// The most plies that it takes.
    pub(crate) plies: u32,
}

/// The win that the search has found, unless it breaks a rule of repetition.
pub(crate) fn win(attempt: &mut Attempt, winner: Color) -> Result<Option<Win>, Unknown> {
    let goal = Goal { prover: winner, is_win: true };
    let mut gatherer = WinGatherer {
        line: Line::new(attempt.game, goal, attempt.identity_in_win()),
        attempt,
        winner,
        strategy: Strategy::default(),
        open: Vec::new(),
        replies: Vec::new(),
    };
    Ok(gatherer.height()?.map(|plies| Win { strategy: gatherer.strategy, plies }))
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
            Status::Replies => self.answer_replies(first)?,
        };
        self.replies.truncate(first);
        Ok(height)
    }

    /// Proves the win against each of the replies from index `first` on.
    fn answer_replies(&mut self, first: usize) -> Result<Option<u32>, Unknown> {
        let mut longest = 0;
        for index in first..self.replies.len() {
            match self.after(self.replies[index])? {
                Some(height) => longest = longest.max(height),
                None => return Ok(None),
            }
        }
        Ok(Some(longest))
    }

    fn after(&mut self, mv: Move) -> Result<Option<u32>, Unknown> {
        self.line.push(mv);
        let height = self.height()?;
        self.line.pop();
        Ok(height.map(|height| height + 1))
    }

    /// Proves the win where the winner is to move.
    fn choose(&mut self) -> Result<Option<u32>, Unknown> {
        let Some(key) = self.line.key() else { return self.try_moves() };
        if let Some(height) = self.strategy.height(key) {
            return Ok(Some(height));
        }
        if self.open.contains(&key) {
            return Ok(None);
        }
        self.open.push(key);
        let height = self.try_moves()?;
        self.open.pop();
        Ok(height)
    }

    /// Tries the search's move, and then others, until one can be played out to a win.
    fn try_moves(&mut self) -> Result<Option<u32>, Unknown> {
        let mut failed = Vec::new();
        let mut first_choice = self.attempt.best_move(&self.line, self.winner)?;
        while let Some(mv) = first_choice.take().or_else(|| self.repair(&failed)) {
            if let Some(height) = self.after(mv)? {
                self.strategy.insert(&self.line, mv, height);
                self.attempt.count_gathered(&self.strategy, 1)?;
                return Ok(Some(height));
            }
            failed.push(mv);
        }
        Ok(None)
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
        // Each repair avoids other positions, so it needs a salt of its own. No two begin at the
        // same count of nodes.
        let nodes = self.attempt.engine.nodes;
        let salt = BASE_SALT.wrapping_mul(2 * nodes + 3);
        let root = Root { avoided: &avoided, excluded: failed, salt, ..base };
        let until = nodes + REPAIR_NODES.max(nodes / 16);
        let SearchResult { numbers, best } = self.attempt.search(&root, until).ok()?;
        (numbers.succeeds() && numbers.is_decisive()).then_some(best)
    }
}

/// Why a defence could not be gathered.
#[derive(Clone)]
enum Setback {
    /// A position that the search took for held turned out to be lost.
    Refuted,
    Limit(Unknown),
}

/// A strategy by which `holder` never loses, unless a position that the search took for held turns
/// out to be lost.
pub(crate) fn hold(attempt: &mut Attempt, holder: Color) -> Result<Option<Strategy>, Unknown> {
    let goal = Goal { prover: holder, is_win: false };
    let line = Line::new(attempt.game, goal, attempt.identity_in_draw());
    let mut strategy = Strategy::default();
    let choose = |line: &Line| {
        let mv = attempt.best_move(line, !holder).map_err(Setback::Limit)?;
        let mv = mv.ok_or(Setback::Refuted)?;
        strategy.insert(line, mv, 0);
        // Besides this strategy there are the other side's, and the walk's nodes of both sides.
        attempt.count_gathered(&strategy, 4).map_err(Setback::Limit)?;
        Ok(mv)
    };
    match line.walk(choose, Setback::Refuted) {
        Ok(()) => Ok(Some(strategy)),
        Err(Setback::Refuted) => Ok(None),
        Err(Setback::Limit(unknown)) => Err(unknown),
    }
}
