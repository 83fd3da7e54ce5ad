//! A position in the letters that an engine reads.

use loa_core::Position;

/// Our own letters, which are PlayStrategy's.
pub(super) const DEFAULT_LETTERS: &str = "Ll";

/// The letters of the pieces and of the side to move, each for Black and then for White.
pub(super) struct FenLetters {
    pieces: [char; 2],
    turns: [char; 2],
}

impl FenLetters {
    /// Reads the pieces' two letters, which the two for the side to move may follow.
    pub(super) fn parse(text: &str) -> Option<Self> {
        // As in chess, the side that is written in capitals moves on `w`.
        let turn = |piece: char| if piece.is_uppercase() { 'w' } else { 'b' };
        let (pieces, turns) = match text.chars().collect::<Vec<_>>()[..] {
            [black, white] => ([black, white], [turn(black), turn(white)]),
            [black, white, black_turn, white_turn] => ([black, white], [black_turn, white_turn]),
            _ => return None,
        };
        let is_letters = text.chars().all(|letter| letter.is_ascii_alphabetic());
        (is_letters && pieces[0] != pieces[1] && turns[0] != turns[1])
            .then_some(Self { pieces, turns })
    }

    pub(super) fn fen(&self, position: &Position) -> String {
        let fen = position.short_fen();
        let translate = |letter| match DEFAULT_LETTERS.find(letter) {
            Some(side) => self.pieces[side],
            None => letter,
        };
        let board: String = fen.chars().take_while(|&c| c != ' ').map(translate).collect();
        format!("{board} {} - - 0 1", self.turns[position.turn().index()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_gets_its_letters() {
        let black_to_move: Position = "1LL1/l2l/4/L2l w".parse().unwrap();
        let white_to_move: Position = "1LL1/l2l/4/L2l b".parse().unwrap();
        for (letters, position, fen) in [
            ("Ll", black_to_move, "1LL1/l2l/4/L2l w - - 0 1"),
            ("lL", black_to_move, "1ll1/L2L/4/l2L b - - 0 1"),
            ("nN", black_to_move, "1nn1/N2N/4/n2N b - - 0 1"),
            ("nN", white_to_move, "1nn1/N2N/4/n2N w - - 0 1"),
            ("xoxo", white_to_move, "1xx1/o2o/4/x2o o - - 0 1"),
        ] {
            assert_eq!(FenLetters::parse(letters).unwrap().fen(&position), fen);
        }
        for letters in ["", "n", "nn", "xo", "n1", "nNbb", "nNb", "éÉ"] {
            assert!(FenLetters::parse(letters).is_none(), "{letters}");
        }
    }
}
