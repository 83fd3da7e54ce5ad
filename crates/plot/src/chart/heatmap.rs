//! A grid of coloured, numbered cells.

use plotters::style::RGBColor;

use super::{MARGIN, titled, widest, wrap_label};
use crate::draw::{Align, Canvas, Font, INK, LEADING, MUTED, PAPER, TEXT, TextStyle};

/// Orange to blue through near-white, which every common kind of colour blindness tells apart.
const RAMP: [[f64; 3]; 5] = [
    [166.0, 68.0, 4.0],
    [247.0, 174.0, 98.0],
    [240.0, 240.0, 238.0],
    [134.0, 188.0, 220.0],
    [20.0, 88.0, 160.0],
];
const KEY_WIDTH: f64 = 240.0;

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    /// From 0 (orange) to 1 (blue).
    pub(crate) shade: f64,
    pub(crate) figure: String,
    /// The figure's interval, printed under it if there is room.
    pub(crate) detail: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Heatmap {
    pub(crate) title: String,
    pub(crate) subtitle: String,
    pub(crate) row_axis: String,
    pub(crate) column_axis: String,
    pub(crate) rows: Vec<String>,
    /// None if they are the same as the rows.
    pub(crate) columns: Option<Vec<String>>,
    pub(crate) cells: Vec<Vec<Option<Cell>>>,
    /// What shades 0, ½ and 1 stand for.
    pub(crate) key: [String; 3],
}

impl Heatmap {
    pub(super) fn draw<'a>(&self, font: &'a Font) -> Canvas<'a> {
        let names = self.columns.as_ref().unwrap_or(&self.rows);
        let cells = || self.cells.iter().flatten().flatten();
        let figure_width = cells().map(|cell| font.width(&cell.figure, 12.0)).fold(0.0, f64::max);
        let cell_width = (560.0 / names.len() as f64).clamp(34.0, 130.0).max(figure_width + 8.0);
        let cell_width = cell_width.round();
        let has_details = cells().all(|cell| font.width(&cell.detail, 11.0) < cell_width - 6.0);

        // Where the names do not fit above their columns, numbers tie the columns to the rows.
        let is_numbered = self.columns.is_none()
            && names.iter().any(|name| font.width(name, TEXT) > cell_width - 6.0);
        let headings: Vec<_> = match is_numbered {
            true => (1..=names.len()).map(|number| vec![number.to_string()]).collect(),
            false => names.iter().map(|name| font.wrap(name, TEXT, cell_width - 2.0, 3)).collect(),
        };
        let labels: Vec<_> = self.rows.iter().map(|label| wrap_label(font, label)).collect();
        let lines = |labels: &[Vec<String>]| labels.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let cell_height =
            (lines(&labels) * LEADING + 6.0).max(if has_details { 52.0 } else { 28.0 });
        let gutter = if is_numbered { 36.0 } else { 10.0 };
        let left = (MARGIN + 24.0 + widest(font, &labels) + gutter).round();
        let right = left + cell_width * names.len() as f64;

        let width = (right.max(left + KEY_WIDTH + 20.0) + MARGIN).max(480.0);
        let brackets = if has_details { " Brackets are 95% intervals." } else { "" };
        let mut canvas = titled(font, width, &self.title, &(self.subtitle.clone() + brackets));
        let centred = TextStyle::new(Align::Centre);
        let axis_style = TextStyle { color: MUTED, ..centred };
        let column_axis = font.wrap(&self.column_axis, TEXT, right - left + 2.0 * MARGIN, 1);
        canvas.lines(&column_axis, (left.midpoint(right), canvas.height + 4.0), axis_style);
        let heading_height = lines(&headings) * LEADING + 8.0;
        let top = (canvas.height + LEADING + heading_height).round();
        let bottom = top + cell_height * labels.len() as f64;
        let row_axis = font.wrap(&self.row_axis, TEXT, bottom - top + 100.0, 1);
        let upward = TextStyle { align: Align::Upward, ..axis_style };
        canvas.lines(&row_axis, (MARGIN + 6.0, top.midpoint(bottom)), upward);

        let centre_x = |column: usize| left + cell_width * (column as f64 + 0.5);
        for (column, heading) in headings.iter().enumerate() {
            canvas.lines(heading, (centre_x(column), top - heading_height / 2.0), centred);
        }
        for (row, (label, cells)) in labels.iter().zip(&self.cells).enumerate() {
            let y = top + cell_height * (row as f64 + 0.5);
            canvas.lines(label, (left - gutter, y), TextStyle::new(Align::Right));
            if is_numbered {
                canvas.lines(&headings[row], (left - 8.0, y), TextStyle::new(Align::Right));
            }
            for (column, cell) in cells.iter().enumerate() {
                let (x, half) =
                    (centre_x(column), (cell_width / 2.0 - 1.0, cell_height / 2.0 - 1.0));
                let Some(cell) = cell else {
                    canvas.text("·", (x, y), axis_style);
                    continue;
                };
                canvas.rect((x - half.0, y - half.1), (x + half.0, y + half.1), ramp(cell.shade));
                let color = if (cell.shade - 0.5).abs() > 0.38 { PAPER } else { INK };
                let style = |size| TextStyle { size, color, ..centred };
                if has_details {
                    canvas.text(&cell.figure, (x, y - 7.0), style(15.0));
                    canvas.text(&cell.detail, (x, y + 11.0), style(11.0));
                } else {
                    canvas.text(&cell.figure, (x, y + 1.0), style(12.0));
                }
            }
        }
        self.draw_key(
            &mut canvas,
            (left.midpoint(right) - KEY_WIDTH / 2.0).max(left),
            bottom + 16.0,
        );
        canvas
    }

    fn draw_key(&self, canvas: &mut Canvas<'_>, left: f64, top: f64) {
        for step in 0..60 {
            let share = f64::from(step) / 60.0;
            // Each step lies over the rest of the bar, so that no seams show.
            let from = (left + share * KEY_WIDTH, top);
            canvas.rect(from, (left + KEY_WIDTH, top + 10.0), ramp(share + 1.0 / 120.0));
        }
        for (label, share) in self.key.iter().zip([0.0, 0.5, 1.0]) {
            let style = TextStyle { size: 12.0, color: MUTED, align: Align::Centre };
            canvas.text(label, (left + share * KEY_WIDTH, top + 22.0), style);
        }
        canvas.height = top + 28.0 + MARGIN;
    }
}

fn ramp(shade: f64) -> RGBColor {
    let place = 4.0 * shade.clamp(0.0, 1.0);
    let stop = (place as usize).min(3);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let (from, to) = (RAMP[stop][channel], RAMP[stop + 1][channel]);
        (from + (place - stop as f64) * (to - from)).round() as u8
    });
    RGBColor(red, green, blue)
}
