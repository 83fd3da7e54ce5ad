//! Strength against effort, for agents that differ only in how long they may search.

use std::time::Duration;

use loa_stats::Elo;

use super::{
    FullReport,
    phrases::{estimate_or_bound, lead, lead_with_interval},
};
use crate::{LineChart, Panels, Series, Table, draw::printable, quoted};

/// As many as differ in colour or marker.
const MAX_LINES: usize = 35;
/// How many families the answer names.
const MAX_NAMED: usize = 5;
/// Over a smaller ratio of effort, a slope would mostly show the noise in the timings.
const MIN_SPAN: f64 = 1.5;

/// What an agent spends on a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// The mean time.
    pub time: Option<Duration>,
    /// The mean count of nodes.
    pub nodes: Option<f64>,
    /// The nodes that it is allowed, if that is what sets it apart in its family.
    pub node_limit: Option<f64>,
    /// Whether its nodes are a tree search's simulations.
    pub counts_simulations: bool,
}

impl Effort {
    /// Nodes and milliseconds, where they can go on a log axis.
    fn amounts(self) -> [Option<f64>; 2] {
        let milliseconds = self.time.map(|time| 1000.0 * time.as_secs_f64());
        [self.node_limit.or(self.nodes), milliseconds].map(|amount| amount.filter(|&a| a > 0.0))
    }

    pub(super) fn unit(self) -> &'static str {
        if self.counts_simulations { "simulations" } else { "nodes" }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Family {
    name: String,
    members: Vec<usize>,
}

/// A family's line against nodes, then against time.
struct Lines<'a> {
    name: &'a str,
    unit: &'static str,
    /// Each member with its amount, from the least.
    points: [Vec<(usize, f64)>; 2],
    /// Elo per doubling.
    slopes: [Option<Elo>; 2],
}

impl FullReport {
    /// Says what `agent` spends on a move.
    pub fn set_effort(&mut self, agent: &str, effort: Effort) {
        if let Some(index) = self.summary.index_of(agent) {
            self.efforts[index] = effort;
        }
    }

    /// Says that these agents differ only in how long they may search.
    pub fn add_family(&mut self, name: &str, members: &[&str]) {
        let members = members.iter().filter_map(|agent| self.summary.index_of(agent));
        // Ratings compare only within a group.
        for group in self.ratings.groups() {
            let members = Vec::from_iter(members.clone().filter(|agent| group.contains(agent)));
            if members.len() > 1 {
                self.families.push(Family { name: printable(name), members });
            }
        }
    }

    fn scaling_lines(&self) -> Vec<Lines<'_>> {
        let lines = self.families.iter().filter_map(|Family { name, members }| {
            let points = [0, 1].map(|axis| {
                let point = |&agent: &usize| Some((agent, self.efforts[agent].amounts()[axis]?));
                let mut points: Vec<_> = members.iter().filter_map(point).collect();
                points.sort_by(|a, b| a.1.total_cmp(&b.1));
                if points.iter().all(|point| point.1 == points[0].1) { Vec::new() } else { points }
            });
            let unit = self.efforts[points.iter().flatten().next()?.0].unit();
            Some(Lines { name, unit, points, slopes: [None; 2] })
        });
        let mut lines: Vec<_> = lines.collect();
        let weights = lines.iter().flat_map(Lines::slope_weights);
        let slopes = self.summary.results.contrasts(&weights.collect::<Vec<_>>());
        for (line, slopes) in lines.iter_mut().zip(slopes.as_chunks::<2>().0) {
            let has_a_bound = |slope: &Elo| slope.low().or(slope.high()).is_some();
            line.slopes = [0, 1].map(|axis| slopes[axis].filter(has_a_bound));
        }
        lines
    }

    /// Whether the families hold every agent, but perhaps for one common opponent.
    pub(super) fn is_scaling_study(&self) -> bool {
        let members: usize = self.families.iter().map(|family| family.members.len()).sum();
        members + 1 >= self.ranking.len()
    }

    /// What a doubling buys, in a sentence for each family.
    pub(super) fn scaling_answer(&self) -> Vec<String> {
        let lines = self.scaling_lines();
        let mut sentences = Vec::from_iter(lines.iter().filter_map(Lines::sentence));
        if sentences.len() > MAX_NAMED {
            let more = sentences.split_off(MAX_NAMED).len();
            sentences.push(format!("The table under Scaling has {more} more."));
        }
        sentences
    }

    /// Each family's Elo per doubling of its nodes and of its time, if there are families.
    pub fn scaling_table(&self) -> Option<Table> {
        let lines = Some(self.scaling_lines()).filter(|lines| !lines.is_empty())?;
        let rows = lines.iter().map(|line| {
            let slopes = line.slopes.map(|slope| match slope {
                Some(slope) if slope.low().and(slope.high()).is_some() => format!("{slope:.0}"),
                _ => slope.and_then(|it| estimate_or_bound(it, signed)).unwrap_or("n/a".into()),
            });
            [line.name.to_owned()].into_iter().chain(slopes).collect()
        });
        let work = format!("Elo per doubling of {}", units(&lines));
        Some(Table::new(&["Family", &work, "Elo per doubling of time"], 1, rows))
    }

    pub(super) fn scaling_chart(&self) -> Option<Panels> {
        let mut lines = Some(self.scaling_lines()).filter(|lines| !lines.is_empty())?;
        let cut = (lines.len() > MAX_LINES).then(|| format!(" The first {MAX_LINES} families."));
        lines.truncate(MAX_LINES);
        let mut work = format!("{} per move", units(&lines));
        work[..1].make_ascii_uppercase();
        let panels = [&work, "Mean time per move (ms)"].into_iter().enumerate();
        let panels = panels.filter_map(|(axis, x_label)| {
            let mut drawn = lines.iter().filter(|line| !line.points[axis].is_empty()).peekable();
            drawn.peek()?;
            let curves = drawn.map(|line| {
                line.points[axis].iter().fold(Series::new(line.label()), |series, &(agent, x)| {
                    let elo = self.elo(agent);
                    series.point_within(x, elo.value(), elo.low(), elo.high())
                })
            });
            Some(curves.fold(LineChart::new("", x_label, "Elo").log_x(), LineChart::series))
        });
        let subtitle = self.rating_caption() + &cut.unwrap_or_default();
        Some(Panels::new("Strength against effort", panels).subtitle(subtitle))
    }
}

