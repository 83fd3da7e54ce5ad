//! The share of problems solved against nodes, as a table, charts and a page.

use loa_files::{counted, grouped};
use loa_plot::{LineChart, Page, Series, Table};

use crate::answers::{Answer, Answers, Verdict};

impl Answers {
    fn each_problem(&self) -> std::slice::ChunksExact<'_, Answer> {
        self.rows.all.chunks_exact(self.plan.agents.len() * self.plan.nodes.len())
    }

    /// Of the problems that everyone has answered, the share in which an agent's answer is `such`.
    fn share(&self, agent: usize, rung: usize, such: impl Fn(&Answer) -> bool) -> f64 {
        let answers =
            self.each_problem().map(|answers| &answers[agent * self.plan.nodes.len() + rung]);
        answers.filter(|answer| such(answer)).count() as f64
            / self.each_problem().len().max(1) as f64
    }

    /// A row for each agent and number of nodes.
    pub fn table(&self) -> Table {
        let rows = self.plan.agents.iter().enumerate().flat_map(|(agent, named)| {
            self.plan.nodes.iter().enumerate().map(move |(rung, &nodes)| {
                let shares = [
                    self.share(agent, rung, |answer| answer.verdict == Verdict::Solved),
                    self.share(agent, rung, |answer| answer.proved),
                    self.share(agent, rung, |answer| answer.verdict == Verdict::Unsettled),
                ];
                let shares = shares.map(|share| format!("{:.1}%", 100.0 * share));
                [named.name.clone(), grouped(nodes)].into_iter().chain(shares).collect()
            })
        });
        Table::new(&["Agent", "Nodes", "Solved", "Proved", "Unsettled"], 1, rows)
    }

    /// What a reader of the shares should know.
    pub fn warnings(&self) -> Vec<String> {
        let (answered, count) = (self.each_problem().len(), self.plan.count);
        let forfeits = self.rows.all.iter().filter(|it| it.verdict == Verdict::Forfeit).count();
        let unfinished = (answered < count)
            .then(|| format!("only {answered} of the {count} problems have been answered"));
        let forfeited = (forfeits > 0).then(|| {
            format!(
                "{} failed by an outside engine's crash, timeout or illegal move",
                counted(forfeits as u64, "answer")
            )
        });
        unfinished.into_iter().chain(forfeited).collect()
    }

    fn chart(
        &self,
        title: &str,
        subtitle: &str,
        such: impl Fn(&Answer) -> bool + Copy,
    ) -> LineChart {
        let problems = counted(self.each_problem().len() as u64, "problem");
        let chart = LineChart::new(title, "Nodes or simulations", "Share of problems");
        let chart = chart
            .subtitle(format!("{problems} from {}. {subtitle}", self.plan.name))
            .log_x()
            .percent();
        self.plan.agents.iter().enumerate().fold(chart, |chart, (agent, named)| {
            let points = self
                .plan
                .nodes
                .iter()
                .enumerate()
                .map(|(rung, &nodes)| (nodes as f64, self.share(agent, rung, such)));
            chart.series(Series::new(&named.name).points(points))
        })
    }

    /// The report.
    pub fn page(&self) -> Page {
        const SOLVED: &str = "Solved means that the agent chose a move that is proved to win.";
        const PROVED: &str = "Proved means that it chose a winning move and announced the win.";
        const UNSETTLED: &str = "Unsettled means that its move is not known to win, or not to.";
        let mut page = Page::new(&self.plan.name);
        page.set_caveats(&self.warnings());
        page.caveats().chart(
            "solved",
            self.chart("Problems solved", SOLVED, |it| it.verdict == Verdict::Solved),
        );
        page.chart("proved", self.chart("Problems proved", PROVED, |it| it.proved));
        page.heading("Scores").text(&[SOLVED, PROVED, UNSETTLED].join(" ")).table(&self.table());
        page
    }
}
