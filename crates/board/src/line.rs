//! A game as the page sends it.

use loa_core::{Color, Game, Move, Position};
use loa_files::excerpt;
use loa_records::{Record, Termination, Verdict};
use serde::Deserialize;

use crate::Result;

/// A start, rules and moves, none of them checked yet.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Line {
    /// A layout's name or a FEN.
    start: String,
    rules: String,
    #[serde(default)]
    moves: Vec<String>,
}

impl Line {
    pub(crate) fn game(&self) -> Result<Game> {
        let start = Position::from_layout(&self.start).map_err(|error| error.to_string())?;
        let rules = self.rules.parse().map_err(|error: loa_core::RulesError| error.to_string())?;
        let mut game = Game::new(start, rules);
        for text in &self.moves {
            play(&mut game, text)?;
        }
        Ok(game)
    }

    pub(crate) fn unfinished_game(&self) -> Result<Game> {
        let game = self.game()?;
        match game.outcome() {
            Some(outcome) => Err(format!("the game is over: {outcome}")),
            None => Ok(game),
        }
    }
}

/// What a game's moves do not say of it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct About {
    /// The plies that the players were given.
    opening: usize,
    stated: Option<StatedResult>,
}

/// A result that the board does not show.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct StatedResult {
    winner: String,
    termination: String,
}

impl About {
    pub(crate) fn record(&self, game: Game) -> Result<Record> {
        let mut record = Record::new(game);
        if self.opening > 0 {
            record = record.with_opening_plies(self.opening);
        }
        if let Some(stated) = &self.stated {
            record = record.with_verdict(stated.verdict()?);
        }
        Ok(record)
    }
}

impl StatedResult {
    fn verdict(&self) -> Result<Verdict> {
        let termination = Termination::from_name(&self.termination)
            .ok_or_else(|| format!("no game ends by {}", excerpt(&self.termination)))?;
        let verdicts = [Some(Color::Black), Some(Color::White), None]
            .map(|winner| Verdict::new(winner, termination));
        let verdict = verdicts.into_iter().find(|verdict| verdict.winner_name() == self.winner);
        verdict.ok_or_else(|| format!("{} is not black, white or draw", excerpt(&self.winner)))
    }
}

pub(crate) fn play(game: &mut Game, text: &str) -> Result<Move> {
    let played = game.parse_move(text).and_then(|mv| game.play(mv).map(|()| mv));
    played.map_err(|error| format!("{} cannot be played: {error}", excerpt(text)))
}

/// Moves or squares as the page writes them.
pub(crate) fn names<T: ToString>(items: impl IntoIterator<Item = T>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}
