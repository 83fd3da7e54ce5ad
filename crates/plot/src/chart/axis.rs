//! The coordinate that plotters is given: its range, and round numbers to mark on it.

use std::ops::Range;

use plotters::coord::{
    ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter},
    types::RangedCoordf64,
};

use super::is_drawable;
use crate::draw::Metrics;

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
    /// The marked values, with their labels.
    ticks: Vec<(f64, String)>,
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = self.ticks.iter().filter(|_| !hint.weight().allow_light_points());
        ticks.map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        let unbend = |end| if self.scale == Scale::Log { libm::exp10(end) } else { end };
        unbend(self.low)..unbend(self.high)
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.0 == *value).map_or(String::new(), |tick| tick.1.clone())
    }
}

impl Axis {
    /// A linear axis with these ends and no marks.
    pub(super) fn between(low: f64, high: f64) -> Self {
        Self { scale: Scale::Linear, low, high, ticks: Vec::new() }
    }

    /// An axis with room for `values`, and more room toward an infinite one.
    pub(super) fn new(scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let mut axis = Self { scale, ..Self::between(0.0, 1.0) };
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

    /// How far along `value` is; at the nearer end if it is off the axis.
    fn share(&self, value: f64) -> f64 {
        ((self.straighten(value) - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Marks up to about `most` round values, or more if it takes that to show the scale.
    pub(super) fn marked(self, most: usize) -> Self {
        let ticks = [most, 2 * most].map(|most| self.round_values(most));
        let enough = usize::from(ticks[0].len() < 2);
        Self { ticks: ticks[enough].clone(), ..self }
    }

    /// Marks the most values whose labels fit side by side in `length`.
    pub(super) fn marked_across(self, length: f64, font: &Metrics<'_>, size: f64) -> Self {
        let fits = |ticks: &Vec<(f64, String)>| {
            ticks.windows(2).all(|pair| {
                let labels = font.width(&pair[0].1, size) + font.width(&pair[1].1, size);
                length * (self.share(pair[1].0) - self.share(pair[0].0)) > labels / 2.0 + size
            })
        };
        let choices = (3..=11).rev().map(|most| self.round_values(most));
        let thinned = |step| self.round_values(3).into_iter().step_by(step).collect();
        let ticks = choices.chain((2..5).map(thinned)).find(fits).unwrap_or_default();
        Self { ticks, ..self }
    }

    pub(super) fn labels(&self) -> impl Iterator<Item = &str> {
        self.ticks.iter().map(|tick| tick.1.as_str())
    }

    fn round_values(&self, most: usize) -> Vec<(f64, String)> {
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
