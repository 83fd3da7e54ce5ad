//! Ending a game early, when both sides' scores agree on its result.

use loa_agents::Score;
use loa_core::{Color, Game};
use loa_files::{Result, Setting};
use loa_records::{Termination, Verdict};
use serde::{Deserialize, Serialize};

const MOST_POINTS: u64 = 20_000;
const MOST_PLIES: u64 = 100_000;

/// The `[adjudication]` table. Scores are in points, and each count is of moves by each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Adjudication {
    resign_score: Option<u32>,
    resign_moves: u32,
    draw_score: Option<u32>,
    draw_moves: u32,
    draw_after: u32,
}

impl Adjudication {
    pub(crate) fn read(setting: &Setting) -> Result<Self> {
        let table = setting.table(&[
            "resign_score",
            "resign_moves",
            "draw_score",
            "draw_moves",
            "draw_after",
        ])?;
        let whole = |key, least, most| table.read(key, |it| Ok(it.whole(least..=most)? as u32));
        for (key, needed) in [
            ("resign_moves", "resign_score"),
            ("draw_moves", "draw_score"),
            ("draw_after", "draw_score"),
        ] {
            if let Some(idle) = table.get(key).filter(|_| table.get(needed).is_none()) {
                return Err(idle.error(format!("it does nothing without `{needed}`")));
            }
        }
        let this = Self {
            resign_score: whole("resign_score", 1, MOST_POINTS)?,
            resign_moves: whole("resign_moves", 1, MOST_PLIES)?.unwrap_or(2),
            draw_score: whole("draw_score", 0, MOST_POINTS)?,
            draw_moves: whole("draw_moves", 1, MOST_PLIES)?.unwrap_or(8),
            draw_after: whole("draw_after", 0, MOST_PLIES)?.unwrap_or(60),
        };
        match (this.resign_score, this.draw_score) {
            (None, None) => Err(setting.error("it needs `resign_score`, `draw_score` or both")),
            (Some(resign), Some(draw)) if draw >= resign => {
                Err(setting.error("`draw_score` must be below `resign_score`"))
            }
            _ => Ok(this),
        }
    }

    /// Whether it can end a game of this many plies with this winner.
    pub(crate) fn could_give(&self, winner: Option<Color>, plies: usize) -> bool {
        match winner {
            Some(_) => self.resign_score.is_some(),
            None => self.draw_score.is_some() && plies >= self.draw_after as usize,
        }
    }
}

/// The result that one score points to.
#[derive(Clone, Copy, PartialEq)]
enum Forecast {
    Win(Color),
    Draw,
}

/// Watches one game's scores.
pub(super) struct Adjudicator {
    rules: Adjudication,
    /// The result that the latest scores point to, and how many in a row do.
    streak: Option<(Forecast, u32)>,
}

impl Adjudicator {
    pub(super) fn new(rules: Adjudication) -> Self {
        Self { rules, streak: None }
    }

    /// `None` if the score of `mover` lies between the thresholds.
    fn forecast(&self, score: Score, mover: Color) -> Option<Forecast> {
        let points = match score {
            Score::WinIn(_) => return Some(Forecast::Win(mover)),
            Score::LossIn(_) => return Some(Forecast::Win(!mover)),
            Score::Points(points) => points,
            _ => return None,
        };
        if self.rules.resign_score.is_some_and(|least| points.unsigned_abs() >= least) {
            Some(Forecast::Win(if points > 0 { mover } else { !mover }))
        } else if self.rules.draw_score.is_some_and(|most| points.unsigned_abs() <= most) {
            Some(Forecast::Draw)
        } else {
            None
        }
    }

    /// Takes the score of the move just played in `game`.
    pub(super) fn judge(&mut self, game: &Game, score: Option<Score>) -> Option<Verdict> {
        let Some(forecast) = score.and_then(|score| self.forecast(score, !game.turn())) else {
            self.streak = None;
            return None;
        };
        let plies = match self.streak {
            Some((earlier, plies)) if earlier == forecast => plies + 1,
            _ => 1,
        };
        self.streak = Some((forecast, plies));
        let winner = match forecast {
            Forecast::Win(winner) => Some(winner),
            Forecast::Draw => None,
        };
        let moves = if winner.is_some() { self.rules.resign_moves } else { self.rules.draw_moves };
        (plies / 2 >= moves && self.rules.could_give(winner, game.moves().len()))
            .then(|| Verdict::new(winner, Termination::Adjudication))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply at which these scores, Black's first, end the game, and its winner.
    fn called(keys: &str, scores: &[Option<i32>]) -> Option<(usize, Option<Color>)> {
        let rules = Adjudication::read(&Setting::parse(keys, "".as_ref()).unwrap()).unwrap();
        let (mut adjudicator, mut game) = (Adjudicator::new(rules), Game::default());
        scores.iter().find_map(|score| {
            game.play(game.legal_moves()[0]).unwrap();
            let verdict = adjudicator.judge(&game, score.map(Score::Points))?;
            Some((game.moves().len(), verdict.winner()))
        })
    }

    #[test]
    fn both_sides_must_agree_without_a_break() {
        let resign = "resign_score = 500";
        assert_eq!(
            called(resign, &[0, 500, -600, 700, -500, 900].map(Some)),
            Some((5, Some(Color::White)))
        );
        assert_eq!(called(resign, &[900; 8].map(Some)), None);
        assert_eq!(
            called(
                resign,
                &[Some(900), Some(-900), Some(900), None, Some(900), Some(-900), Some(900)]
            ),
            None
        );
        assert_eq!(called(resign, &[0; 8].map(Some)), None);
        let draw = "draw_score = 10\ndraw_moves = 1\ndraw_after = 4";
        assert_eq!(called(draw, &[0, 0, 11, -10, 10].map(Some)), Some((5, None)));
    }
}
