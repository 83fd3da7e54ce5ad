//! Writing rows, fast enough to keep up with random playouts.

use std::io::Write as _;

use loa_core::{Game, Position};

use crate::{Verdict, push_cell};

/// The first line of a games.csv, with its line end.
pub const GAMES_HEADER: &str =
    "game,pair,black,white,winner,termination,plies,opening_plies,seed,moves,rules,fen\n";

/// A row of games.csv to be written.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NewRow<'a> {
    index: u64,
    pair: u64,
    players: [&'a str; 2],
    game: &'a Game,
    verdict: Verdict,
    opening_plies: usize,
    seed: u64,
}

impl<'a> NewRow<'a> {
    /// Game `index` of a run, which belongs to pair `index / 2`.
    pub fn new(
        index: u64,
        black: &'a str,
        white: &'a str,
        game: &'a Game,
        verdict: Verdict,
    ) -> Self {
        let (pair, players) = (index / 2, [black, white]);
        Self { index, pair, players, game, verdict, opening_plies: 0, seed: 0 }
    }

    /// Puts it in another pair.
    pub fn pair(self, pair: u64) -> Self {
        Self { pair, ..self }
    }

    /// Sets how many of the game's plies are its opening.
    pub fn opening_plies(self, opening_plies: usize) -> Self {
        Self { opening_plies, ..self }
    }

    /// Sets the game's seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Appends the row and its line end.
    pub fn write_to(&self, out: &mut Vec<u8>) {
        let cells = Cells {
            number: self.index,
            pair: self.pair,
            players: self.players,
            game: self.game,
            verdict: Some(self.verdict),
            opening_plies: Some(self.opening_plies),
            seed: Some(self.seed),
        };
        cells.write_to(out);
    }
}

/// A row, in which a record from elsewhere may leave gaps.
pub(super) struct Cells<'a> {
    pub(super) number: u64,
    pub(super) pair: u64,
    pub(super) players: [&'a str; 2],
    pub(super) game: &'a Game,
    pub(super) verdict: Option<Verdict>,
    pub(super) opening_plies: Option<usize>,
    pub(super) seed: Option<u64>,
}

impl Cells<'_> {
    pub(super) fn write_to(&self, out: &mut Vec<u8>) {
        let moves = self.game.moves();
        out.reserve(6 * moves.len() + 160);
        // Writing to a `Vec` cannot fail.
        let _ = write!(out, "{},{},", self.number, self.pair);
        for name in self.players {
            push_cell(out, name);
            out.push(b',');
        }
        let (winner, termination) = self
            .verdict
            .map_or(("*", ""), |verdict| (verdict.winner_name(), verdict.termination().name()));
        let _ = write!(out, "{winner},{termination},{},", moves.len());
        for number in [self.opening_plies.map(|plies| plies as u64), self.seed] {
            let _ = number.map(|number| write!(out, "{number}"));
            out.push(b',');
        }
        for &mv in moves {
            if let Some((from, to)) = mv.squares() {
                out.extend_from_slice(&[
                    b'a' + from.file(),
                    b'1' + from.rank(),
                    if mv.is_capture() { b'x' } else { b'-' },
                    b'a' + to.file(),
                    b'1' + to.rank(),
                    b' ',
                ]);
            } else {
                out.extend_from_slice(b"pass ");
            }
        }
        if !moves.is_empty() {
            out.pop();
        }
        out.push(b',');
        push_cell(out, &self.game.rules().to_string());
        out.push(b',');
        if *self.game.start() != Position::start() {
            let _ = write!(out, "{}", self.game.start());
        }
        out.push(b'\n');
    }
}
