//! The charts of a run.

use super::{FullReport, tables::percent};
use crate::{
    Chart, IntervalChart, LineChart, Series,
    chart::{Cell, Heading, Heatmap},
    counted, grouped,
};

// Beyond these a chart could not be read. The CSV files have every agent.
const MAX_ROWS: usize = 100;
const MAX_GRID_ROWS: usize = 40;
const MAX_MARKERS: usize = 35;
const MAX_BANDS: usize = 7;

const MAX_BINS: usize = 60;

impl FullReport {
    /// The first `most` of the ranking, and a sentence that says so if that is not all.
    fn leaders(&self, most: usize) -> (&[usize], String) {
        match self.ranking.len() {
            all if all > most => {
                (&self.ranking[..most], format!(" The top {most} of {all} agents."))
            }
            _ => (&self.ranking, String::new()),
        }
    }

    fn games(&self) -> String {
        counted(self.summary.games(), "game")
    }

    pub(super) fn win_rates(&self) -> IntervalChart {
        let (leaders, cut) = self.leaders(MAX_ROWS);
        let chart = IntervalChart::new("Win rates", "Score (a draw counts ½)")
            .subtitle(format!("Over all opponents, with 95% intervals; {}.{cut}", self.games()))
            .bars()
            .reference(0.5);
        leaders
            .iter()
            .fold(chart, |chart, &index| chart.score(&self.name(index), self.scores[index]))
    }

    pub(super) fn rating_caption(&self) -> String {
        let gaps = match self.ratings.used_virtual_draws() {
            true => " Virtual draws keep perfect scores finite; an arrow is an open bound.",
            false => "",
        };
        format!("Bradley–Terry ratings and 95% intervals, {}.{gaps}", self.zero_point())
    }

    fn name_with_group(&self, index: usize) -> String {
        match self.has_groups() {
            true => format!("{} (group {})", self.name(index), self.group(index)),
            false => self.name(index),
        }
    }

    pub(super) fn ratings_chart(&self) -> IntervalChart {
        let (leaders, cut) = self.leaders(MAX_ROWS);
        let overlap =
            if leaders.len() > 2 { " Overlapping intervals need not mean a tie." } else { "" };
        let chart =
            IntervalChart::new("Ratings", "Elo").subtitle(self.rating_caption() + overlap + &cut);
        leaders.iter().fold(chart.reference(0.0), |chart, &index| {
            let label = self.name_with_group(index);
            match self.anchor == Some(index) {
                true => chart.row(&label, 0.0, (Some(0.0), Some(0.0)), "0 (anchor)"),
                false => chart.elo(&label, self.elo(index)),
            }
        })
    }

    pub(super) fn head_to_head(&self) -> Chart {
        let (leaders, cut) = self.leaders(MAX_GRID_ROWS);
        let is_crowded = leaders.len() > 10;
        let cell = |agent, opponent| {
            let score = self.summary.pairing(agent, opponent)?.tally.score();
            let [value, low, high] = [score.value(), score.low(), score.high()].map(|s| 100.0 * s);
            let brief = format!("{value:.0}");
            let figure = if is_crowded { brief.clone() } else { percent(score.value()) };
            let detail = format!("[{low:.1}, {high:.1}]");
            Some(Cell {
                shade: score.value(),
                figure,
                brief,
                detail,
                link: self.link(agent, Some(opponent)),
            })
        };
        let row = |&agent: &usize| leaders.iter().map(|&opponent| cell(agent, opponent)).collect();
        Chart::heatmap(Heatmap {
            heading: Heading {
                title: "Head to head".to_owned(),
                subtitle: format!("Each row's score against each column, in percent.{cut}"),
            },
            row_axis: "Agent".to_owned(),
            column_axis: "Opponent".to_owned(),
            rows: leaders.iter().map(|&index| self.name(index)).collect(),
            columns: None,
            cells: leaders.iter().map(row).collect(),
            key: ["0%", "50%", "100%"].map(String::from),
        })
    }

