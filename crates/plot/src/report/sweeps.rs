//! Ratings against the values of swept parameters.

use std::collections::{HashMap, HashSet};

use loa_stats::Elo;

use super::{FullReport, tables::elo_texts};
use crate::{
    Chart, IntervalChart, LineChart, Series,
    chart::{Cell, Heading, Heatmap},
    draw::printable,
};

/// More curves than this hide each other, and the grid says it all.
const MAX_CURVES: usize = 7;

/// The agents that one entry of an experiment expanded into.
#[derive(Clone, Debug)]
pub(super) struct Sweep {
    base: String,
    keys: Vec<String>,
    /// Each agent's value for each key, and the agent.
    points: Vec<(Vec<String>, usize)>,
}

impl FullReport {
    /// Says that `agent` is the member of the sweep `base` that has these `(key, value)`s.
    pub fn set_sweep_point(&mut self, agent: &str, base: &str, coordinates: &[(String, String)]) {
        let Some(index) = self.summary.index_of(agent) else { return };
        let (keys, values): (Vec<_>, Vec<_>) = coordinates.iter().cloned().unzip();
        let (base, point) = (printable(base), (values, index));
        match self.sweeps.iter_mut().find(|sweep| sweep.base == base && sweep.keys == keys) {
            Some(sweep) => sweep.points.push(point),
            None => self.sweeps.push(Sweep { base, keys, points: vec![point] }),
        }
    }

    /// Every swept key, once.
    pub(super) fn swept_keys(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let keys = self.sweeps.iter().flat_map(|sweep| &sweep.keys).map(String::as_str);
        keys.filter(|&key| seen.insert(key)).collect()
    }

    /// The name of the sweep that `agent` is in, and its value for each key.
    pub(super) fn sweep_point(&self, agent: usize) -> Option<(&str, HashMap<&str, &str>)> {
        self.sweeps.iter().find_map(|Sweep { base, keys, points }| {
            let (values, _) = points.iter().find(|point| point.1 == agent)?;
            Some((
                &**base,
                keys.iter().zip(values).map(|(key, value)| (&**key, &**value)).collect(),
            ))
        })
    }

    fn rated(&self, Sweep { base, keys, points }: &Sweep) -> RatedSweep {
        let unit = self.efforts[points[0].1].unit();
        RatedSweep {
            base: base.clone(),
            keys: keys
                .iter()
                .map(|key| if key == "nodes" { unit } else { key }.to_owned())
                .collect(),
            points: points
                .iter()
                .map(|(values, agent)| (values.clone(), self.elo(*agent)))
                .collect(),
        }
    }

    /// The charts with their names: `sweep` and `sweep-grid`, then `sweep-2` and so on.
    pub(super) fn sweep_charts(&self) -> Vec<(String, Chart)> {
        let caption = self.rating_caption();
        let mut charts = Vec::new();
        // Ratings compare only within a group.
        let is_linked = |Sweep { points, .. }: &&Sweep| {
            let is_with_first = |point: &(_, usize)| self.group(point.1) == self.group(points[0].1);
            !self.has_groups() || points.len() > 1 && points.iter().all(is_with_first)
        };
        let sweeps = self.sweeps.iter().filter(is_linked);
        for (index, sweep) in sweeps.map(|sweep| self.rated(sweep)).enumerate() {
            let name = if index == 0 { "sweep".to_owned() } else { format!("sweep-{}", index + 1) };
            let grid = (sweep.keys.len() == 2).then(|| sweep.grid(&self.zero_point()));
            match sweep.curves(&caption) {
                Some(curves) => charts.push((name.clone(), curves.into())),
                None if grid.is_none() => charts.push((name.clone(), sweep.list(&caption).into())),
                None => {}
            }
            charts.extend(grid.map(|grid| (format!("{name}-grid"), grid)));
        }
        charts
    }
}

/// A sweep as its charts show it.
struct RatedSweep {
    base: String,
    keys: Vec<String>,
    points: Vec<(Vec<String>, Elo)>,
}

impl RatedSweep {
    fn title(&self) -> String {
        format!("{}: Elo by {}", self.base, self.keys.join(" and "))
    }

