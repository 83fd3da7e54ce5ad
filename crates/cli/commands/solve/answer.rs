//! A position's answer, as a line for people or for programs.

use std::time::Duration;

use loa_core::{Color, Game, Move};
use loa_files::{counted, grouped};
use loa_solver::{Finding, Row, SettledMoves};
use serde::Serialize;

pub(super) struct Answer<'a> {
    pub(super) game: &'a Game,
    pub(super) row: &'a Row,
    pub(super) moves: Option<&'a SettledMoves>,
    pub(super) time: Duration,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    row: &'a Row,
    seconds: f64,
    #[serde(flatten)]
    moves: Option<JsonMoves>,
}

#[derive(Serialize)]
struct JsonMoves {
    bm: Vec<String>,
    am: Vec<String>,
    unsettled: Vec<String>,
}

impl Answer<'_> {
    pub(super) fn line(&self, as_json: bool, is_numbered: bool) -> String {
        let Self { game, row, moves, time } = *self;
        let seconds = time.as_micros() as f64 / 1e6;
        if as_json {
            let moves = moves.map(|moves| JsonMoves {
                bm: spelt(&moves.best),
                am: spelt(&moves.worse),
                unsettled: spelt(&moves.unsettled),
            });
            return serde_json::to_string(&Json { row, seconds, moves })
                .expect("its keys are text");
        }
        let number = if is_numbered { format!("{}. ", row.position) } else { String::new() };
        let verdict = verdict(game.turn(), row);
        let of_moves = moves.map_or(String::new(), |moves| describe_moves(row.value, moves));
        let nodes = grouped(row.nodes + moves.map_or(0, |moves| moves.nodes));
        format!("{number}{}  {verdict}{of_moves} ({nodes} nodes, {seconds:.2} s)", row.fen)
    }
}

fn spelt(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// Such as `; right: b1-b3 c1-c3; wrong: 14 moves`. A lost or finished game has nothing to choose.
fn describe_moves(value: Finding, moves: &SettledMoves) -> String {
    if value == Finding::Loss || moves.best.is_empty() {
        return String::new();
    }
    let wrong = counted(moves.worse.len() as u64, "move");
    let mut text = format!("; right: {}; wrong: {wrong}", spelt(&moves.best).join(" "));
    if !moves.unsettled.is_empty() {
        text += &format!("; unsettled: {}", spelt(&moves.unsettled).join(" "));
    }
    text
}

/// Such as `win: Black wins by b6-b4, in at most 41 plies`.
pub(crate) fn verdict(turn: Color, row: &Row) -> String {
    let by = row.r#move.as_ref().map_or(String::new(), |mv| format!(" by {mv}"));
    let within = match row.plies {
        Some(0) => ", and the game is over".to_owned(),
        plies => {
            plies.map_or(String::new(), |it| format!(", in at most {}", counted(it.into(), "ply")))
        }
    };
    match row.value {
        Finding::Win => format!("win: {turn} wins{by}{within}"),
        Finding::Loss => format!("loss: {turn} loses{within}"),
        Finding::Draw if by.is_empty() => "draw: the game is over".to_owned(),
        Finding::Draw => format!("draw: {turn} holds{by}, and cannot force a win"),
        Finding::Unknown => format!("unknown: {}", row.reason.as_deref().unwrap_or_default()),
    }
}

/// Such as `10 positions: 6 won, 1 drawn, 2 lost and 1 unknown`.
pub(super) fn tally<'a>(rows: impl Iterator<Item = &'a Row> + Clone) -> String {
    let count = |value| grouped(rows.clone().filter(|row| row.value == value).count() as u64);
    let [won, drawn, lost, unknown] =
        [Finding::Win, Finding::Draw, Finding::Loss, Finding::Unknown].map(count);
    let positions = counted(rows.count() as u64, "position");
    format!("{positions}: {won} won, {drawn} drawn, {lost} lost and {unknown} unknown")
}
