//! What a rating takes from a file, and what it leaves out.

use loa_records::{RatedGames, ReadError, ReadOptions, RecordReader};
use tempfile::NamedTempFile;

/// Each game as `black white winner pair`, and the warnings.
fn rate(text: &str) -> Result<(Vec<String>, Vec<String>), ReadError> {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let (mut games, mut rows) =
        (RatedGames::new(RecordReader::open(file.path(), ReadOptions::default())?), Vec::new());
    while let Some(row) = games.next_row()? {
        let winner = row.winner().map_or("draw".to_owned(), |winner| winner.to_string());
        let pair = row.pair().map_or("-".to_owned(), |pair| pair.to_string());
        rows.push(format!("{} {} {winner} {pair}", row.black(), row.white()));
    }
    Ok((rows, games.warnings()))
}

#[test]
fn rows_without_a_result_or_a_name_are_left_out_and_counted() {
    let text = "black,white,winner\na,b,black\nb,a,*\n,,\nb,a,white\na,b,\na,,black\n";
    let (rows, warnings) = rate(text).unwrap();
    assert_eq!(rows, ["a b Black -", "b a White -"]);
    let expected = [
        "2 rows are left out for lack of a result (line 3; line 6)",
        "1 row is left out for lack of a player's name (line 7)",
    ];
    assert_eq!(warnings, expected);
    let error = rate(&format!("black,white,winner\n{}", "a,b,*\n".repeat(5))).unwrap_err();
    assert!(error.reason().starts_with("no game can be rated: 5 rows"), "{error}");
}

#[test]
fn a_bad_game_stops_no_other_and_the_board_outranks_the_record() {
    let win = "B[d1-b3];W[h5-g4];B[b1-b4];W[g4-g1];B[b4-e7];W[a3-c1];B[b3-e6];W[h3-f1];B[e1-e5]";
    let text = format!("(;PB[a]PW[b]RE[B+];B[b1-b4])\n(;PB[=a]PW[b,c]RE[W+];{win})\n(;RE[0])");
    let (rows, warnings) = rate(&text).unwrap();
    assert_eq!(rows, ["=a b,c Black 0"]);
    let causes =
        ["name (line 3)", "unreadable (line 1: move 1", "line 2: the record's result is `white`"];
    assert_eq!(warnings.len(), causes.len(), "{warnings:?}");
    assert!(warnings.iter().zip(causes).all(|(text, cause)| text.contains(cause)), "{warnings:?}");
}

#[test]
fn a_file_that_names_nobody_rates_the_colours() {
    let (rows, warnings) = rate("1. b1-b3 1-0\n1. c1-c3\n1. b1-b3 1/2-1/2").unwrap();
    assert_eq!(rows, ["Black White Black 0", "Black White draw 1"]);
    assert!(warnings.len() == 2 && warnings[1].contains("Black is rated against White"));
}

#[test]
fn games_pair_up_if_they_swap_colours_on_a_given_opening() {
    let game =
        |black, white, moves| format!("[Black \"{black}\"][White \"{white}\"]\n{moves} 0-1\n");
    let games = [
        game("a", "b", "b1-b3 {book} h2-f2"),
        game("b", "a", "c1-c3 {book}"),
        game("b", "a", "b1-b3 {book} a2-c2"),
        game("a", "b", "b1-b3"),
        game("b", "a", "b1-b3"),
    ];
    let (rows, _) = rate(&games.concat()).unwrap();
    let pairs: Vec<_> = rows.iter().map(|row| &row[row.len() - 1..]).collect();
    assert_eq!(pairs, ["0", "1", "0", "2", "3"]);
}

#[test]
fn a_count_or_a_note_is_not_taken_for_moves() {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, "black,white,winner,moves\na,b,a,42\na,b,a,n/a\na,b,a,1. b1-b3\n")
        .unwrap();
    let mut games =
        RatedGames::new(RecordReader::open(file.path(), ReadOptions::default()).unwrap());
    for moves in [None, None, Some("1. b1-b3")] {
        assert_eq!(games.next_row().unwrap().unwrap().moves(), moves);
    }
}
