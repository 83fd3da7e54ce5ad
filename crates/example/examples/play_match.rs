//! A match from Rust, with no command line and no files.

use std::{error::Error, path::Path};

use loa_core::{Position, Rules};
use loa_runner::{Match, Openings};

fn play() -> Result<String, Box<dyn Error>> {
    let registry = loa::registry();
    let deep = registry.prepare(&"alphabeta:depth=3".parse()?, Path::new("."))?;
    let greedy = registry.prepare(&"greedy".parse()?, Path::new("."))?;
    let (plies, seed, pairs) = (4, 42, 50);
    let openings = Openings::random(Position::start(), Rules::STANDARD, plies, seed, pairs)?;
    let tally = Match::new(&deep, &greedy, &openings).with_seed(seed).play()?;
    Ok(format!("{} games: score {}, Elo {}", tally.games(), tally.score(), tally.elo()))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", play()?);
    Ok(())
}

#[test]
fn the_deeper_search_wins() {
    let result = play().unwrap();
    assert!(result.starts_with("100 games") && result.contains("Elo +"), "{result}");
}
