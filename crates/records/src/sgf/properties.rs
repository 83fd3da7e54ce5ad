//! What a main line's properties say about the game.

use loa_core::{Color, Position, Rules};
use loa_files::excerpt;

use super::{
    OPENING_PLIES, TERMINATION,
    moves::{Action, SEATS, in_unknown_property},
    setup,
    syntax::{GameTree, Property, first},
};
use crate::{ReadOptions, Termination, builder::RecordBuilder, record::one_line};

pub(crate) fn build(tree: &GameTree, options: &ReadOptions) -> RecordBuilder {
    let mut builder = RecordBuilder::new(options, tree.first_line);
    apply(&tree.main_line, &mut builder);
    if let Some((line, fault)) = tree.fault {
        builder.fail(line, fault);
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
    let rules = first("RU").filter(|rules| is_our_rules(&rules.value));
    if let Some(rules) = rules {
        builder.set_rules(rules.line, &rules.value);
    }
    let actions: Vec<_> = properties.iter().filter_map(Action::of).collect();
    match setup::start(properties, actions.first(), *builder.game().start()) {
        Ok(start) => builder.set_start(1, Ok::<_, String>(start)),
        Err((line, reason)) => builder.fail(line, reason),
    }
    if actions.is_empty() {
        if let Some(Property { name, line, .. }) = in_unknown_property(properties) {
            builder.fail(*line, format!("the moves are in the property {name}, not in B and W"));
        }
        let is_eggs = *builder.game().start() == Position::scrambled_eggs();
        if is_eggs && first("SU").is_some() && first("AB").is_none() && rules.is_none() {
            builder.warn("no move shows how Scrambled Eggs is coloured, so b1 is taken as Black's");
        }
    }
    let seats = seats_by_color(actions.first(), text("CM"), builder.game().turn());
    builder.record.players = Color::ALL.map(|color| {
        let name = text(["PB", "PW"][color.index()]);
        one_line(if name.is_empty() { seat_id(properties, seats[color.index()]) } else { name })
    });
    builder.record.title = one_line(if text("GN").is_empty() { text("EV") } else { text("GN") });
    builder.record.opening_plies = text(OPENING_PLIES).parse().ok();
    let stated = result(text("RE"), &builder.record.players);
    if let Some((winner, termination)) = stated {
        builder.state(winner, Termination::from_name(text(TERMINATION)).or(termination));
    }
    for action in &actions {
        let by_seat = Color::ALL[usize::from(action.property.name == seats[1])];
        action.play(action.side.unwrap_or(by_seat), builder);
    }
    let says_none = ["", "?", "void"].contains(&text("RE").to_lowercase().as_str());
    if builder.record.verdict().is_none() && !says_none {
        builder.warn(format!("RE is {}, not a result such as B+, W+R or 0", excerpt(text("RE"))));
    }
}

/// Black's seat, then White's: by who moves first, or else by Boardspace's colour map.
fn seats_by_color(
    first_move: Option<&Action<'_>>,
    color_map: &str,
    turn: Color,
) -> [&'static str; 2] {
    let is_swapped = match first_move.filter(|first| first.side.is_none()) {
        Some(first) => first.property.name != SEATS[turn.index()],
        None => color_map.starts_with('1'),
    };
    if is_swapped { [SEATS[1], SEATS[0]] } else { SEATS }
}

/// The name in `P0[id "Ann"]`.
fn seat_id<'a>(properties: &'a [Property], seat: &str) -> &'a str {
    let mut values = properties.iter().filter(|property| property.name == seat);
    values
        .find_map(|property| property.value.strip_prefix("id "))
        .unwrap_or_default()
        .trim_matches(['"', ' '])
}

fn is_our_rules(text: &str) -> bool {
    let preset = text.split(':').next().unwrap_or_default();
    preset.parse::<Rules>().is_ok()
}

fn result(text: &str, players: &[String; 2]) -> Option<(Option<Color>, Option<Termination>)> {
    // Boardspace's wording.
    if let Some(name) = text.strip_prefix("Game won by ").filter(|_| players[0] != players[1]) {
        return Some((Some(Color::ALL[players.iter().position(|player| player == name)?]), None));
    }
    let text = text.to_lowercase();
    let (side, how) = text.split_once('+').unwrap_or((&text, ""));
    let winner = match side.trim() {
        "b" | "black" => Some(Color::Black),
        "w" | "white" => Some(Color::White),
        "0" | "draw" | "jigo" | "1/2-1/2" | "the game is a draw" => None,
        _ => return None,
    };
    let termination = match how.trim() {
        "r" | "resign" | "resignation" => Some(Termination::Resignation),
        "t" | "time" => Some(Termination::Timeout),
        _ => None,
    };
    Some((winner, termination))
}
