//! The user's own curves, drawn as our charts are.

use loa_plot::{Chart, Font, LineChart, Series};
use pyo3::prelude::*;

/// The attributes of `loa._charts._Curves`.
#[derive(FromPyObject)]
pub(crate) struct Curves {
    title: String,
    x_label: String,
    y_label: String,
    log_x: bool,
    percent: bool,
    series: Vec<(String, Vec<Point>)>,
}

#[derive(FromPyObject)]
struct Point {
    x: f64,
    y: f64,
    /// `None` for a point with no interval. An end that is not finite is open.
    interval: Option<(f64, f64)>,
}

impl From<Curves> for Chart {
    fn from(curves: Curves) -> Self {
        let mut chart = LineChart::new(&curves.title, &curves.x_label, &curves.y_label);
        if curves.log_x {
            chart = chart.log_x();
        }
        if curves.percent {
            chart = chart.percent();
        }
        for (name, points) in curves.series {
            let mut series = Series::new(name);
            for Point { x, y, interval } in points {
                let end = |end: f64| end.is_finite().then_some(end);
                series = match interval {
                    Some((low, high)) => series.point_within(x, y, end(low), end(high)),
                    None => series.points([(x, y)]),
                };
            }
            chart = chart.series(series);
        }
        chart.into()
    }
}

#[pyfunction]
pub(crate) fn chart_svg(curves: Curves) -> PyResult<String> {
    Ok(Chart::from(curves).svg(&Font::default())?)
}

#[pyfunction]
pub(crate) fn chart_png(curves: Curves) -> PyResult<Vec<u8>> {
    Ok(Chart::from(curves).png(&Font::default())?)
}
