//! standings.csv and pairings.csv, which hold the report's figures for programs.

use std::path::Path;

use loa_files::{Error, Result, write_atomically};
use loa_proof::Value;
use loa_records::guard_cell;
use serde::Serialize;

use crate::answers::{Answers, Verdict};

#[derive(Serialize)]
struct Standing {
    agent: String,
    nodes: u64,
    solved: Option<f64>,
    solved_low: Option<f64>,
    solved_high: Option<f64>,
    brier: Option<f64>,
    proved: Option<f64>,
    unsettled: Option<f64>,
    problems: u64,
    valued: u64,
}

#[derive(Serialize)]
struct Pairing {
    agent: String,
    opponent: String,
    nodes: u64,
    difference: Option<f64>,
    difference_low: Option<f64>,
    difference_high: Option<f64>,
    only_agent: u64,
    only_opponent: u64,
    problems: u64,
}

impl Answers {
    /// Writes standings.csv in `dir`, and pairings.csv if there are several agents.
    pub fn write_tables(&self, dir: &Path) -> Result<()> {
        write_csv(&dir.join("standings.csv"), &self.standings())?;
        match self.pairings().as_slice() {
            [] => Ok(()),
            pairings => write_csv(&dir.join("pairings.csv"), pairings),
        }
    }

    fn standings(&self) -> Vec<Standing> {
        let problems = self.count_of(Value::Win) + self.count_of(Value::Draw);
        let mut rows = Vec::new();
        for entry in self.entries() {
            let solved = entry.share(Verdict::Solved);
            rows.push(Standing {
                agent: guard_cell(entry.agent).into(),
                nodes: entry.nodes,
                solved: solved.map(|share| rounded(share.value())),
                solved_low: solved.map(|share| rounded(share.low())),
                solved_high: solved.map(|share| rounded(share.high())),
                brier: entry.brier().map(rounded),
                proved: entry.share_proved().map(|share| rounded(share.value())),
                unsettled: entry.share(Verdict::Unsettled).map(|share| rounded(share.value())),
                problems,
                valued: entry.valued(),
            });
        }
        rows
    }

    /// Each two agents at each number of nodes.
    fn pairings(&self) -> Vec<Pairing> {
        let entries = self.entries();
        let mut rows = Vec::new();
        for (index, &first) in entries.iter().enumerate() {
            for &second in entries[index + 1..].iter().filter(|it| it.nodes == first.nodes) {
                let paired = first.against(second);
                let lead = paired.lead();
                rows.push(Pairing {
                    agent: guard_cell(first.agent).into(),
                    opponent: guard_cell(second.agent).into(),
                    nodes: first.nodes,
                    difference: lead.map(|lead| rounded(lead.value)),
                    difference_low: lead.map(|lead| rounded(lead.low)),
                    difference_high: lead.map(|lead| rounded(lead.high)),
                    only_agent: paired.only_first,
                    only_opponent: paired.only_second,
                    problems: paired.problems(),
                });
            }
        }
        rows
    }
}

/// To six decimals. Adding zero turns −0 into 0.
fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}

fn write_csv(path: &Path, rows: &[impl Serialize]) -> Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.serialize(row).map_err(|error| Error::unwritable(path, error))?;
    }
    write_atomically(path, &writer.into_inner().map_err(|error| Error::unwritable(path, error))?)
}
