//! The games that several runs have in common.
//!
//! A game's seed stands for its two agents, its opening and all their chance. So two runs with one
//! master seed play the same games, even if one of them stops each game sooner.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use loa_records::{GameRow, RatedGames, ReadError, ReadOptions, RecordReader, Termination};
use loa_stats::Fingerprint;

use crate::counted;

/// How a game stands to those of the runs before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kinship {
    New,
    /// It is one of them, perhaps adjudicated where that one was played out.
    Copy,
    /// It has the seed and the opening of one, and other rules. It mostly goes the same way, so it
    /// is no new observation.
    Twin,
}

#[derive(Default)]
pub(super) struct Overlap {
    /// For an opening with its Black and White, the fewest plies after which it was adjudicated.
    shortest: HashMap<Fingerprint, usize>,
    games: HashSet<Fingerprint>,
    /// For a seed with its opening, the rules that it was first played under.
    first_rules: HashMap<Fingerprint, Fingerprint>,
    copies: u64,
    twins: u64,
}

impl Overlap {
    /// For runs that differ in their adjudication, whose games compare only as far as it let them go.
    pub(super) fn of_adjudicated(paths: &[&Path]) -> Result<Self, ReadError> {
        let mut shortest = HashMap::new();
        for path in paths {
            let mut rows = RatedGames::new(RecordReader::open(path, ReadOptions::default())?);
            while let Some(row) = rows.next_row()? {
                if row.termination() == Some(Termination::Adjudication) {
                    let plies = moves(&row, usize::MAX).len();
                    let fewest = shortest.entry(fixture(&row)).or_insert(plies);
                    *fewest = plies.min(*fewest);
                }
            }
        }
        Ok(Self { shortest, ..Self::default() })
    }

    /// What stands for the game, if its end must be left out for it to compare with the others.
    pub(super) fn common_part(&self, row: &GameRow<'_>) -> Option<Fingerprint> {
        let &plies = self.shortest.get(&fixture(row))?;
        Some(Fingerprint::of((row.fen(), moves(row, plies))))
    }

    pub(super) fn add(&mut self, row: &GameRow<'_>) -> Kinship {
        let rules = Fingerprint::of(row.rules().ok());
        let game =
            self.common_part(row).unwrap_or_else(|| Fingerprint::of((row.fen(), row.moves())));
        if !self.games.insert(Fingerprint::of((row.seed(), game, rules))) {
            self.copies += 1;
            return Kinship::Copy;
        }
        let seeded = Fingerprint::of((row.seed(), fixture(row)));
        if *self.first_rules.entry(seeded).or_insert(rules) != rules {
            self.twins += 1;
            return Kinship::Twin;
        }
        Kinship::New
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let copies = (self.copies > 0).then(|| {
            format!(
                "the runs have {} in common, and each counts once, as the first run has it",
                counted(self.copies, "game")
            )
        });
        let twins = (self.twins > 0).then(|| {
            format!(
                "the runs play {} again under other rules, with the same seeds and openings, \
                 which narrows no interval",
                counted(self.twins, "game")
            )
        });
        copies.into_iter().chain(twins)
    }
}

fn moves<'a>(row: &'a GameRow<'_>, most: usize) -> Vec<&'a str> {
    row.moves().unwrap_or_default().split_whitespace().take(most).collect()
}

/// Stands for the game's opening, and for who had which colour.
fn fixture(row: &GameRow<'_>) -> Fingerprint {
    let opening = moves(row, row.opening_plies().unwrap_or(0));
    Fingerprint::of((row.black(), row.white(), row.fen(), opening))
}
