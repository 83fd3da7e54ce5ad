//! Win rates by budget and by board, from runs in which agents meet only at equal limits.

mod answer;
mod budget;
mod tables;

use std::{io, path::Path};

pub use budget::Budget;
use loa_files::write_atomically;
use loa_stats::Tally;

use crate::{Page, Summary, summary::Wdl, viewer::games_link};

/// An agent at one budget.
#[derive(Clone, Debug)]
pub struct Contender {
    /// Its name in the games.
    pub name: String,
    /// The name that it shares with itself at other budgets.
    pub series: String,
    /// Whether its nodes are a tree search's simulations.
    pub counts_simulations: bool,
}

/// A pairing of a matched run. Its win rate is the first of the two's.
#[derive(Clone, Debug)]
pub struct Meeting {
    /// The agent and its opponent.
    pub sides: [Contender; 2],
    /// The limits that both have.
    pub budget: Budget,
    /// The board's name, such as `8x8`.
    pub layout: String,
    /// The rules as text.
    pub rules: String,
}

#[derive(Clone, Debug)]
struct Played {
    meeting: Meeting,
    wdl: Wdl,
    tally: Tally,
    /// Where a viewer has its games.
    link: Option<String>,
}

/// The results of matched pairings, on one board or on several.
#[derive(Clone, Debug, Default)]
pub struct MatchedResults(Vec<Played>);

impl MatchedResults {
    /// The name of the file that [`write_csv`](Self::write_csv) writes.
    pub const FILE: &str = "matched.csv";

    /// Adds those of the `meetings` that have games in `summary`.
    pub fn add(&mut self, summary: &Summary, meetings: Vec<Meeting>) {
        for meeting in meetings {
            let [agent, opponent] = meeting.sides.each_ref().map(|side| side.name.as_str());
            let indices = summary.index_of(agent).zip(summary.index_of(opponent));
            let Some(pairing) = indices.and_then(|(a, b)| summary.pairing(a, b)) else { continue };

            let link = summary.viewer.is_some().then(|| games_link(agent, Some(opponent)));
            let (wdl, tally) = (Wdl::total(pairing.by_color), pairing.tally);
            self.0.push(Played { meeting, wdl, tally, link });
        }
    }

    /// Adds the results of another run, whose page is at the address `page`.
    pub fn add_those_of(&mut self, other: &Self, page: &str) {
        self.0.extend(other.0.iter().map(|played| Played {
            link: played.link.as_ref().map(|link| format!("{page}{link}")),
            ..played.clone()
        }));
    }

    /// Whether there are no results, as in a run that is not matched.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Writes `matched.csv` in `dir`, if there are results.
    pub fn write_csv(&self, dir: &Path) -> io::Result<()> {
        if !self.is_empty() {
            write_atomically(&dir.join(Self::FILE), &self.csv()?)?;
        }
        Ok(())
    }

    /// Adds the answer, and a section with the tables and their chart, if there are results.
    pub fn add_to(&self, page: &mut Page) {
        if self.is_empty() {
            return;
        }
        for paragraph in self.answer() {
            page.answer(&paragraph);
        }
        page.heading("Matched");
        for table in self.tables() {
            page.table(&table);
        }
        page.caveats().chart("matched", self.chart());
    }

    /// Each value that `part` takes, in order of first appearance.
    fn distinct<'a, T: PartialEq>(&'a self, part: impl Fn(&'a Meeting) -> T) -> Vec<T> {
        let mut values = Vec::new();
        for value in self.0.iter().map(|played| part(&played.meeting)) {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        values
    }

    /// The opponent's series, if it is the same throughout, as in a gauntlet.
    fn only_opponent(&self) -> Option<&str> {
        match self.distinct(|meeting| meeting.series()[1])[..] {
            [opponent] => Some(opponent),
            _ => None,
        }
    }
}

impl Meeting {
    fn series(&self) -> [&str; 2] {
        self.sides.each_ref().map(|side| side.series.as_str())
    }
}
