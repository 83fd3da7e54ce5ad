//! A line of play within a proof, judged by the rules.

use std::{
    cell::OnceCell,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use loa_core::{
    Bitboard, Game, Move, Outcome, Position, Repetition, Rules, Symmetry,
    fast::{Board, Cpu},
    with_cpu,
};

use crate::{Goal, Identity};

/// Equal for two nodes exactly if the proof's [`Identity`] makes them the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeKey([u32; 5]);

/// What a position needs for the goal to be reached from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Nothing: within this many plies the game is over, or the prover connects.
    Leaf(u32),
    /// A move of the prover's.
    Choice,
    /// An answer to each of the opponent's open replies.
    Replies,
    /// The game is over, and the goal is missed.
    Failed(Outcome),
}

struct Step {
    position: Position,
    /// The move that led here.
    mv: Move,
    /// Where in `boards` those since the last capture begin.
    repeatable_from: usize,
    outcome: Option<Outcome>,
    image: OnceCell<([Bitboard; 2], Symmetry)>,
}

/// The moves from a proof's root to one of its positions.
pub struct Line {
    rules: Rules,
    goal: Goal,
    identity: Identity,
    /// At the root.
    plies_left: u32,
    /// The game's own boards before the root, and then the board before each move of the line.
    boards: Vec<Board>,
    steps: Vec<Step>,
}

impl Line {
    /// The line of no moves, at the end of `game`.
    pub fn new(game: &Game, goal: Goal, identity: Identity) -> Self {
        let (position, outcome) = (*game.position(), game.outcome());
        Self {
            rules: *game.rules(),
            goal,
            identity,
            plies_left: game.plies_left(),
            boards: game.repeatable_boards().to_vec(),
            steps: vec![Step {
                position,
                mv: Move::PASS,
                repeatable_from: 0,
                outcome,
                image: OnceCell::new(),
            }],
        }
    }

    #[inline(always)]
    fn last(&self) -> &Step {
        &self.steps[self.ply()]
    }

