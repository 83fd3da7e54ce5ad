//! One position, with all that was known of its move.

use loa_core::{Move, Position};

/// A position in which an agent moved, with what came of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PositionRow {
    /// The pieces and the side to move.
    pub position: Position,
    /// The game's number.
    pub game: u32,
    /// The plies played so far.
    pub ply: u32,
    /// The move played. `None` only if the file has no `action` array.
    pub played: Option<Move>,
    /// What the search expected for the mover, from 0 to 1.
    pub score: Option<f32>,
    /// How the game ended for the mover, from 0 to 1. `None` if it was unfinished.
    pub result: Option<f32>,
    /// How often the search visited each move, leaving out those that it never did.
    pub visits: Vec<(Move, u32)>,
    /// A policy that is not visits, such as Gumbel's improved policy. It is empty for most agents.
    pub probabilities: Vec<(Move, f32)>,
    /// Whether a forfeit ended the game, so that its result says nothing of the position.
    pub is_forfeit: bool,
    /// How the move and the score came about. Only self-play records it, and release 2 did not.
    pub marks: Option<Marks>,
}

/// What the referee knew of a move, beyond its score and visits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marks {
    /// The move that the agent chose, before any chance.
    pub best: Move,
    /// Whether `random_moves` replaced it. The random move may happen to be the same.
    pub is_random: bool,
    /// Whether the agent itself drew another move, as MCTS does at a temperature.
    pub is_sampled: bool,
    /// Whether the score is a proven win or loss.
    pub is_proven: bool,
    /// Whether the search was cut off before it had valued its move.
    pub is_stale: bool,
    /// The score in evaluation points, unless it was proven.
    pub points: Option<i32>,
}

impl Marks {
    /// The marks of a move that the agent chose and played, with none of them set.
    pub fn new(best: Move) -> Self {
        Self {
            best,
            is_random: false,
            is_sampled: false,
            is_proven: false,
            is_stale: false,
            points: None,
        }
    }
}

impl PositionRow {
    /// A row with no score, result or visits.
    pub fn new(position: Position, game: u32, ply: u32, played: Move) -> Self {
        Self {
            position,
            game,
            ply,
            played: Some(played),
            score: None,
            result: None,
            visits: Vec::new(),
            probabilities: Vec::new(),
            is_forfeit: false,
            marks: None,
        }
    }

    /// The row as release 2 would have stored it.
    #[must_use]
    pub fn unmarked(self) -> Self {
        Self { probabilities: Vec::new(), is_forfeit: false, marks: None, ..self }
    }

    /// Whether the search proved the result. Without marks, a score of 0 or 1 is taken for a proof.
    pub fn is_proven(&self) -> bool {
        match self.marks {
            Some(marks) => marks.is_proven,
            None => self.score.is_some_and(|score| score == 0.0 || score == 1.0),
        }
    }

    /// What the search says of the moves, as weights that need not add up to 1.
    ///
    /// These are its probabilities, or else its visits. It is `None` if it has neither, or if it
    /// proved the result, since it then stops before its visits favour the move that it found.
    pub fn search_policy(&self) -> Option<Vec<(Move, f64)>> {
        if self.is_proven() {
            None
        } else if !self.probabilities.is_empty() {
            Some(self.probabilities.iter().map(|&(mv, share)| (mv, share.into())).collect())
        } else if !self.visits.is_empty() {
            Some(self.visits.iter().map(|&(mv, visits)| (mv, visits.into())).collect())
        } else {
            None
        }
    }

    /// The policy to learn: the [search's](Self::search_policy), or else all on the agent's choice.
    /// Without marks, the move played stands for that choice.
    pub fn policy_target(&self) -> Vec<(Move, f64)> {
        self.search_policy().unwrap_or_else(|| {
            let best = self.marks.map(|marks| marks.best).or(self.played);
            best.map(|mv| (mv, 1.0)).into_iter().collect()
        })
    }
}
