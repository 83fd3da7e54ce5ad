//! The words of one line of moves.

use loa_core::Color;

use crate::notation::{is_board, is_move, is_pass, is_square};

/// PGN's game termination marker. Which side is "first" depends on the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Marker {
    First,
    Second,
    Draw,
    Unfinished,
}

impl Marker {
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.trim_end_matches('.').replace(['–', '—', '−', ':'], "-").as_str() {
            "1-0" => Some(Self::First),
            "0-1" => Some(Self::Second),
            "1/2-1/2" | "½-½" | "0.5-0.5" | "1/2" => Some(Self::Draw),
            "*" => Some(Self::Unfinished),
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(u64),
    /// A move, or a misprint of one.
    Move(String),
    /// Whose the next move is, as in `Black: d1-b3`.
    Side(Color),
    Result(Marker),
    Fen(String),
    Word(String),
}

impl Token {
    pub(super) fn is_play(&self) -> bool {
        matches!(self, Self::Move(_) | Self::Fen(_))
    }
}

const MARKS: [char; 8] = ['-', 'x', 'X', ':', '×', '–', '—', '−'];

pub(super) fn tokenize(text: &str) -> Vec<Token> {
    let text = text.replace("0,5", "0.5");
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | '"' | '|');
    let mut words = text.split(is_gap).filter(|word| !word.is_empty()).peekable();
    let mut tokens = Vec::new();
    while let Some(mut word) = words.next() {
        if word.matches('/').count() >= 3 && !word.contains([':', '.']) || is_board(word) {
            let mut fen = vec![without_label(word)];
            fen.extend(words.next());
            let is_counter = |word: &&str| *word == "-" || word.bytes().all(|b| b.is_ascii_digit());
            fen.extend(std::iter::from_fn(|| words.next_if(is_counter)).take(4));
            tokens.push(Token::Fen(fen.join(" ")));
            continue;
        }
        if let Some(score) = Marker::parse(word) {
            tokens.push(Token::Result(score));
            continue;
        }
        if let Some((number, rest)) = split_number(word) {
            tokens.push(Token::Number(number));
            word = rest;
        }
        // What is left of an annotation, or of `...` for a move not shown.
        if word.starts_with('$') || word.chars().all(|c| "!?+#.…".contains(c)) {
            continue;
        }
        match tokens.last_mut() {
            Some(Token::Move(half)) if completes(half, word) => half.push_str(word),
            _ if is_move(word) || is_misprint(word) => tokens.push(Token::Move(word.to_owned())),
            _ => tokens.push(Token::Word(word.to_owned())),
        }
    }
    // The words of a UGI `position` command say nothing that the rest does not.
    if tokens.iter().any(Token::is_play) {
        let fillers = ["position", "startpos", "fen", "fen:", "moves", "moves:"];
        tokens.retain(|t| !matches!(t, Token::Word(w) if fillers.contains(&&*w.to_lowercase())));
    }
    for place in 1..tokens.len() {
        if let [Token::Word(word), Token::Move(_)] = &tokens[place - 1..=place]
            && let Some(side) = color(word.trim_end_matches([':', '.']))
        {
            tokens[place - 1] = Token::Side(side);
        }
    }
    tokens
}

/// The board of `1.8/8/...` or `fen=8/8/...`.
fn without_label(word: &str) -> &str {
    match (word.split_once([':', '=']), split_number(word)) {
        (Some((label, board)), _) if label.eq_ignore_ascii_case("fen") => board,
        (_, Some((_, board))) if board.matches('/').count() >= 3 => board,
        _ => word,
    }
}

/// Whether some text has a FEN's board in it, perhaps with spaces around its slashes.
pub(crate) fn holds_board(text: &str) -> bool {
    let closed_up = Vec::from_iter(text.split('/').map(str::trim)).join("/");
    closed_up.split(|c: char| c.is_whitespace() || ",;|\"'()[]".contains(c)).any(is_board)
}

