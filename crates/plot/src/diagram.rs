//! A position as a figure for a paper.

use std::{f64::consts::TAU, io};

use loa_core::{Color, Game, Move, Position, Square};
use plotters::style::RGBColor;

use crate::draw::{Align, Canvas, Font, INK, PALETTE, PAPER, Point, TextStyle};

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
        self.draw(&Font::default()).svg()
    }

    /// The bytes of a PNG file, with 120 pixels to a square.
    pub fn png(&self) -> io::Result<Vec<u8>> {
        self.draw(&Font::default()).png()
    }

    fn draw<'a>(&self, font: &'a Font) -> Canvas<'a> {
        let board = f64::from(self.position.size()) * CELL;
        let centre = |square: Square| {
            let [x, y] = [square.file(), square.rank()].map(|i| (f64::from(i) + 0.5) * CELL);
            (MARGIN + x, PADDING + board - y)
        };
        let (left, below) = (MARGIN / 2.0, PADDING + board + MARGIN / 2.0);
        let label = TextStyle { size: 17.0, ..TextStyle::new(Align::Centre) };

        let mut canvas = Canvas::new(font, MARGIN + board + PADDING);
        canvas.height = canvas.width;
        tile(&mut canvas, (MARGIN + board / 2.0, PADDING + board / 2.0), board + 3.0, INK);
        for square in self.position.squares() {
            let (x, y) = centre(square);
            tile(
                &mut canvas,
                (x, y),
                CELL,
                SQUARES[usize::from(square.file() + square.rank()) % 2],
            );
            if let Some(color) = self.position.piece_at(square) {
                piece(&mut canvas, (x, y), CELL * 0.375, color);
            }
            if square.file() == square.rank() {
                let name = square.to_string();
                canvas.text(&name[..1], (x, below), label);
                canvas.text(&name[1..], (left, y), label);
            }
        }
        piece(&mut canvas, (left, below), MARGIN / 3.0, self.position.turn());
        if let Some((from, to)) = self.last_move.and_then(Move::squares) {
            canvas.polygon(arrow(centre(from), centre(to)), PALETTE[0], 1.0);
        }
        canvas
    }
}

fn tile(canvas: &mut Canvas<'_>, (x, y): Point, side: f64, color: RGBColor) {
    canvas.rect((x - side / 2.0, y - side / 2.0), (x + side / 2.0, y + side / 2.0), color);
}

fn piece(canvas: &mut Canvas<'_>, (x, y): Point, radius: f64, color: Color) {
    let circle = |radius: f64| {
        let turns = (0..60).map(|corner| libm::sincos(TAU * f64::from(corner) / 60.0));
        turns.map(|(sin, cos)| (x + radius * cos, y + radius * sin)).collect()
    };
    canvas.polygon(circle(radius), INK, 1.0);
    if color == Color::White {
        canvas.polygon(circle(radius - 1.75), PAPER, 1.0);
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
