//! games.csv as we write it, and as people save it.

use std::fs;

use loa_core::{Color, Game, Position, Rules};
use loa_records::{GAMES_HEADER, GamesReader, NewRow, ReadError, Termination, Verdict};
use tempfile::NamedTempFile;

type Row = (String, String, Option<Color>);

fn read(bytes: impl AsRef<[u8]>) -> Result<(Vec<Row>, GamesReader), ReadError> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let mut reader = GamesReader::open(file.path())?;
    let mut rows = Vec::new();
    while let Some(row) = reader.next_row()? {
        rows.push((row.black().to_owned(), row.white().to_owned(), row.winner()));
    }
    Ok((rows, reader))
}

fn own_file(black: &str, white: &str, games: u64) -> Vec<u8> {
    let rules: Rules = "standard:blocked=draw,max_plies=200".parse().unwrap();
    let mut game = Game::new(Position::standard(6).unwrap(), rules);
    for text in ["b1b3", "a3c1"] {
        game.play(game.parse_move(text).unwrap()).unwrap();
    }
    let verdict = Verdict::new(Some(Color::White), Termination::IllegalMove);
    let mut bytes = GAMES_HEADER.as_bytes().to_vec();
    for index in 0..games {
        NewRow::new(index, black, white, &game, verdict)
            .opening_plies(1)
            .seed(7)
            .write_to(&mut bytes);
    }
    bytes
}

#[test]
fn a_row_has_the_documented_form() {
    let text = String::from_utf8(own_file("=a", "b,c", 4)).unwrap();
    let expected = "3,1,'=a,\"b,c\",white,illegal-move,2,1,7,b1-b3 a3xc1,\
        \"standard:blocked=draw,max_plies=200\",1LLLL1/l4l/l4l/l4l/l4l/1LLLL1 w - - 0 1";
    assert_eq!(text.lines().last(), Some(expected));
}

#[test]
fn names_read_back_exactly() {
    for name in ["=cmd()", "'=1", "\"a\"", "a;b", "围棋", "-", "two\nlines", "black", " a"] {
        let (rows, _) = read(own_file(name, "white", 1)).unwrap();
        assert_eq!(rows, [(name.to_owned(), "white".to_owned(), Some(Color::White))]);
    }
}

#[test]
fn a_file_cut_anywhere_gives_its_whole_rows() {
    let bytes = own_file("Zoë", "b,c", 3);
    let second_row = own_file("Zoë", "b,c", 1).len();
    for cut in second_row..=bytes.len() {
        let kept = &bytes[..cut];
        let whole = kept.iter().rposition(|&byte| byte == b'\n').unwrap() + 1;
        let lines = kept.iter().filter(|&&byte| byte == b'\n').count();
        let (rows, reader) = read(kept).unwrap();
        match reader.torn_line() {
            Some(line) => assert_eq!((rows.len(), line as usize), (lines - 1, lines + 1)),
            None if cut == whole => assert_eq!(rows.len(), lines - 1),
            // Only the end of the FEN, which adds nothing, may be missing.
            None => assert!(
                rows.len() == lines && bytes[cut..].iter().take(13).any(|&b| b == b'\n'),
                "{cut}"
            ),
        }
    }
}

#[test]
fn other_peoples_files_give_the_same_games() {
    let expected = [
        ("Ann".to_owned(), "Bo".to_owned(), Some(Color::Black)),
        ("Bo".to_owned(), "Ann".to_owned(), None),
    ];
    for text in [
        "black,white,winner\nAnn,Bo,black\nBo,Ann,draw",
        "\u{feff}Club night; results\r\n\r\nWinner;Note;WHITE;Black\r\nAnn;x,y;Bo;Ann\r\n;;;\r\n½-½;;Ann;Bo\r\n",
        " black \t white\twinner \n\n Ann \t Bo\t BLACK \n  \nblack\twhite\twinner\nBo\tAnn\tDraw\n",
        "note,black,white,winner\n\"one, two,\nthree\",Ann,Bo,Ann\n5\" disk,Bo,Ann,draw\n",
        "```csv\nblack,white,winner\nAnn,Bo,black\nBo,Ann,draw\n```\n",
        "black, white, result\r\"Ann\", \"Bo\", B\rBo, Ann, tie\r",
    ] {
        let (rows, reader) = read(text).unwrap();
        assert_eq!(rows, expected, "{text}");
        assert_eq!(reader.torn_line(), None);
    }
}

#[test]
fn faults_name_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("Title\nblack,white,winner\n\na,b,1-0\n", 4, "ambiguous"),
        ("black,white,winner\na,b,black\na,b,blak", 3, "`blak`"),
        ("black,white,winner\na,a,a\n", 2, "both sides"),
        ("black,white,winner\na,b\n", 2, "is empty"),
        ("black,white,winner\na,White,White\nWhite,a,White\n", 3, "a player's name"),
        ("black,white,winner\nDraw,a,draw\n", 2, "a player's name"),
        ("black,white,winner\nA,B,B\nA,B,A\nA,B,W\n", 4, "name on line 2"),
        ("a,b,black\nblack,white,winner\nc,d,white\n", 1, "above the header"),
        ("black,white,winner,note\na,b,a,x\nb,a,a,\"best\na,b,b,y\n", 3, "quote"),
        ("black,white,winner,note\na,b,a,\"6 inch\nb,a,a,5\" z\na,b,b,y\n", 2, "quote"),
        ("black,white,winner,note\na,b,a,\"6\nb,a,a,5\"\na,b,b,y\n", 2, "quote"),
        ("black,white,winner\n\"a,b,black\nb,a,white", 2, "quote"),
        ("black;white;winner;note\na;b;;\"off\nb;a;a;x\n", 2, "quote"),
        ("black,white,winner\na,b,c,white\n", 2, "4 cells"),
        ("x\nblack,whit,winner\na,b,draw\n", 2, "no column is named `white`"),
        ("black,white,winner,Black\n", 1, "two columns"),
        (&format!("{GAMES_HEADER}0,n/a,a,b,draw,,,,,,,\n"), 2, "column `pair`"),
    ] {
        let error = read(text).err().unwrap();
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.reason().contains(cause), "{error}");
    }
}

#[test]
fn numbers_may_be_spelt_as_spreadsheets_save_them() {
    let file = NamedTempFile::new().unwrap();
    for number in ["1200", "1200.0", "1200,00", "1,200", "1.200", "1 200", "1.2E+03"] {
        fs::write(&file, format!("game;seed;black;white;winner\n{number};1.2E+19;a;b;a")).unwrap();
        let mut reader = GamesReader::open(file.path()).unwrap();
        let row = reader.next_row().unwrap().unwrap();
        assert_eq!((row.game(), row.seed()), (Some(1200), None), "{number}");
    }
}
