//! The parts of a page that a notebook shows.

use std::io;

use super::{Block, Page};
use crate::{Font, draw::Medium};

/// The charts that answer a page's question, the most particular first.
const MAIN_CHARTS: [&str; 7] =
    ["sprt", "matched", "scaling", "sweep", "elo-by-round", "differences", "ratings"];

impl Page {
    /// Its title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The paragraphs of its answer and then its caveats, as plain text.
    pub fn answers(&self) -> Vec<String> {
        let answers = self.blocks.iter().filter_map(|block| match block {
            Block::Ready("answer", text) => Some(text.to_string()),
            _ => None,
        });
        answers.chain(self.caveat.clone()).collect()
    }

    /// The chart that best goes with the answer, as SVG.
    pub fn main_chart(&self, font: &Font) -> io::Result<Option<String>> {
        let charts = self.blocks.iter().filter_map(|block| match block {
            Block::Chart(name, chart) => Some((name, chart)),
            _ => None,
        });
        let rank = |name: &str| MAIN_CHARTS.iter().position(|main| *main == name);
        let main = charts.min_by_key(|(name, _)| rank(name).unwrap_or(MAIN_CHARTS.len()));
        let Some((_, chart)) = main else { return Ok(None) };
        Ok(Some(chart.draw(font, Medium::Screen, self.caveat.as_deref())?.text))
    }
}
