//! Depth-first proof-number search with the 1+ε trick, on one thread.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use loa_core::{Move, Rules, fast::Cpu};

use super::{
    guide::{Evaluation, Guide},
    keys::Zobrist,
    numbers::{Child, Numbers, Ranking, back_up},
    path::Path,
    root::{Node, Root},
    round::Round,
    table::Table,
};
use crate::options::Options;

/// A line that is longer counts as held.
pub(super) const MAX_PLY: usize = 400;
/// The nodes between a thread's looks at the limits and at the other threads' results.
const STRIDE: u64 = 8192;
/// Below a node that has had fewer, threads are not worth keeping apart.
const WORTH_SHARING: f32 = 2000.0;
/// Each thread in a child makes it look this many times harder to the others.
const CROWDING: f32 = 1e4;
/// After a child has had more, its siblings may have changed through transpositions.
const WORTH_A_SECOND_LOOK: u64 = 200;
/// Each threshold lies at least this far above its number, so that rounding cannot stall a search.
const LEAST_STEP: f32 = 1.001;

/// What one thread keeps between searches.
pub(super) struct Worker {
    pub(super) guide: Guide,
    /// Of every node on the path.
    pub(super) children: Vec<Child>,
    pub(super) path: Path,
}

impl Worker {
    pub(super) fn new(evaluation: &Evaluation) -> Self {
        Self { guide: Guide::new(evaluation), children: Vec::new(), path: Path::new() }
    }
}

/// By ply, the key of the node that a thread is in, for the others to see.
pub(super) struct Whereabouts([AtomicU64; MAX_PLY + 1]);

impl Whereabouts {
    pub(super) fn new() -> Self {
        Self([const { AtomicU64::new(0) }; _])
    }
}

pub(super) struct Search<'a, C> {
    pub(super) cpu: C,
    pub(super) options: &'a Options,
    pub(super) rules: &'a Rules,
    pub(super) zobrist: &'a Zobrist,
    pub(super) table: &'a Table,
    pub(super) root: &'a Root<'a>,
    pub(super) round: &'a Round<'a>,
    /// Of all threads, or of none if there is only one.
    pub(super) threads: &'a [Whereabouts],
    pub(super) thread: usize,
    pub(super) worker: &'a mut Worker,
    /// The avoided positions' plain keys.
    pub(super) avoided: &'a [u64],
    pub(super) nodes: u64,
    /// The nodes that `round` has been told of, and the new entries that it has not.
    pub(super) reported: u64,
    pub(super) new_entries: u64,
    pub(super) next_look: u64,
    /// Every node of this ply or more is to be left.
    pub(super) leave_from: usize,
}

impl<C: Cpu> Search<'_, C> {
    /// Searches until the root is solved or the round ends. Returns its numbers and its best move.
    #[inline(always)]
    pub(super) fn run(mut self) -> (Numbers, Move) {
        self.next_look = STRIDE.min(self.round.nodes_left());
        let result = self.search(&self.root.node(self.zobrist), Numbers::UNBOUNDED);
        self.round.count(self.nodes - self.reported, self.new_entries);
        result
    }

    #[inline(never)]
    fn search(&mut self, node: &Node, thresholds: Numbers) -> (Numbers, Move) {
        self.cpu.enter(
            #[inline(always)]
            || self.visit(node, thresholds),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node, thresholds: Numbers) -> (Numbers, Move) {
        let (first, nodes_before) = (self.worker.children.len(), self.nodes);
        let earlier_work = if self.threads.is_empty() { 0.0 } else { self.table.work(node.key) };
        self.announce(node.ply, node.key);
        self.worker.path.push(node.key);
        self.expand(node);
        let attacks = node.position.turn() == self.root.attacker;
        let stretch =
            1.0 + if attacks { self.options.attack_epsilon } else { self.options.defence_epsilon };
        let (numbers, best) = loop {
            if self.nodes >= self.next_look {
                self.look_around();
            }
            let children = &self.worker.children[first..];
            let (numbers, mut ranking) = back_up(children, self.options.overlap);
            if numbers.reaches(thresholds) || node.ply >= self.leave_from {
                break (numbers, children.get(ranking.best).map(|child| (child.mv, child.key)));
            }
            let mut most_delta = thresholds.phi;
            let work = earlier_work + (self.nodes - nodes_before) as f32;
            // A proof needs all of the defender's moves, so there it costs nothing to take another.
            if !self.threads.is_empty() && !attacks && work >= WORTH_SHARING {
                ranking = self.rank_apart(children, node.ply + 1);
                most_delta = most_delta.max(children[ranking.best].numbers.delta * stretch);
            }
            let Numbers { phi, delta, .. } = children[ranking.best].numbers;
            let phi_limit = thresholds.delta - numbers.delta + phi;
            let delta_limit = most_delta.min(ranking.second * stretch);
            let limits =
                Numbers::open(phi_limit.max(phi * LEAST_STEP), delta_limit.max(delta * LEAST_STEP));
            self.descend(node, first, first + ranking.best, limits);
        };
        self.worker.children.truncate(first);
        self.worker.path.pop();
        self.announce(node.ply, 0);
        let ((mv, best_key), work) = (best.unwrap_or((Move::PASS, 0)), self.nodes - nodes_before);
        self.new_entries += u64::from(self.table.store(node.key, numbers, best_key, work as f32));
        (numbers, mv)
    }

    /// Searches the child at `index`, and brings the numbers of those from `first` up to date.
    #[inline(always)]
    fn descend(&mut self, node: &Node, first: usize, index: usize, thresholds: Numbers) {
        let (Child { mv, key, .. }, nodes_before) = (self.worker.children[index], self.nodes);
        let next = Root::child(self.cpu, self.zobrist, node, mv, key);
        self.worker.children[index].numbers = self.search(&next, thresholds).0;
        if self.leave_from > node.ply {
            self.leave_from = usize::MAX;
        }
        if self.nodes - nodes_before >= WORTH_A_SECOND_LOOK {
            for child in
                self.worker.children[first..].iter_mut().filter(|it| !it.numbers.is_solved())
            {
                child.numbers = self.table.probe(child.key).unwrap_or(child.numbers);
            }
        }
    }

    #[inline(always)]
    fn announce(&self, ply: usize, key: u64) {
        if let Some(own) = self.threads.get(self.thread) {
            own.0[ply].store(key, Relaxed);
        }
    }

    /// Ranks children by how many threads are in each, and then by δ.
    fn rank_apart(&self, children: &[Child], ply: usize) -> Ranking {
        Ranking::of(children.iter().map(|child| {
            let is_in = |thread: &&Whereabouts| thread.0[ply].load(Relaxed) == child.key;
            child.numbers.delta
                * (1.0 + CROWDING * self.threads.iter().filter(is_in).count() as f32)
        }))
    }

    /// Reports to the round, and finds out whether any node on the path is to be left.
    #[cold]
    fn look_around(&mut self) {
        self.round.count(self.nodes - self.reported, self.new_entries);
        (self.reported, self.new_entries) = (self.nodes, 0);
        self.next_look = self.nodes + STRIDE.min(self.round.nodes_left());
        if self.round.is_over() {
            self.leave_from = 0;
        } else if !self.threads.is_empty() {
            // The root's end is the round's.
            let is_solved = |&key: &u64| self.table.probe(key).is_some_and(Numbers::is_solved);
            let solved = self.worker.path.keys()[1..].iter().position(is_solved);
            self.leave_from = self.leave_from.min(solved.map_or(usize::MAX, |index| index + 1));
        }
    }
}
