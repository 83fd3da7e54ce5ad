//! Moves as SGF defines them, and as Boardspace writes them.

use loa_core::Color;

use super::syntax::Property;
use crate::{Termination, builder::RecordBuilder, notation};

/// Boardspace's properties for the two seats, which hold names and clocks as well as moves.
pub(super) const SEATS: [&str; 2] = ["P0", "P1"];

/// A move, or something done in place of one.
pub(super) struct Action<'a> {
    pub(super) property: &'a Property,
    /// Unknown for one of [`SEATS`].
    pub(super) side: Option<Color>,
    /// Without Boardspace's serial number.
    pub(super) text: &'a str,
}

impl<'a> Action<'a> {
    pub(super) fn of(property: &'a Property) -> Option<Self> {
        let text = without_serial(&property.value);
        let side = match property.name.as_str() {
            "B" => Some(Color::Black),
            "W" => Some(Color::White),
            "P0" | "P1" if text != property.value || notation::is_move(text) => None,
            _ => return None,
        };
        let action = Self { property, side, text };
        // Boardspace records these clicks too.
        (!["start", "select", "done"].contains(&action.verb().as_str())).then_some(action)
    }

    pub(super) fn play(&self, side: Color, builder: &mut RecordBuilder) {
        let stated = builder.record.stated.map(|stated| stated.winner());
        match self.verb().as_str() {
            "resign" | "resigns" | "forfeit"
                if stated.is_some_and(|winner| winner != Some(!side)) =>
            {
                builder.warn(format!("{side} gives up, although RE has another result"));
                builder.record.stated = None;
                self.play(side, builder);
            }
            "resign" | "resigns" => builder.state(Some(!side), Some(Termination::Resignation)),
            "forfeit" if stated.is_some() => {}
            "forfeit" => builder.state(Some(!side), None),
            "winontime" if stated.is_some() => {
                builder.state(stated.flatten(), Some(Termination::Timeout))
            }
            "" => builder.play_as(self.property.line, side, "pass"),
            _ => builder.play_as(self.property.line, side, self.text),
        }
    }

    fn verb(&self) -> String {
        self.text.split_whitespace().next().unwrap_or_default().to_lowercase()
    }
}

/// A property that holds a move, although neither SGF nor Boardspace keeps moves there.
pub(super) fn in_unknown_property(properties: &[Property]) -> Option<&Property> {
    // Text, and markup such as an arrow from one square to another.
    let known = [
        "C", "GC", "GN", "N", "AB", "AW", "AE", "AR", "LN", "LB", "CR", "MA", "SL", "SQ", "TR",
        "DD", "VW",
    ];
    properties.iter().find(|property| {
        !known.contains(&property.name.as_str())
            && notation::is_move(without_serial(&property.value))
    })
}

fn without_serial(value: &str) -> &str {
    let numbered = value.split_once(' ').filter(|(serial, _)| serial.parse::<u32>().is_ok());
    numbered.map_or(value, |(_, text)| text.trim_start())
}
