//! Known counts and endings, and the words of each refusal.

use loa_core::{Color, Ending, Game, Move, Position, Rules, perft, perft_divide};

const BLOCKED: &str = "6lL/6ll/8/8/8/8/ll6/Ll6 w";
const SHUFFLE: &str = "b1-b3 a2-c2 b3-b1 c2-a2";

fn layout(text: &str) -> Position {
    Position::from_layout(text).unwrap()
}

#[test]
fn perft_counts() {
    let cases: [(&str, &str, &[u64]); 6] = [
        (
            "standard",
            "1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w",
            &[36, 1244, 44952, 1563208, 55963132, 1938494632],
        ),
        (
            "scrambled-eggs",
            "1lLlLlL1/L6l/l6L/L6l/l6L/L6l/l6L/1LlLlLl1 w",
            &[32, 992, 32000, 1002260],
        ),
        ("6x6", "1LLLL1/l4l/l4l/l4l/l4l/1LLLL1 w", &[24, 524, 11440, 234560]),
        ("5x5", "1LLL1/l3l/l3l/l3l/1LLL1 w", &[18, 280, 4164, 56108]),
        ("4x4", "1LL1/l2l/l2l/1LL1 w", &[12, 120, 1012, 7460, 54700]),
        (BLOCKED, BLOCKED, &[1, 22, 22]),
    ];
    for (name, fen, counts) in cases {
        let position = layout(name);
        assert_eq!(position.short_fen(), fen);
        for (depth, &count) in (1..).zip(counts) {
            assert_eq!(perft(&position, &Rules::STANDARD, depth), count, "{name} to depth {depth}");
        }
        let divided = perft_divide(&position, &Rules::STANDARD, 3);
        assert_eq!(divided.iter().map(|entry| entry.1).sum::<u64>(), counts[2]);
    }
    assert_eq!(perft(&layout(BLOCKED), &Rules::OPENSPIEL, 1), 0);
}

fn verdict(fen: &str, moves: &str, rules: Rules) -> String {
    let Ok(start) = Position::from_layout(fen) else { return "refused".into() };
    let mut game = Game::new(start, rules);
    for text in moves.split_whitespace() {
        if game.outcome().is_some_and(|outcome| outcome.winner().is_none()) {
            return format!("drawn at ply {}", game.moves().len());
        }
        let Ok(mv) = game.parse_move(text) else { return "illegal".into() };
        game.play(mv).unwrap();
    }
    match game.outcome().map(|outcome| outcome.winner()) {
        Some(Some(winner)) => winner.to_string().to_lowercase(),
        Some(None) => "draw".into(),
        None if *game.legal_moves() == [Move::PASS] => "must pass".into(),
        None => "goes on".into(),
    }
}

#[test]
fn endings_under_each_preset() {
    let shortest = "d1-b3 h5-g4 b1-b4 g4xg1 b4-e7 a3xc1 b3-e6 h3xf1 e1-e5";
    let twice = format!("{SHUFFLE} {SHUFFLE}");
    let cases = [
        ("standard", shortest, ["black"; 3]),
        ("8/8/2L5/2L3ll/1Ll5/3L4/8/1l6 b", "b1xd3", ["black"; 3]),
        ("8/5L2/8/5l2/8/8/2l3L1/8 b", "f5xf7", ["black"; 3]),
        ("8/8/8/1l5L/6lL/8/6L1/8 w", "g2xg4", ["black", "draw", "black"]),
        (BLOCKED, "", ["must pass", "must pass", "white"]),
        ("standard", "b8-d6 a6-c4 d6-b6 c4-a6 b6-b8", ["goes on", "goes on", "draw"]),
        ("standard", SHUFFLE, ["goes on", "goes on", "draw"]),
        ("standard", &twice, ["draw", "draw", "drawn at ply 4"]),
        ("standard", "e1-c3 a3-d3", ["illegal"; 3]),
        ("8/8/8/3L4/8/l6l/8/7L w", "h1-a2", ["illegal"; 3]),
        ("8/8/8/8/8/8/8/8 w", "", ["refused"; 3]),
    ];
    for (fen, moves, expected) in cases {
        let presets = [Rules::STANDARD, Rules::TOURNAMENT, Rules::OPENSPIEL];
        assert_eq!(presets.map(|rules| verdict(fen, moves, rules)), expected, "{fen} {moves}");
    }
    let with = |text: &str| format!("standard:{text}").parse().unwrap();
    assert_eq!(verdict(BLOCKED, "", with("blocked=draw")), "draw");
    assert_eq!(verdict("standard", &twice, with("repetition=off")), "goes on");
    assert_eq!(verdict("standard", shortest, with("max_plies=9")), "black");
    assert_eq!(verdict("standard", shortest, with("max_plies=8")), "drawn at ply 8");
}

