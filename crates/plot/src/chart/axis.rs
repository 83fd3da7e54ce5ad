//! From data to places on a chart, and round numbers to mark.

use plotters::coord::{ranged1d::Ranged, types::RangedCoordf64};

use super::is_drawable;
use crate::draw::{Align, Canvas, Font, GRID, INK, TEXT, TextStyle};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Scale {
    #[default]
    Linear,
    /// Linear, marked only at whole numbers.
    Whole,
    /// From 0% to 100%.
    Share,
    Log,
}

pub(super) struct Axis {
    scale: Scale,
    /// The ends, as logarithms on a log scale.
    low: f64,
    high: f64,
    /// Where the ends are drawn.
    pub(super) span: [f64; 2],
}

impl Axis {
    /// An axis with room for `values`, and more room toward an infinite one.
    pub(super) fn new(scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let mut axis = Self { scale, low: 0.0, high: 1.0, span: [0.0, 1.0] };
        let values: Vec<_> = values.map(|value| axis.straighten(value)).collect();
        let drawable = values.iter().copied().filter(|&value| is_drawable(value));
        let ends = drawable.clone().reduce(f64::min).zip(drawable.reduce(f64::max));
        if let Some((low, high)) = ends.filter(|_| scale != Scale::Share) {
            let is_flat = high - low <= 1e-9 * high.abs().max(1e-50);
            let width = if is_flat { (high.abs() * 2.0).max(25.0) } else { high - low };
            let pad = |open: f64| width * if values.contains(&open) { 0.12 } else { 0.04 };
            (axis.low, axis.high) = (low - pad(f64::NEG_INFINITY), high + pad(f64::INFINITY));
        }
        axis
    }

    /// Makes zero the axis's start, for bars to stand on.
    pub(super) fn start_at_zero(&mut self) {
        if self.high > 0.0 {
            self.low = 0.0;
        }
    }

    fn straighten(&self, value: f64) -> f64 {
        if self.scale == Scale::Log { libm::log10(value) } else { value }
    }

    /// Where `value` is drawn; at the nearer end if it is off the axis.
    pub(super) fn place(&self, value: f64) -> f64 {
        let share = (self.straighten(value) - self.low) / (self.high - self.low);
        self.span[0] + share.clamp(0.0, 1.0) * (self.span[1] - self.span[0])
    }

    /// Up to about `most` round values, with their labels.
    pub(super) fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let round = |low: f64, high: f64| RangedCoordf64::from(low..high).key_points(most.max(3));
        let mut values = match self.scale {
            Scale::Share => {
                let percents = (0..=100).step_by(if most > 10 { 10 } else { 25 });
                return percents.map(|n| (f64::from(n) / 100.0, format!("{n}%"))).collect();
            }
            Scale::Log if self.high - self.low < 1.0 => {
                round(libm::exp10(self.low), libm::exp10(self.high))
            }
            Scale::Log => self.powers(most),
            _ => round(self.low, self.high),
        };
        if self.scale == Scale::Whole {
            values.retain(|value| (value - value.round()).abs() < 1e-6);
        }
        let step = values.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(1.0);
        let has_powers = self.scale == Scale::Log && self.high - self.low >= 1.0;
        let label = |value| number(value, if has_powers { value } else { step });
        values.into_iter().map(|value| (value, label(value))).collect()
    }

    fn powers(&self, most: usize) -> Vec<f64> {
        let decades = self.high - self.low;
        let factors: &[f64] = if 3.0 * decades <= most as f64 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        (self.low.floor() as i32..=self.high as i32)
            .step_by((decades / most.max(1) as f64).ceil() as usize)
            .flat_map(|power| factors.iter().map(move |f| f * libm::exp10(power.into())))
            .filter(|&value| (self.low..=self.high).contains(&libm::log10(value)))
            .collect()
    }

    /// The most ticks whose labels fit side by side.
    fn ticks_across(&self, font: &Font) -> Vec<(f64, String)> {
        let fits = |ticks: &Vec<(f64, String)>| {
            ticks.windows(2).all(|pair| {
                let labels = font.width(&pair[0].1, TEXT) + font.width(&pair[1].1, TEXT);
                self.place(pair[1].0) - self.place(pair[0].0) > labels / 2.0 + 16.0
            })
        };
        (4..=11).rev().map(|most| self.ticks(most)).find(fits).unwrap_or_else(|| self.ticks(3))
    }

    /// Draws this as the horizontal axis of a plot from `top` to `bottom`.
    pub(super) fn draw_below(&self, canvas: &mut Canvas<'_>, top: f64, bottom: f64, label: &str) {
        let centred = TextStyle::new(Align::Centre);
        for (value, text) in self.ticks_across(canvas.font) {
            let x = self.place(value);
            canvas.line([(x, top), (x, bottom)], GRID, 1.0);
            canvas.line([(x, bottom), (x, bottom + 4.0)], INK, 1.0);
            canvas.text(&text, (x, bottom + 16.0), centred);
        }
        let [left, right] = self.span;
        canvas.line([(left, bottom), (right, bottom)], INK, 1.0);
        let label = canvas.font.wrap(label, TEXT, right - left + 100.0, 1);
        canvas.lines(&label, (left.midpoint(right), bottom + 38.0), centred);
        canvas.height = bottom + 54.0;
    }
}

/// `value` with enough decimals to tell it from a neighbour `step` away.
fn number(value: f64, step: f64) -> String {
    let decimals = (-libm::log10(step) - 1e-6).ceil().max(0.0) as usize;
    let text = if value.abs() < step / 1000.0 {
        "0".to_owned()
    } else if !(1e-7..1e9).contains(&step) {
        let digits = (libm::log10(value.abs() / step) + 1e-6).ceil() as usize;
        format!("{value:.digits$e}")
    } else if decimals == 0 && value.abs() < 1e15 {
        let sign = if value < 0.0 { "-" } else { "" };
        format!("{sign}{}", crate::grouped(value.abs().round() as u64))
    } else {
        format!("{value:.decimals$}")
    };
    text.replace('-', "−")
}
