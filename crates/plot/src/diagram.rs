//! A position as a figure for a paper.

use std::io;

use loa_core::{Color, Game, Move, Position, Square};
use plotters::{
    coord::Shift,
    prelude::{
        BitMapBackend, Circle, DrawingArea, DrawingAreaErrorKind, DrawingBackend, IntoDrawingArea,
        Polygon, Rectangle, SVGBackend, Text,
    },
    style::{
        Color as _, FontStyle, IntoFont, RGBColor, WHITE, register_font,
        text_anchor::{HPos, Pos, VPos},
    },
};

// Lengths are in units of half a PNG pixel: it is drawn large and shrunk, which smooths its edges.
const CELL: i32 = 240;
const MARGIN: i32 = 120;
const PADDING: i32 = 20;
const FONT: &str = "Helvetica, Arial, sans-serif";
// These stay distinct when printed in grey.
const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const SQUARES: [RGBColor; 2] = [RGBColor(0xcf, 0xb4, 0x8a), RGBColor(0xf0, 0xe2, 0xc4)];
const ARROW: RGBColor = RGBColor(0x00, 0x72, 0xb2);

/// A drawn board with coordinates, and a small disc in the corner for the side to move.
///
/// ```
/// let svg = loa_plot::Diagram::new(&loa_core::Position::start()).svg()?;
/// assert!(svg.starts_with("<svg"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Diagram {
    position: Position,
    last_move: Option<Move>,
}

impl Diagram {
    /// A diagram of `position`.
    pub fn new(position: &Position) -> Self {
        Self { position: *position, last_move: None }
    }

    /// A diagram of the game's current position, with an arrow for its last move.
    pub fn of_game(game: &Game) -> Self {
        Self { position: *game.position(), last_move: game.moves().last().copied() }
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> io::Result<String> {
        let side = self.side();
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, (side, side)).into_drawing_area())
            .map_err(io::Error::other)?;
        let size = |side| format!(r#"width="{side}" height="{side}""#);
        Ok(svg.replacen(&size(side), &size(side / 5), 1))
    }

    /// The bytes of a PNG file, with 120 pixels to a square.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        let side = self.side();
        let row_bytes = 3 * side as usize;
        let mut large = vec![0; row_bytes * side as usize];
        register_font(FONT, FontStyle::Normal, dejavu::sans::regular())
            .map_err(|_| io::Error::other("the built-in font cannot be read"))?;
        self.draw(&BitMapBackend::with_buffer(&mut large, (side, side)).into_drawing_area())
            .map_err(io::Error::other)?;

        let mut pixels = Vec::with_capacity(large.len() / 4);
        for rows in large.chunks_exact(2 * row_bytes) {
            for index in 0..row_bytes / 2 {
                let at = index / 3 * 6 + index % 3;
                let pair = |at: usize| u16::from(rows[at]) + u16::from(rows[at + 3]);
                pixels.push(((pair(at) + pair(at + row_bytes)) / 4) as u8);
            }
        }
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, side / 2, side / 2);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()?;
        Ok(file)
    }

    fn board_width(&self) -> i32 {
        i32::from(self.position.size()) * CELL
    }

    fn side(&self) -> u32 {
        (MARGIN + self.board_width() + PADDING) as u32
    }

    fn centre(&self, square: Square) -> (i32, i32) {
        let [x, y] = [square.file(), square.rank()].map(|i| i32::from(i) * CELL + CELL / 2);
        (MARGIN + x, PADDING + self.board_width() - y)
    }

    fn draw<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let tile = |(x, y), half, color: RGBColor| {
            area.draw(&Rectangle::new([(x - half, y - half), (x + half, y + half)], color.filled()))
        };
        let disc = |centre, radius: i32, color| {
            area.draw(&Circle::new(centre, radius, INK.filled()))?;
            match color {
                Color::White => area.draw(&Circle::new(centre, radius - 7, WHITE.filled())),
                Color::Black => Ok(()),
            }
        };
        let font = (FONT, 84).into_font().color(&INK).pos(Pos::new(HPos::Center, VPos::Center));
        let half_board = self.board_width() / 2;
        let (left, below) = (MARGIN / 2, PADDING + self.board_width() + MARGIN / 2);

        area.fill(&WHITE)?;
        tile((MARGIN + half_board, PADDING + half_board), half_board + 5, INK)?;
        for square in self.position.squares() {
            let (x, y) = self.centre(square);
            tile((x, y), CELL / 2, SQUARES[usize::from(square.file() + square.rank()) % 2])?;
            if let Some(color) = self.position.piece_at(square) {
                disc((x, y), CELL * 3 / 8, color)?;
            }
            if square.file() == square.rank() {
                let name = square.to_string();
                area.draw(&Text::new(&name[..1], (x, below), &font))?;
                area.draw(&Text::new(&name[1..], (left, y), &font))?;
            }
        }
        disc((left, below), MARGIN / 3, self.position.turn())?;
        if let Some((from, to)) = self.last_move.and_then(Move::squares) {
            area.draw(&Polygon::new(arrow(self.centre(from), self.centre(to)), ARROW.filled()))?;
        }
        area.present()
    }
}

/// The outline of an arrow that stops at the edge of the piece on `to`.
fn arrow(from: (i32, i32), to: (i32, i32)) -> Vec<(i32, i32)> {
    let (dx, dy) = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
    let length = (dx * dx + dy * dy).sqrt();
    let (tip, neck) = (length - 80.0, length - 150.0);
    let half = [(0.0, 12.0), (neck, 12.0), (neck, 40.0)];
    let mirrored = half.iter().rev().map(|&(along, across)| (along, -across));
    let place = |(along, across): (f64, f64)| {
        let [x, y] = [along * dx - across * dy, along * dy + across * dx];
        (from.0 + (x / length).round() as i32, from.1 + (y / length).round() as i32)
    };
    half.into_iter().chain([(tip, 0.0)]).chain(mirrored).map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_png_has_each_piece_on_its_square() {
        let position: Position = "L2l/4/1l2/2L1 b".parse().unwrap();
        let file = Diagram::new(&position).png().unwrap();
        let mut reader = png::Decoder::new(io::Cursor::new(file)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut pixels).unwrap().width as usize;
        let piece = |column: usize, row: usize| match pixels
            [3 * ((70 + 120 * row) * width + 120 + 120 * column)]
        {
            0x22 => 'L',
            0xff => 'l',
            _ => '.',
        };
        let board: String = (0..16).map(|index| piece(index % 4, index / 4)).collect();
        assert_eq!(board, "L..l.....l....L.");
    }

    #[test]
    fn the_svg_has_an_arrow_only_after_a_move() {
        let mut game = Game::default();
        assert!(!Diagram::of_game(&game).svg().unwrap().contains("<polygon"));
        game.play(game.parse_move("c1a3").unwrap()).unwrap();
        let svg = Diagram::of_game(&game).svg().unwrap();
        assert_eq!(svg.matches("<polygon").count(), 1);
        // Eleven white pieces are left, and White is to move.
        assert_eq!(svg.matches("r=\"83\"").count(), 11);
        assert!(svg.contains("r=\"33\""));
    }
}
