//! A grid of coloured, numbered cells.

use plotters::{
    prelude::{EmptyElement, Rectangle, Text},
    style::{Color as _, FontTransform, RGBColor, WHITE, text_anchor::HPos},
};

use super::{
    Heading, LABEL_LINES,
    axis::Axis,
    plot::{Frame, Plot},
    wrap_labels,
};
use crate::draw::{Drawn, INK, LEADING, MUTED, Medium, Point, SMALL, Sheet, TEXT, at, units};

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
    /// Stands for the figure where that does not fit.
    pub(crate) brief: String,
    /// The figure's interval, printed under it if there is room.
    pub(crate) detail: String,
    /// The address that it leads to on a page.
    pub(crate) link: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Heatmap {
    pub(crate) heading: Heading,
    pub(crate) row_axis: String,
    pub(crate) column_axis: String,
    pub(crate) rows: Vec<String>,
    /// None if they are the same as the rows.
    pub(crate) columns: Option<Vec<String>>,
    pub(crate) cells: Vec<Vec<Option<Cell>>>,
    /// What shades 0, ½ and 1 stand for.
    pub(crate) key: [String; 3],
}

/// What the cells have room for. A paper's column can be too narrow for any figure.
#[derive(Clone, Copy, PartialEq)]
enum Print {
    /// The figure, and under it the detail at this size.
    Detailed(f64),
    Figure,
    Brief,
    Nothing,
}

impl Heatmap {
    pub(super) fn draw(&self, sheet: &mut Sheet<'_>) -> Drawn {
        let (margin, names) = (sheet.margin(), self.columns.as_ref().unwrap_or(&self.rows));
        let mut labels = wrap_labels(sheet, self.rows.iter());
        let axis_name = if self.names_row_axis(sheet) { 24.0 } else { 0.0 };
        let mut labels_end = margin + axis_name + sheet.font.longest(labels.iter().flatten(), TEXT);
        let longest = |text: fn(&Cell) -> &String, size| {
            sheet.font.longest(self.cells.iter().flatten().flatten().map(text), size)
        };
        let figure_width = longest(|cell| &cell.figure, SMALL);
        let least_cell_width = longest(|cell| &cell.brief, SMALL) + 1.5;
        let room_from = |left: f64| ((sheet.width - margin - left) / names.len() as f64).min(130.0);
        let cell_width_from = |left: f64| match sheet.medium {
            Medium::Paper(_) => room_from(left),
            Medium::Phone => room_from(left).max(least_cell_width),
            Medium::Screen => {
                (560.0 / names.len() as f64).clamp(34.0, 130.0).max(figure_width + 8.0).round()
            }
        };
        // Where the names do not fit above their columns, numbers tie the columns to the rows.
        let is_numbered = self.columns.is_none()
            && sheet.font.longest(names, TEXT) > cell_width_from(labels_end + 10.0) - 6.0;
        let number_width = sheet.font.width(&names.len().to_string(), TEXT);
        let gutter = if is_numbered { 19.0 + number_width } else { 10.0 };
        // Where the names would leave a narrow sheet no room for the figures, they are listed below.
        let has_list = is_numbered
            && sheet.medium != Medium::Screen
            && room_from(labels_end + gutter) < least_cell_width;
        if has_list {
            labels.fill(Vec::new());
            labels_end = margin - 10.0;
        }
        let left = (labels_end + gutter).round();
        let cell_width = cell_width_from(left);
        let detail_size = if sheet.medium == Medium::Screen { 11.0 } else { SMALL };
        let print = if longest(|cell| &cell.detail, detail_size) < cell_width - 6.0 {
            Print::Detailed(detail_size)
        } else if figure_width < cell_width - 4.0 {
            Print::Figure
        } else if longest(|cell| &cell.brief, SMALL) < cell_width - 1.0 {
            Print::Brief
        } else {
            Print::Nothing
        };
        let headings: Vec<_> = match is_numbered {
            true => (1..=names.len()).map(|number| vec![number.to_string()]).collect(),
            false => {
                let width = (cell_width - 2.0).max(3.0 * TEXT);
                names.iter().map(|name| sheet.font.wrap(name, TEXT, width, LABEL_LINES)).collect()
            }
        };
        let height_of = |labels: &[Vec<String>]| {
            LEADING * labels.iter().map(Vec::len).fold(1, usize::max) as f64
        };
        let cell_height = match (print, sheet.is_paper()) {
            (Print::Detailed(_), is_paper) => {
                (height_of(&labels) + 6.0).max(if is_paper { 42.0 } else { 52.0 })
            }
            (_, true) => height_of(&labels) + 4.0,
            (_, false) => (height_of(&labels) + 6.0).max(28.0),
        };
        let right = left + cell_width * names.len() as f64;
        sheet.width = match sheet.medium {
            Medium::Screen => (right.max(left + KEY_WIDTH + 20.0) + margin).max(480.0),
            Medium::Phone => sheet.width.max((right + margin).round()),
            Medium::Paper(width) => width,
        };

        let mut heading = self.heading.clone();
        if let Print::Detailed(_) = print {
            heading.subtitle += " Brackets are 95% intervals.";
        }
        heading.draw(sheet)?;
        let top = (sheet.height + LEADING + height_of(&headings) + 12.0).round();
        let frame = Frame { left, right, top, bottom: top + cell_height * labels.len() as f64 };
        self.draw_axis_names(sheet, frame)?;
        let widest_heading = sheet.font.longest(headings.iter().flatten(), TEXT);
        let every = ((widest_heading + 2.0) / cell_width).ceil().max(1.0) as usize;
        for (column, heading) in headings.iter().enumerate().skip(every - 1).step_by(every) {
            let x = left + cell_width * (column as f64 + 0.5);
            let y = top - height_of(&headings) / 2.0 - 4.0;
            sheet.lines(heading, (x, y), &sheet.style(TEXT, INK, HPos::Center))?;
        }
        for (row, label) in labels.iter().enumerate() {
            let (y, style) =
                (top + cell_height * (row as f64 + 0.5), sheet.style(TEXT, INK, HPos::Right));
            sheet.lines(label, (left - gutter, y), &style)?;
            if is_numbered {
                sheet.lines(&headings[row], (left - 8.0, y), &style)?;
            }
        }
        let axes =
            [Axis::between(0.0, names.len() as f64), Axis::between(labels.len() as f64, 0.0)];
        self.draw_cells(sheet, &mut Plot::new(sheet, frame, axes)?, print)?;
        self.link_cells(sheet, frame, (cell_width, cell_height));
        self.draw_key(sheet, frame)?;
        if has_list {
            sheet.height += 6.0;
            for (number, name) in (1..).zip(names) {
                sheet.paragraph(&format!("{number}. {name}"), TEXT, INK)?;
            }
        }
        Ok(())
    }

