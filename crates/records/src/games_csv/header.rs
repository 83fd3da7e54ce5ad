//! Finding the header row, its delimiter and its columns.

use loa_files::excerpt;

use crate::record::letters;

/// The columns that we read, in the order that we write them.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Game,
    Pair,
    Black,
    White,
    Winner,
    Termination,
    Plies,
    OpeningPlies,
    Seed,
    Moves,
    Rules,
    Fen,
}

/// As [`letters`] gives them.
const NAMES: [&str; 12] = [
    "game",
    "pair",
    "black",
    "white",
    "winner",
    "termination",
    "plies",
    "openingplies",
    "seed",
    "moves",
    "rules",
    "fen",
];
const REQUIRED: [&str; 3] = ["black", "white", "winner"];

/// One line of a file, read as a header.
pub(crate) struct Header {
    pub(super) delimiter: u8,
    cells: Vec<String>,
    places: [Option<usize>; NAMES.len()],
}

impl Header {
    /// Splits `line` at whichever delimiter gives the most required columns.
    pub(crate) fn parse(line: &str) -> Self {
        let present = b";\t|".iter().filter(|delimiter| line.as_bytes().contains(delimiter));
        present.map(|&delimiter| Self::split(line, delimiter)).fold(
            Self::split(line, b','),
            |best, other| {
                let merit = |header: &Self| {
                    (header.required_found(), header.names_play(), header.is_by_ply())
                };
                if merit(&other) > merit(&best) { other } else { best }
            },
        )
    }

    fn split(line: &str, delimiter: u8) -> Self {
        let mut reader =
            csv::ReaderBuilder::new().delimiter(delimiter).from_reader(line.as_bytes());
        let cells: Vec<String> =
            reader.headers().map(|cells| cells.iter().map(letters).collect()).unwrap_or_default();
        let place = |name: &str| cells.iter().position(|cell| cell == name);
        let mut places = NAMES.map(place);
        places[Column::Winner as usize] = place("winner").or(place("result"));
        Self { delimiter, cells, places }
    }

    /// How many of `black`, `white` and `winner` it has.
    pub(crate) fn required_found(&self) -> usize {
        let required = [Column::Black, Column::White, Column::Winner];
        required.into_iter().filter_map(|column| self.place(column)).count()
    }

    /// Whether the line is meant as a header, not as a heading such as `Black, White`.
    pub(crate) fn is_plausible(&self) -> bool {
        self.is_complete() || self.required_found() > 0 && self.place(Column::Moves).is_some()
    }

    fn names_play(&self) -> bool {
        self.place(Column::Fen).or(self.place(Column::Moves)).is_some()
    }

    /// Whether it heads a table of positions or of move lists, whose first row, if any, is `row`.
    ///
    /// A heading over one column, or over lines that lack the delimiter, belongs to a move list.
    pub(crate) fn heads_positions(&self, row: Option<&str>) -> bool {
        self.names_play()
            && !self.is_plausible()
            && self.width() > 1
            && row.is_none_or(|row| row.as_bytes().contains(&self.delimiter))
    }

    /// Whether the rows are plies. Two or three columns of them read well as one move list.
    pub(crate) fn is_by_ply(&self) -> bool {
        let has = |name: &str| self.cells.iter().any(|cell| cell == name);
        let numbers_plies = ["ply", "turn", "movenumber", "moveno"].into_iter().any(has);
        let has_squares = has("from") && has("to");
        // In a table of games, `from` and `to` may be dates.
        let names_a_move =
            numbers_plies && (has_squares || has("move")) || has_squares && !self.is_complete();
        names_a_move && !has("moves") && (self.cells.len() > 3 || has("game"))
    }

    /// Whether it has the columns that we write, in any order.
    pub(super) fn is_ours(&self) -> bool {
        self.places[..=Column::Moves as usize].iter().all(Option::is_some)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.required_found() == REQUIRED.len()
    }

    /// Why this header will not do.
    pub(crate) fn fault(&self) -> Option<String> {
        if self.is_complete() {
            return self.doubled_column();
        }
        let missing = REQUIRED.into_iter().find(|name| self.count(name) == 0)?;
        let found = excerpt(&self.cells.join(", "));
        Some(format!(
            "no column is named `{missing}` in {found}; black, white and winner are needed"
        ))
    }

    pub(super) fn doubled_column(&self) -> Option<String> {
        let doubled = NAMES.into_iter().find(|name| self.count(name) > 1)?;
        Some(format!("two columns are named `{doubled}`"))
    }

    fn count(&self, name: &str) -> usize {
        self.cells.iter().filter(|cell| *cell == name).count()
    }

    pub(super) fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }

    pub(crate) fn width(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells that reach the last column that we read.
    pub(super) fn used_width(&self) -> usize {
        self.places.iter().flatten().max().map_or(0, |last| last + 1)
    }

    /// Whether a run wrote the file, which may then have been cut short.
    pub(super) fn is_a_runs(&self) -> bool {
        (0..=Column::Moves as usize).all(|index| self.places[index] == Some(index))
    }
}
