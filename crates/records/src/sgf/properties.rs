//! What a main line's properties say about the game.

use loa_core::{Bitboard, Color, Game, Move, Position, Rules, Square};
use loa_files::excerpt;

use super::{
    OPENING_PLIES, TERMINATION,
    syntax::{GameTree, Property},
};
use crate::{
    ReadOptions, Termination,
    builder::{RecordBuilder, named_layout},
    record::one_line,
};

pub(crate) fn build(tree: &GameTree, options: &ReadOptions) -> RecordBuilder {
    let mut builder = RecordBuilder::new(options, tree.first_line);
    apply(&tree.main_line, &mut builder);
    if let Some(line) = tree.cut_at {
        builder.fail(line, "the file ends inside the game: a `)` or `]` is missing");
    }
    builder
}

fn apply(properties: &[Property], builder: &mut RecordBuilder) {
    // Some servers use `PB` and `PW` again at the end, for the clocks.
    let first = |name| first(properties, name);
    let text = |name| first(name).map_or("", |property| &property.value);
    if let Some(kind) = first("GM").filter(|kind| kind.value != "9") {
        let value = excerpt(&kind.value);
        builder.fail(kind.line, format!("GM is {value}: another game than Lines of Action, GM[9]"));
    }
    // Other programs write their own words here.
    if let Some(rules) = first("RU").filter(|rules| is_our_rules(&rules.value)) {
        builder.set_rules(rules.line, &rules.value);
    }
    match start(properties, *builder.game().start()) {
        Ok(start) => builder.record.game = Game::new(start, *builder.game().rules()),
        Err((line, reason)) => builder.fail(line, reason),
    }
    builder.record.players = ["PB", "PW"].map(|name| one_line(text(name)));
    builder.record.title = one_line(if text("GN").is_empty() { text("EV") } else { text("GN") });
    builder.record.opening_plies = text(OPENING_PLIES).parse().ok();
    if let Some((winner, termination)) = result(text("RE")) {
        builder.state(winner, Termination::from_name(text(TERMINATION)).or(termination));
    }
    for property in properties {
        if let Some(side) = mover(property) {
            play(builder, side, property);
        }
    }
}

fn first<'a>(properties: &'a [Property], name: &str) -> Option<&'a Property> {
    properties.iter().find(|property| property.name == name)
}

fn is_our_rules(text: &str) -> bool {
    let preset = text.split(':').next().unwrap_or_default();
    preset.parse::<Rules>().is_ok()
}

fn mover(property: &Property) -> Option<Color> {
    match property.name.as_str() {
        "B" => Some(Color::Black),
        "W" => Some(Color::White),
        _ => None,
    }
}

fn play(builder: &mut RecordBuilder, side: Color, property: &Property) {
    let Property { value, line, .. } = property;
    match value.to_lowercase().as_str() {
        "resign" | "resigns" => builder.state(Some(!side), Some(Termination::Resignation)),
        "forfeit" => {
            if builder.record.stated.is_none_or(|stated| stated.winner() != Some(!side)) {
                builder.state(Some(!side), None);
            }
        }
        _ => {
            if side != builder.game().turn() && *builder.game().legal_moves() == [Move::PASS] {
                builder.play(*line, "pass");
            }
            if side != builder.game().turn() && builder.game().outcome().is_none() {
                builder.refuse_move(*line, value, format!("the record gives this move to {side}"));
            }
            builder.play(*line, if value.is_empty() { "pass" } else { value });
        }
    }
}

fn start(properties: &[Property], default: Position) -> Result<Position, (u64, String)> {
    let mut base = default;
    if let Some(size) = first(properties, "SZ") {
        let refuse = || (size.line, format!("SZ is {}, not 4 to 8", excerpt(&size.value)));
        let size = size.value.parse().map_err(|_| refuse())?;
        if size != base.size() {
            base = Position::standard(size).map_err(|_| refuse())?;
        }
    }
    let setup = first(properties, "SU");
    if let Some(setup) = setup {
        let named = named_layout(&setup.value).map_err(|why| (setup.line, why))?;
        base = named.or(Position::standard(base.size()).ok()).unwrap_or(base);
    }
    let is_custom = match setup {
        Some(setup) => setup.value.eq_ignore_ascii_case("custom"),
        None => ["AB", "AW"].iter().all(|name| first(properties, name).is_some()),
    };
    let mut pieces = Color::ALL.map(|c| if is_custom { Bitboard::EMPTY } else { base.pieces(c) });
    let first_move = properties.iter().find(|property| mover(property).is_some());
    let mut turn = first_move.and_then(mover).filter(|_| is_custom).unwrap_or(base.turn());
    let mut last_line = setup.map_or(1, |setup| setup.line);
    for Property { name, value, line, node } in properties {
        let is_late = first_move.is_some_and(|first| *node > first.node);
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

/// A square, or a rectangle such as `b1:g1`.
fn area(text: &str) -> Option<Bitboard> {
    let text = text.to_lowercase();
    let (first, second) = text.split_once(':').unwrap_or((&text, &text));
    let (a, b): (Square, Square) = (first.trim().parse().ok()?, second.trim().parse().ok()?);
    let span = |a: u8, b: u8| a.min(b)..=a.max(b);
    let row = |rank| span(a.file(), b.file()).filter_map(move |file| Square::new(file, rank));
    Some(span(a.rank(), b.rank()).flat_map(row).collect())
}

fn result(text: &str) -> Option<(Option<Color>, Option<Termination>)> {
    let text = text.to_lowercase();
    let (side, how) = text.split_once('+').unwrap_or((&text, ""));
    let winner = match side.trim() {
        "b" | "black" => Some(Color::Black),
        "w" | "white" => Some(Color::White),
        "0" | "draw" => None,
        _ => return None,
    };
    let termination = match how.trim() {
        "r" | "resign" => Some(Termination::Resignation),
        "t" | "time" => Some(Termination::Timeout),
        _ => None,
    };
    Some((winner, termination))
}
