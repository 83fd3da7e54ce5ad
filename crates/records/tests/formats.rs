//! The spellings and quirks of each format.

use std::fs;

use loa_core::{Color, Position, Rules};
use loa_records::{ReadError, ReadOptions, Record, RecordReader, read_book};
use tempfile::NamedTempFile;

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<Record, ReadError>> {
    RecordReader::open(file(bytes).path(), ReadOptions::default()).unwrap().collect()
}

fn only(bytes: impl AsRef<[u8]>) -> Record {
    let [record] = read(bytes).try_into().unwrap();
    record.unwrap()
}

/// Each game's length, or `None` for a bad one.
fn lengths(text: &str) -> Vec<Option<usize>> {
    read(text).into_iter().map(|record| Some(record.ok()?.game().moves().len())).collect()
}

#[test]
fn one_game_in_many_spellings() {
    for text in [
        "c1xa3 h2-f2 g8-g6",
        "1. c1×a3 h2- f2 2. g8 - g6 *",
        "My game (annotated\n\n1.C1:A3!? H2-F2\n\n2.G8-G6 # a quiet move\n",
        "1) c1a3, h2f2; 2) g8g6",
        "c1 a3\nh2 f2\ng8 g6\n",
        "c1a3\nh2f2 g8g6\n",
        "1. c1a3\n1... h2f2\n2. g8g6",
        "position startpos moves c1a3 h2f2 g8g6",
        "Game 1: c1a3 h2f2 g8g6",
        "[P1 \"a\"]\n\n1. Lxa3 L2f2 2. Lg8g6 *",
        "[Event \"x\"]\n% skip\n1. c1xa3 {a (long\ncomment} $1 (1. b1-b3 (1. b1-d3) {)}) 1... h2-f2 ; b1-b3\n2. g8-g6",
        "[FEN \"1pppppp1/P6P/P6P/P6P/P6P/P6P/P6P/1pppppp1 b - - 0 1\"]\n1. c1xa3 h2-f2 2. g8-g6",
        "(;GM[9];B[c1:a3++];W[H2-F2   ];B[ g8 g6])",
        "From: Ann (club)\n\n(\n; GaMe [9] SiZe [8] SetUp [Standard] C[a \\] ;B[b1-b3\\])]\n;Black [c1-a3];W[h2-f2];B[g8-g6])",
        "(;RU[house];B[c1-a3](;W[h2-f2](;B[g8-g6])(;B[b8-b6];W[h3-f1]))(;W[h3-f1]))",
    ] {
        assert_eq!(only(text).numbered_moves(), "1. c1xa3 h2-f2 2. g8-g6", "{text}");
    }
}

#[test]
fn each_format_has_its_own_meaning_of_a_result() {
    for (text, verdict) in [
        ("1. b1-b3 h2-f2 1-0", "Black wins, as the record states"),
        ("1. b1-b3 h2-f2 Ann resigns 0-1", "White wins, as the record states"),
        ("1. b1-b3 h2-f2 2. resigns", "White wins by resignation"),
        ("1. b1-b3 h2-f2\nWhite resigns.", "Black wins by resignation"),
        ("1. b1-b3 h2-f2 drawn by agreement 0.5-0.5", "Drawn, as the record states"),
        ("[P1 \"a\"]\n[Result \"1-0\"]\n1. Lbb3", "Black wins, as the record states"),
        ("[White \"a\"]\n1. b1-b3 1-0", "White wins, as the record states"),
        (
            "[White \"a\"][Termination \"time forfeit\"]\n1. b1-b3 0-1",
            "Black wins by forfeit (timeout)",
        ),
        ("(;B[b1-b3];W[Resign])", "Black wins by resignation"),
        ("(;B[Forfeit])", "White wins, as the record states"),
        ("(;RE[W+Time];B[b1-b3])", "White wins by forfeit (timeout)"),
    ] {
        assert_eq!(only(text).verdict().unwrap().to_string(), verdict, "{text}");
    }
}

#[test]
fn games_are_told_apart() {
    let (bad, two) = (None, Some(2));
    for (text, expected) in [
        ("b1-b3 h2-f2\ng8-g6 a2-c2\n", vec![two, two]),
        ("b1-b3 h2-f2\ng8-g6 a2-c2\nb3-b5 a7-c7\n", vec![Some(6)]),
        ("b1-b3\nc1-c3\n", vec![Some(1), Some(1)]),
        ("1. b1-b3 h2-f2\n1. b1-b3 h2-f2 1-0 1. c1-c3", vec![two, two, Some(1)]),
        ("b1-b3 h2-f2\nb1-b4 h2-f2\nb1-b3 h2-f2\n", vec![two, bad, two]),
        ("1. b1-b4 h2-f2\n2. g8-g6\n\n1. b1-b3 h2-f2", vec![bad, two]),
        ("[Event \"a\"]\n1. b1-b3 {open\n[Event \"b\"]\n1. b1-b3 h2-f2", vec![bad, two]),
        ("(;B[b1-b4];W[h2-f2]) (see also) (;B[b1-b3];W[h2-f2])(;B[b1-b3]", vec![bad, two, bad]),
        ("black,white,winner,moves\na,b,1-0,b1b3\na,b,draw,b1b3 h2f2\n", vec![bad, two]),
    ] {
        assert_eq!(lengths(text), expected, "{text}");
    }
}

