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
        "Black: c1a3\nWhite: h2f2\nBlack: g8g6",
        "1. Black c1a3 White h2f2\n2. B: g8g6",
        "Ann: c1a3\nBo: h2f2\nAnn: g8g6",
        "ply,from,to\n1,c1,a3\n2,h2,f2\n3,g8,g6",
        "black,white,winner,moves\na,b,*,\"['c1a3', 'h2f2', 'g8g6']\"",
        "black,white,winner,moves\na,b,draw,1.c1a3 h2f2 2. g8g6 1/2-1/2",
        "[Site \"CuteGames\"][FEN \"startpos\"]\n1. c1a3 h2f2 2. g8g6 *",
        "(;GM[9];B[0 Start Black];B[1 C1:A3];W[2 Select H2];W[3 H2-F2];B[4 G8-G6])",
        "(;P0[id \"a\"];P1[0 Start P1];P1[1 C1:A3];P0[2 H2-F2];P1[3 G8-G6];P0[time 0:01])",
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
        ("1. b1-b3 h2-f2 Black wins, White resigns", "Black wins by resignation"),
        ("1. b1-b3 h2-f2 White loses on time 1-0", "Black wins by forfeit (timeout)"),
        ("1. b1-b3 h2-f2 Black wins by resignation", "Black wins by resignation"),
        ("1. b1-b3 h2-f2 resigned, Black won", "Black wins by resignation"),
        ("1. b1-b3 h2-f2 Black played well and White resigned", "Black wins by resignation"),
        ("1. b1-b3 h2-f2\nWon by White", "White wins, as the record states"),
        ("1. b1-b3 h2-f2 White lost on time", "Black wins by forfeit (timeout)"),
        ("1. b1-b3 h2-f2\nDraw agreed", "Drawn, as the record states"),
        ("Black: Ann Lee\nWhite: Bo Lee\n1. b1-b3 h2-f2 Bo resigns", "Black wins by resignation"),
        ("[White \"a\"][Termination \"abandoned\"]\n1. b1-b3 1-0", "White wins by forfeit (crash)"),
        (
            "[White \"a\"][Termination \"illegal move\"]\n0-1",
            "Black wins by forfeit (illegal-move)",
        ),
        ("(;PB[a]PW[b]RE[Game won by b];B[b1-b3])", "White wins, as the record states"),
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
        ("b1-b3 h2-f2 White resigns\nb3-b5\n", vec![two, bad]),
        ("Black: b1-b3 1-0\nBlack: c1-c3\nWhite: h2-f2\nBlack: g8-g6\n", vec![Some(1), Some(3)]),
        ("A: b1-b3\nB: c1-c3\n", vec![Some(1), Some(1)]),
        ("Black: b1-b3\nWhite: h2-f2\n\nBlack: c1-c3\nWhite: h2-f2\n", vec![two, two]),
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
        ("1. b1-b3 White resigns 0-1", "here 1-0 means that Black won"),
        ("1. b1-b3 White wins, White resigns", "two different results"),
        ("[Black \"a\"][White \"b\"][Winner \"a\"]\n1. b1-b3 1-0", "the Winner tag"),
        ("Black: b1-b3 Black: h2-f2", "gives this move to Black"),
        ("(;GM[9];MV[b1-b3];MV[h2-f2])", "in the property MV"),
        ("(;B[b1-b3])\n;W[h2-f2])", "line 2, game 2: a move stands outside any game"),
        ("black,white,winner,moves\na,b,a,42", "holds `42`, not moves"),
        ("black,white,winner,moves\nTotal,2,,", "neither moves nor a result"),
        ("Club\nblack,whit,winner\na,b,a\n", "line 2: no game found; no column is named `white`"),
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
    let record = only("(;SZ[4]SU[Custom]AB[b1:c1][b4]AW[a2][d3]PL[W])");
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
    let small = "1LL1/l2l/l2l/1LL1 w";
    for rest in
        ["- - hmvc 1; fmvn 1;", "- - bm b1-b3; id \"2\";", "c1 \"b1b3\";", "- - 0 1 ;D1 12 ;D2 98"]
    {
        assert_eq!(
            book(&format!("{small} {rest}\n").repeat(2), None),
            Ok(vec![(4, 0); 2]),
            "{rest}"
        );
    }
    assert_eq!(book(&format!("{small}; b1-b3;"), None), Ok(vec![(4, 1)]));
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

