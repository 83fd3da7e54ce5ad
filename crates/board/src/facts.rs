//! All that the rules say of a position, so that the page needs none of them.

use loa_core::{Color, Game};
use loa_records::Verdict;
use serde_json::{Map, Value, json};

use crate::{
    advice::{self, Reach},
    line::names,
};

pub(crate) fn of(game: &Game) -> Value {
    let position = game.position();
    let groups = |color: Color| Vec::from_iter(position.pieces(color).groups().map(names));
    let reaches = position.occupied().into_iter().map(|square| {
        (square.to_string(), advice::reach(position, square).iter().map(reach).collect())
    });
    let threat = advice::threat(game).filter(|_| game.outcome().is_none());
    let ending = game.outcome().map(Verdict::from).map(|verdict| {
        let text = format!("{verdict}{}.", advice::how_connected(game));
        json!({ "winner": verdict.winner_name(), "text": text })
    });
    json!({
        "start": game.start().short_fen(),
        "rules": game.rules().to_string(),
        "moves": names(game.moves()),
        "ruleBook": advice::rules(game.rules()),
        "legal": names(&game.legal_moves()),
        "reach": Map::from_iter(reaches),
        "groups": { "black": groups(Color::Black), "white": groups(Color::White) },
        "threat": threat.map(|(mv, text)| json!({ "move": mv.to_string(), "text": text })),
        "ending": ending,
        "connected": loa_plot::connected_sides(game),
    })
}

fn reach(Reach { name, squares, pieces, landings }: &Reach) -> Value {
    let landings = landings.iter().map(|(square, mv)| match mv {
        Ok(mv) => json!({ "square": square.to_string(), "move": mv.to_string() }),
        Err(error) => json!({ "square": square.to_string(), "why": error.to_string() }),
    });
    let landings = Vec::from_iter(landings);
    json!({ "name": name, "squares": names(squares), "pieces": pieces, "landings": landings })
}
