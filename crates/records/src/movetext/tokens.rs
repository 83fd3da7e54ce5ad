//! The words of one line of moves.

use loa_core::Color;

use crate::notation::{is_move, is_square};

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
        if word.matches('/').count() >= 3 && !word.contains([':', '.']) {
            let mut fen = vec![word];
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
