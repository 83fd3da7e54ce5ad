//! What the game tells a player who asks.

use loa_board::advice::{self, Reach};
use loa_core::{Bitboard, Game, Rules, Square};
use loa_files::counted;

use crate::terminal::board;

pub(super) const HELP: &str = "\
b1-b3          Move a piece (b1b3, b1 b3 and c1xa3 work too)
b1             Show where that piece can go, and why
moves          List every legal move
hint           Suggest a move
undo           Take back your last move
board          Show the board again
history        Show the moves so far, and the FEN
rules          State the rules
save [FILE]    Save the game as PGN, or as SGF if FILE ends in .sgf
load [FILE]    Go on with a saved game; add a number to pick one of several
resign         Give up this game
new            Start again
quit           Leave

The last move began at ( ) and ended at [ ], or at x x if it captured.";

pub(super) fn rules(rules: &Rules) -> String {
    let sentences = advice::rules(rules).into_iter().map(|rule| rule.replace('\n', "\n  "));
    sentences.collect::<Vec<_>>().join("\n- ")
}

/// The legal moves, a line for each piece.
pub(super) fn legal_moves(game: &Game) -> String {
    let legal = game.legal_moves();
    let of_piece = |origin: Square| {
        let moves = legal.iter().filter(|mv| mv.origin() == origin);
        moves.map(ToString::to_string).collect::<Vec<_>>().join(" ")
    };
    let lines = game.position().us().into_iter().map(of_piece).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

/// The board with the moves of the piece on `origin`, and each line's count.
pub(super) fn reach(game: &Game, origin: Square) -> String {
    let Some(owner) = game.position().piece_at(origin) else {
        return format!("There is no piece on {origin}.");
    };
    let mut targets = Bitboard::EMPTY;
    let mut text = String::new();
    for Reach { name, pieces, landings, .. } in advice::reach(game.position(), origin) {
        let mut verdicts = Vec::new();
        for (target, mv) in landings {
            verdicts.push(match mv {
                Ok(mv) => {
                    targets = targets | target.into();
                    mv.to_string()
                }
                Err(error) => format!("not {target} ({error})"),
            });
        }
        let verdicts = if verdicts.is_empty() { "no room".to_owned() } else { verdicts.join(", ") };
        text += &format!("\n  {name:<11} {:<9} {verdicts}", counted(pieces as u64, "piece") + ":");
    }
    format!("\n{}\n\n{owner}'s piece on {origin}:{text}", board::draw(game, targets))
}
