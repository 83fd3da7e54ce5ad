//! Writing SGF.

use loa_core::{Color, Position};

use super::{OPENING_PLIES, TERMINATION};
use crate::{Record, Termination, Verdict};

impl Record {
    /// The game as SGF. Several joined together are a collection.
    pub fn to_sgf(&self) -> String {
        let start = self.game.start();
        let mut sgf = format!("(;FF[4]GM[9]CA[UTF-8]SZ[{}]\n", start.size());
        let verdict = self.verdict();
        let properties = [
            ("GN", self.title().map(str::to_owned)),
            ("PB", self.player(Color::Black).map(str::to_owned)),
            ("PW", self.player(Color::White).map(str::to_owned)),
            ("RU", Some(self.game.rules().to_string())),
            ("RE", verdict.map(result)),
            (TERMINATION, verdict.map(|verdict| verdict.termination().to_string())),
            (OPENING_PLIES, self.opening_plies().map(|plies| plies.to_string())),
        ];
        for (name, value) in properties {
            if let Some(value) = value {
                sgf += &format!("{name}[{}]\n", value.replace('\\', r"\\").replace(']', r"\]"));
            }
        }
        sgf += &setup(start);
        for (ply, mv) in self.game.moves().iter().enumerate() {
            let side = letter(if ply % 2 == 0 { start.turn() } else { !start.turn() });
            let gap = if ply % 8 == 0 { "\n" } else { "" };
            sgf += &format!("{gap};{side}[{}]", mv.to_string().replace('x', ":"));
        }
        sgf + ")\n"
    }
}

fn letter(color: Color) -> char {
    ['B', 'W'][color.index()]
}

fn setup(start: &Position) -> String {
    if Position::standard(start.size()).is_ok_and(|standard| standard == *start) {
        return "SU[Standard]".to_owned();
    }
    // Programs colour `Scrambled-eggs` in two ways, so it too is written out.
    let [black, white] = Color::ALL.map(|color| {
        start.pieces(color).into_iter().map(|square| format!("[{square}]")).collect::<String>()
    });
    format!("SU[Custom]PL[{}]\nAB{black}\nAW{white}", letter(start.turn()))
}

fn result(verdict: Verdict) -> String {
    let how = match verdict.termination() {
        Termination::Resignation => "R",
        Termination::Timeout => "T",
        other if other.is_forfeit() => "F",
        _ => "",
    };
    verdict.winner().map_or("0".to_owned(), |winner| format!("{}+{how}", letter(winner)))
}
