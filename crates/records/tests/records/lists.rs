//! Lists and tables of positions, of which no line may be dropped or joined without a word.

use std::fs;

use loa_core::{Position, Rules};
use loa_records::{ReadOptions, RecordReader, read_book};
use tempfile::NamedTempFile;

const FENS: [&str; 3] = [
    "8/8/2LlL1Ll/3ll3/3Ll3/2L1L3/3lLL2/8 w",
    "2L1L3/4L3/2L1L3/3ll1Ll/3L4/8/8/8 w",
    "8/3ll1l1/LLL1L3/2LlLl2/1LL1ll2/L7/8/8 w",
];

fn reader(text: &str) -> Result<RecordReader, loa_records::ReadError> {
    RecordReader::new("text", std::io::Cursor::new(text.to_owned()), ReadOptions::default())
}

/// Each game's last position, or the first error.
fn positions(text: &str) -> Result<Vec<String>, String> {
    let records = reader(text).map_err(|error| error.to_string())?;
    let fens = records.map(|record| Ok(record?.game().position().short_fen()));
    fens.collect::<Result<_, loa_records::ReadError>>().map_err(|error| error.to_string())
}

fn book(text: &str) -> Result<usize, String> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let openings = read_book(file.path(), Position::start(), Rules::STANDARD, None);
    openings.map(|openings| openings.len()).map_err(|error| error.to_string())
}

/// `row` with each `N` and `FEN` filled in, for each of the three positions.
fn list(header: &str, row: &str) -> String {
    let fill = |(number, fen): (u32, &str)| {
        row.replace("FEN", "@").replace('N', &number.to_string()).replace('@', fen)
    };
    header.to_owned() + &String::from_iter((1..).zip(FENS).map(fill))
}

#[test]
fn every_position_of_a_list_or_a_table_is_read() {
    for (header, row) in [
        ("", "N. FEN\n"),
        ("", "N.FEN\n"),
        ("", "N) FEN - - 0 1\n\n"),
        ("", "N\tFEN\n"),
        ("", "N,FEN\n"),
        ("", "fen=FEN\n"),
        ("", "FEN; "),
        ("", "Problem N: FEN\n"),
        ("[Event \"x\"]\n", "FEN\n"),
        ("fen\n", "FEN\n"),
        ("# id, fen\n", "N FEN\n"),
        ("id,fen\n", "N,FEN\n"),
        ("fen,note\n", "FEN,\"a, b1-b3\nor so\"\n"),
        ("My positions\n\nName;FEN;Best\n", "pN;FEN;b1-b3\n;;\n"),
        ("| id | fen |\n|---|---|\n", "| N | FEN |\n"),
        ("game,ply,move,fen\n", "1,N,b1-b3,FEN\n"),
        ("position,fen,played,rules,value,move,plies\n", "N,FEN,0,standard,win,e7-d7,3\n"),
    ] {
        let text = list(header, row);
        assert_eq!(positions(&text), Ok(FENS.map(str::to_owned).to_vec()), "{text}");
        assert_eq!(book(&text), Ok(3), "{text}");
    }
}

#[test]
fn a_table_may_give_moves_and_rules() {
    let text = "fen,moves,rules\n1LL1/l2l/l2l/1LL1 w,c1-a1 a2-c2,tournament\n,b1-b3,\n";
    let games = Vec::from_iter(reader(text).unwrap().map(|record| record.unwrap().game().clone()));
    let found = games.iter().map(|game| (game.start().size(), game.moves().len(), *game.rules()));
    assert_eq!(Vec::from_iter(found), [(4, 2, Rules::TOURNAMENT), (8, 1, Rules::STANDARD)]);
    assert_eq!(book("id,moves\n1,b1-b3 h2-f2\n2,g8-g6 a2-c2\n"), Ok(2));
}

