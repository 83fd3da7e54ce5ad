//! Dealing the shards' positions back into the order of the whole run.

use std::{
    iter::Peekable,
    path::{Path, PathBuf},
};

use loa_files::{Error, Result};
use loa_records::{
    PositionReader, PositionRow, PositionWriter, ReadError, part_file, part_numbers,
};

use crate::folder::positions::{GamePositions, PartWriter, take_game};

/// Well below the 256 open files that macOS allows a process.
const MOST_OPEN: usize = 100;

type Rows = Box<dyn Iterator<Item = Result<PositionRow, ReadError>>>;

/// Writes into `out` the parts for all `games` of the shards in `dirs`, which are in order.
pub(super) fn merge_positions(dirs: &[PathBuf], games: u64, out: &Path) -> Result<()> {
    let mut writer = PartWriter::new(out)?;
    let files_of = |dir: &PathBuf| {
        let parts = part_numbers(dir).map_err(Error::bad_input)?;
        Ok(parts.into_iter().map(|part| part_file(dir, part)).collect())
    };
    let mut sources: Vec<Vec<PathBuf>> = dirs.iter().map(files_of).collect::<Result<_>>()?;
    // Too many shards are first joined in groups. Each source then holds `span` of them.
    let (count, mut span, mut scratch) = (dirs.len() as u64, 1, Vec::new());
    while sources.len() > MOST_OPEN {
        let mut joined = Vec::new();
        for (index, group) in (0..).zip(sources.chunks(MOST_OPEN)) {
            let path = loa_files::scratch_file(out)?;
            let mut file = PositionWriter::create(&path).map_err(Error::failed)?;
            let (mut rows, wider) = (open_all(group), span * MOST_OPEN as u64);
            let shards = index * wider..count.min((index + 1) * wider);
            let rounds = (0..games).step_by(dirs.len());
            for (first, shard) in rounds.flat_map(|first| shards.clone().map(move |s| (first, s))) {
                let game = take_game(&mut rows[(shard % wider / span) as usize], first + shard)?;
                game.iter().try_for_each(|row| file.push(row)).map_err(Error::failed)?;
            }
            file.save().map_err(Error::failed)?;
            joined.push(vec![path.to_path_buf()]);
            scratch.push(path);
        }
        (sources, span) = (joined, span * MOST_OPEN as u64);
    }
    let mut rows = open_all(&sources);
    for number in 0..games {
        let positions = take_game(&mut rows[(number % count / span) as usize], number)?;
        writer.add(&GamePositions { row: number, number, positions })?;
    }
    writer.save()
}

fn open_all(sources: &[Vec<PathBuf>]) -> Vec<Peekable<Rows>> {
    let open = |file: PathBuf| match PositionReader::open(&file) {
        Ok(rows) => Box::new(rows) as Rows,
        Err(error) => Box::new([Err(error)].into_iter()),
    };
    let chain = |files: &Vec<_>| Box::new(files.clone().into_iter().flat_map(open)) as Rows;
    sources.iter().map(chain).map(Iterator::peekable).collect()
}