#[test]
fn a_fault_names_its_place_and_cause() {
    for (text, message) in [
        ("1. b1-b3 1-0\n1. b1-b3 h2-f2\n2. g8-6", "line 3, game 2: move 2 (Black), `g8-6`"),
        ("b1-b3 oops", "move 1 (White), `oops`"),
        ("(;B[b1-b3]\n;W[h2-e2])", "line 2, game 1: move 1 (White), `h2-e2`: the line holds 2"),
        ("(;B[b1-b3];B[h2-f2])", "gives this move to Black"),
        ("(;GM[1];B[dd])", "another game"),
        ("(;SU[Parachute])", "`Parachute`"),
        ("(;B[b1-b3];AE[b3])", "after the first move"),
        ("[P1 \"a\"]\n1. Lb3", "it could be"),
        ("[Result \"1-0\"]\n1. b1-b3 0-1", "differs from the Result tag"),
        ("Dear diary\n", "no game found"),
        (&"(\n".repeat(20_000), "line 1: 10000 lines from here hold no move"),
        (&"(;".repeat(100_000), "nest more than"),
        (&format!("1. b1-b3 {}", "(".repeat(100_000)), "nest more than"),
    ] {
        let error = read(text).into_iter().find_map(Result::err).unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn sgf_gives_players_and_positions() {
    let record = only(b"(;PB[Ren\xe9]PW[a\\]b]SU[Scrambled];PB[time 0:27])");
    assert_eq!(Color::ALL.map(|color| record.player(color)), [Some("René"), Some("a]b")]);
    assert_eq!(*record.game().start(), Position::scrambled_eggs());
    let record = only("(;SZ[4]AB[b1:c1][b4]AW[a2][d3]PL[W])");
    assert_eq!(record.game().start().short_fen(), "1L2/3l/l3/1LL1 b");
}

#[test]
fn a_pass_may_be_spelt_out_or_left_out() {
    for moves in ["pass a2-a4", "0000 a2a4", "1. -- a2-a4", "1. a2-a4"] {
        let record = only(format!("3lL/3ll/5/ll3/Ll3 w - - 0 1\n{moves}"));
        assert_eq!(record.numbered_moves(), "1. pass a2-a4", "{moves}");
    }
}

#[test]
fn a_book_has_an_opening_a_line_or_whole_games_to_cut() {
    let book = |text: &str, plies| {
        let games = read_book(file(text).path(), Position::start(), Rules::OPENSPIEL, plies)?;
        assert!(games.iter().all(|game| *game.rules() == Rules::OPENSPIEL));
        let sizes = games.iter().map(|game| (game.start().size(), game.moves().len()));
        Ok::<_, ReadError>(sizes.collect::<Vec<_>>())
    };
    let mixed = "# Mine\nb1-b3 h2-f2\n1LL1/l2l/l2l/1LL1 w\nc1-c3\n1LL1/l2l/l2l/1LL1 w moves b1b3\n";
    assert_eq!(book(mixed, None), Ok(vec![(8, 2), (4, 0), (8, 1), (4, 1)]));
    assert_eq!(book("b1-b3 h2-f2\nb3-b5\n", None).unwrap_err().line(), Some(2));
    let won = "d1-b3 h5-g4 b1-b4 g4xg1 b4-e7 a3xc1 b3-e6 h3xf1 e1-e5";
    assert!(book(won, None).unwrap_err().reason().contains("must be unfinished"));
    assert_eq!(book(won, Some(4)), Ok(vec![(8, 4)]));
}

#[test]
fn the_default_start_yields_to_a_records_own() {
    let eggs = Position::scrambled_eggs();
    for (text, start) in [
        ("b1-b3", eggs),
        ("(;B[b1-b3])", eggs),
        ("(;SU[Standard];B[b1-b3])", Position::start()),
        ("black,white,winner,moves\na,b,a,b1-b3", eggs),
        ("black,white,winner,moves,fen\na,b,a,b1-b3,", Position::start()),
    ] {
        let options = ReadOptions::default().with_start(eggs);
        let record = RecordReader::new("text", text.as_bytes(), options).unwrap().next();
        assert_eq!(*record.unwrap().unwrap().game().start(), start, "{text}");
    }
}