    pub(super) fn running_win_rate(&self) -> LineChart {
        // With two agents, one curve would only mirror the other.
        let (leaders, cut) = match self.ranking.len() {
            2 => (&[0][..], String::new()),
            _ => self.leaders(MAX_BANDS),
        };
        let chart = LineChart::new("Running win rate", "Games played by the agent", "Score so far")
            .subtitle(format!("Each band is the 95% interval at that number of games.{cut}"))
            .percent()
            .reference(0.5, "");
        leaders.iter().fold(chart, |chart, &index| {
            let scores = self.summary.results.running_scores(index).into_iter();
            chart.series(scores.fold(
                Series::new(self.name(index)).band(),
                |series, (games, score)| {
                    let games = games as f64;
                    series.point_within(games, score.value(), Some(score.low()), Some(score.high()))
                },
            ))
        })
    }

    pub(super) fn by_color(&self) -> IntervalChart {
        let (leaders, cut) = self.leaders(MAX_ROWS);
        let (black, results) = (self.summary.black, &self.summary.results);
        let overall = results.black_score();
        let [wins, draws, losses] = [black.wins, black.draws, black.losses].map(grouped);
        let chart = IntervalChart::new("Results by colour", "Score (a draw counts ½)")
            .subtitle(format!(
                "Black won {wins}, drew {draws} and lost {losses}. 95% intervals.{cut}"
            ))
            .series_names(["as Black", "as White"])
            .reference(0.5)
            .scores("All games", &[Some(overall), Some(overall.reversed())]);
        leaders.iter().fold(chart, |chart, &index| {
            chart.scores(&self.name(index), &results.scores_by_color(index))
        })
    }

    pub(super) fn lengths(&self) -> Option<LineChart> {
        let lengths = &self.summary.lengths;
        let (&shortest, &longest) = lengths.keys().next().zip(lengths.keys().next_back())?;
        // An even width, since odd and even lengths are mostly wins for different colours.
        let width = 2 * ((longest - shortest) / (2 * MAX_BINS) + 1);
        let mut bins = [0; MAX_BINS + 2];
        for (plies, games) in lengths {
            bins[plies / width - shortest / width] += games;
        }
        let centre =
            |bin| (shortest / width + bin) as f64 * width as f64 + (width - 1) as f64 / 2.0;
        let filled = bins.into_iter().enumerate().filter(|&(_, games)| games > 0);
        let bars = Series::new("").points(filled.map(|(bin, games)| (centre(bin), games as f64)));
        let subtitle = format!(
            "From {shortest} to {longest} plies, with a mean of {:.1}; {width} plies to a bar.",
            self.summary.mean_length()?
        );
        let chart = LineChart::new("Game lengths", "Plies, opening included", "Games");
        Some(chart.subtitle(subtitle).series(bars.bars(width as f64)))
    }

    pub(super) fn endings(&self) -> Option<IntervalChart> {
        let total = Some(self.summary.endings.values().sum()).filter(|&total| total > 0)?;
        let chart = IntervalChart::new("How games ended", "Share of games")
            .subtitle(counted(total, "game") + ".");
        Some(self.summary.endings.iter().fold(chart, |chart, (&(ending, is_draw), &games)| {
            let result = match (is_draw, ending.is_forfeit()) {
                (true, _) => "draw",
                (false, true) => "forfeit",
                (false, false) => "win",
            };
            chart.share(&format!("{ending} ({result})"), games, total)
        }))
    }

    pub(super) fn strength_against_time(&self) -> Option<LineChart> {
        let (leaders, cut) = self.leaders(MAX_MARKERS);
        let points = leaders.iter().filter_map(|&index| {
            let time = self.efforts[index].time.filter(|time| !time.is_zero())?;
            let (ms, elo) = (time.as_secs_f64() * 1000.0, self.elo(index));
            let series = Series::new(self.name_with_group(index));
            Some(series.point_within(ms, elo.value(), elo.low(), elo.high()))
        });
        let mut points = points.peekable();
        points.peek()?;
        let chart = LineChart::new("Strength against time", "Mean time per move (ms)", "Elo");
        Some(points.fold(chart.subtitle(self.rating_caption() + &cut).log_x(), LineChart::series))
    }
}
