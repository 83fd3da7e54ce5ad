//! The table and the threads of one solve, and the rounds of search between which the table grows.

use std::sync::atomic::Ordering::Relaxed;

use loa_core::{Bitboard, Move, Position, Rules, fast::Portable, with_cpu};

use super::{
    entry::hint_of,
    guide::Evaluation,
    keys::Zobrist,
    numbers::Numbers,
    root::Root,
    round::{Round, ShouldStop},
    search::{Search, SearchResult, Shared, SharedPath, Worker},
    table::Table,
};
use crate::options::Options;

/// Most solves are quick, and clearing a large table would take longer than they do.
const FIRST_TABLE_BYTES: usize = 1 << 15;
const GROWTH: usize = 4;
/// Other threads start after this many nodes of a search.
const SOLO_NODES: u64 = 20_000;

/// A thread with room for the longest lines, whatever the platform gives by default.
pub(crate) fn deep_thread() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(32 << 20)
}

/// How an [`Engine`] searches.
pub(crate) struct EngineConfig {
    pub(crate) options: Options,
    pub(crate) evaluation: Evaluation,
    pub(crate) rules: Rules,
    /// The most that the table may take, together with the one that it grows out of.
    pub(crate) most_table_bytes: usize,
    pub(crate) threads: usize,
}

/// How many replies the defender has, and how many of them are refuted.
pub(crate) struct Replies {
    pub(crate) all: usize,
    pub(crate) refuted: usize,
}

/// A table and the threads that fill it, for one board size and one set of rules.
pub(crate) struct Engine {
    config: EngineConfig,
    zobrist: Box<Zobrist>,
    pub(crate) table: Table,
    workers: Vec<Worker>,
    /// How many positions have been stored, which says when the table should grow.
    entries: u64,
    pub(crate) nodes: u64,
}

impl Engine {
    /// An engine for boards of `position`'s size.
    pub(crate) fn new(config: EngineConfig, position: &Position) -> Self {
        Self {
            zobrist: Zobrist::new(position, config.options.symmetry),
            table: Table::new(FIRST_TABLE_BYTES).expect("a few kilobytes are there"),
            workers: vec![Worker::new(&config.evaluation)],
            config,
            entries: 0,
            nodes: 0,
        }
    }

    /// Searches until `root` is solved, `self.nodes` reaches `until`, or `should_stop` says so.
    pub(crate) fn search(
        &mut self,
        root: &Root,
        until: u64,
        should_stop: ShouldStop<'_>,
    ) -> SearchResult {
        let solo_until = if self.config.threads > 1 { self.nodes + SOLO_NODES } else { u64::MAX };
        loop {
            self.make_room(0);
            let result = if self.nodes < solo_until {
                self.round(root, 1, until.min(solo_until), should_stop)
            } else {
                self.round(root, self.config.threads, until, should_stop)
            };
            if result.numbers.is_solved() || self.nodes >= until || should_stop(self.nodes) {
                return result;
            }
        }
    }

    /// The move by which the table says that the mover wins, if only one move fits its hint. This
    /// spares the gathering of a proof a probe for every other move.
    pub(crate) fn recall(&self, root: &Root) -> Option<Move> {
        with_cpu!(|cpu| {
            let (node, position) = (root.node(&self.zobrist), &root.position);
            let hint = self.table.winning_hint(node.key)?;
            let (mut found, mut count) = (Move::PASS, 0);
            position.each_move_onto(
                &position.landings(cpu),
                !Bitboard::EMPTY,
                #[inline(always)]
                |mv| {
                    if hint_of(root.child_key(&self.zobrist, &node, mv)) == hint {
                        found = mv;
                        count += 1;
                    }
                },
            );
            (count == 1).then_some(found)
        })
    }

