//! Depth-first proof-number search, on any number of threads.
//!
//! It knows positions by their hashes and ignores how they were reached, so nothing that it finds
//! is an answer until `gather` has made a proof of it.

mod expansion;
mod guide;
mod hints;
mod keys;
mod numbers;
mod path;
mod root;
mod round;
mod search;
mod table;

use std::sync::atomic::Ordering::Relaxed;

pub(crate) use guide::Evaluation;
use loa_core::{Bitboard, Move, Position, Rules, fast::Portable, with_cpu};
pub(crate) use numbers::Numbers;
pub(crate) use root::Root;
pub(crate) use table::Table;

use self::{
    keys::Zobrist,
    round::Round,
    search::{Search, Whereabouts, Worker},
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

/// A table and the threads that fill it, for one board size and one set of rules.
pub(crate) struct Engine {
    options: Options,
    evaluation: Evaluation,
    rules: Rules,
    zobrist: Box<Zobrist>,
    pub(crate) table: Table,
    /// The most that the table may take, together with the one that it grows out of.
    pub(crate) room: usize,
    threads: usize,
    workers: Vec<Worker>,
    entries: u64,
    pub(crate) nodes: u64,
}

impl Engine {
    pub(crate) fn new(
        (options, evaluation): (&Options, &Evaluation),
        (position, rules): (&Position, Rules),
        symmetry: bool,
        (room, threads): (usize, usize),
    ) -> Self {
        Self {
            options: options.clone(),
            evaluation: evaluation.clone(),
            rules,
            zobrist: Zobrist::new(position, symmetry && options.symmetry),
            table: Table::new(FIRST_TABLE_BYTES).expect("a few kilobytes are there"),
            room,
            threads,
            workers: vec![Worker::new(evaluation)],
            entries: 0,
            nodes: 0,
        }
    }

    /// Searches until `root` is solved, `self.nodes` reaches `until`, or `watch` says to stop when it
    /// is shown that count. Returns the root's numbers, and its best move unless all lose at once.
    pub(crate) fn search(
        &mut self,
        root: &Root,
        until: u64,
        watch: &(dyn Fn(u64) -> bool + Sync),
    ) -> (Numbers, Move) {
        let solo_until = if self.threads > 1 { self.nodes + SOLO_NODES } else { u64::MAX };
        loop {
            self.make_room(0);
            let (threads, until_here) = if self.nodes < solo_until {
                (1, until.min(solo_until))
            } else {
                (self.threads, until)
            };
            let result = self.round(root, threads, until_here, watch);
            if result.0.is_solved() || self.nodes >= until || watch(self.nodes) {
                return result;
            }
        }
    }

    /// The move by which the table says that the mover wins, unless it is in doubt. This spares
    /// the gathering of a proof a probe for every other move.
    pub(crate) fn recall(&self, root: &Root) -> Option<Move> {
        with_cpu!(|cpu| {
            let (node, position) = (root.node(&self.zobrist), &root.position);
            let is_winning = self.table.winning_child(node.key)?;
            let (mut found, mut count) = (Move::PASS, 0);
            position.each_move_onto(
                &position.landings(cpu),
                !Bitboard::EMPTY,
                #[inline(always)]
                |mv| {
                    let key = root.child_key(&self.zobrist, &node, mv);
                    if is_winning(key) {
                        (found, count) = (mv, count + 1);
                    }
                },
            );
            (count == 1).then_some(found)
        })
    }

    /// How many of the defender's replies are refuted, and how many there are: at the root, or else
    /// after the attacker's `best` move.
    pub(crate) fn refuted(&self, root: &Root, best: Move) -> [usize; 2] {
        let (zobrist, mut node) = (&self.zobrist, root.node(&self.zobrist));
        if root.position.turn() == root.attacker && root.plies_left(0) > 1 {
            node = Root::child(Portable, zobrist, &node, best, 0);
        }
        let is_refuted = |&&reply: &&Move| {
            self.table.probe(root.child_key(zobrist, &node, reply)).is_some_and(Numbers::succeeds)
                || node.position.play_unchecked(reply).winning_move(&self.rules).is_some()
        };
        let replies = node.position.moves();
        [replies.iter().filter(is_refuted).count(), replies.len()]
    }

    /// The size that the table would grow to next, if that is worth the copying.
    fn next_size(&self) -> Option<usize> {
        let bytes = self.table.bytes();
        Some((GROWTH * bytes).min(self.room.saturating_sub(bytes)))
            .filter(|&next| next > bytes + bytes / 2)
    }

    /// Grows the table while it would be over half full with `more` entries.
    pub(crate) fn make_room(&mut self, more: u64) {
        self.entries += more;
        while let Some(bytes) = self.next_size().filter(|_| self.entries >= self.table.slots() / 2)
        {
            match self.table.resized(bytes) {
                Some(table) => self.table = table,
                // The search goes on in what the machine has.
                None => self.room = 0,
            }
        }
    }

    fn round(
        &mut self,
        root: &Root,
        threads: usize,
        until: u64,
        watch: &(dyn Fn(u64) -> bool + Sync),
    ) -> (Numbers, Move) {
        let earlier = self.nodes;
        let round = Round {
            most_nodes: until.saturating_sub(earlier),
            most_entries: self
                .next_size()
                .map_or(u64::MAX, |_| self.table.slots() / 2 - self.entries),
            watch: &|nodes| watch(earlier + nodes),
            nodes: 0.into(),
            entries: 0.into(),
            has_ended: false.into(),
        };
        while self.workers.len() < threads {
            self.workers.push(Worker::new(&self.evaluation));
        }
        let whereabouts =
            Vec::from_iter((0..threads).filter(|_| threads > 1).map(|_| Whereabouts::new()));
        let Self { options, rules, zobrist, table, .. } = self;
        let (options, rules, zobrist, table) = (&*options, &*rules, &**zobrist, &*table);
        let avoided = Vec::from_iter(root.avoided.iter().map(|it| zobrist.of(it).key()));
        let run = |thread: usize, worker: &mut Worker| {
            let result = with_cpu!(|cpu| Search {
                cpu,
                options,
                rules,
                zobrist,
                table,
                root,
                round: &round,
                threads: &whereabouts,
                thread,
                worker,
                avoided: &avoided,
                nodes: 0,
                reported: 0,
                new_entries: 0,
                next_look: 0,
                leave_from: usize::MAX,
            }
            .run());
            round.has_ended.store(true, Relaxed);
            result
        };
        let result = match &mut self.workers[..threads] {
            [only] => run(0, only),
            workers => std::thread::scope(|scope| {
                // A thread that cannot be started is done without.
                let (own, others) = workers.split_at_mut(1);
                let helpers = Vec::from_iter((1..).zip(others).filter_map(|(thread, worker)| {
                    deep_thread().spawn_scoped(scope, move || run(thread, worker)).ok()
                }));
                let own = run(0, &mut own[0]);
                let results = helpers.into_iter().map(|it| it.join().expect("no search panics"));
                results.fold(own, |best, it| if best.0.is_solved() { best } else { it })
            }),
        };
        self.nodes += round.nodes.into_inner();
        self.entries += round.entries.into_inner();
        result
    }
}