    fn link_cells(&self, sheet: &mut Sheet<'_>, grid: Frame, (width, height): Point) {
        for (row, cells) in self.cells.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                if let Some(Cell { link: Some(address), .. }) = cell {
                    let corner =
                        (grid.left + width * column as f64, grid.top + height * row as f64);
                    sheet.link(corner, (width, height), address);
                }
            }
        }
    }

    /// Where the rows are also the columns, a phone and a paper have better use for the room.
    fn names_row_axis(&self, sheet: &Sheet<'_>) -> bool {
        self.columns.is_some() || sheet.medium == Medium::Screen
    }

    fn draw_axis_names(&self, sheet: &Sheet<'_>, frame: Frame) -> Drawn {
        let Frame { left, right, top, bottom } = frame;
        let style = sheet.style(TEXT, MUTED, HPos::Center);
        let across =
            sheet.font.wrap(&self.column_axis, TEXT, right - left + 2.0 * sheet.margin(), 1);
        sheet.lines(&across, (left.midpoint(right), sheet.height + 8.0), &style)?;
        if !self.names_row_axis(sheet) {
            return Ok(());
        }
        let upward = sheet.font.wrap(&self.row_axis, TEXT, bottom - top + 80.0, 1);
        let place = (sheet.margin() + 6.0, top.midpoint(bottom));
        sheet.lines(&upward, place, &style.transform(FontTransform::Rotate270))
    }

    fn draw_cells(&self, sheet: &Sheet<'_>, plot: &mut Plot<'_>, print: Print) -> Drawn {
        let gap =
            units(if matches!(print, Print::Brief | Print::Nothing) { 0.3 } else { 1.0 }) as u32;
        for (row, cells) in self.cells.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                let (x, y) = (column as f64, row as f64);
                let text = |text: &str, drop: f64, size, color| {
                    let style = sheet.style(size, color, HPos::Center);
                    EmptyElement::at((x + 0.5, y + 0.5))
                        + Text::new(text.to_owned(), at((0.0, drop)), style)
                };
                let Some(Cell { shade, figure, brief, detail, .. }) = cell else {
                    plot.chart.draw_series([text("·", 0.0, TEXT, MUTED)])?;
                    continue;
                };
                let mut tile = Rectangle::new([(x, y), (x + 1.0, y + 1.0)], ramp(*shade).filled());
                tile.set_margin(gap, gap, gap, gap);
                plot.chart.draw_series([tile])?;
                let color = if (shade - 0.5).abs() > 0.38 { WHITE } else { INK };
                plot.chart.draw_series(match print {
                    Print::Detailed(size) => {
                        vec![text(figure, -7.0, 15.0, color), text(detail, 11.0, size, color)]
                    }
                    Print::Figure => vec![text(figure, 1.0, SMALL, color)],
                    Print::Brief => vec![text(brief, 1.0, SMALL, color)],
                    Print::Nothing => Vec::new(),
                })?;
            }
        }
        Ok(())
    }

    fn draw_key(&self, sheet: &mut Sheet<'_>, grid: Frame) -> Drawn {
        let width = KEY_WIDTH.min(sheet.width / 2.0);
        let left = (grid.left.midpoint(grid.right) - width / 2.0).max(grid.left);
        let (left, top) = (left.min(sheet.width - width - 22.0), grid.bottom + 16.0);
        for step in 0..60 {
            let share = f64::from(step) / 60.0;
            // Each step lies over the rest of the bar, so that no seams show.
            let from = (left + share * width, top);
            sheet.rect(from, (left + width, top + 10.0), ramp(share + 1.0 / 120.0))?;
        }
        let style = sheet.style(SMALL, MUTED, HPos::Center);
        for (label, share) in self.key.iter().zip([0.0, 0.5, 1.0]) {
            sheet.text(label, (left + share * width, top + 22.0), &style)?;
        }
        sheet.height = top + 28.0 + sheet.margin() / 2.0;
        Ok(())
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
