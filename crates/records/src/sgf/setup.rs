//! The position before the first move.

use loa_core::{Bitboard, Color, Position, Square};
use loa_files::excerpt;

use super::{
    moves::Action,
    syntax::{Property, first},
};
use crate::builder::named_layout;

/// `AB`, `AW` and `AE` change the layout that `SU` names, which is empty only for `Custom`.
pub(super) fn start(
    properties: &[Property],
    first_move: Option<&Action<'_>>,
    default: Position,
) -> Result<Position, (u64, String)> {
    let mut base = default;
    if let Some(size) = first(properties, "SZ") {
        let refuse = || (size.line, format!("SZ is {}, not 4 to 8", excerpt(&size.value)));
        let size = size
            .value
            .split_once(':')
            .filter(|(a, b)| a == b)
            .map_or(&*size.value, |sides| sides.0)
            .parse()
            .map_err(|_| refuse())?;
        if size != base.size() {
            base = Position::standard(size).map_err(|_| refuse())?;
        }
    }
    let setup = first(properties, "SU");
    if let Some(setup) = setup {
        let named = named_layout(&setup.value).map_err(|why| (setup.line, why))?;
        base = named.or(Position::standard(base.size()).ok()).unwrap_or(base);
    }
    let is_custom = setup.is_some_and(|setup| setup.value.eq_ignore_ascii_case("custom"));
    let mut pieces = Color::ALL.map(|c| if is_custom { Bitboard::EMPTY } else { base.pieces(c) });
    if setup.is_some()
        && base == Position::scrambled_eggs()
        && first_move.is_some_and(|first| moves_opponents_piece(&base, first))
    {
        pieces.reverse();
    }
    let is_composed =
        is_custom || ["AB", "AW"].iter().any(|name| first(properties, name).is_some());
    let mut turn =
        first_move.and_then(|first| first.side).filter(|_| is_composed).unwrap_or(base.turn());
    let mut last_line = setup.map_or(1, |setup| setup.line);
    for Property { name, value, line, node } in properties {
        let is_late = first_move.is_some_and(|first| *node > first.property.node);
        match name.as_str() {
            "PL" if !is_late => {
                turn = if value.starts_with(['W', 'w', '2']) { Color::White } else { Color::Black };
            }
            "AB" | "AW" | "AE" if is_late => {
                return Err((*line, format!("{name} changes the board after the first move")));
            }
            "AB" | "AW" | "AE" => {
                let refuse = || (*line, format!("{name} holds {}, not a square", excerpt(value)));
                let area = area(value).ok_or_else(refuse)?;
                for (own, adds) in pieces.iter_mut().zip([name == "AB", name == "AW"]) {
                    *own = if adds { *own | area } else { *own & !area };
                }
                last_line = *line;
            }
            _ => {}
        }
    }
    Position::new(base.size(), pieces[0], pieces[1], turn).map_err(|e| (last_line, e.to_string()))
}

/// Boardspace colours Scrambled Eggs the other way from PlayStrategy and us, under the same name.
fn moves_opponents_piece(base: &Position, first_move: &Action<'_>) -> bool {
    let origin = first_move.text.get(..2).and_then(|square| square.to_lowercase().parse().ok());
    origin.and_then(|origin| base.piece_at(origin)) == Some(!first_move.side.unwrap_or(base.turn()))
}

/// A square, or a rectangle such as `b1:g1`.
fn area(text: &str) -> Option<Bitboard> {
    let text = text.to_lowercase();
    let (first, second) = text.split_once(':').unwrap_or((&text, &text));
    let (a, b): (Square, Square) = (first.trim().parse().ok()?, second.trim().parse().ok()?);
    let span = |a: u8, b: u8| a.min(b)..=a.max(b);
    let row = |rank| span(a.file(), b.file()).filter_map(move |file| Square::new(file, rank));
    Some(span(a.rank(), b.rank()).flat_map(row).collect())
}