impl Lines<'_> {
    fn slope_weights(&self) -> [Vec<(usize, f64)>; 2] {
        let [of_nodes, of_time] = self.points.each_ref().map(|points| slope_weights(points));
        // Where the nodes hardly differ, it is noise that sets the times apart.
        let are_nodes_alike = of_nodes.is_empty() && !self.points[0].is_empty();
        [of_nodes, if are_nodes_alike { Vec::new() } else { of_time }]
    }

    fn sentence(&self) -> Option<String> {
        let slopes = self.slopes.into_iter().zip([self.unit, "time"]);
        let mut slopes = slopes.filter_map(|(slope, unit)| Some((slope?, unit)));
        let (slope, unit) = slopes.next()?;
        let of_time =
            slopes.next().map(|(slope, _)| format!(", and {} for one of time", lead(slope)));
        Some(format!(
            "{} gains {} for each doubling of {unit}{}.",
            quoted(self.name),
            lead_with_interval(slope),
            of_time.unwrap_or_default()
        ))
    }

    /// Such as `mcts: +160 Elo per doubling of simulations, +150 of time`.
    fn label(&self) -> String {
        let slopes = self.slopes.iter().zip([self.unit, "time"]);
        let mut slopes =
            slopes.filter_map(|(slope, unit)| Some((estimate_or_bound((*slope)?, signed)?, unit)));
        let first = slopes.next().map(|(elo, unit)| format!(": {elo} Elo per doubling of {unit}"));
        let second = slopes.next().map(|(elo, unit)| format!(", {elo} of {unit}"));
        [Some(self.name.to_owned()), first, second].into_iter().flatten().collect()
    }
}

fn signed(elo: f64) -> String {
    format!("{:+}", elo.round() as i64).replace('-', "−")
}

fn units(lines: &[Lines<'_>]) -> &'static str {
    match lines.iter().all(|line| line.unit == lines[0].unit) {
        true => lines[0].unit,
        false => "nodes or simulations",
    }
}

/// The weights on the ratings whose sum is their least-squares slope against doublings.
fn slope_weights(points: &[(usize, f64)]) -> Vec<(usize, f64)> {
    if !matches!(points, [least, .., most] if most.1 >= MIN_SPAN * least.1) {
        return Vec::new();
    }
    let doublings = || points.iter().map(|point| libm::log2(point.1));
    let mean = doublings().sum::<f64>() / points.len() as f64;
    let spread: f64 = doublings().map(|x| (x - mean) * (x - mean)).sum();
    points.iter().zip(doublings()).map(|(point, x)| (point.0, (x - mean) / spread)).collect()
}
