//! A game with what is known about it.

use loa_core::{Color, Game};

use crate::Verdict;

/// A legal game, its players and its result.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) game: Game,
    pub(crate) players: [String; 2],
    pub(crate) title: String,
    pub(crate) stated: Option<Verdict>,
    pub(crate) opening_plies: Option<usize>,
    pub(crate) number: u64,
    pub(crate) line: u64,
    /// Its last line, if its lines might have been meant as several games.
    pub(crate) joined_until: Option<u64>,
    pub(crate) pair: Option<u64>,
    pub(crate) seed: Option<u64>,
    /// What the reader had to assume, or could not use.
    pub(crate) doubts: Vec<String>,
}

impl Record {
    /// A record of `game` and nothing else.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            players: Default::default(),
            title: String::new(),
            stated: None,
            opening_plies: None,
            number: 1,
            line: 1,
            joined_until: None,
            pair: None,
            seed: None,
            doubts: Vec::new(),
        }
    }

    /// Names the players. Here and in a title, control characters become spaces.
    #[must_use]
    pub fn with_players(self, black: &str, white: &str) -> Self {
        Self { players: [black, white].map(one_line), ..self }
    }

    /// Names the game or its event.
    #[must_use]
    pub fn with_title(self, title: &str) -> Self {
        Self { title: one_line(title), ..self }
    }

    /// States a result, which counts if the board shows none.
    #[must_use]
    pub fn with_verdict(self, verdict: Verdict) -> Self {
        Self { stated: Some(verdict), ..self }
    }

    /// Says how many of the plies are an opening that the players were given.
    #[must_use]
    pub fn with_opening_plies(self, plies: usize) -> Self {
        Self { opening_plies: Some(plies), ..self }
    }

    /// The game as it stood after `plies`, which is unfinished unless that is all of it.
    #[must_use]
    pub fn truncated(self, plies: usize) -> Self {
        if plies >= self.game.moves().len() {
            return self;
        }
        let mut game = Game::new(*self.game.start(), *self.game.rules());
        for &mv in &self.game.moves()[..plies] {
            game.play(mv).expect("the start of a legal game is legal");
        }
        Self { game, stated: None, ..self }
    }

    /// The start, the rules and the moves.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Who played `color`.
    pub fn player(&self, color: Color) -> Option<&str> {
        Some(self.players[color.index()].as_str()).filter(|name| !name.is_empty())
    }

    /// The name of the game or its event.
    pub fn title(&self) -> Option<&str> {
        Some(self.title.as_str()).filter(|title| !title.is_empty())
    }

    /// The result on the board, or else the stated one. `None` for an unfinished game.
    pub fn verdict(&self) -> Option<Verdict> {
        self.game.outcome().map(Verdict::from).or(self.stated)
    }

    /// The stated result, if the board shows another winner.
    pub fn overruled_verdict(&self) -> Option<Verdict> {
        let on_board = self.game.outcome()?;
        self.stated.filter(|stated| stated.winner() != on_board.winner())
    }

    /// What a user should know of how the record was read, as clauses to follow `warning: `.
    pub fn warnings(&self) -> Vec<String> {
        let overruled = self.overruled_verdict().zip(self.verdict()).map(|(stated, actual)| {
            let (stated, rules) = (stated.winner_name(), self.game.rules());
            format!(
                "the record's result is `{stated}`, but under the rules `{rules}` it is: {actual}"
            )
        });
        self.doubts.iter().cloned().chain(overruled).collect()
    }

    /// Its first and last line, if nothing but the moves' legality shows that they are one game.
    #[doc(hidden)]
    pub fn joined_lines(&self) -> Option<(u64, u64)> {
        Some((self.line, self.joined_until?))
    }

    /// How many of the plies are an opening that the players were given.
    pub fn opening_plies(&self) -> Option<usize> {
        self.opening_plies.map(|plies| plies.min(self.game.moves().len()))
    }

    /// The game's number: its `game` cell in a CSV file, or else its place in its file from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The moves with their numbers, such as `1. b1-b3 h4-f2`, in lines of at most 79 characters.
    pub fn numbered_moves(&self) -> String {
        const WIDTH: usize = 79;
        let mut text = String::new();
        let mut line_start = 0;
        for (ply, mv) in self.game.moves().iter().enumerate() {
            let is_black = (ply + self.game.start().turn().index()).is_multiple_of(2);
            let word = match is_black || ply == 0 {
                true => format!("{} {mv}", move_number(&self.game, ply)),
                false => mv.to_string(),
            };
            if text.len() - line_start + 1 + word.len() > WIDTH {
                text.push('\n');
                line_start = text.len();
            } else if ply > 0 {
                text.push(' ');
            }
            text.push_str(&word);
        }
        text
    }
}

/// How a score sheet numbers the move at index `ply` of `game`: `7.` for Black, `7...` for White.
pub fn move_number(game: &Game, ply: usize) -> String {
    let half_moves = ply + game.start().turn().index();
    format!("{}{}", half_moves / 2 + 1, if half_moves.is_multiple_of(2) { "." } else { "..." })
}

/// Every format can hold such text, and a terminal can show it safely.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}

/// A name as other programs may spell it: `Opening Plies` and `openingPlies` are `openingplies`.
pub(crate) fn letters(name: &str) -> String {
    loa_files::plain_key(name).replace(|c: char| !c.is_alphanumeric(), "")
}
