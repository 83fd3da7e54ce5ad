//! A proof in memory.

use std::io::{self, Read, Write};

use loa_core::{Game, Move};
use loa_proof::{Claim, Flaw, Goal, Line, Status, Value};

use crate::strategy::Strategy;

/// A position's value, and the moves that secure it.
#[derive(Debug)]
pub struct Proof {
    pub(crate) claim: Claim,
    pub(crate) strategy: Strategy,
    pub(crate) plies: Option<u32>,
}

impl Proof {
    /// Reads a proof's file, and checks it.
    pub fn read(source: impl Read) -> Result<Self, Flaw> {
        let mut strategy = Strategy::default();
        let verified =
            loa_proof::verify(source, |line, mv, height| strategy.insert(line, mv, height))?;
        Ok(Self { claim: verified.claim, strategy, plies: verified.plies })
    }

    /// Writes its file.
    pub fn write(&self, sink: impl Write) -> io::Result<()> {
        loa_proof::write(&self.claim, |line| self.strategy.get(line), sink)
    }

    /// The game that it is about.
    pub fn game(&self) -> &Game {
        &self.claim.game
    }

    /// The value to the side to move there.
    pub fn value(&self) -> Value {
        self.claim.value
    }

    /// For a win or a loss, the most plies that the game can last when the winner follows it.
    pub fn plies(&self) -> Option<u32> {
        self.plies
    }

    /// Requires a game on the same board, with the same endings but for the move limit.
    pub(crate) fn check_fits(&self, game: &Game) -> Result<(), String> {
        let traits = |game: &Game| {
            let rules = game.rules();
            (game.position().size(), rules.double_connection(), rules.blocked(), rules.repetition())
        };
        let name = |game: &Game| format!("{0}x{0} under {1}", game.position().size(), game.rules());
        let mismatch = || format!("the proof is for {}, not {}", name(self.game()), name(game));
        if traits(self.game()) == traits(game) { Ok(()) } else { Err(mismatch()) }
    }

    fn line_at(&self, game: &Game) -> (Status, Line) {
        let goal = Goal { prover: game.turn(), is_win: self.value() != Value::Draw };
        let mut line = Line::new(game, goal, self.claim.identity);
        (line.status(&mut Vec::new()), line)
    }

    /// The move that it gives in any game with the same board and rules, if it gives one.
    pub fn move_in(&self, game: &Game) -> Option<Move> {
        match self.line_at(game) {
            (Status::Leaf(1), _) => game.position().winning_move(game.rules()),
            (Status::Choice, line) => self.strategy.get(&line),
            _ => None,
        }
    }

    /// The most plies that such a move takes to win, if it wins.
    pub(crate) fn plies_from(&self, game: &Game) -> Option<u32> {
        match self.line_at(game) {
            (Status::Leaf(1), _) => Some(1),
            (_, line) => self.plies.and(self.strategy.height(line.key_or_hash())),
        }
    }
}
