//! The recipes' learning curves and results.

use super::{Recipes, recipe::Average};
use crate::{IntervalChart, LineChart, Series, draw::printable};

impl Recipes {
    pub(super) fn by_step(&self) -> LineChart {
        let title = format!("Strength by {}", self.step_axis.to_lowercase());
        self.curves(&title, &self.step_axis, |average| Some(average.step as f64))
    }

    /// It is left out unless the computation of every point is known.
    pub(super) fn by_computation(&self) -> Option<LineChart> {
        let trials = self.recipes.iter().flat_map(|recipe| &recipe.trials);
        let costs: Option<Vec<f64>> =
            trials.flat_map(|trial| &trial.curve).map(|point| point.computation).collect();
        let most = costs?.into_iter().reduce(f64::max).filter(|&most| most > 0.0)?;
        let (unit, nodes) = if most < 1e6 { ("thousands", 1e3) } else { ("millions", 1e6) };
        let axis = format!("Computation ({unit} of nodes)");
        Some(self.curves("Strength by computation", &axis, |at| Some(at.computation? / nodes)))
    }

    fn curves(&self, title: &str, axis: &str, x: impl Fn(&Average) -> Option<f64>) -> LineChart {
        let mut chart = LineChart::new(title, axis, "Elo").subtitle(self.subtitle());
        for recipe in &self.recipes {
            let mut series = Series::new(printable(&recipe.name)).band();
            for average in recipe.curve() {
                let (Some(x), elo) = (x(&average), average.elo) else { continue };
                // A band without bounds would cover the whole chart.
                series = match elo.low() {
                    Some(low) => series.point_within(x, elo.value(), Some(low), elo.high()),
                    None => series.points([(x, elo.value())]),
                };
            }
            chart = chart.series(series);
        }
        chart.reference(0.0, "")
    }

    pub(super) fn results_chart(&self) -> IntervalChart {
        let mut chart = IntervalChart::new("The recipes' results", "Elo");
        for standing in self.standings() {
            chart = chart.elo(&printable(&standing.recipe.name), standing.result.elo);
        }
        chart.subtitle(self.subtitle()).reference(0.0)
    }

    fn subtitle(&self) -> String {
        format!("Means over seeds with 95% intervals, {}", self.scale())
    }
}
