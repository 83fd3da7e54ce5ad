//! Going through every line that a strategy allows, in the order of a proof's file.

use loa_core::Move;
use rustc_hash::FxHashSet;

use crate::{
    Line, Status,
    word::{Kind, Word},
};

impl Line {
    /// Shows `visit` each move that a proof would list, and the status after it, depth first.
    /// `choose` gives the prover's moves.
    pub(crate) fn each_word<E>(
        mut self,
        mut choose: impl FnMut(&Line) -> Result<Move, E>,
        mut visit: impl FnMut(Word, Status) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut seen = FxHashSet::default();
        // The moves still to make, and where those of each open node begin among them.
        let (mut pending, mut firsts) = (Vec::new(), Vec::new());
        let (mut mv, mut is_last) = (Move::PASS, true);
        loop {
            let first = pending.len();
            let status = self.status(&mut pending);
            let kind = match status {
                Status::Leaf(_) | Status::Failed(_) => Kind::Leaf,
                _ if self.key().is_some_and(|key| !seen.insert(key)) => Kind::Seen,
                _ => Kind::Node,
            };
            visit(Word { action: mv.action(), kind, is_last }, status)?;
            if kind != Kind::Node {
                pending.truncate(first);
            } else if status == Status::Choice {
                pending.push(choose(&self)?);
            }
            firsts.push(first);
            while firsts.pop_if(|first| *first == pending.len()).is_some() {
                self.pop();
            }
            let Some((next, &first)) = pending.pop().zip(firsts.last()) else { return Ok(()) };
            (mv, is_last) = (next, pending.len() == first);
            self.push(mv);
        }
    }

    /// Has `choose` give the prover's move once in each position that its moves allow. It stops with
    /// `failure` if the goal is missed. It does not look for cycles.
    pub fn walk<E: Clone>(
        self,
        choose: impl FnMut(&Line) -> Result<Move, E>,
        failure: E,
    ) -> Result<(), E> {
        self.each_word(choose, |_, status| match status {
            Status::Failed(_) => Err(failure.clone()),
            _ => Ok(()),
        })
    }
}
