//! Drawing positions from games, for `--sample`.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;
use loa_core::Game;
use loa_files::{counted, derive_seed, grouped, refuse};

use crate::{
    commands::selection::Selection,
    terminal::{failure::bad_input, output::note, signals::stop_flag},
};

/// Up to `size` unfinished positions from the games of `input`, each without its history.
///
/// Positions that are images of each other count as one, and each is as likely as any other. The
/// seed gives each a rank, and the first are kept: so the order of the games does not matter, and a
/// larger sample begins with the smaller.
pub(super) fn sample(
    input: &Path,
    selection: &Selection,
    size: usize,
    seed: u64,
) -> Result<Vec<Game>> {
    let stop = stop_flag();
    let mut kept = BTreeMap::new();
    for record in selection.open(input)? {
        let record = record.map_err(bad_input)?;
        if stop.load(std::sync::atomic::Ordering::Relaxed) {
            return Err(loa_files::Error::interrupted().into());
        }
        let rules = *record.game().rules();
        let mut game = record.game().clone();
        loop {
            let is_wanted = selection.ply.is_none_or(|ply| ply == game.moves().len());
            if is_wanted && game.outcome().is_none() {
                let key = game.position().canonical().key();
                let rank = (derive_seed(seed, &["sample"], key), key);
                kept.entry(rank).or_insert((*game.position(), rules));
                if kept.len() > size {
                    kept.pop_last();
                }
            }
            if game.undo().is_none() {
                break;
            }
        }
    }
    let at_ply = selection.ply.map_or(String::new(), |ply| format!(" at ply {ply}"));
    if kept.is_empty() {
        refuse!("{} holds no unfinished position{at_ply}", input.display());
    }
    if kept.len() < size {
        note!(
            "warning: {} holds only {}{at_ply}, not {}, so all are taken",
            input.display(),
            counted(kept.len() as u64, "distinct position"),
            grouped(size as u64)
        );
    }
    Ok(kept.into_values().map(|(position, rules)| Game::new(position, rules)).collect())
}
