//! Each opening's results: openings.csv.

use std::io::{self, Write};

use loa_records::{GameRow, push_cell};
use loa_stats::GameResult;

pub(crate) const HEADER: &str =
    "fen,moves,games,black_wins,draws,white_wins,black_score,pairs,decided_pairs";

/// A run may have millions, so they share one text, and those that come round again are merged
/// only when they are written.
#[derive(Clone, Debug, Default)]
pub(crate) struct OpeningResults {
    /// For each entry its FEN, a tab and its moves.
    text: String,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    end: usize,
    /// Black's wins, the draws, White's wins, the pairs, and those in which one colour won both.
    counts: [u32; 5],
}

impl OpeningResults {
    /// Adds a game whose opening has this many plies.
    pub(super) fn add(&mut self, row: &GameRow<'_>, plies: usize, for_black: GameResult) {
        let start = self.text.len();
        self.text.extend([row.fen(), "\t"]);
        self.text.extend(
            row.moves().unwrap_or_default().split_whitespace().take(plies).flat_map(|mv| [mv, " "]),
        );
        let last = self.entries.len().checked_sub(1);
        match last.filter(|&last| self.key(last) == &self.text[start..]) {
            Some(_) => self.text.truncate(start),
            None => self.entries.push(Entry { end: self.text.len(), ..Entry::default() }),
        }
        self.count(match for_black {
            GameResult::Win => 0,
            GameResult::Draw => 1,
            GameResult::Loss => 2,
        });
    }

    /// Notes that the last game completed a pair.
    pub(super) fn add_pair(&mut self, for_black: [GameResult; 2]) {
        self.count(3);
        if for_black[0] == for_black[1] && for_black[0] != GameResult::Draw {
            self.count(4);
        }
    }

    fn count(&mut self, column: usize) {
        self.entries.last_mut().into_iter().for_each(|entry| entry.counts[column] += 1);
    }

    fn key(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.entries[before].end)
            ..self.entries[index].end]
    }

    /// The pairs, and those in which one colour won both games.
    pub(crate) fn decided_pairs(&self) -> [u64; 2] {
        [3, 4].map(|column| self.entries.iter().map(|entry| u64::from(entry.counts[column])).sum())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// A row for each opening, in order of first appearance.
    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut order = Vec::from_iter(0..self.entries.len() as u32);
        order.sort_by_key(|&index| self.key(index as usize));
        // Each entry leads to the next of its opening, and only the first of those gets a row.
        let (mut next, mut is_later) = (vec![0; order.len()], vec![false; order.len()]);
        for pair in
            order.windows(2).filter(|pair| self.key(pair[0] as usize) == self.key(pair[1] as usize))
        {
            (next[pair[0] as usize], is_later[pair[1] as usize]) = (pair[1], true);
        }
        writeln!(out, "{HEADER}")?;
        let mut row = Vec::new();
        for first in (0..order.len()).filter(|&index| !is_later[index]) {
            let all = std::iter::successors(Some(first), |&index| {
                Some(next[index] as usize).filter(|&it| it > 0)
            });
            let [black, draws, white, pairs, decided] = [0, 1, 2, 3, 4].map(|column| {
                all.clone().map(|it| u64::from(self.entries[it].counts[column])).sum::<u64>()
            });
            let (fen, moves) = self.key(first).rsplit_once('\t').unwrap_or_default();
            row.clear();
            push_cell(&mut row, fen);
            row.push(b',');
            push_cell(&mut row, moves.trim_end());
            // In ten-thousandths, since formatting floats would take most of the time.
            let games = black + draws + white;
            let score = (5000 * (2 * black + draws) + games / 2) / games;
            writeln!(
                row,
                ",{games},{black},{draws},{white},{}.{:04},{pairs},{decided}",
                score / 10_000,
                score % 10_000
            )?;
            out.write_all(&row)?;
        }
        Ok(())
    }
}
