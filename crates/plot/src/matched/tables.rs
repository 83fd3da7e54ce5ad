//! The table that papers print, with a row for each agent and board and a column for each budget.

use std::io::{self, Write};

use loa_records::push_cell;

use super::{Budget, MatchedResults, Meeting, Played};
use crate::{
    IntervalChart, Table,
    draw::printable,
    grouped, quoted,
    report::{elo_cells, percent, score_cells},
    summary::Wdl,
};

const HEADER: &str = "agent,opponent,layout,rules,budget,tc,movetime,nodes,depth,\
                      games,wins,draws,losses,score,score_low,score_high,elo,elo_low,elo_high,\
                      agent_name,opponent_name";
/// More budgets than this would not fit a paper's column, so they go into further tables.
const MAX_COLUMNS: usize = 3;
/// Beyond this the chart could not be read.
const MAX_CHART_ROWS: usize = 100;

/// One agent against one opponent on one board.
struct Row<'a> {
    labels: Vec<String>,
    /// For each budget.
    cells: Vec<Option<&'a Played>>,
}

impl MatchedResults {
    /// The start of matched.csv, by which a report knows its own.
    pub(crate) const MARK: &str = "agent,opponent,layout,rules,budget,";

    /// The text of matched.csv, which has a row for each pairing.
    pub fn csv(&self) -> io::Result<Vec<u8>> {
        let mut out = format!("{HEADER}\n").into_bytes();
        let rows = self.rows(&self.budgets());
        for Played { meeting, wdl, tally, .. } in rows.iter().flat_map(|row| &row.cells).flatten() {
            let Meeting { sides: [agent, opponent], budget, layout, rules } = meeting;
            let (spelt, limits) =
                (budget.to_string(), budget.values().map(Option::unwrap_or_default));
            for cell in
                [&agent.series, &opponent.series, layout, rules, &spelt].into_iter().chain(&limits)
            {
                push_cell(&mut out, cell);
                out.push(b',');
            }
            let Wdl { wins, draws, losses } = wdl;
            let (score, elo) = (score_cells(tally.score()).join(","), elo_cells(Some(tally.elo())));
            write!(out, "{},{wins},{draws},{losses},{score},{elo}", wdl.games())?;
            for side in [agent, opponent] {
                out.push(b',');
                push_cell(&mut out, &side.name);
            }
            out.push(b'\n');
        }
        Ok(out)
    }

    /// One table if a few budgets make it, and otherwise one or more for each kind of limit.
    pub fn tables(&self) -> Vec<Table> {
        let budgets = self.budgets();
        let are_few = budgets.len() <= MAX_COLUMNS;
        let kinds = budgets.chunk_by(|a, b| are_few || a.is_like(b));
        let columns = kinds
            .flat_map(|kind| kind.chunks(kind.len().div_ceil(kind.len().div_ceil(MAX_COLUMNS))));
        columns.map(|budgets| self.table(budgets)).collect()
    }

    fn table(&self, budgets: &[&Budget]) -> Table {
        let rows = self.rows(budgets);
        let mut header = Vec::from_iter(self.label_headings().into_iter().map(String::from));
        let labels = header.len();
        header.extend(budgets.iter().map(|budget| self.budget_label(budget)));
        header.push("Games".to_owned());
        let cells = rows.iter().map(|row| {
            let scores = row.cells.iter().map(|cell| cell.map_or("–".to_owned(), win_rate));
            row.labels.iter().cloned().chain(scores).chain([games(&row.cells)]).collect()
        });
        let mut table = Table::new(&header, labels, cells);
        for budget in 0..budgets.len() {
            let links = rows.iter().map(|row| row.cells[budget]?.link.clone());
            table = table.linking(labels + budget, links);
        }
        let all_cells = Vec::from_iter(rows.iter().flat_map(|row| row.cells.clone()));
        match common_games(&all_cells) {
            // The note then says all that the column does.
            Some(games) => table
                .with_note(format!("{} Each is from {} games.", self.caption(), grouped(games)))
                .dispensing_with(&["Games"]),
            None => table.with_note(self.caption()),
        }
    }