    /// Where the line has led.
    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.last().position
    }

    /// The number of its moves.
    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.steps.len() - 1
    }

    /// The plies that may still be played, if the identity counts them.
    #[inline(always)]
    pub fn plies_left(&self) -> Option<u32> {
        self.identity.ply.then(|| self.plies_left - self.ply() as u32)
    }

    /// The boards that could occur again, oldest first.
    fn repeatable_boards(&self) -> &[Board] {
        &self.boards[self.last().repeatable_from..]
    }

    /// The root and each position since.
    pub fn positions(&self) -> impl Iterator<Item = &Position> {
        self.steps.iter().map(|step| &step.position)
    }

    /// Plays a legal move.
    pub fn push(&mut self, mv: Move) {
        self.boards.push(self.position().board());
        let step = with_cpu!(|cpu| self.step(cpu, mv));
        self.steps.push(step);
    }

    /// Takes back the last move, and returns it.
    pub fn pop(&mut self) -> Move {
        self.boards.pop();
        self.steps.pop().map_or(Move::PASS, |step| step.mv)
    }

    /// The step that `mv` makes, once `boards` ends with the board that it is made on.
    #[inline(always)]
    fn step<C: Cpu>(&self, cpu: C, mv: Move) -> Step {
        let (position, ply) = (self.position().after(cpu, mv), self.ply() + 1);
        let repeatable_from =
            if mv.is_capture() { self.boards.len() } else { self.last().repeatable_from };
        // A node that other lines share may depend only on what they all have in common: the game
        // before the root. The root's own board keeps the turns in step.
        let common = self.boards.len() - ply + ply % 2;
        let until = if self.identity.history { self.boards.len() } else { common };
        let earlier = self.boards.get(repeatable_from..until).unwrap_or_default();
        let repeats = self.rules.is_repetition(position.board(), earlier, false)
            || mv.is_pass() && self.rules.repetition() == Repetition::SecondBoard;
        let plies_left = self.plies_left().map_or(u32::MAX, |left| left - 1);
        let outcome = match self.rules.judge_connection(&position, mv.is_capture()) {
            None => self.rules.judge_unconnected(cpu, &position, repeats, plies_left),
            connected => connected,
        };
        Step { position, mv, repeatable_from, outcome, image: OnceCell::new() }
    }

    /// The status of a step, but that the opponent's turn is never yet a leaf.
    #[inline(always)]
    fn glance<C: Cpu>(&self, cpu: C, step: &Step, connecting: impl FnOnce() -> Bitboard) -> Status {
        let (Goal { prover, is_win }, position) = (self.goal, &step.position);
        match step.outcome {
            Some(outcome) if outcome.winner().map_or(!is_win, |it| it == prover) => Status::Leaf(0),
            Some(outcome) => Status::Failed(outcome),
            None if position.turn() != prover => Status::Replies,
            None => match position.winning_move_onto(cpu, &self.rules, connecting()) {
                Some(_) => Status::Leaf(1),
                None => Status::Choice,
            },
        }
    }

    /// The status of the position. For `Replies`, it adds the open ones to `open`, the highest
    /// action first. A reply is open unless it leads to a leaf.
    pub fn status(&mut self, open: &mut Vec<Move>) -> Status {
        with_cpu!(|cpu| {
            let position = *self.position();
            let status = self.glance(cpu, self.last(), || position.us().connecting_squares());
            if status != Status::Replies {
                return status;
            }
            let moves = position.moves_onto(&position.landings(cpu), !Bitboard::EMPTY);
            let (first, mut plies) = (open.len(), 0);
            let unharmed = position.them().connecting_squares();
            self.boards.push(position.board());
            for &mv in if moves.is_empty() { &[Move::PASS] } else { &moves[..] } {
                let step = self.step(cpu, mv);
                let connecting = || match mv.is_capture() {
                    true => step.position.us().connecting_squares(),
                    false => unharmed,
                };
                match self.glance(cpu, &step, connecting) {
                    Status::Leaf(further) => plies = plies.max(1 + further),
                    _ => open.push(mv),
                }
            }
            self.boards.pop();
            open[first..].sort_unstable_by_key(|mv| std::cmp::Reverse(mv.action()));
            if open.len() == first { Status::Leaf(plies) } else { Status::Replies }
        })
    }

    /// The mover's and the other side's pieces as the identity sees them, and under what symmetry.
    fn image(&self) -> ([Bitboard; 2], Symmetry) {
        let position = self.position();
        *self.last().image.get_or_init(|| match self.identity.symmetry {
            true => position.least_image(),
            false => ([position.us(), position.them()], Symmetry::ALL[0]),
        })
    }

    /// The symmetry that takes the position to the image by which it is known.
    pub fn symmetry(&self) -> Symmetry {
        self.image().1
    }

    /// The position's key, unless the identity lets no other line share it.
    pub fn key(&self) -> Option<NodeKey> {
        (!self.identity.history || self.repeatable_boards().is_empty()).then(|| self.salted_key(0))
    }

    /// The same, or else a hash of the position with its history. It does not depend on the root.
    pub fn key_or_hash(&self) -> NodeKey {
        let hash = BuildHasherDefault::<DefaultHasher>::new();
        self.key().unwrap_or_else(|| self.salted_key(hash.hash_one(self.repeatable_boards())))
    }

    fn salted_key(&self, salt: u64) -> NodeKey {
        let ([Bitboard(us), Bitboard(them)], _) = self.image();
        let rest = 2 * self.plies_left().unwrap_or(0) + self.position().turn().index() as u32;
        let [a, b, c, d] = [us ^ salt, (us ^ salt) >> 32, them, them >> 32].map(|it| it as u32);
        NodeKey([a, b, c, d, rest])
    }

    /// Such as `after b6-b4 a5-c5`.
    pub(crate) fn place(&self) -> String {
        const SHOWN: usize = 200;
        let moves = self.steps[1..].iter().take(SHOWN).map(|step| format!(" {}", step.mv));
        match self.ply() {
            0 => "at the root".to_owned(),
            1..=SHOWN => format!("after{}", String::from_iter(moves)),
            plies => format!("{plies} plies into the line{}", String::from_iter(moves)),
        }
    }
}
