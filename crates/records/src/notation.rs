//! One move or one board, in the spellings that records use.

use loa_core::{Game, Move, MoveError, Square};

/// Plays a long move (`d1-b3`), a short one (`Ldb3`) or a pass, or says why it cannot.
pub(crate) fn play(game: &mut Game, text: &str) -> Result<(), String> {
    let text = without_annotation(text);
    let mv = match parse_move(game, text) {
        // Some records leave out the pass of a blocked side.
        Err(_) if !is_pass(text) && *game.legal_moves() == [Move::PASS] => {
            game.play(Move::PASS).map_err(|error| error.to_string())?;
            parse_move(game, text)?
        }
        parsed => parsed?,
    };
    game.play(mv).map_err(|error| error.to_string())
}

/// Whether `text` has the form of a move, legal or not.
pub(crate) fn is_move(text: &str) -> bool {
    let text = without_annotation(text);
    let is_long = || {
        let from = text.get(..2).is_some_and(is_square);
        let to = text.len() >= 4 && text.get(text.len() - 2..).is_some_and(is_square);
        from && to && text.chars().count() <= 5
    };
    is_pass(text) || is_long() || ShortMove::parse(text).is_some()
}

/// The moves of a CSV cell, without the numbers, the result or the punctuation of a list.
pub(crate) fn words(cell: &str) -> impl Iterator<Item = &str> {
    let words = cell.split(|c: char| {
        c.is_whitespace() || matches!(c, ',' | ';' | '|' | '[' | ']' | '\'' | '"')
    });
    let moves = words.map(|word| match word.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.starts_with('.') => rest.trim_start_matches('.'),
        _ => word,
    });
    moves.filter(|word| !["", "1-0", "0-1", "1/2-1/2", "*"].contains(word))
}

/// Whether `word` is meant as the board of a FEN, however badly it is spelt, and not as a path.
pub fn is_board(word: &str) -> bool {
    let is_piece = |c: char| "lpbwxon".contains(c.to_ascii_lowercase());
    let is_rank = |part: &&str| {
        part.chars().all(|c| is_piece(c) || c.is_ascii_digit() || matches!(c, '.' | '-' | '_'))
            && !["", ".", ".."].contains(part)
    };
    let ranks = || word.split(['/', '\\']).filter(is_rank);
    ranks().count() >= 3
        && ranks().any(|rank| rank.len() > 1 && rank.contains(is_piece))
        && !word.contains("://")
}

pub(crate) fn is_square(text: &str) -> bool {
    matches!(text.as_bytes(), [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8'])
}

pub(crate) fn is_short(text: &str) -> bool {
    ShortMove::parse(without_annotation(text)).is_some()
}

fn without_annotation(text: &str) -> &str {
    text.trim().trim_end_matches(['+', '#', '!', '?', '.', ' '])
}

pub(crate) fn is_pass(text: &str) -> bool {
    ["pass", "0000", "--"].iter().any(|pass| pass.eq_ignore_ascii_case(text))
}

/// The legal move that `text` names, long or short and with any annotation, or why there is none.
pub fn parse_move(game: &Game, text: &str) -> Result<Move, String> {
    let text = without_annotation(text);
    if let Some(outcome) = game.outcome() {
        let (error, rules) = (MoveError::GameOver(outcome), game.rules());
        return Err(format!("{error}, under the rules `{rules}`"));
    }
    match ShortMove::parse(text) {
        Some(short) => short.resolve(game),
        None => {
            game.parse_move(if is_pass(text) { "pass" } else { text }).map_err(
                |error| match error {
                    MoveError::Syntax(_) => {
                        "this is not a move such as b1-b3, c1xa3, Ldb3 or pass".to_owned()
                    }
                    error => error.to_string(),
                },
            )
        }
    }
}

/// A target, with as much of the origin as the writer chose to give.
struct ShortMove {
    file: Option<u8>,
    rank: Option<u8>,
    target: Square,
}

impl ShortMove {
    fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix(['L', 'l'])?.to_ascii_lowercase();
        let (origin, target) = text.split_at_checked(text.len().checked_sub(2)?)?;
        let (file, rank) = match *origin.strip_suffix(['x', '-']).unwrap_or(origin).as_bytes() {
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file - b'a'), Some(rank - b'1')),
            _ => return None,
        };
        Some(Self { file, rank, target: target.parse().ok()? })
    }

    fn resolve(&self, game: &Game) -> Result<Move, String> {
        let position = game.position();
        let origins = position.us().into_iter().filter(|origin| {
            self.file.is_none_or(|file| file == origin.file())
                && self.rank.is_none_or(|rank| rank == origin.rank())
        });
        let tries: Vec<_> = origins.map(|origin| position.find_move(origin, self.target)).collect();
        let legal: Vec<Move> = tries.iter().flatten().copied().collect();
        match (&legal[..], &tries[..]) {
            ([only], _) => Ok(*only),
            ([first, second, ..], _) => Err(format!("it could be {first} or {second}")),
            (_, [Err(error)]) => Err(error.to_string()),
            _ => Err(format!("no such piece of {}'s can move to {}", game.turn(), self.target)),
        }
    }
}
