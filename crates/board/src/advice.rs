//! What a player is told of the rules and of a position, in the terminal and in the browser alike.

use loa_agents::{Choice, Score};
use loa_core::{
    Blocked, DoubleConnection, Ending, Game, Move, MoveError, Position, Repetition, Rules, Square,
};
use loa_files::counted;

/// The aim of the game, and then a sentence for each rule.
pub fn rules(rules: &Rules) -> Vec<String> {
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
    vec![
        "Win by joining all your pieces into one group, touching by edge or corner.".to_owned(),
        "A piece moves along a rank, file or diagonal, exactly as many squares as\n\
         that whole line holds pieces of both colours."
            .to_owned(),
        "It may pass over your own pieces, but never over the enemy's.".to_owned(),
        "It may not land on your own piece. Landing on an enemy captures it.".to_owned(),
        "A capture that leaves only the enemy connected loses. One piece is a group.".to_owned(),
        format!("If one move connects both sides, {double}."),
        format!("A side with no move {blocked}."),
        format!("It is a draw {repetition}after {} plies.", rules.max_plies()),
    ]
}

/// The opponent's winning move, were the side to move to do nothing, and a warning of it.
pub fn threat(game: &Game) -> Option<(Move, String)> {
    let mv = game.position().passed().winning_move(game.rules())?;
    Some((mv, format!("Careful: {} threatens to connect with {mv}.", !game.turn())))
}

/// How a game came to be won by connection, as a clause to follow its result. Otherwise empty.
pub fn how_connected(game: &Game) -> String {
    let connection = game.outcome().filter(|outcome| outcome.ending() == Ending::Connection);
    match connection.and_then(|outcome| outcome.winner()) {
        Some(winner) if winner == game.turn() && !game.moves().is_empty() => {
            format!(": {}'s capture left {winner}'s pieces in one group", !winner)
        }
        Some(winner) => format!(": all of {winner}'s pieces form one group"),
        None => String::new(),
    }
}

/// An agent's choice as a hint.
pub fn hint(choice: &Choice) -> String {
    let outlook = match choice.score {
        Some(Score::WinIn(1)) => ", which wins".to_owned(),
        Some(Score::WinIn(plies)) => {
            format!(", which wins within {}", counted(plies.div_ceil(2).into(), "move"))
        }
        Some(Score::LossIn(_)) => ", though the game is lost against best play".to_owned(),
        _ => String::new(),
    };
    format!("Try {}{outlook}.", choice.mv)
}

/// One of the four lines along which a piece moves.
#[derive(Clone, Debug)]
pub struct Reach {
    /// Such as `rank`.
    pub name: &'static str,
    /// The line's squares, from end to end.
    pub squares: Vec<Square>,
    /// The pieces on it, and so the length of a move.
    pub pieces: usize,
    /// Each square at that distance, with the move there or the reason that there is none.
    pub landings: Vec<(Square, Result<Move, MoveError>)>,
}

/// Where the piece on `origin` could go, if its side were to move.
pub fn reach(position: &Position, origin: Square) -> [Reach; 4] {
    const LINES: [(&str, i8, i8); 4] =
        [("rank", 1, 0), ("file", 0, 1), ("diagonal /", 1, 1), ("diagonal \\", 1, -1)];
    let position = if position.them().contains(origin) { position.passed() } else { *position };
    LINES.map(|(name, files, ranks)| {
        let at = |steps: i8| {
            let file = origin.file().checked_add_signed(files * steps)?;
            let square = Square::new(file, origin.rank().checked_add_signed(ranks * steps)?)?;
            position.squares().contains(square).then_some(square)
        };
        let squares = Vec::from_iter((-7..=7).filter_map(at));
        let pieces = squares.iter().filter(|&&square| position.occupied().contains(square)).count();
        let targets = [-1, 1].into_iter().filter_map(|way| at(way * pieces as i8));
        let landings = targets.map(|target| (target, position.find_move(origin, target))).collect();
        Reach { name, squares, pieces, landings }
    })
}
