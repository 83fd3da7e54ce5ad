//! The commands that set the game and ask about it.

use loa_core::{Color, Ending, Game, Position, Rules, did_you_mean};

/// The game that the words after `position` describe.
pub(super) fn parse(words: &[&str], rules: Rules, is_uci: bool) -> Result<Game, String> {
    let moves_at = words.iter().position(|&word| word == "moves").unwrap_or(words.len());
    let start = match &words[..moves_at] {
        ["startpos"] => Position::start(),
        ["fen", fen @ ..] => fen.join(" ").parse().map_err(|error| format!("{error}"))?,
        _ => return Err("write position startpos or position fen FEN, then moves ...".to_owned()),
    };
    play(Game::new(start, rules), words.get(moves_at + 1..).unwrap_or_default(), is_uci)
}

/// Plays `moves`. A UCI host is the referee, so a draw that it has not called does not end the game.
pub(super) fn play(mut game: Game, moves: &[&str], is_uci: bool) -> Result<Game, String> {
    for (ply, text) in (game.moves().len() + 1..).zip(moves) {
        let played = game.parse_move(text).and_then(|mv| game.play(mv));
        played.map_err(|error| format!("ply {ply}, {text}: {error}"))?;
        let ending = game.outcome().map(|outcome| outcome.ending());
        if is_uci && matches!(ending, Some(Ending::Repetition | Ending::MoveLimit)) {
            game = Game::new(*game.position(), *game.rules());
        }
    }
    Ok(game)
}

/// The same moves under other rules, as far as those rules let them be played.
pub(super) fn with_rules(game: &Game, rules: Rules) -> Game {
    let mut replayed = Game::new(*game.start(), rules);
    let _ = game.moves().iter().try_for_each(|&mv| replayed.play(mv));
    replayed
}

pub(super) fn answer(game: &Game, question: &str) -> Result<String, String> {
    Ok(match question {
        "p1turn" => (game.turn() == Color::Black).to_string(),
        "gameover" => game.outcome().is_some().to_string(),
        "result" => match game.outcome().map(|outcome| outcome.winner()) {
            Some(Some(Color::Black)) => "p1win",
            Some(Some(Color::White)) => "p2win",
            Some(None) => "draw",
            None => "none",
        }
        .to_owned(),
        "fen" => game.fen(),
        "moves" => game.legal_moves().iter().map(ToString::to_string).collect::<Vec<_>>().join(" "),
        _ => {
            let hint = did_you_mean(question, ["p1turn", "gameover", "result", "fen", "moves"]);
            return Err(format!("unknown query {question:?}{hint}"));
        }
    })
}