#[test]
fn a_line_that_cannot_be_read_is_refused_and_not_taken_for_a_heading() {
    let [first, fen, last] = FENS;
    for line in [
        fen.replace('1', "."),
        fen.replace('/', "\\"),
        fen.replace('/', " / "),
        fen.replace('1', ".").replace('L', "b").replace('l', "w"),
        "2L1L3/4L3/2L1L3".to_owned(),
        format!("board:{fen}"),
        format!("Problem 2 ({fen})"),
        format!("2;hard;{fen}"),
        format!("{fen} - - bm e7-d7; {fen} - - bm e7-d7;"),
        "['b1b3', 'h2f2']".to_owned(),
        "b1-b3h2-f2".to_owned(),
        "2;quiet;b1-b3 h2-f2".to_owned(),
    ] {
        let text = format!("{first}\n{line}\n{last}\n");
        assert!(positions(&text).is_err_and(|error| error.contains("line 2")), "{text}");
        assert!(book(&text).is_err_and(|error| error.contains("line 2")), "{text}");
    }
    for heading in [
        "From ../../results/run.1/games.csv, 2024/01/31",
        "See https://example.org/1/2/b1b3/no",
        "Commit e4f2a1b9, game_b1b3.txt",
        "An opening (b1-b3); it starts b1-b3",
        &format!("# {fen}"),
    ] {
        assert_eq!(positions(&format!("{heading}\n{fen}")), Ok(vec![fen.to_owned()]), "{heading}");
    }
}

#[test]
fn play_that_another_format_would_pass_over_is_refused() {
    let [first, second, _] = FENS;
    for (text, message) in [
        ("(;B[b1-b3])\n1. b1-b3 h2-f2".to_owned(), "line 2, game 2: this line is not SGF"),
        (format!("{first}\n(;B[b1-b3])"), "line 1, game 1: this line is not SGF"),
        ("b1-b3 h2-f2\nblack,white,winner,moves\na,b,a,b1-b3".to_owned(), "line 1: a game stands"),
        (format!("fen,note\n{first},\"a\n{second},b\n"), "line 2, game 1: a quote that opens"),
        (format!("fen,note\n{first},a,{second}\n"), "the row has 3 cells"),
        (format!("fen,note\n{first},a\n,{second}\n"), "line 3, game 2: the row has neither"),
        ("id,fen,note\n\n".to_owned(), "no game found below the header"),
        (format!("fen,fen\n{first},{second}\n"), "two columns are named `fen`"),
    ] {
        let error = positions(&text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert_eq!(positions("Dear Ann\n(;B[b1-b3])\n--\nBo likes b1-b3\n").unwrap().len(), 1);
}

#[test]
fn a_numbered_list_of_move_lists_is_not_taken_for_one_game() {
    let long = "1. b1-b3 h2-f2 c1-c3 h7-f7\n2. g8-g6 a2-c2 f8-f6 a7-c7\n";
    assert!(positions(long).unwrap_err().contains("line 2, game 1: the game above has not come"));

    // This is also an ordinary score sheet, so only a book of nothing else is in doubt.
    let short = "1. b1-b3 h2-f2\n2. g8-g6 a2-c2\n";
    assert!(
        book(short).unwrap_err().contains("lines 1 to 2 may be one opening or a numbered list")
    );
    assert_eq!(book(&short.repeat(2)), Ok(2));
    for (text, joined) in [
        (short, Some((1, 2))),
        ("Title\nb1-b3\nh2-f2\ng8-g6\n", Some((2, 4))),
        ("1. b1-b3 h2-f2\n2. b3-b5\n", None),
        ("1. b1-b3\n2. h2-f2\n3. g8-g6\n", None),
        ("b1-b3 h2-f2\n", None),
    ] {
        let record = reader(text).unwrap().next().unwrap().unwrap();
        assert_eq!(record.joined_lines(), joined, "{text}");
    }
}

#[test]
fn a_book_whose_last_row_is_cut_short_is_refused() {
    let header = "game,pair,black,white,winner,termination,plies,opening_plies,seed,moves";
    let text = format!("{header}\n0,0,a,b,draw,,1,1,0,b1-b3\n1,0,b,a,dr");
    assert!(book(&text).unwrap_err().contains("line 3: the last row is cut short"));
}
