//! One simulation: select, expand, play out, back up.

use loa_core::{
    Bitboard, Color, Game, Move, Outcome, Position,
    fast::{Board, Cpu, scale_draw},
};
use rand::RngCore;

use super::{
    Shared,
    tree::{Node, Proof, ROOT, Tree},
};
use crate::{Rng, budget::Budget};

pub(super) struct Simulator<'a, C> {
    pub(super) cpu: C,
    pub(super) shared: &'a Shared,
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
struct Place {
    position: Position,
    /// Where in `boards` those that this position could repeat begin.
    repeatable_from: usize,
    plies_left: u32,
}

fn proof_of(outcome: Outcome, mover: Color) -> Proof {
    match outcome.winner() {
        Some(winner) if winner == mover => Proof::Win(0),
        Some(_) => Proof::Loss(0),
        None => Proof::Draw,
    }
}

impl<C: Cpu> Simulator<'_, C> {
    #[inline(always)]
    pub(super) fn simulate(&mut self) {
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
                // Plain UCT gives a node children only when it comes back to it.
                let is_due = is_root || node.visits > 0 || options.evaluates_children();
                let expands = is_due && self.tree.make_room();
                if expands {
                    self.expand(index, &place);
                }
                if !expands || options.evaluates_children() {
                    break self.leaf_result(index, &place);
                }
                if let Some(result) = self.tree.nodes[index].proof.result() {
                    break result;
                }
            }
            index = self.select(index);
            self.descend(&mut place, index);
        };
        self.back_up(result);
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

    #[inline(always)]
    fn expand(&mut self, parent: usize, place: &Place) {
        let (options, position, first) =
            (&self.shared.options, &place.position, self.tree.nodes.len());
        let nodes = &mut self.tree.nodes;
        position.each_move_onto(
            &position.landings(self.cpu),
            !Bitboard::EMPTY,
            #[inline(always)]
            |mv| nodes.push(Node::new(mv)),
        );
        if nodes.len() == first {
            nodes.push(Node::new(Move::PASS));
        }
        if !options.evaluates_children() {
            // Unvisited children are tried in order, so the order must be fair.
            for last in 1..nodes.len() - first {
                let other = scale_draw(self.rng.next_u32(), last as u32 + 1);
                nodes.swap(first + last, first + other as usize);
            }
        }
        self.tree.adopt(parent, first);
        if options.evaluates_children() || options.decisive {
            self.evaluate_children(first, place);
            self.refresh(parent);
        }
    }

    /// Judges and evaluates the newest nodes, from `first` on.
    #[inline(always)]
    fn evaluate_children(&mut self, first: usize, place: &Place) {
        let (cpu, shared, rules, position) =
            (self.cpu, self.shared, self.game.rules(), &place.position);
        let decisive_squares = position.us().connecting_squares() | position.them();
        let enemy_connecting = position.them().connecting_squares();
        self.boards.push(position.board());
        let earlier = &self.boards[place.repeatable_from..];
        let mut best = i32::MIN;
        let children = &mut self.tree.nodes[first..];
        for node in children.iter_mut() {
            let (mv, child) = (node.mv, position.after(cpu, node.mv));
            let mut outcome = None;
            if decisive_squares.contains(mv.target()) {
                outcome = rules.judge_connection(&child, mv.is_capture());
            }
            if outcome.is_none() {
                let repeats =
                    !mv.is_capture() && rules.is_repetition(child.board(), earlier, false);
                outcome = rules.judge_unconnected(cpu, &child, repeats, place.plies_left - 1);
            }
            let connecting =
                if mv.is_capture() { child.us().connecting_squares() } else { enemy_connecting };
            let mut points = 0;
            if let Some(outcome) = outcome {
                node.prove(proof_of(outcome, position.turn()));
            } else if shared.options.decisive
                && child.winning_move_onto(cpu, rules, connecting).is_some()
            {
                node.prove(Proof::Loss(1));
            } else if shared.options.evaluates_children() {
                points = -shared.evaluator.value(cpu, &child);
                node.minimax = shared.result_of(points);
                node.mean = node.minimax;
            }
            match node.proof {
                Proof::Win(_) => points = 30_000,
                Proof::Loss(_) => points = -30_000,
                Proof::Open | Proof::Draw => {}
            }
            node.prior = points as f32;
            best = best.max(points);
        }
        self.boards.pop();
        let mut total = 0.0;
        for node in children.iter_mut() {
            node.prior = shared.odds_of(best - node.prior as i32);
            total += node.prior;
        }
        let scale = 1.0 / total;
        children.iter_mut().for_each(|node| node.prior *= scale);
    }

    /// The result for the side that moved into a leaf.
    #[inline(always)]
    fn leaf_result(&mut self, index: usize, place: &Place) -> f32 {
        let node = &self.tree.nodes[index];
        match node.proof.result() {
            Some(result) => result,
            None if self.shared.options.cutoff == 0 && node.is_expanded() => node.minimax,
            None => 1.0 - self.play_out(&place.position, place.plies_left),
        }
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
        let mut has_changed = options.solver || options.evaluates_children();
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
    fn refresh(&mut self, parent: usize) -> bool {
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
