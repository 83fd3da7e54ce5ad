//! A position as a figure for a paper.

use std::io;

use loa_core::{Color, Game, Move, Position, Square};
use plotters::{
    prelude::{Circle, Polygon},
    style::{Color as _, RGBColor, WHITE, text_anchor::HPos},
};

use crate::draw::{Drawn, Font, INK, Medium, PALETTE, Point, Sheet, Svg, at, units};

const CELL: f64 = 60.0;
const MARGIN: f64 = 30.0;
const PADDING: f64 = 5.0;
// These stay distinct from both sides' pieces when printed in grey.
const SQUARES: [RGBColor; 2] = [RGBColor(0xcf, 0xb4, 0x8a), RGBColor(0xf0, 0xe2, 0xc4)];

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
        Ok(self.drawn()?.text)
    }

    /// The bytes of a PNG file, with 120 pixels to a square.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        self.drawn()?.png(&Font::default())
    }

    fn drawn(&self) -> io::Result<Svg> {
        Sheet::draw(&Font::default(), Medium::Screen, |sheet| self.draw(sheet))
    }

    fn draw(&self, sheet: &mut Sheet<'_>) -> Drawn {
        let board = f64::from(self.position.size()) * CELL;
        let centre = |square: Square| {
            let [x, y] = [square.file(), square.rank()].map(|i| (f64::from(i) + 0.5) * CELL);
            (MARGIN + x, PADDING + board - y)
        };
        let (left, below) = (MARGIN / 2.0, PADDING + board + MARGIN / 2.0);
        let label = sheet.style(17.0, INK, HPos::Center);

        sheet.width = MARGIN + board + PADDING;
        sheet.height = sheet.width;
        tile(sheet, (MARGIN + board / 2.0, PADDING + board / 2.0), board + 3.0, INK)?;
        for square in self.position.squares() {
            let (x, y) = centre(square);
            tile(sheet, (x, y), CELL, SQUARES[usize::from(square.file() + square.rank()) % 2])?;
            if let Some(color) = self.position.piece_at(square) {
                piece(sheet, (x, y), CELL * 0.375, color)?;
            }
            if square.file() == square.rank() {
                let name = square.to_string();
                sheet.text(&name[..1], (x, below), &label)?;
                sheet.text(&name[1..], (left, y), &label)?;
            }
        }
        piece(sheet, (left, below), MARGIN / 3.0, self.position.turn())?;
        let Some((from, to)) = self.last_move.and_then(Move::squares) else { return Ok(()) };
        let outline: Vec<_> = arrow(centre(from), centre(to)).into_iter().map(at).collect();
        sheet.area.draw(&Polygon::new(outline, PALETTE[0]))
    }
}

fn tile(sheet: &Sheet<'_>, (x, y): Point, side: f64, color: RGBColor) -> Drawn {
    sheet.rect((x - side / 2.0, y - side / 2.0), (x + side / 2.0, y + side / 2.0), color)
}

fn piece(sheet: &Sheet<'_>, centre: Point, radius: f64, color: Color) -> Drawn {
    let disc = |radius, fill: RGBColor| Circle::new(at(centre), units(radius), fill.filled());
    sheet.area.draw(&disc(radius, INK))?;
    match color {
        Color::White => sheet.area.draw(&disc(radius - 1.75, WHITE)),
        Color::Black => Ok(()),
    }
}

/// The outline of an arrow that stops at the edge of the piece on `to`.
fn arrow(from: Point, to: Point) -> Vec<Point> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let length = libm::hypot(dx, dy);
    let (tip, neck) = (length - 20.0, length - 38.0);
    let half = [(0.0, 3.0), (neck, 3.0), (neck, 10.0)];
    let mirrored = half.iter().rev().map(|&(along, across)| (along, -across));
    let place = |(along, across): Point| {
        (from.0 + (along * dx - across * dy) / length, from.1 + (along * dy + across * dx) / length)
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
        let arrows = |game: &Game| Diagram::of_game(game).svg().unwrap().matches("#0072B2").count();
        assert_eq!(arrows(&game), 0);
        game.play(game.parse_move("c1a3").unwrap()).unwrap();
        assert_eq!(arrows(&game), 1);
    }
}
