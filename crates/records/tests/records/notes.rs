//! The notes on a run's moves, from moves.csv and from its positions.

use std::{fs, time::Duration};

use loa_core::Game;
use loa_records::{
    MOVES, MOVES_HEADER, MoveNote, MoveNotes, POSITIONS, PositionWriter, part_file, position_rows,
    replay_moves,
};

fn game() -> Game {
    replay_moves(Game::default(), "b1-b3 h5-f5 c1-c3", None).unwrap()
}

fn notes() -> Vec<MoveNote> {
    let time = Some(Duration::from_nanos(1_000_000_007));
    let first =
        MoveNote { ply: 1, score: Some(0.1), points: Some(-35), time, ..Default::default() };
    let (win_in, depth, nodes) = (Some(3), Some(4), Some(500));
    vec![first, MoveNote { ply: 2, score: Some(1.0), win_in, depth, nodes, ..Default::default() }]
}

fn text() -> String {
    let mut text = MOVES_HEADER.as_bytes().to_vec();
    for number in [2, 10] {
        notes().iter().for_each(|note| note.write_to(&mut text, number, &game()));
    }
    String::from_utf8(text).unwrap()
}

fn read(text: &str, number: u64) -> Result<Vec<MoveNote>, String> {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join(MOVES), text).unwrap();
    let read =
        || MoveNotes::beside(&dir.path().join("games.csv"))?.unwrap().of_game(number, &game());
    read().map_err(|error| error.to_string())
}

#[test]
fn rows_read_back_however_they_were_saved() {
    let text = text();
    assert!(text.contains("\n2,1,white,h5-f5,0.1,-35,,,,,1.000000007\n"), "{text}");
    assert_eq!(read(&text, 5).unwrap(), []);
    let forms = [
        text.clone(),
        text.clone() + "1",
        format!(
            "\u{feff}My run\n\n{}",
            text.replace(',', ";").replace('\n', "\r\n").to_uppercase()
        ),
        text.replace(",500,", ",500.0,NA"),
    ];
    for form in forms {
        assert_eq!(read(&form, 10).unwrap(), notes(), "{form}");
    }
}

#[test]
fn a_row_that_cannot_be_right_is_named() {
    for (old, new, expected) in [
        ("10,2,black,c1-c3", "10,2,black,d1-d3", "line 5, game 10: `d1-d3` at ply 2 does not fit"),
        ("10,2,", "10,9,", "at ply 9 does not fit"),
        ("10,2,", "1,2,", "line 5: game 1 follows game 10"),
        ("0.1", "10", "`score` is 10"),
        ("500", "many", "`nodes` is `many`"),
        ("\n10,1", "\n7\n10,1", "line 4: this row is cut short"),
        ("game,", "", "no header"),
    ] {
        let error = read(&text().replace(old, new), 10).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn positions_give_scores_and_visits_and_must_fit_their_game() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join(POSITIONS)).unwrap();
    let visits = vec![(game().moves()[2], 7)];
    let note = MoveNote { ply: 2, score: Some(0.25), visits, ..Default::default() };
    for (part, numbers) in (0..).zip([0..2, 0..0, 2..4, 6..8]) {
        let mut file = PositionWriter::create(&part_file(dir.path(), part)).unwrap();
        let rows = numbers.flat_map(|n| position_rows(n, &game(), None, 2, vec![note.clone()]));
        rows.for_each(|row| file.push(&row).unwrap());
        file.save().unwrap();
    }
    let mut reader = MoveNotes::beside(&dir.path().join("games.csv")).unwrap().unwrap();
    for (number, count) in [(1, 1), (3, 1), (4, 0), (6, 1)] {
        assert_eq!(reader.of_game(number, &game()).unwrap(), vec![note.clone(); count]);
    }
    assert!(reader.of_game(7, &Game::default()).unwrap_err().reason().contains("does not fit"));
    assert!(reader.of_game(0, &game()).unwrap_err().reason().contains("out of order"));
}
