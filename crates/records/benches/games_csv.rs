//! Times writing, reading and replaying a games.csv of random games.

use std::{error::Error, fs, time::Instant};

use loa_core::Game;
use loa_records::{GAMES_HEADER, GamesReader, NewRow, ReadOptions, RecordReader};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const ROWS: usize = 100_000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut games = vec![Game::default(); 1000];
    for game in &mut games {
        while game.outcome().is_none() {
            let moves = game.legal_moves();
            game.play(moves[rng.random_range(0..moves.len())])?;
        }
    }

    let clock = Instant::now();
    let mut bytes = GAMES_HEADER.as_bytes().to_vec();
    for (index, game) in (0..).zip(games.iter().cycle().take(ROWS)) {
        let verdict = game.outcome().ok_or("unfinished")?.into();
        NewRow::new(index, "first", "second", game, verdict).seed(!index).write_to(&mut bytes);
    }
    println!("write {ROWS} rows, {} MB: {:.2?}", bytes.len() >> 20, clock.elapsed());
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, bytes)?;

    let clock = Instant::now();
    let (mut rows, mut plies) = (GamesReader::open(file.path())?, 0);
    while let Some(row) = rows.next_row()? {
        plies += row.plies().unwrap_or(0);
    }
    println!("read them: {:.2?}", clock.elapsed());

    let clock = Instant::now();
    for record in RecordReader::open(file.path(), ReadOptions::default())? {
        record?;
    }
    println!("check their {plies} moves: {:.2?}", clock.elapsed());
    Ok(())
}