    pub(super) fn chart(&self) -> IntervalChart {
        let budgets = self.budgets();
        let rows = self.rows(&budgets);
        let cut =
            (rows.len() > MAX_CHART_ROWS).then(|| format!(" The first {MAX_CHART_ROWS} rows."));
        let mut chart =
            IntervalChart::new("Win rates by budget and board", "Score (a draw counts ½)")
                .subtitle(self.caption() + &cut.unwrap_or_default())
                .series_names(budgets.iter().map(|budget| self.budget_label(budget)))
                .reference(0.5);
        for Row { mut labels, cells } in rows.into_iter().take(MAX_CHART_ROWS) {
            if self.only_opponent().is_none() {
                let opponent = labels.remove(1);
                labels[0] += &format!(" against {opponent}");
            }
            let scores = Vec::from_iter(cells.iter().map(|&cell| Some(cell?.tally.score())));
            chart = chart.scores(&labels.join(", "), &scores);
        }
        chart
    }

    fn caption(&self) -> String {
        let opponent = self.only_opponent().map_or("the opponent".to_owned(), quoted);
        format!(
            "Win rates against {opponent} at equal limits, with 95% intervals. \
             A draw counts as half a win."
        )
    }

    fn budgets(&self) -> Vec<&Budget> {
        let mut budgets = self.distinct(|meeting| &meeting.budget);
        budgets.sort();
        budgets
    }

    fn budget_label(&self, budget: &Budget) -> String {
        let meetings = self.0.iter().map(|played| &played.meeting);
        let mut sides = meetings.filter(|it| it.budget == *budget).flat_map(|it| &it.sides);
        budget.label(if sides.all(|side| side.counts_simulations) {
            "simulations"
        } else {
            "nodes"
        })
    }

    fn has_several_rules(&self) -> bool {
        self.distinct(|meeting| &meeting.rules).len() > 1
    }

    fn label_headings(&self) -> Vec<&'static str> {
        let opponent = self.only_opponent().is_none().then_some("Opponent");
        let rules = self.has_several_rules().then_some("Rules");
        [Some("Agent"), opponent, Some("Board"), rules].into_iter().flatten().collect()
    }

    /// The rows that have a result at any of these budgets, with an agent's boards together.
    fn rows(&self, budgets: &[&Budget]) -> Vec<Row<'_>> {
        let (shows_opponent, shows_rules) =
            (self.only_opponent().is_none(), self.has_several_rules());
        let boards = self.distinct(|meeting| [meeting.layout.as_str(), meeting.rules.as_str()]);
        let mut rows = Vec::new();
        for series @ [agent, opponent] in self.distinct(Meeting::series) {
            let theirs = Vec::from_iter(self.0.iter().filter(|it| it.meeting.series() == series));
            for &[layout, rules] in &boards {
                let cell = |&budget: &&Budget| {
                    theirs.iter().copied().find(|Played { meeting: it, .. }| {
                        it.budget == *budget && it.layout == layout && it.rules == rules
                    })
                };
                let cells = Vec::from_iter(budgets.iter().map(cell));
                let labels = [
                    Some(agent),
                    shows_opponent.then_some(opponent),
                    Some(layout),
                    shows_rules.then_some(rules),
                ];
                if cells.iter().any(Option::is_some) {
                    rows.push(Row {
                        labels: labels.into_iter().flatten().map(printable).collect(),
                        cells,
                    });
                }
            }
        }
        rows
    }
}

fn win_rate(played: &Played) -> String {
    let score = played.tally.score();
    let [low, high] = [score.low(), score.high()].map(|end| 100.0 * end);
    format!("{} [{low:.1}, {high:.1}]", percent(score.value()))
}

/// The games behind each of these cells, if that is the same for all.
fn common_games(cells: &[Option<&Played>]) -> Option<u64> {
    let mut games = cells.iter().flatten().map(|played| played.wdl.games());
    games.next().filter(|&first| games.all(|other| other == first))
}

/// That count, or else the count of each.
fn games(cells: &[Option<&Played>]) -> String {
    common_games(cells).map(grouped).unwrap_or_else(|| {
        let each = cells.iter().map(|cell| grouped(cell.map_or(0, |played| played.wdl.games())));
        Vec::from_iter(each).join("/")
    })
}
