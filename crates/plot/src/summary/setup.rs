//! The rules and layouts that a file's games were played under.

use std::collections::BTreeSet;

use loa_core::{Position, Rules};
use loa_records::GameRow;

/// Enough to show that they are mixed.
const MAX_RULES: usize = 16;

#[derive(Clone, Debug, Default)]
pub(crate) struct Setups {
    pub(crate) rules: Vec<Rules>,
    /// Each board size, with whether the start was Scrambled Eggs. None is any other position,
    /// such as a book's, which may have come from either start.
    layouts: BTreeSet<(u8, Option<bool>)>,
    /// The last FEN and whether it is a layout, since most files have only one.
    last: Option<(String, bool)>,
}

impl Setups {
    /// Notes the row's rules and start. Returns whether it starts from one of the named layouts.
    pub(super) fn add(&mut self, row: &GameRow<'_>) -> bool {
        if let Ok(Some(rules)) = row.rules()
            && self.rules.len() < MAX_RULES
            && !self.rules.contains(&rules)
        {
            self.rules.push(rules);
        }
        if let Some((_, is_layout)) = self.last.as_ref().filter(|(fen, _)| fen == row.fen()) {
            return *is_layout;
        }
        let layout = row.start().ok().map(|start| {
            let is_scrambled = start == Position::scrambled_eggs();
            let is_standard = Position::standard(start.size()).is_ok_and(|own| own == start);
            (start.size(), (is_standard || is_scrambled).then_some(is_scrambled))
        });
        self.layouts.extend(layout);
        let is_layout = matches!(layout, Some((_, Some(_))));
        self.last = Some((row.fen().to_owned(), is_layout));
        is_layout
    }

    pub(crate) fn layout_names(&self) -> BTreeSet<String> {
        let is_named =
            |size| [false, true].iter().any(|&s| self.layouts.contains(&(size, Some(s))));
        let name = |&(size, is_scrambled): &(u8, Option<bool>)| match is_scrambled {
            Some(true) => Some("scrambled-eggs".to_owned()),
            None if is_named(size) => None,
            _ => Some(format!("{size}x{size}")),
        };
        self.layouts.iter().filter_map(name).collect()
    }
}