/// Whether some text has a long move in it, perhaps in quotes or run together with the next.
pub(crate) fn holds_move(text: &str) -> bool {
    let is_gap = |c: char| !(c.is_alphanumeric() || c == '_' || MARKS.contains(&c));
    let is_squares = |part: &str| {
        let squares = part.replace(MARKS, "");
        let is_at = |at| squares.get(at..at + 2).is_some_and(is_square);
        squares.len() >= 4 && (0..squares.len()).step_by(2).all(is_at)
    };
    let words = text.split_whitespace().filter(|word| !word.contains("://"));
    words.flat_map(|word| word.split(is_gap)).any(is_squares)
}

/// Whether a line is a list of moves or a position and nothing else, unlike a title that names one.
pub(crate) fn is_only_play(line: &str) -> bool {
    let tokens = tokenize(line);
    let is_certain = |token: &Token| match token {
        Token::Move(text) => is_move(text) && !is_pass(text),
        Token::Fen(fen) => holds_board(fen),
        _ => false,
    };
    tokens.iter().any(is_certain) && !tokens.iter().any(|token| matches!(token, Token::Word(_)))
}

pub(super) fn color(word: &str) -> Option<Color> {
    match word.to_lowercase().as_str() {
        "black" | "b" => Some(Color::Black),
        "white" | "w" => Some(Color::White),
        _ => None,
    }
}

/// The position of an EPD line. Its operations, such as `bm h4-f2;`, are not moves that were played.
pub(super) fn epd_position(line: &str) -> Option<String> {
    let (first, _) = line.split_once(';')?;
    let Some(Token::Fen(fen)) = tokenize(first).into_iter().next() else { return None };
    let mut words = line
        .split(|c: char| c.is_whitespace() || c == ';')
        .filter(|word| !word.is_empty())
        .skip(fen.split(' ').count());
    let (opcode, operand) = (words.next()?, words.next().unwrap_or_default());
    let is_opcode = match tokenize(opcode)[..] {
        [Token::Word(_)] => !["moves", "moves:"].contains(&opcode) && color(opcode).is_none(),
        // A comment such as `c1 "text"`, or a perft count such as `D1 36`.
        [Token::Move(_)] => {
            is_square(opcode) && operand.starts_with(|c: char| c == '"' || c.is_ascii_digit())
        }
        _ => false,
    };
    is_opcode.then_some(fen)
}

/// Whether a second position stands among the operations of an EPD line, and not in their quotes.
pub(super) fn has_second_position(line: &str) -> bool {
    let unquoted = line.split('"').step_by(2);
    let words = unquoted.flat_map(|text| text.split(|c: char| c.is_whitespace() || c == ';'));
    words.skip_while(|word| word.is_empty()).skip(1).any(is_board)
}

/// `12`, `12.`, `12...`, `12)` or `12.b1-b3`.
fn split_number(word: &str) -> Option<(u64, &str)> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    let (number, after) = word.split_at(digits);
    let rest = after.trim_start_matches(['.', ')', '…', ':']);
    let is_number = word != "0000" && (after.is_empty() || rest.len() < after.len());
    Some((number.parse().ok().filter(|_| is_number)?, rest))
}

/// Whether `word` goes on with a move that spaces split: `a4 d4`, `h4- h6`, `b1 - b3`.
fn completes(half: &str, word: &str) -> bool {
    let target = word.trim_start_matches(MARKS).trim_end_matches(['+', '#', '!', '?']);
    is_square(half.trim_end_matches(MARKS)) && (target.is_empty() || is_square(target))
}

/// Close enough to a move that passing over it as prose would hide a fault.
fn is_misprint(word: &str) -> bool {
    let has_square = |part: &str| part.get(..2).is_some_and(is_square);
    let is_coordinate = |part: &str| matches!(part.as_bytes(), [b'a'..=b'z', b'0'..=b'9']);
    word.chars().count() <= 7
        && (has_square(word)
            || word.contains(MARKS) && word.split(MARKS).any(|p| has_square(p) || is_coordinate(p)))
}
