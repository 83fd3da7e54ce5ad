//! Writing PGN.

use loa_core::{Color, Position};

use crate::Record;

impl Record {
    /// The game as PGN, ending in a blank line so that games can be joined.
    ///
    /// It is cutechess's PGN, in which `1-0` means that White won although Black moves first.
    pub fn to_pgn(&self) -> String {
        self.to_pgn_with(&self.numbered_moves())
    }

    /// The same with `moves` as its movetext, to which the caller may have added comments.
    pub fn to_pgn_with(&self, moves: &str) -> String {
        let verdict = self.verdict();
        let result = match verdict.map(|verdict| verdict.winner()) {
            Some(Some(Color::White)) => "1-0",
            Some(Some(Color::Black)) => "0-1",
            Some(None) => "1/2-1/2",
            None => "*",
        };
        let known = |text: Option<&str>| text.unwrap_or("?").to_owned();
        let mut tags = vec![
            ("Event", known(self.title())),
            ("Site", known(None)),
            ("Date", "????.??.??".to_owned()),
            ("Round", self.number.to_string()),
            ("White", known(self.player(Color::White))),
            ("Black", known(self.player(Color::Black))),
            ("Result", result.to_owned()),
            ("Variant", "linesofaction".to_owned()),
            ("Rules", self.game.rules().to_string()),
        ];
        if *self.game.start() != Position::start() {
            tags.extend([("SetUp", "1".to_owned()), ("FEN", cutechess_fen(self.game.start()))]);
        }
        tags.extend(verdict.map(|verdict| ("Termination", verdict.termination().to_string())));
        tags.extend(self.opening_plies().map(|plies| ("OpeningPlies", plies.to_string())));
        let mut pgn = String::new();
        for (name, value) in tags {
            pgn += &format!("[{name} \"{}\"]\n", value.replace('\\', r"\\").replace('"', "\\\""));
        }
        let fits = moves.lines().last().is_some_and(|last| last.len() + result.len() < 79);
        let gap = if fits {
            " "
        } else if moves.is_empty() {
            ""
        } else {
            "\n"
        };
        format!("{pgn}\n{moves}{gap}{result}\n\n")
    }
}

/// cutechess knows only these letters: `p` and `b` are Black.
fn cutechess_fen(position: &Position) -> String {
    let letter = |ours| match ours {
        'L' => 'p',
        'l' => 'P',
        'w' => 'b',
        'b' => 'w',
        other => other,
    };
    position.to_string().chars().map(letter).collect()
}
