//! Everything that we write reads back the same.

use std::fs;

use loa_core::{Color, Game, Move, Position, Rules, Square};
use loa_records::{
    GAMES_HEADER, GamesWriter, NewRow, ReadOptions, Record, RecordReader, Termination, Verdict,
};
use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::NamedTempFile;

/// Black's two pieces have no move.
const BLOCKED: &str = "3lL/3ll/5/ll3/Ll3 w";

fn scattered(rng: &mut ChaCha8Rng) -> Position {
    let size = rng.random_range(4..=8);
    loop {
        let mut square = || Square::new(rng.random_range(0..size), rng.random_range(0..size));
        let black = (0..3).filter_map(|_| square()).collect();
        let white = (0..5).filter_map(|_| square()).collect();
        if let Ok(position) = Position::new(size, black, white, Color::ALL[rng.random_range(0..2)])
        {
            return position;
        }
    }
}

fn records() -> impl Strategy<Value = Record> {
    let name = || r#"[a-z=\]\[\\"”';,(){}#% é围-]{0,8}[a-z\]\\"”]"#;
    let rules = select(vec!["standard", "tournament", "openspiel", "standard:max_plies=30"]);
    let layout = select(vec!["standard", "scrambled-eggs", "5x5", BLOCKED, "scattered"]);
    let winner = select(vec![None, Some(Color::Black), Some(Color::White)]);
    let stated = proptest::option::of((winner, select(Termination::ALL)));
    (any::<u64>(), layout, rules, 0..150_usize, [name(), name(), name()], stated).prop_map(
        |(seed, layout, rules, plies, [black, white, title], stated)| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let start = Position::from_layout(layout).unwrap_or_else(|_| scattered(&mut rng));
            let mut game = Game::new(start, rules.parse().unwrap());
            while game.moves().len() < plies && game.outcome().is_none() {
                let moves = game.legal_moves();
                game.play(moves[rng.random_range(0..moves.len())]).unwrap();
            }
            let record = Record::new(game).with_players(&black, &white).with_title(&title);
            let record = record.with_opening_plies(rng.random_range(0..5));
            match stated {
                Some((winner, how)) => record.with_verdict(Verdict::new(winner, how)),
                None => record,
            }
        },
    )
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<Record> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    RecordReader::open(file.path(), ReadOptions::default()).unwrap().map(Result::unwrap).collect()
}

fn facts(records: &[Record], with_title: bool) -> Vec<String> {
    let facts = |record: &Record| {
        let game = record.game();
        let players = Color::ALL.map(|color| record.player(color));
        let title = record.title().filter(|_| with_title);
        let about = (players, title, record.verdict(), record.opening_plies());
        format!("{:?}", (game.start(), game.rules(), game.moves(), about))
    };
    records.iter().map(facts).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn pgn_and_sgf(records in prop::collection::vec(records(), 1..4)) {
        for write in [Record::to_pgn, Record::to_sgf] {
            let text: String = records.iter().map(write).collect();
            prop_assert_eq!(facts(&read(&text), true), facts(&records, true), "{}", text);
        }
    }

    #[test]
    fn csv(record in records().prop_filter("finished", |record| record.verdict().is_some())) {
        let [black, white] = Color::ALL.map(|color| record.player(color).unwrap());
        let mut bytes = GAMES_HEADER.as_bytes().to_vec();
        NewRow::new(0, black, white, record.game(), record.verdict().unwrap())
            .opening_plies(record.opening_plies().unwrap())
            .write_to(&mut bytes);
        prop_assert_eq!(facts(&read(bytes), false), facts(&[record], false));
    }

    #[test]
    fn exported_csv(records in prop::collection::vec(records(), 1..4)) {
        let mut writer = GamesWriter::default();
        let bytes: Vec<u8> = records.iter().flat_map(|record| writer.text(record)).collect();
        prop_assert_eq!(facts(&read(bytes), false), facts(&records, false));
    }

    #[test]
    fn damage_never_panics(record in records(), cuts in any::<[prop::sample::Index; 3]>()) {
        for text in [record.to_pgn(), record.to_sgf(), record.numbered_moves() + "\n"] {
            let [a, b, c] = cuts.map(|cut| cut.index(text.len()));
            let bytes = text.as_bytes();
            let file = NamedTempFile::new().unwrap();
            fs::write(&file, [&bytes[..a], &bytes[b.min(c)..b.max(c)]].concat()).unwrap();
            if let Ok(reader) = RecordReader::open(file.path(), ReadOptions::default()) {
                prop_assert!(reader.count() > 0);
            }
        }
    }
}

#[test]
fn the_blocked_layout_does_put_passes_in_these_tests() {
    let game = Game::new(BLOCKED.parse().unwrap(), Rules::STANDARD);
    assert_eq!(*game.legal_moves(), [Move::PASS]);
}
