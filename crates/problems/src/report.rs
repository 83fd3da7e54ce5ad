//! The answers as tables, charts and a page.

use loa_files::{counted, grouped};
use loa_plot::{IntervalChart, LineChart, Page, Panels, Provenance, Series, Table, quoted};
use loa_proof::Value;
use loa_stats::Score;

use crate::{
    answers::{Answers, Verdict},
    standings::{Entry, Lead},
};

const SOLVED: &str = "Solved means that the agent's move keeps the position's value.";
const PROVED: &str = "Proved means that it chose a winning move and announced the win.";
const UNSETTLED: &str = "Unsettled means that its move is not known to be right, or to be wrong.";
const BRIER: &str = "The Brier score is the mean squared error of its values, against 1 for a won \
    position, ½ for a drawn and 0 for a lost one; lower is better, and always saying ½ gives about 0.25.";
/// Stands for a figure that the answers do not give.
const NO_FIGURE: &str = "-";

/// The agent that solves most at the most nodes, and how each other compares with it there.
struct Ranking<'a> {
    leader: Entry<'a>,
    solved: Score,
    /// With each one's share less the leader's, the nearest first.
    others: Vec<(Entry<'a>, Lead)>,
}

impl Answers {
    /// A row for each agent and number of nodes.
    pub fn table(&self) -> Table {
        let percent = |share: Option<Score>| match share {
            Some(share) => format!("{:.1}%", 100.0 * share.value()),
            None => NO_FIGURE.to_owned(),
        };
        let interval =
            |share: Score| format!("[{:.1}%, {:.1}%]", 100.0 * share.low(), 100.0 * share.high());
        let positions = self.by_problem().len() as u64;
        let brier = |entry: Entry| match entry.brier() {
            None => NO_FIGURE.to_owned(),
            Some(brier) if entry.valued() == positions => format!("{brier:.3}"),
            Some(brier) => {
                format!("{brier:.3} in {} of {}", grouped(entry.valued()), grouped(positions))
            }
        };
        let row = |entry: Entry| {
            let solved = entry.share(Verdict::Solved);
            vec![
                entry.agent.to_owned(),
                grouped(entry.nodes),
                percent(solved),
                solved.map_or(NO_FIGURE.to_owned(), interval),
                percent(entry.share_proved()),
                percent(entry.share(Verdict::Unsettled)),
                brier(entry),
            ]
        };
        let header = ["Agent", "Nodes", "Solved", "95% interval", "Proved", "Unsettled", "Brier"];
        Table::new(&header, 1, self.entries().into_iter().map(row))
            .dispensing_with(&["Unsettled", "Proved"])
    }