    /// The values that one key takes: in rising order if they are numbers, else as they came.
    fn values(&self, key: usize) -> Vec<&str> {
        let mut values = Vec::new();
        for (point, _) in &self.points {
            if !values.contains(&point[key].as_str()) {
                values.push(point[key].as_str());
            }
        }
        if let Some(mut numbered) = numbers(&values) {
            numbered.sort_by(|a, b| a.0.total_cmp(&b.0));
            return numbered.into_iter().map(|(_, text)| text).collect();
        }
        values
    }

    fn elo_at(&self, values: &[(usize, &str)]) -> Option<Elo> {
        let is_there = |point: &Vec<String>| values.iter().all(|&(key, value)| point[key] == value);
        self.points.iter().find(|(point, _)| is_there(point)).map(|&(_, elo)| elo)
    }

    /// Elo along the numeric key with the most values, with a curve for each value of the other.
    fn curves(&self, caption: &str) -> Option<LineChart> {
        let numeric =
            (0..self.keys.len()).filter_map(|key| Some((key, numbers(&self.values(key))?)));
        let (along, xs) = numeric.rev().max_by_key(|(_, xs)| xs.len())?;
        let curve = |name: String, fixed: &[(usize, &str)]| {
            xs.iter().fold(Series::new(name), |series, &(x, text)| {
                match self.elo_at(&[fixed, &[(along, text)]].concat()) {
                    Some(elo) => series.point_within(x, elo.value(), elo.low(), elo.high()),
                    None => series,
                }
            })
        };
        let mut chart = LineChart::new(&self.title(), &self.keys[along], "Elo").subtitle(caption);
        if is_geometric(&xs.iter().map(|x| x.0).collect::<Vec<_>>()) {
            chart = chart.log_x();
        }
        match self.keys.len() {
            1 => Some(chart.series(curve(String::new(), &[]))),
            2 if self.values(1 - along).len() <= MAX_CURVES => {
                let across = 1 - along;
                Some(self.values(across).into_iter().fold(chart, |chart, value| {
                    chart.series(curve(
                        format!("{} = {value}", self.keys[across]),
                        &[(across, value)],
                    ))
                }))
            }
            _ => None,
        }
    }

    fn list(&self, caption: &str) -> IntervalChart {
        let chart = IntervalChart::new(&self.title(), "Elo").subtitle(caption);
        self.points.iter().fold(chart, |chart, (values, elo)| chart.elo(&values.join(", "), *elo))
    }

    fn grid(&self, zero_point: &str) -> Chart {
        let elos = || self.points.iter().map(|(_, elo)| elo.value());
        let (least, most) = (elos().fold(f64::MAX, f64::min), elos().fold(f64::MIN, f64::max));
        let (middle, range) = (least.midpoint(most), (most - least).max(2.0));
        let [rows, columns] = [0, 1].map(|key| self.values(key));
        let cell = |row, column| {
            let elo = self.elo_at(&[(0, row), (1, column)])?;
            let [figure, detail] = elo_texts(elo).map(|text| text.replace('-', "−"));
            let (shade, brief) = (0.5 + (elo.value() - middle) / range, figure.replace('+', ""));
            Some(Cell { shade, figure, brief, detail, link: None })
        };
        let key = |share: f64| format!("{:+}", (middle + share * range).round() as i64);
        Chart::heatmap(Heatmap {
            heading: Heading {
                title: self.title(),
                subtitle: format!("Bradley–Terry ratings, {zero_point}."),
            },
            row_axis: self.keys[0].clone(),
            column_axis: self.keys[1].clone(),
            cells: rows
                .iter()
                .map(|&row| columns.iter().map(|&c| cell(row, c)).collect())
                .collect(),
            rows: rows.into_iter().map(String::from).collect(),
            columns: Some(columns.into_iter().map(String::from).collect()),
            key: [-0.5, 0.0, 0.5].map(|share| key(share).replace('-', "−")),
        })
    }
}

fn numbers<'a>(values: &[&'a str]) -> Option<Vec<(f64, &'a str)>> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    values.iter().map(|&text| Some((number(text)?, text))).collect()
}

/// Whether rising values are more evenly spread on a log axis than on a linear one.
fn is_geometric(values: &[f64]) -> bool {
    let widest_gap = |scale: fn(f64) -> f64| {
        let gaps = || values.windows(2).map(|pair| scale(pair[1]) - scale(pair[0]));
        gaps().fold(0.0, f64::max) / gaps().sum::<f64>()
    };
    matches!(values, [first, _, .., last] if *first > 0.0 && *last >= 8.0 * first)
        && widest_gap(libm::log) < widest_gap(|value| value)
}
