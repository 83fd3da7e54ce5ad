//! A game in progress: a position with its rules and history.

use crate::{
    Bitboard, Color, Move, MoveError, MoveList, Outcome, Position, Rules,
    cpu::{Cpu, Portable},
    movegen::Landings,
    position::Board,
};

/// A game from its start, which accepts only legal moves and knows when it is over.
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    rules: Rules,
    position: Position,
    landings: Landings,
    moves: Vec<Move>,
    /// Those before each move since the last capture.
    boards: Vec<Board>,
    outcome: Option<Outcome>,
}

impl Game {
    /// A game from `start`. If a side is connected there, it is already over.
    pub fn new(start: Position, rules: Rules) -> Self {
        let unconnected = || rules.judge_unconnected(Portable, &start, false, rules.max_plies());
        Self {
            start,
            rules,
            position: start,
            landings: start.landings(Portable),
            moves: Vec::new(),
            boards: Vec::new(),
            outcome: rules.judge_connection(&start, true).or_else(unconnected),
        }
    }

    /// The first position.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The current position.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        self.position.turn()
    }

    /// The moves played so far.
    #[inline]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The result, once the game is over.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The current position's FEN, with the plies since a capture and the move number.
    pub fn fen(&self) -> String {
        let number = (self.moves.len() + self.start.turn().index()) / 2 + 1;
        format!("{} - - {} {number}", self.position.short_fen(), self.boards.len())
    }

    /// The moves that [`play`](Self::play) accepts: only the pass for a blocked side, and none
    /// once the game is over.
    pub fn legal_moves(&self) -> MoveList {
        if self.outcome.is_some() {
            return MoveList::default();
        }
        let mut moves = self.position.moves_onto(&self.landings, !Bitboard::EMPTY);
        if moves.is_empty() {
            moves.0.push(Move::PASS);
        }
        moves
    }

    /// The entry of [`legal_moves`](Self::legal_moves) that `pick` chooses, given their number.
    #[doc(hidden)]
    #[inline]
    pub fn pick_move(&self, pick: impl FnOnce(u32) -> u32) -> Move {
        crate::with_cpu!(|cpu| match self.landings.count() {
            0 => Move::PASS,
            count => self.position.nth_move(cpu, &self.landings, pick(count)),
        })
    }

    /// Reads a legal move, in the spellings of [`Position::parse_move`].
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.check_unfinished()?;
        self.position.parse_move(text)
    }

    /// Plays a move, or says why it is illegal and changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        self.check_unfinished()?;
        crate::with_cpu!(|cpu| self.position.check(mv).map(
            #[inline(always)]
            |()| self.advance(cpu, mv)
        ))
    }

    /// Takes back the last move and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let (&last, earlier) = self.moves.split_last()?;
        let mut game = Self::new(self.start, self.rules);
        earlier.iter().for_each(|&mv| game.advance(Portable, mv));
        *self = game;
        Some(last)
    }

    /// The earlier boards that could occur again, oldest first.
    #[doc(hidden)]
    #[inline]
    pub fn repeatable_boards(&self) -> &[Board] {
        &self.boards
    }

    /// The plies that may still be played before the game is drawn.
    #[inline]
    pub fn plies_left(&self) -> u32 {
        self.rules.max_plies() - self.moves.len() as u32
    }

    #[inline]
    fn check_unfinished(&self) -> Result<(), MoveError> {
        self.outcome.map_or(Ok(()), |outcome| Err(MoveError::GameOver(outcome)))
    }

    #[inline(always)]
    fn advance<C: Cpu>(&mut self, cpu: C, mv: Move) {
        self.boards.push(self.position.board());
        self.moves.push(mv);
        self.boards.truncate(if mv.is_capture() { 0 } else { usize::MAX });
        self.position = self.position.after(cpu, mv);
        self.landings = self.position.landings(cpu);
        let (earlier, plies_left) = (self.repeatable_boards(), self.plies_left());
        self.outcome = self.rules.judge(cpu, &self.position, mv, earlier, plies_left);
    }
}

/// The standard start under the standard rules.
impl Default for Game {
    fn default() -> Self {
        Self::new(Position::start(), Rules::STANDARD)
    }
}
