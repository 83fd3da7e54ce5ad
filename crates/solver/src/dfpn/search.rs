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

/// A line that is longer counts as the attacker's failure.
pub(super) const MAX_PLY: usize = 400;
/// The nodes between a thread's polls of the limits and of the other threads' results.
const POLL_NODES: u64 = 8192;
/// Threads take different children only of a node that has had this many nodes of work.
const LEAST_WORK_TO_SPLIT: f32 = 2000.0;
/// A child's virtual proof number is its own, plus this many times as much for each thread in it.
const VIRTUAL_NUMBER_FACTOR: f32 = 1e4;
/// After a child has had this many nodes, transpositions may have changed its siblings' numbers.
const LEAST_WORK_TO_REFRESH: u64 = 200;
/// Each threshold lies at least this far above its number, so that rounding cannot stall a search.
const LEAST_STEP: f32 = 1.001;

/// What one thread keeps between searches.
pub(super) struct Worker {
    pub(super) guide: Guide,
    /// The children of every node on the path, as one stack.
    pub(super) children: Vec<Child>,
    pub(super) path: Path,
}

impl Worker {
    pub(super) fn new(evaluation: &Evaluation) -> Self {
        Self { guide: Guide::new(evaluation), children: Vec::new(), path: Path::new() }
    }
}

/// By ply, the key of the node that a thread is in, for the others to see.
pub(super) struct SharedPath([AtomicU64; MAX_PLY + 1]);

impl SharedPath {
    pub(super) fn new() -> Self {
        Self([const { AtomicU64::new(0) }; _])
    }
}

/// What all threads of a round work with.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) options: &'a Options,
    pub(super) rules: &'a Rules,
    pub(super) zobrist: &'a Zobrist,
    pub(super) table: &'a Table,
    pub(super) root: &'a Root<'a>,
    pub(super) round: &'a Round<'a>,
    /// One for each thread, or none if there is only one thread.
    pub(super) paths: &'a [SharedPath],
    /// The avoided positions' keys, without any salt.
    pub(super) avoided: &'a [u64],
}

/// What a search has come to know of a node.
#[derive(Clone, Copy)]
pub(crate) struct SearchResult {
    pub(crate) numbers: Numbers,
    /// The most promising move, or a pass if every move loses at once.
    pub(crate) best: Move,
}

pub(super) struct Search<'a, C> {
    pub(super) cpu: C,
    pub(super) shared: Shared<'a>,
    thread: usize,
    pub(super) worker: &'a mut Worker,
    pub(super) nodes: u64,
    /// The nodes that the round has been told of.
    reported_nodes: u64,
    /// The new entries that it has not yet been told of.
    unreported_entries: u64,
    next_poll: u64,
    /// The search returns from every node of this ply or deeper.
    unwind_from: usize,
}

impl<'a, C: Cpu> Search<'a, C> {
    #[inline(always)]
    pub(super) fn new(cpu: C, shared: Shared<'a>, thread: usize, worker: &'a mut Worker) -> Self {
        Self {
            cpu,
            shared,
            thread,
            worker,
            nodes: 0,
            reported_nodes: 0,
            unreported_entries: 0,
            next_poll: POLL_NODES.min(shared.round.nodes_left()),
            unwind_from: usize::MAX,
        }
    }

    /// Searches until the root is solved or the round ends.
    #[inline(always)]
    pub(super) fn run(mut self) -> SearchResult {
        let result = self.search(&self.shared.root.node(self.shared.zobrist), Numbers::UNBOUNDED);
        self.report();
        result
    }

    #[inline(always)]
    fn is_parallel(&self) -> bool {
        !self.shared.paths.is_empty()
    }

    #[inline(never)]
    fn search(&mut self, node: &Node, thresholds: Numbers) -> SearchResult {
        self.cpu.enter(
            #[inline(always)]
            || self.visit(node, thresholds),
        )
    }

