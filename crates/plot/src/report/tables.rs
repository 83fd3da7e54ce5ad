//! Tables for people to read.

use loa_stats::Elo;

use super::FullReport;
use crate::{
    Table, grouped,
    summary::{Pairing, Wdl},
};

const MAX_PAIRINGS_SHOWN: usize = 1000;
const WIDEST_CROSSTABLE: usize = 24;

impl FullReport {
    /// Each agent's results and rating, strongest first.
    pub fn standings(&self) -> Table {
        let has_forfeits = self.summary.agents.iter().any(|agent| agent.forfeits > 0);
        let mut header = vec!["Agent", "Games", "Wins", "Draws", "Losses"];
        header.extend(has_forfeits.then_some("Forfeits"));
        header.extend(["Score", "Elo", "95% interval"]);
        header.extend(self.has_groups().then_some("Group"));
        let rows = self.ranking.iter().map(|&index| {
            let agent = &self.summary.agents[index];
            let wdl @ Wdl { wins, draws, losses } = Wdl::total(agent.by_color);
            let [elo, interval] = elo_texts(self.elo(index));
            let interval = if self.anchor == Some(index) { "anchor".into() } else { interval };
            let mut row = vec![self.name(index)];
            row.extend([wdl.games(), wins, draws, losses].map(grouped));
            row.extend(has_forfeits.then(|| grouped(agent.forfeits)));
            row.extend([percent(self.scores[index].value()), elo, interval]);
            row.extend(self.has_groups().then(|| self.group(index).to_string()));
            row
        });
        let links = || self.ranking.iter().map(|&index| self.link(index, None));
        let table = Table::new(&header, 1, rows).linking(0, links()).linking(1, links());
        table.dispensing_with(&["Draws", "Losses", "Wins", "Games", "Score"])
    }

    /// Each row's score against each column. None with more than 24 agents.
    pub fn crosstable(&self) -> Option<Table> {
        let numbers = (1..=self.ranking.len()).map(|number| number.to_string());
        let header: Vec<_> =
            ["#", "Score against"].map(String::from).into_iter().chain(numbers).collect();
        let rows = self.ranking.iter().zip(&header[2..]).map(|(&agent, number)| {
            let cells =
                self.ranking.iter().map(|&opponent| match self.summary.pairing(agent, opponent) {
                    Some(pairing) => percent(pairing.tally.score().value()),
                    None => "-".to_owned(),
                });
            [number.clone(), self.name(agent)].into_iter().chain(cells).collect()
        });
        (self.ranking.len() <= WIDEST_CROSSTABLE).then(|| Table::new(&header, 2, rows))
    }

    /// With just two agents, the figures of their match, from the side of the first to play.
    pub fn match_result(&self) -> Option<String> {
        let tally = self.summary.pairing(0, 1).filter(|_| self.ranking.len() == 2)?.tally;
        let mut lines = vec![
            format!("{} against {}", self.name(0), self.name(1)),
            format!("  Score           {}", tally.score()),
            format!("  Elo             {}", tally.elo()),
        ];
        lines.extend(tally.normalized_elo().map(|elo| format!("  Normalized Elo  {elo}")));
        lines.push(format!("  LOS             {}", los(tally.los())));
        if tally.pairs() != [0; 5] {
            lines.push(format!("  Pairs           {} (0 to 2 points)", pair_counts(tally.pairs())));
        }
        Some(lines.join("\n"))
    }

    /// Every pairing from both sides, in the order of the standings.
    pub(super) fn pairings(&self) -> Vec<Pairing> {
        let sides = self.ranking.iter().flat_map(|&a| self.ranking.iter().map(move |&b| (a, b)));
        sides.filter_map(|(agent, opponent)| self.summary.pairing(agent, opponent)).collect()
    }

    pub(super) fn pairings_table(&self) -> Table {
        let header =
            ["Agent", "Opponent", "Games", "Distinct", "W–D–L", "Pairs", "Score", "Elo", "LOS"];
        let below = |rank: usize| self.ranking[rank + 1..].iter().map(move |&other| (rank, other));
        let once = (0..self.ranking.len()).flat_map(below);
        let once = once.filter_map(|(rank, other)| self.summary.pairing(self.ranking[rank], other));
        let shown = Vec::from_iter(once.take(MAX_PAIRINGS_SHOWN));
        let links = shown.iter().map(|pairing| self.link(pairing.agent, Some(pairing.opponent)));
        let rows = shown.iter().map(|&pairing| {
            let Pairing { agent, opponent, by_color, distinct_games, tally } = pairing;
            let Wdl { wins, draws, losses } = Wdl::total(by_color);
            let mut row = vec![self.name(agent), self.name(opponent)];
            row.extend([tally.games(), distinct_games].map(grouped));
            row.extend([format!("{wins}–{draws}–{losses}"), pair_counts(tally.pairs())]);
            row.extend([
                tally.score().to_string(),
                format!("{:.0}", tally.elo()),
                los(tally.los()),
            ]);
            row
        });
        Table::new(&header, 2, rows).linking(2, links).dispensing_with(&[
            "Distinct",
            "Pairs",
            "LOS",
            "Games",
            "Score",
            "W–D–L",
        ])
    }
}

fn pair_counts(pairs: [u64; 5]) -> String {
    pairs.map(|count| count.to_string()).join("/")
}

/// Rounds to 0% or 100% only what is exactly so.
pub(crate) fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent >= 99.95 && share < 1.0 => ">99.9%".to_owned(),
        percent if percent < 0.05 && share > 0.0 => "<0.1%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}

/// No number of games gives certainty.
pub(super) fn los(los: f64) -> String {
    percent(los.clamp(1e-9, 1.0 - 1e-9))
}

/// The estimate and its interval, in whole points.
pub(super) fn elo_texts(elo: Elo) -> [String; 2] {
    let text = format!("{elo:.0}");
    let (estimate, interval) = text.split_once(' ').unwrap_or((&text, ""));
    [estimate.to_owned(), interval.to_owned()]
}
