//! Records from any format as the rows of a games.csv.

use std::{collections::HashMap, io::Cursor, path::Path};

use csv::StringRecord;
use loa_core::{Color, Move, Position};

use super::{GAMES_HEADER, GameRow, Header, winner::Winner, write::Cells};
use crate::Record;

/// Past this many games that await a partner, the file is not one of pairs.
const MAX_UNPAIRED: usize = 100_000;

/// Black's name and White's, the start and the opening's moves.
type Seating = ([String; 2], Position, Vec<Move>);

/// Writes records as a games.csv.
///
/// A row that came from a games.csv keeps its `pair` and `seed`. Other games share a `pair` if the
/// same players played the same given opening with the colours swapped.
#[derive(Debug, Default)]
pub struct GamesWriter {
    unpaired: HashMap<Seating, u64>,
    next_pair: u64,
    has_header: bool,
}

impl GamesWriter {
    /// The record's row with its line end, and before the first row the header.
    pub fn text(&mut self, record: &Record) -> Vec<u8> {
        let is_first = !std::mem::replace(&mut self.has_header, true);
        let mut text = Vec::from(if is_first { GAMES_HEADER } else { "" });
        self.write_row(record, &mut text);
        text
    }

    fn write_row(&mut self, record: &Record, out: &mut Vec<u8>) {
        let pair = record.pair.unwrap_or_else(|| self.pair(record));
        self.next_pair = self.next_pair.max(pair.saturating_add(1));
        let cells = Cells {
            number: record.number,
            pair,
            players: Color::ALL.map(|color| record.player(color).unwrap_or_default()),
            game: &record.game,
            verdict: record.verdict(),
            opening_plies: record.opening_plies(),
            seed: record.seed,
        };
        cells.write_to(out);
    }

    fn pair(&mut self, record: &Record) -> u64 {
        let start = *record.game.start();
        // A book of positions gives each game a start, and no moves.
        let is_layout =
            start == Position::scrambled_eggs() || Position::standard(start.size()) == Ok(start);
        let plies = record.opening_plies().or((!is_layout).then_some(0));
        let Some(plies) = plies else { return self.next_pair };
        let [black, white] = record.players.clone();
        let mut seating = ([white, black], start, record.game.moves()[..plies].to_vec());
        if let Some(pair) = self.unpaired.remove(&seating) {
            return pair;
        }
        if self.unpaired.len() == MAX_UNPAIRED {
            self.unpaired.clear();
        }
        seating.0.reverse();
        self.unpaired.insert(seating, self.next_pair);
        self.next_pair
    }
}

/// One record, to be seen as the row that it would be exported as.
pub(crate) struct RowBuffer {
    header: Header,
    parser: csv::Reader<Cursor<Vec<u8>>>,
    cells: StringRecord,
    line: u64,
    winner: Winner,
}

impl RowBuffer {
    pub(crate) fn new() -> Self {
        Self {
            header: Header::parse(GAMES_HEADER),
            parser: csv::ReaderBuilder::new().has_headers(false).from_reader(Cursor::default()),
            cells: StringRecord::new(),
            line: 0,
            winner: Winner::Unfinished,
        }
    }

    pub(crate) fn set(&mut self, record: &Record, writer: &mut GamesWriter) {
        let bytes = self.parser.get_mut();
        *bytes = Cursor::default();
        writer.write_row(record, bytes.get_mut());
        self.parser.read_record(&mut self.cells).expect("our own row is valid CSV");
        self.line = record.line;
        self.winner = record.verdict().map_or(Winner::Unfinished, |verdict| {
            verdict.winner().map_or(Winner::Draw, Winner::Side)
        });
    }

    pub(crate) fn get<'a>(&'a self, path: &'a Path) -> GameRow<'a> {
        let Self { header, cells, line, winner, .. } = self;
        GameRow { path, header, cells, line: *line, place: 0, winner: *winner }
    }
}
