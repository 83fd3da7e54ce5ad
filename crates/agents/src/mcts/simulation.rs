//! One simulation: select, expand, play out, back up.

use loa_core::{
    Color, Game, Outcome, Position,
    fast::{Board, Cpu},
};

use super::{
    evaluator::Oracle,
    searcher::Shared,
    tree::{Node, Proof, ROOT, Tree},
};
use crate::{AgentError, Rng, budget::Budget};

pub(super) struct Simulator<'a, C, O> {
    pub(super) cpu: C,
    pub(super) shared: &'a Shared,
    pub(super) oracle: &'a mut O,
    pub(super) game: &'a Game,
    pub(super) tree: &'a mut Tree,
    pub(super) rng: &'a mut Rng,
    pub(super) budget: Budget<'a>,
    /// The nodes from the root to the current one.
    pub(super) path: Vec<usize>,
    /// The boards from the game's last capture down to the current node's parent.
    pub(super) boards: Vec<Board>,
}

/// Where a descent has got to.
pub(super) struct Place {
    pub(super) position: Position,
    /// Where in `boards` those that this position could repeat begin.
    pub(super) repeatable_from: usize,
    pub(super) plies_left: u32,
}

pub(super) fn proof_of(outcome: Outcome, mover: Color) -> Proof {
    match outcome.winner() {
        Some(winner) if winner == mover => Proof::Win(0),
        Some(_) => Proof::Loss(0),
        None => Proof::Draw,
    }
}

impl<C: Cpu, O: Oracle> Simulator<'_, C, O> {
    #[inline(always)]
    pub(super) fn simulate(&mut self) -> Result<(), AgentError> {
        let (options, game) = (&self.shared.options, self.game);
        let mut place =
            Place { position: *game.position(), repeatable_from: 0, plies_left: game.plies_left() };
        let mut index = ROOT;
        self.boards.truncate(game.repeatable_boards().len());
        self.path.clear();
        self.path.push(index);
        let result = loop {
            let node = self.tree.nodes[index];
            let is_root = self.path.len() == 1;
            if let Some(result) = node.proof.result().filter(|_| !is_root) {
                break result;
            }
            if !node.is_expanded() {
                let is_due = is_root || node.visits > 0 || options.expands_at_once();
                let expands = is_due && self.tree.make_room();
                if expands {
                    self.expand(index, &place)?;
                }
                if !expands || options.expands_at_once() {
                    break self.leaf_result(index, &place)?;
                }
                if let Some(result) = self.tree.nodes[index].proof.result() {
                    break result;
                }
            }
            index = self.select(index);
            self.descend(&mut place, index);
        };
        self.back_up(result);
        Ok(())
    }

    #[inline(always)]
    fn descend(&mut self, place: &mut Place, index: usize) {
        let mv = self.tree.nodes[index].mv;
        self.path.push(index);
        self.boards.push(place.position.board());
        if mv.is_capture() {
            place.repeatable_from = self.boards.len();
        }
        place.position = place.position.after(self.cpu, mv);
        place.plies_left -= 1;
        let node = &mut self.tree.nodes[index];
        if node.visits == 0 && node.proof == Proof::Open {
            let earlier = &self.boards[place.repeatable_from..];
            let outcome =
                self.game.rules().judge(self.cpu, &place.position, mv, earlier, place.plies_left);
            node.prove(outcome.map_or(Proof::Open, |o| proof_of(o, !place.position.turn())));
        }
    }

    /// The result for the side that moved into a leaf.
    #[inline(always)]
    fn leaf_result(&mut self, index: usize, place: &Place) -> Result<f32, AgentError> {
        let node = &self.tree.nodes[index];
        Ok(match node.proof.result() {
            Some(result) => result,
            None if self.shared.options.cutoff == 0 && node.is_expanded() => node.minimax,
            None => 1.0 - self.play_out(&place.position, place.plies_left)?,
        })
    }

    #[inline(always)]
    fn select(&self, parent: usize) -> usize {
        let (options, parent) = (&self.shared.options, &self.tree.nodes[parent]);
        let (range, visits) = (parent.children(), parent.visits.max(1) as f32);
        let breadth = if options.priors { visits } else { libm::logf(visits) };
        let exploration = options.exploration * breadth.sqrt();
        let (mut best, mut best_bound) = (0, f32::NEG_INFINITY);
        for (offset, child) in self.tree.nodes[range.clone()].iter().enumerate() {
            let value = child.mean + options.minimax * (child.minimax - child.mean);
            let bound = if options.solver && matches!(child.proof, Proof::Loss(_)) {
                -1.0
            } else if options.priors {
                value + exploration * child.prior / (1 + child.visits) as f32
            } else if child.visits == 0 {
                1e3 + value
            } else {
                value + exploration / (child.visits as f32).sqrt()
            };
            if bound > best_bound {
                (best, best_bound) = (offset, bound);
            }
        }
        range.start + best
    }

    #[inline(always)]
    fn back_up(&mut self, mut result: f32) {
        let options = &self.shared.options;
        let mut has_changed = options.solver || options.expands_at_once();
        for step in (0..self.path.len()).rev() {
            let index = self.path[step];
            if has_changed && step + 1 < self.path.len() {
                has_changed = self.refresh(index);
            }
            let node = &mut self.tree.nodes[index];
            node.visits = node.visits.saturating_add(1);
            match node.proof.result() {
                Some(proven) => result = proven,
                None => node.mean += (result - node.mean) / node.visits as f32,
            }
            result = 1.0 - result;
        }
    }

    /// Derives a node's minimax value and proof from its children's, and says if either changed.
    #[inline(always)]
    pub(super) fn refresh(&mut self, parent: usize) -> bool {
        let children = &self.tree.nodes[self.tree.nodes[parent].children()];
        let (mut best, mut is_open) = (0.0, false);
        for child in children {
            best = if child.minimax > best { child.minimax } else { best };
            is_open |= child.proof == Proof::Open;
        }
        let proof = match self.shared.options.solver && (best == 1.0 || !is_open) {
            true => solve(children),
            false => Proof::Open,
        };
        let node = &mut self.tree.nodes[parent];
        let has_changed = node.minimax != 1.0 - best || proof != Proof::Open;
        node.minimax = 1.0 - best;
        node.prove(proof);
        has_changed
    }
}

/// What these children prove about their parent.
fn solve(children: &[Node]) -> Proof {
    let (mut quickest_win, mut slowest_loss, mut others) = (None::<u8>, 0, None);
    for child in children {
        match child.proof {
            Proof::Win(plies) => quickest_win = Some(quickest_win.map_or(plies, |p| p.min(plies))),
            Proof::Loss(plies) => slowest_loss = slowest_loss.max(plies),
            Proof::Draw => others = others.or(Some(Proof::Draw)),
            Proof::Open => others = Some(Proof::Open),
        }
    }
    // A proof too long to count stays open.
    match quickest_win {
        Some(plies) => plies.checked_add(1).map(Proof::Loss),
        None => others.or(slowest_loss.checked_add(1).map(Proof::Win)),
    }
    .unwrap_or(Proof::Open)
}
