//! A board in the terminal. Colour only repeats what the characters say.

use anstream::{AutoStream, ColorChoice};
use anstyle::{Ansi256Color, Style};
use loa_core::{Bitboard, Color, Ending, Game, Square};
use loa_files::counted;

const SQUARES: [Ansi256Color; 2] = [Ansi256Color(95), Ansi256Color(137)];
const PIECES: [Ansi256Color; 2] = [Ansi256Color(16), Ansi256Color(231)];
const MOVED: Ansi256Color = Ansi256Color(67);
const CAPTURED: Ansi256Color = Ansi256Color(160);
const PICKED_OUT: Ansi256Color = Ansi256Color(29);

/// Draws the game's position with its last move, and marks `targets` as places to go.
pub(crate) fn draw(game: &Game, targets: Bitboard) -> String {
    let is_coloured = AutoStream::choice(&std::io::stdout()) != ColorChoice::Never;
    if is_coloured {
        // Creating the stream turns on colour in a Windows console.
        let _ = anstream::stdout();
    }
    let board = Board { game, targets, is_coloured };
    let size = game.position().size();
    let files: String =
        (b'a'..).take(size.into()).map(|f| format!("  {}", char::from(f))).collect();
    let mut lines = vec![format!("  {files}")];
    let mut notes = board.notes().into_iter();
    for rank in (0..size).rev() {
        let squares = (0..size).filter_map(|file| Square::new(file, rank));
        let cells: String = squares.map(|square| board.cell(square)).collect();
        let line = format!(" {0} {cells} {0}   {1}", rank + 1, notes.next().unwrap_or_default());
        lines.push(line.trim_end().to_owned());
    }
    lines.push(format!("  {files}"));
    lines.join("\n")
}

struct Board<'a> {
    game: &'a Game,
    targets: Bitboard,
    is_coloured: bool,
}

impl Board<'_> {
    fn cell(&self, square: Square) -> String {
        let piece = self.game.position().piece_at(square);
        let last = self.game.moves().last().filter(|mv| !mv.is_pass());
        let plain = SQUARES[usize::from((square.file() + square.rank()) % 2)];
        let ([left, right], ground) = match last {
            _ if self.targets.contains(square) => (['*', '*'], PICKED_OUT),
            Some(mv) if mv.target() == square && mv.is_capture() => (['x', 'x'], CAPTURED),
            Some(mv) if mv.target() == square => (['[', ']'], MOVED),
            Some(mv) if mv.origin() == square => (['(', ')'], MOVED),
            _ if piece.is_some_and(|color| self.has_connected(color)) => ([' ', ' '], PICKED_OUT),
            _ => ([' ', ' '], plain),
        };
        match piece {
            None if left == '*' => self.paint(" * ", piece, ground),
            _ => self.paint(&format!("{left}{}{right}", self.symbol(piece)), piece, ground),
        }
    }

    fn symbol(&self, piece: Option<Color>) -> char {
        match (piece, self.is_coloured) {
            (Some(_), true) => '●',
            (None, true) => ' ',
            (Some(color), false) => ['B', 'W'][color.index()],
            (None, false) => '.',
        }
    }

    fn paint(&self, text: &str, piece: Option<Color>, ground: Ansi256Color) -> String {
        if !self.is_coloured {
            return text.to_owned();
        }
        let ink = PIECES[piece.unwrap_or(Color::White).index()];
        let style = Style::new().fg_color(Some(ink.into())).bg_color(Some(ground.into()));
        format!("{style}{text}{style:#}")
    }

    fn has_connected(&self, color: Color) -> bool {
        self.game.outcome().is_some_and(|outcome| {
            matches!(outcome.ending(), Ending::Connection | Ending::DoubleConnection)
                && outcome.winner() != Some(!color)
        })
    }

    /// The lines beside the board.
    fn notes(&self) -> Vec<String> {
        let side = |color: Color| {
            let pieces = self.game.position().pieces(color);
            let key =
                self.paint(&format!(" {} ", self.symbol(Some(color))), Some(color), SQUARES[1]);
            let groups = counted(pieces.groups().count() as u64, "group");
            format!("{key} {color}: {} in {groups}", counted(pieces.len().into(), "piece"))
        };
        let mut notes = Color::ALL.map(side).to_vec();
        if let Some(mv) = self.game.moves().last() {
            let capture = if mv.is_capture() { ", a capture" } else { "" };
            notes.extend([String::new(), format!("Last move: {mv}{capture}")]);
        }
        notes
    }
}
