//! standings.csv and pairings.csv.

use std::io::{self, Write};

use loa_records::push_cell;
use loa_stats::{Elo, Score};

use super::{Effort, FullReport};
use crate::summary::{Pairing, Wdl};

const STANDINGS: &str = "agent,games,wins,draws,losses,score,elo,elo_low,elo_high,score_low,score_high,\
                         forfeits,group,seconds_per_move,nodes_per_move,sweep";
const PAIRINGS: &str = "agent,opponent,games,distinct_games,wins,draws,losses,\
                        score,score_low,score_high,elo,elo_low,elo_high,los,\
                        nelo,nelo_low,nelo_high,p0,p1,p2,p3,p4";

impl FullReport {
    /// The text of standings.csv.
    pub fn standings_csv(&self) -> io::Result<Vec<u8>> {
        let (mut out, keys) = (STANDINGS.as_bytes().to_vec(), self.swept_keys());
        for key in &keys {
            out.push(b',');
            push_cell(&mut out, &format!("sweep_{key}"));
        }
        out.push(b'\n');
        for &index in &self.ranking {
            let agent = &self.summary.agents[index];
            let wdl @ Wdl { wins, draws, losses } = Wdl::total(agent.by_color);
            let [score, low, high] = score_cells(self.scores[index]);
            let (games, elo) = (wdl.games(), elo_cells(Some(self.elo(index))));
            push_cell(&mut out, &agent.name);
            write!(out, ",{games},{wins},{draws},{losses},{score},{elo},{low},{high},")?;
            let Effort { time, nodes, .. } = self.efforts[index];
            let seconds = time.map_or(String::new(), |time| format!("{:.9}", time.as_secs_f64()));
            let nodes = nodes.map_or(String::new(), |nodes| format!("{nodes:.1}"));
            write!(out, "{},{},{seconds},{nodes},", agent.forfeits, self.group(index))?;
            let (sweep, values) = self.sweep_point(index).unwrap_or_default();
            push_cell(&mut out, sweep);
            for value in keys.iter().map(|key| values.get(key).copied().unwrap_or_default()) {
                out.push(b',');
                push_value(&mut out, value);
            }
            out.push(b'\n');
        }
        Ok(out)
    }

    /// The text of pairings.csv.
    pub fn pairings_csv(&self) -> io::Result<Vec<u8>> {
        let mut out = format!("{PAIRINGS}\n").into_bytes();
        for Pairing { agent, opponent, by_color, distinct_games, tally } in self.pairings() {
            for index in [agent, opponent] {
                push_cell(&mut out, &self.summary.agents[index].name);
                out.push(b',');
            }
            let Wdl { wins, draws, losses } = Wdl::total(by_color);
            write!(out, "{},{distinct_games},{wins},{draws},{losses},", tally.games())?;
            let score = score_cells(tally.score()).join(",");
            write!(out, "{score},{},{:.6},", elo_cells(Some(tally.elo())), tally.los())?;
            let pairs = tally.pairs().map(|count| count.to_string()).join(",");
            writeln!(out, "{},{pairs}", elo_cells(tally.normalized_elo()))?;
        }
        Ok(out)
    }
}

/// Appends a swept value as a cell. A negative number is no formula, so it stays a number.
pub(crate) fn push_value(out: &mut Vec<u8>, value: &str) {
    match value.parse().is_ok_and(f64::is_finite) {
        true => out.extend_from_slice(value.as_bytes()),
        false => push_cell(out, value),
    }
}

pub(crate) fn score_cells(score: Score) -> [String; 3] {
    [score.value(), score.low(), score.high()].map(|share| format!("{share:.6}"))
}

pub(crate) fn elo_cells(elo: Option<Elo>) -> String {
    // Adding zero turns -0 into 0.
    let cell = |elo: f64| format!("{:.2}", (elo * 100.0).round() / 100.0 + 0.0);
    let values = elo.map_or([None; 3], |elo| [Some(elo.value()), elo.low(), elo.high()]);
    values.map(|value| value.map(cell).unwrap_or_default()).join(",")
}