    /// The defender's replies at the root, or else after the attacker's `best` move.
    pub(crate) fn first_replies(&self, root: &Root, best: Move) -> Replies {
        let (zobrist, mut node) = (&self.zobrist, root.node(&self.zobrist));
        if root.position.turn() == root.attacker && root.plies_left(0) > 1 {
            node = Root::child(Portable, zobrist, &node, best, 0);
        }
        let is_refuted = |&&reply: &&Move| {
            self.table.probe(root.child_key(zobrist, &node, reply)).is_some_and(Numbers::succeeds)
                || node.position.play_unchecked(reply).winning_move(&self.config.rules).is_some()
        };
        let replies = node.position.moves();
        Replies { all: replies.len(), refuted: replies.iter().filter(is_refuted).count() }
    }

    /// Keeps the table from growing past so many bytes.
    pub(crate) fn limit_table_to(&mut self, bytes: usize) {
        self.config.most_table_bytes = self.config.most_table_bytes.min(bytes);
    }

    /// The size that the table would grow to next, if that is worth the copying.
    fn next_size(&self) -> Option<usize> {
        let bytes = self.table.bytes();
        let next = (GROWTH * bytes).min(self.config.most_table_bytes.saturating_sub(bytes));
        (next > bytes + bytes / 2).then_some(next)
    }

    /// Grows the table while it would be over half full with `more` entries.
    pub(crate) fn make_room(&mut self, more: u64) {
        self.entries += more;
        while self.entries >= self.table.slots() / 2
            && let Some(bytes) = self.next_size()
        {
            match self.table.resized(bytes) {
                Some(table) => self.table = table,
                // The machine has no more, so the search goes on in the table that it has.
                None => self.limit_table_to(0),
            }
        }
    }

    fn round(
        &mut self,
        root: &Root,
        threads: usize,
        until: u64,
        should_stop: ShouldStop<'_>,
    ) -> SearchResult {
        let earlier = self.nodes;
        let can_grow = self.next_size().is_some();
        let round = Round {
            most_nodes: until.saturating_sub(earlier),
            most_entries: if can_grow { self.table.slots() / 2 - self.entries } else { u64::MAX },
            should_stop: &|nodes| should_stop(earlier + nodes),
            nodes: 0.into(),
            entries: 0.into(),
            has_ended: false.into(),
        };
        while self.workers.len() < threads {
            self.workers.push(Worker::new(&self.config.evaluation));
        }
        let mut paths = Vec::new();
        if threads > 1 {
            paths.resize_with(threads, SharedPath::new);
        }
        let avoided = Vec::from_iter(root.avoided.iter().map(|it| self.zobrist.of(it).key()));
        let shared = Shared {
            options: &self.config.options,
            rules: &self.config.rules,
            zobrist: &self.zobrist,
            table: &self.table,
            root,
            round: &round,
            paths: &paths,
            avoided: &avoided,
        };
        let result = search_on_threads(shared, &mut self.workers[..threads]);
        self.nodes += round.nodes.into_inner();
        self.entries += round.entries.into_inner();
        result
    }
}

/// The first worker searches on this thread. The first to finish ends the round for all.
fn search_on_threads(shared: Shared<'_>, workers: &mut [Worker]) -> SearchResult {
    let search = |thread: usize, worker: &mut Worker| {
        let result = with_cpu!(|cpu| Search::new(cpu, shared, thread, worker).run());
        shared.round.has_ended.store(true, Relaxed);
        result
    };
    let (own, others) = workers.split_first_mut().expect("a round has a thread");
    if others.is_empty() {
        return search(0, own);
    }
    std::thread::scope(|scope| {
        let mut helpers = Vec::new();
        for (thread, worker) in (1..).zip(others) {
            // If the machine refuses a thread, the search does without it.
            helpers.extend(deep_thread().spawn_scoped(scope, move || search(thread, worker)));
        }
        let mut result = search(0, own);
        for helper in helpers {
            let other = helper.join().expect("no search panics");
            if !result.numbers.is_solved() {
                result = other;
            }
        }
        result
    })
}