#[test]
fn an_illegal_move_says_why() {
    let mut game = Game::default();
    game.play(game.parse_move("e1-c3").unwrap()).unwrap();
    for (text, reason) in [
        ("a3-b3", "the line holds 3 pieces, so the piece must move 3 squares, not 1"),
        ("a3-d3", "it would pass over an enemy on c3"),
        ("c3-c6", "the piece on c3 is Black's"),
        ("d4-d6", "there is no piece on d4"),
        ("a3-b5", "a3 and b5 are not on one rank, file or diagonal"),
        ("a3-a3", "the piece must leave a3"),
        ("pass", "a side may pass only when it has no move"),
        ("f8-6", "\"f8-6\" is not a move such as b1-b3, c1xa3 or pass"),
        ("é×é", "\"é×é\" is not a move such as b1-b3, c1xa3 or pass"),
    ] {
        assert_eq!(game.parse_move(text).unwrap_err().to_string(), reason);
    }
    let refusal = |fen, text| layout(fen).parse_move(text).unwrap_err().to_string();
    assert_eq!(refusal("4x4", "c1-e1"), "e1 is off the board");
    assert_eq!(refusal("l2l/4/4/L1L1 w", "a1-c1"), "it would land on its own side's piece on c1");
}

#[test]
fn a_move_from_another_position_is_refused() {
    let capture = Position::start().parse_move("c1xa3").unwrap();
    let elsewhere = layout("l6l/8/8/8/8/8/1L6/2L4L w");
    assert!(elsewhere.play(capture).unwrap_err().to_string().contains("here it would be c1-a3"));
}

#[test]
fn moves_read_in_every_spelling() {
    for text in ["c1a3", "C1-A3", "c1xa3", "c1 a3", " C1:A3  ", "c1×a3", "c1 - a3"] {
        let mv = Position::start().parse_move(text).unwrap();
        assert_eq!((mv.to_string(), mv.ugi()), ("c1xa3".into(), "c1a3".into()));
    }
    assert_eq!(layout(BLOCKED).parse_move("0000"), Ok(Move::PASS));
}

#[test]
fn fens_read_in_both_dialects_and_bad_ones_say_why() {
    assert_eq!(layout("1pppppp1/P6P/P6P/P6P/P6P/P6P/P6P/1pppppp1 b - - 0 1"), Position::start());
    assert_eq!(Game::default().fen(), "1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w - - 0 1");
    for (text, reason) in [
        ("1LL1/l2l/l2l/1LL1", "second field"),
        ("1LL1/l3l/l2l/1LL1 w", "rank 3 of the FEN has 5 squares, not 4"),
        ("1LL1/l2l/l2l/99999999L w", "rank 1"),
        ("1LL1/l2l/l2k/1LL1 w", "'k'"),
        ("1LL1/4/4/1LL1 w", "White has no pieces"),
        ("1L1/l1l/1L1 w", "not 3"),
        ("1LL1/l2l/l2l/1LL1 w b1b3", "unexpected"),
        ("9x9", "not 9"),
        ("scrambled", "did you mean \"scrambled-eggs\""),
    ] {
        let error = Position::from_layout(text).unwrap_err().to_string();
        assert!(error.contains(reason), "{text}: {error}");
    }
}

#[test]
fn rules_read_back_and_suggest() {
    for text in ["tournament", "standard:blocked=draw,repetition=off,max_plies=20"] {
        assert_eq!(text.parse::<Rules>().unwrap().to_string(), text);
    }
    assert_eq!("standard:double_connection=draw".parse(), Ok(Rules::TOURNAMENT));
    for (text, hint) in [
        ("standrad", "\"standard\""),
        ("standard:blokced=pass", "\"blocked\""),
        ("standard:max_plies=0", "from 1"),
    ] {
        assert!(text.parse::<Rules>().unwrap_err().to_string().contains(hint));
    }
}

#[test]
fn a_connected_start_is_already_over() {
    let mut game = Game::new(layout("LL2/4/4/l2l b"), Rules::STANDARD);
    let outcome = game.outcome().unwrap();
    assert_eq!((outcome.winner(), outcome.ending()), (Some(Color::Black), Ending::Connection));
    assert!(game.legal_moves().is_empty());
    assert!(game.play(Move::PASS).unwrap_err().to_string().contains("Black wins"));
}