    /// Searches below `node` until one of its numbers reaches its threshold.
    #[inline(always)]
    fn visit(&mut self, node: &Node, thresholds: Numbers) -> SearchResult {
        let first_child = self.worker.children.len();
        let nodes_before = self.nodes;
        let earlier_work = if self.is_parallel() { self.shared.table.work(node.key) } else { 0.0 };
        self.announce(node.ply, node.key);
        self.worker.path.push(node.key);
        self.expand(node);
        let attacks = node.position.turn() == self.shared.root.attacker;
        let epsilon = if attacks {
            self.shared.options.attack_epsilon
        } else {
            self.shared.options.defence_epsilon
        };
        let stretch = 1.0 + epsilon;
        let (numbers, best) = loop {
            if self.nodes >= self.next_poll {
                self.poll();
            }
            let children = &self.worker.children[first_child..];
            let (numbers, mut ranking) = back_up(children, self.shared.options.overlap);
            if numbers.reaches(thresholds) || node.ply >= self.unwind_from {
                break (numbers, children.get(ranking.best).map(|child| (child.mv, child.key)));
            }
            let mut most_delta = thresholds.phi;
            let work = earlier_work + (self.nodes - nodes_before) as f32;
            // A proof needs all of the defender's moves, so there it costs nothing to take another.
            if self.is_parallel() && !attacks && work >= LEAST_WORK_TO_SPLIT {
                ranking = self.rank_by_virtual_numbers(children, node.ply + 1);
                most_delta = most_delta.max(children[ranking.best].numbers.delta * stretch);
            }
            // The child is left when its φ would take this node's δ to its threshold, or when its δ
            // passes the next best child's by the factor 1 + ε.
            let Numbers { phi, delta, .. } = children[ranking.best].numbers;
            let phi_limit = thresholds.delta - numbers.delta + phi;
            let delta_limit = most_delta.min(ranking.second * stretch);
            let limits =
                Numbers::open(phi_limit.max(phi * LEAST_STEP), delta_limit.max(delta * LEAST_STEP));
            self.descend(node, first_child, first_child + ranking.best, limits);
        };
        self.worker.children.truncate(first_child);
        self.worker.path.pop();
        self.announce(node.ply, 0);
        let (best, best_key) = best.unwrap_or((Move::PASS, 0));
        let work = (self.nodes - nodes_before) as f32;
        let is_new = self.shared.table.store(node.key, numbers, best_key, work);
        self.unreported_entries += u64::from(is_new);
        SearchResult { numbers, best }
    }

    /// Searches the child at `index`, and brings the numbers of the node's children up to date.
    #[inline(always)]
    fn descend(&mut self, node: &Node, first_child: usize, index: usize, thresholds: Numbers) {
        let Child { mv, key, .. } = self.worker.children[index];
        let nodes_before = self.nodes;
        let next = Root::child(self.cpu, self.shared.zobrist, node, mv, key);
        self.worker.children[index].numbers = self.search(&next, thresholds).numbers;
        if self.unwind_from > node.ply {
            self.unwind_from = usize::MAX;
        }
        if self.nodes - nodes_before >= LEAST_WORK_TO_REFRESH {
            for child in &mut self.worker.children[first_child..] {
                if !child.numbers.is_solved() {
                    child.numbers = self.shared.table.probe(child.key).unwrap_or(child.numbers);
                }
            }
        }
    }

    /// Shows the other threads which node this one is in at `ply`.
    #[inline(always)]
    fn announce(&self, ply: usize, key: u64) {
        if let Some(own) = self.shared.paths.get(self.thread) {
            own.0[ply].store(key, Relaxed);
        }
    }

    /// Ranks children in effect by how many threads are in each, and then by δ.
    fn rank_by_virtual_numbers(&self, children: &[Child], ply: usize) -> Ranking {
        Ranking::of(children.iter().map(|child| {
            let is_in_child = |path: &&SharedPath| path.0[ply].load(Relaxed) == child.key;
            let threads = self.shared.paths.iter().filter(is_in_child).count();
            child.numbers.delta * (1.0 + VIRTUAL_NUMBER_FACTOR * threads as f32)
        }))
    }

    fn report(&mut self) {
        self.shared.round.count(self.nodes - self.reported_nodes, self.unreported_entries);
        self.reported_nodes = self.nodes;
        self.unreported_entries = 0;
    }

    /// Reports to the round, and unwinds if that is over or another thread has solved a node on the
    /// path.
    #[cold]
    fn poll(&mut self) {
        self.report();
        self.next_poll = self.nodes + POLL_NODES.min(self.shared.round.nodes_left());
        if self.shared.round.is_over() {
            self.unwind_from = 0;
        } else if self.is_parallel() {
            let is_solved = |key: u64| self.shared.table.probe(key).is_some_and(Numbers::is_solved);
            let keys = self.worker.path.keys();
            // The root is left out, since the thread that solves it ends the round.
            if let Some(ply) = (1..keys.len()).find(|&ply| is_solved(keys[ply])) {
                self.unwind_from = self.unwind_from.min(ply);
            }
        }
    }
}