fn players(record: &Record) -> [&str; 2] {
    Color::ALL.map(|color| record.player(color).unwrap_or("?"))
}

#[test]
fn what_holds_moves_but_no_records_is_named_in_one_error() {
    for (text, what) in [
        ("{\n \"turns\": [\n{\"played\": \"d1-b3\"}, {\"legal\": [\n\"b1-b3\"", "JSON"),
        ("[\n \"b1-b3\",\n \"b1-d3\"\n]", "JSON"),
        ("<!DOCTYPE html>\n<p>\nb1-b3\n</p>", "HTML"),
        ("game;ply;side;from;to;winner\none;1;p1;d1;b3;p1\n", "a row for each ply"),
        ("black,white,winner,ply,move\na,b,a,1,b1-b3\na,b,a,2,h2-f2\n", "a row for each ply"),
    ] {
        let error = RecordReader::new("text", text.as_bytes(), ReadOptions::default()).err();
        assert!(error.unwrap().reason().contains(what), "{text}");
    }
}

#[test]
fn a_game_is_judged_by_the_rules_of_its_origin() {
    let both = "1. La1 L6c6 2. Le2 L7f5 3. Lab2 Lad5 4. Lgxd5 Lc2 5. Lxf5 Lc4 6. Lxc6 Lcxf5 \
                7. Ld4 Lc3 8. Lxc3 Lc5 9. Lbd6 Lcxe2 10. Lc7 Lg4 11. Lxc5";
    let twice = "b1-b3 a2-c2 b3-b1 c2-a2 ".repeat(2);
    let win = "d1-b3 h5-g4 b1-b4 g4xg1 b4-e7 a3xc1 b3-e6 h3xf1 e1-e5";
    let blocked = "[FEN \"3lL/3ll/5/ll3/Ll3 w\"]";
    for (text, verdict) in [
        (format!("[P1 \"a\"]\n{both}"), "Drawn: one move connected both sides"),
        (
            format!("[Site \"https://playstrategy.org/a\"]\n{both}"),
            "Drawn: one move connected both sides",
        ),
        (
            format!("[Rules \"standard\"][P1 \"a\"]\n{both}"),
            "Black wins: one move connected both sides",
        ),
        (format!("[Event \"a\"]\n{both}"), "Black wins: one move connected both sides"),
        (format!("[P1 \"a\"]\n{twice} {win}"), "Black wins by connection"),
        (format!("[P1 \"a\"]\n{twice} 1/2-1/2"), "Drawn by repetition"),
        (format!("{blocked}[P1 \"a\"]"), "Drawn: a side has no legal move"),
        (format!("{blocked}[Variant \"linesofaction\"]"), "White wins: Black has no legal move"),
    ] {
        let record = only(&text);
        assert_eq!(record.verdict().unwrap().to_string(), verdict, "{text}");
        assert_eq!(only(record.to_pgn()).verdict(), record.verdict(), "{text}");
    }
}

#[test]
fn cutegames_seats_its_first_player_as_black_under_any_tag() {
    let rest = "[Result \"1-0\"][FEN \"startpos\"][Adjudicated \"Out of time\"]";
    for names in [
        "[white \"first\"][black \"second\"]",
        "[Black \"first\"][White \"second\"]",
        "[P1 \"first\"][P2 \"second\"]",
        "[X \"first\"][O \"second\"][Winner \"first\"]",
        "[White \"second\"][Black \"first\"][Winner \"first\"]",
    ] {
        let record = only(format!("[Site \"CuteGames\"][Round \"1\"]{names}{rest}\n1. b1b3 1-0"));
        assert_eq!(players(&record), ["first", "second"], "{names}");
        assert_eq!(record.verdict().unwrap().to_string(), "Black wins by forfeit (timeout)");
        assert_eq!(*record.game().rules(), Rules::STANDARD);
    }
}

