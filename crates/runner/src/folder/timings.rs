//! timings.csv: the time and nodes that each side used in each game.

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use loa_files::{Error, Result, TextReader};
use loa_records::{push_cell, unguard_cell};

use crate::Usage;

pub(crate) const TIMINGS: &str = "timings.csv";
pub(crate) const TIMINGS_HEADER: &str = "game,agent,moves,seconds,nodes\n";

/// A row of timings.csv.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Timing {
    pub(crate) game: u64,
    pub(crate) agent: String,
    pub(crate) usage: Usage,
}

/// Streams the rows of a run's timings.csv: Black's, then White's, for each game.
pub(crate) struct Timings {
    path: PathBuf,
    rows: Option<csv::Reader<TextReader>>,
    cells: csv::StringRecord,
}

impl Timings {
    /// Opens the file in the run folder `dir`. A folder without one has no rows.
    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let path = dir.join(TIMINGS);
        let text = path.exists().then(|| TextReader::open(&path, u64::MAX));
        let rows = text.transpose().map_err(|error| Error::unreadable(&path, error))?;
        let rows = rows.map(|text| csv::ReaderBuilder::new().flexible(true).from_reader(text));
        Ok(Self { path, rows, cells: csv::StringRecord::new() })
    }

    fn parse(&self) -> Option<Timing> {
        // The reader's own trimming copies each row, which a report on a long run would feel.
        let cell = |index| self.cells.get(index).map(str::trim);
        let (game, agent, moves) = (cell(0)?.parse().ok()?, cell(1)?, cell(2)?.parse().ok()?);
        let time = Duration::try_from_secs_f64(cell(3)?.parse().ok()?).ok()?;
        let nodes = Some(cell(4)?).filter(|nodes| !nodes.is_empty()).map(str::parse);
        let usage = Usage { moves, time, nodes: nodes.transpose().ok()? };
        Some(Timing { game, agent: unguard_cell(agent).to_owned(), usage })
    }
}

impl Iterator for Timings {
    type Item = Result<Timing>;

    /// Ends after the first error. A last row that was cut short is left out.
    fn next(&mut self) -> Option<Self::Item> {
        let fault = match self.rows.as_mut()?.read_record(&mut self.cells) {
            Ok(false) => return None,
            Ok(true) => match self.parse() {
                Some(timing) => return Some(Ok(timing)),
                None => {
                    let _row_after = self.rows.as_mut()?.records().next()?;
                    let line = self.cells.position().map_or(0, csv::Position::line);
                    format!("line {line} is not {}", TIMINGS_HEADER.trim())
                }
            },
            Err(error) => error.to_string(),
        };
        self.rows = None;
        Some(Err(Error::unreadable(&self.path, fault)))
    }
}

pub(crate) fn write_timing(out: &mut Vec<u8>, game: u64, agent: &str, usage: Usage) {
    // Writing to a `Vec` cannot fail.
    let _ = write!(out, "{game},");
    push_cell(out, agent);
    let _ =
        write!(out, ",{},{}.{:09},", usage.moves, usage.time.as_secs(), usage.time.subsec_nanos());
    if let Some(nodes) = usage.nodes {
        let _ = write!(out, "{nodes}");
    }
    out.push(b'\n');
}
