//! What the game tells a player who asks.

use loa_core::{Bitboard, Blocked, DoubleConnection, Game, Repetition, Rules, Square};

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
    let double = match rules.double_connection() {
        DoubleConnection::Draw => "it is a draw",
        _ => "the mover wins",
    };
    let blocked = match rules.blocked() {
        Blocked::Loses => "loses",
        Blocked::Draw => "draws the game",
        _ => "passes",
    };
    let repetition = match rules.repetition() {
        Repetition::Threefold => "when a position occurs a third time, or ",
        Repetition::SecondBoard => "when a board occurs a second time, or ",
        _ => "",
    };
    format!(
        "Win by joining all your pieces into one group, touching by edge or corner.\n\
         - A piece moves along a rank, file or diagonal, exactly as many squares as\n  \
         that whole line holds pieces of both colours.\n\
         - It may pass over your own pieces, but never over the enemy's.\n\
         - It may not land on your own piece. Landing on an enemy captures it.\n\
         - A capture that leaves only the enemy connected loses. One piece is a group.\n\
         - If one move connects both sides, {double}.\n\
         - A side with no move {blocked}.\n\
         - It is a draw {repetition}after {} plies.",
        rules.max_plies()
    )
}

/// The opponent's winning move, were the side to move to do nothing.
pub(super) fn threat(game: &Game) -> Option<String> {
    let mv = game.position().passed().winning_move(game.rules())?;
    Some(format!("Careful: {} threatens to connect with {mv}.", !game.turn()))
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
    const LINES: [(&str, i8, i8); 4] =
        [("rank", 1, 0), ("file", 0, 1), ("diagonal /", 1, 1), ("diagonal \\", 1, -1)];
    let Some(owner) = game.position().piece_at(origin) else {
        return format!("There is no piece on {origin}.");
    };
    let position = if owner == game.turn() { *game.position() } else { game.position().passed() };
    let mut targets = Bitboard::EMPTY;
    let mut text = String::new();
    for (name, files, ranks) in LINES {
        let at = |steps: i8| {
            let file = origin.file().checked_add_signed(files * steps)?;
            let square = Square::new(file, origin.rank().checked_add_signed(ranks * steps)?)?;
            position.squares().contains(square).then_some(square)
        };
        let pieces = (-7..=7).filter_map(at).filter(|&s| position.occupied().contains(s)).count();
        let mut verdicts = Vec::new();
        for target in [-1, 1].into_iter().filter_map(|way| at(way * pieces as i8)) {
            verdicts.push(match position.find_move(origin, target) {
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