#[test]
fn pgn_is_written_for_cutechess_and_the_earlier_form_still_reads() {
    let earlier = "[Variant \"Lines of Action\"]\n[Rules \"standard\"]\n[SetUp \"1\"]\n\
                   [FEN \"1LL1/l2l/l2l/1LL1 w - - 0 1\"]\n\n1. b1-b3 *";
    let pgn = only(earlier).to_pgn();
    assert!(pgn.contains("[Variant \"linesofaction\"]\n[Rules \"standard\"]"), "{pgn}");
    assert!(pgn.contains("[FEN \"1pp1/P2P/P2P/1pp1 b - - 0 1\"]"), "{pgn}");
    let theirs = "[Variant \"linesofaction\"]\n1... b1-b3 {book} 2. h2-f2 {book}\ng8-g6 {0.1/3} *";
    assert_eq!(only(theirs).opening_plies(), Some(2));
}

#[test]
fn a_heading_may_name_the_players() {
    for (heading, expected) in [
        ("# 9: 2003 (T-T) (Black) vs. MIA IV (White), game 2", ["(T-T)", "MIA IV"]),
        ("Game 3: Bo (white) against\u{a0}Ann (black)", ["Ann", "Bo"]),
        ("Final\nWhite: Bo\nBlack: Ann", ["Ann", "Bo"]),
        ("Ann vs. Bo", ["?", "?"]),
    ] {
        let records = read(format!("{heading}\n1. b1-b3\n\n1. c1-c3"));
        let names: Vec<_> =
            records.iter().map(|record| players(record.as_ref().unwrap())).collect();
        assert_eq!(names, [expected, ["?", "?"]], "{heading}");
    }
    assert_eq!(players(&only("(;P0[id \"a\"]P1[id \"b\"];P1[1 B1-B3])")), ["b", "a"]);
    assert_eq!(players(&only("(;P0[id \"a\"]P1[id \"b\"];B[1 B1-B3])")), ["a", "b"]);
}

#[test]
fn a_result_that_cannot_be_read_is_not_dropped_in_silence() {
    for text in ["1. b1-b3 h2-f2 White cannot win", "1. b1-b3 Ann wins", "(;RE[1-0];B[b1-b3])"] {
        let record = only(text);
        assert_eq!((record.verdict(), record.warnings().len()), (None, 1), "{text}");
    }
}

#[test]
fn each_sgf_game_is_in_the_encoding_that_it_names() {
    let games = [
        &b"(;PB[\xb8\xd2\xd0\xdd]CA[ISO-8859-5])"[..],
        b"(;CA[windows-1250]PB[\xa3ukasz])",
        b"(;CA[Shift_JIS]PB[\x94\x5c\x8d\x5d]PW[b])",
        "(;CA[ISO-8859-1]PB[René])".as_bytes(),
        b"(;PB[Ren\xe9])",
    ];
    let records: Vec<_> = read(games.join(&b'\r')).into_iter().map(Result::unwrap).collect();
    let names: Vec<_> = records.iter().map(|record| players(record)[0]).collect();
    assert_eq!(names, ["Иван", "Łukasz", "能江", "René", "René"]);
}

#[test]
fn sgf_setup_adds_to_the_layout_and_the_first_move_colours_scrambled_eggs() {
    let start = |text| only(text).game().start().short_fen();
    let added = "1LLLLLL1/l6l/l6l/l3l2l/l2L3l/l6l/l6l/1LLLLLL1 w";
    assert_eq!(start("(;FF[4]GM[9]AB[d4]AW[e5];B[b1-b3])"), added);
    let ours = "1lLlLlL1/L6l/l6L/L6l/l6L/L6l/l6L/1LlLlLl1 w";
    let boardspace = "1LlLlLl1/l6L/L6l/l6L/L6l/l6L/L6l/1lLlLlL1 w";
    for (first_move, fen) in [("b1-b3", ours), ("c1-c3", boardspace)] {
        let record = only(format!("(;SU[Scrambled-eggs];B[{first_move}])"));
        assert_eq!(record.game().start().short_fen(), fen);
        let export = record.to_sgf();
        assert!(export.contains("SU[Custom]") && !export.contains("Scrambled"), "{export}");
    }
}
