//! Files of positions that have been deleted, and are made again by playing their games.

use std::{collections::BTreeMap, ops::ControlFlow, path::Path};

use loa_agents::PreparedAgent;
use loa_files::{counted, derive_seed};
use loa_records::part_file;

use super::{
    log::Rows,
    plan::Plan,
    positions::{GAMES_PER_PART, GamePositions, PartWriter, rows_of_part},
};
use crate::{Error, Result, Workers};

/// Each part's number, with how many rows of games.csv reach into it and a digest of its own.
#[derive(Debug, Default)]
pub(crate) struct LostParts(BTreeMap<u64, (u64, u64)>);

fn digest_after(digest: u64, text: &[u8]) -> u64 {
    derive_seed(digest, &[&String::from_utf8_lossy(text)], 0)
}

impl LostParts {
    /// Notes that `row` of games.csv, which has this text, has no positions.
    pub(crate) fn add(&mut self, row: u64, text: &[u8]) {
        let (games, digest) = self.0.entry(row / GAMES_PER_PART).or_default();
        (*games, *digest) = (row + 1, digest_after(*digest, text));
    }

    /// A clause that names them, if there are any.
    pub(crate) fn describe(&self, dir: &Path) -> Option<String> {
        let first = part_file(dir, *self.0.keys().next()?);
        Some(match self.0.len() as u64 - 1 {
            0 => format!("{} is missing", first.display()),
            more => format!("{} and {} are missing", first.display(), counted(more, "later file")),
        })
    }

    /// Writes each again, provided that its games come out as games.csv has them.
    pub(crate) fn restore(
        &mut self,
        dir: &Path,
        plan: &Plan,
        agent: &PreparedAgent,
        workers: &Workers,
    ) -> Result<()> {
        while let Some((part, (games, due))) = self.0.pop_first() {
            let (mut writer, mut digest) = (PartWriter::new(dir)?, 0);
            let play = |row, cancel: &_| {
                let (fixture, mut rows) = (plan.schedule.fixture(row), Rows::default());
                let mut played = plan.play(fixture, [agent; 2], cancel)?;
                plan.write(fixture, &played, &mut rows);
                Ok((rows.games, plan.positions(row, &mut played)))
            };
            let accept = |(text, game): (Vec<u8>, GamePositions)| {
                digest = digest_after(digest, &text);
                if game.row + 1 == games && digest != due {
                    return Err(Error::failed(format!(
                        "{} cannot be made again: the agent no longer plays its games",
                        part_file(dir, part).display()
                    )));
                }
                writer.add(&game)?;
                Ok(ControlFlow::Continue(()))
            };
            workers.in_order(rows_of_part(part, games), play, accept)?;
            writer.save()?;
        }
        Ok(())
    }
}