    /// What a reader of the figures should know.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let (answered, count) = (self.by_problem().len(), self.manifest.plan.count);
        if answered < count {
            warnings.push(format!("only {answered} of the {count} problems have been answered"));
        }
        let forfeits = self.rows.all.iter().filter(|it| it.verdict == Verdict::Forfeit).count();
        if forfeits > 0 {
            warnings.push(format!(
                "{} failed by an outside engine's crash, timeout or illegal move",
                counted(forfeits as u64, "answer")
            ));
        }
        warnings
    }

    fn at_most_nodes(&self) -> Vec<Entry<'_>> {
        let most = self.manifest.plan.nodes.iter().max();
        self.entries().into_iter().filter(|entry| Some(&entry.nodes) == most).collect()
    }

    /// `None` if no position that is not lost has been answered.
    fn ranking(&self) -> Option<Ranking<'_>> {
        let mut entries = Vec::new();
        for entry in self.at_most_nodes() {
            entries.push((entry, entry.share(Verdict::Solved)?));
        }
        entries.sort_by(|(_, a), (_, b)| b.value().total_cmp(&a.value()));
        let (&(leader, solved), rest) = entries.split_first()?;
        let behind =
            |&(entry, _): &(_, Score)| Some((entry, Entry::against(entry, leader).lead()?));
        Some(Ranking { leader, solved, others: rest.iter().filter_map(behind).collect() })
    }

    /// Who solves most, and whether the problems show that it leads.
    pub fn headline(&self) -> Option<String> {
        let Ranking { leader, solved, others } = self.ranking()?;
        let (name, nodes) = (quoted(leader.agent), counted(leader.nodes, "node"));
        let Some(&(next, gap)) = others.first() else {
            return Some(format!("At {nodes}, {name} solves {solved}."));
        };
        let next = quoted(next.agent);
        if gap.value == 0.0 {
            return Some(format!("At {nodes}, {name} and {next} solve the most: {solved}."));
        }
        let [by, least, most] = [gap.value, gap.high, gap.low].map(|share| -100.0 * share);
        let doubt = if least > 0.0 { "" } else { ", which may be chance" };
        Some(format!(
            "At {nodes}, {name} solves the most: {solved}. \
             It leads {next} by {by:.1} points [{least:+.1}, {most:+.1}]{doubt}."
        ))
    }

    fn source(&self, problems: u64, noun: &str) -> String {
        format!("{} from {}.", counted(problems, noun), self.manifest.plan.name)
    }

    /// A line for each agent, of a share against nodes.
    fn chart_by_nodes(&self, title: &str, share: impl Fn(Entry) -> Option<Score>) -> LineChart {
        let mut chart =
            LineChart::new(title, "Nodes or simulations", "Share of problems").log_x().percent();
        for of_agent in self.entries().chunks(self.manifest.plan.nodes.len()) {
            let mut series = Series::new(of_agent[0].agent);
            for &entry in of_agent {
                if let Some(share) = share(entry) {
                    series = point(series, entry.nodes as f64, share);
                }
            }
            chart = chart.series(series);
        }
        chart
    }

    fn differences_chart(&self, ranking: &Ranking) -> IntervalChart {
        let title = format!("Problems solved, against {}", quoted(ranking.leader.agent));
        let subtitle = format!(
            "At {}, on the same problems, with 95% intervals of the paired differences.",
            counted(ranking.leader.nodes, "node")
        );
        let mut chart =
            IntervalChart::new(&title, "Percentage points").subtitle(subtitle).reference(0.0);
        for (entry, lead) in &ranking.others {
            let [value, low, high] = [lead.value, lead.low, lead.high].map(|share| 100.0 * share);
            let figures = format!("{value:+.1} [{low:+.1}, {high:+.1}]");
            chart = chart.row(entry.agent, value, (Some(low), Some(high)), &figures);
        }
        chart
    }

    /// `None` unless some agent gives values, and the positions differ in theirs.
    fn calibration_chart(&self) -> Option<Panels> {
        let mut entries = self.at_most_nodes();
        entries.retain(|entry| entry.valued() > 0);
        let positions = self.by_problem().len() as u64;
        if [Value::Win, Value::Draw, Value::Loss].iter().any(|&it| self.count_of(it) == positions) {
            return None;
        }
        let subtitle = format!(
            "{} Values at {} are grouped in tenths, and bands are 95% intervals.",
            self.source(positions, "position"),
            counted(entries.first()?.nodes, "node")
        );
        let panel = |entry: Entry| {
            let mut measured = Series::new("measured").band();
            for bin in entry.calibration() {
                measured = point(measured, 100.0 * bin.mean_score, bin.truth);
            }
            LineChart::new(entry.agent, "The agent's value, in %", "True score")
                .percent()
                .series(measured)
                .series(
                    Series::new("perfectly calibrated").points([(0.0, 0.0), (100.0, 1.0)]).band(),
                )
        };
        Some(
            Panels::new("Values against the truth", entries.into_iter().map(panel))
                .subtitle(subtitle),
        )
    }

    /// How the positions divide, and which of them each figure rests on.
    fn describe_positions(&self) -> String {
        let [won, drawn, lost] =
            [Value::Win, Value::Draw, Value::Loss].map(|value| grouped(self.count_of(value)));
        let mut text = format!(
            "Of the positions, {won} are won, {drawn} drawn and {lost} lost. A lost one has no \
             wrong move, so it counts toward the values only."
        );
        let positions = self.by_problem().len() as u64;
        if self.entries().iter().any(|entry| (1..positions).contains(&entry.valued())) {
            text += " An agent that gives a value in only some positions is judged on those, which may be the easy ones.";
        }
        text
    }

    /// The report.
    pub fn page(&self) -> Page {
        let (manifest, plan) = (&self.manifest, &self.manifest.plan);
        let (won, drawn) = (self.count_of(Value::Win), self.count_of(Value::Draw));
        let mut page = Page::new(&plan.name);
        page.set_caveats(&self.warnings());
        if let Some(headline) = self.headline() {
            page.answer(&headline);
        }
        let solved = self.chart_by_nodes("Problems solved", |entry| entry.share(Verdict::Solved));
        let subtitle =
            format!("{} {SOLVED} Bars are 95% intervals.", self.source(won + drawn, "problem"));
        page.caveats().chart("solved", solved.subtitle(subtitle));
        if let Some(ranking) = self.ranking().filter(|ranking| !ranking.others.is_empty()) {
            page.chart("differences", self.differences_chart(&ranking));
        }
        let proved = self.chart_by_nodes("Problems proved", |entry| entry.share_proved());
        page.chart(
            "proved",
            proved.subtitle(format!("{} {PROVED}", self.source(won, "won position"))),
        );
        if let Some(chart) = self.calibration_chart() {
            page.chart("calibration", chart);
        }
        page.heading("Scores")
            .text(&[SOLVED, PROVED, UNSETTLED, BRIER].join(" "))
            .text(&self.describe_positions())
            .table(&self.table());
        let (version, seed) = (&manifest.versions.program_version, plan.seed);
        let introduction = format!(
            "Asked by loa {version} with seed {seed}. In the folder of the answers, this asks \
             again and compares:"
        );
        let provenance = Provenance::new(&introduction, &loa_files::to_toml(manifest));
        page.provenance(provenance.command(["reproduce", "."]));
        page
    }
}

fn point(series: Series, x: f64, share: Score) -> Series {
    series.point_within(x, share.value(), Some(share.low()), Some(share.high()))
}
