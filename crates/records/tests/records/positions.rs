//! `.npz` files: ours, and what other programs and accidents make of them.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
};

use loa_core::{Game, Position, Rules};
use loa_records::{Marks, PositionReader, PositionRow, PositionWriter};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

fn sample(games: u32) -> Vec<PositionRow> {
    let (mut rng, mut rows) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    for number in 0..games {
        let mut game =
            Game::new(Position::standard(8 - number as u8 % 5).unwrap(), Rules::STANDARD);
        for ply in 0..12 {
            let moves = game.legal_moves();
            let Some(&mv) = moves.choose(&mut rng) else { break };
            let mut row = PositionRow::new(*game.position(), number, ply, mv);
            row.score = rng.random::<bool>().then(|| rng.random());
            row.result = [None, Some(0.5), Some(1.0)][number as usize % 3];
            let visited = moves.iter().take(rng.random_range(0..4));
            row.visits = visited.map(|&mv| (mv, rng.random_range(1..=u32::MAX))).collect();
            rows.push(row);
            game.play(mv).unwrap();
        }
    }
    rows
}

fn write(path: &Path, rows: &[PositionRow]) {
    let mut writer = PositionWriter::create(path).unwrap();
    for half in [&rows[..rows.len() / 2], &rows[rows.len() / 2..]] {
        half.iter().for_each(|row| writer.push(row).unwrap());
        writer.save().unwrap();
    }
}

fn read(path: &Path) -> Result<Vec<PositionRow>, String> {
    PositionReader::open(path).and_then(Iterator::collect).map_err(|error| error.to_string())
}

/// An array's name, type, shape and bytes.
type Array = (&'static str, &'static str, &'static str, Vec<u8>);

/// Reads the start position, twice, with these arrays added or replaced.
fn read_with(changes: &[Array]) -> Result<Vec<PositionRow>, String> {
    let start = Position::start();
    let usual = [
        ("black", "<u8", "2,", start.us().0.to_le_bytes().repeat(2)),
        ("white", ">i8", "2, 1", start.them().0.to_be_bytes().repeat(2)),
        ("turn", "|b1", "", vec![0]),
    ];
    let kept = usual.iter().filter(|array| changes.iter().all(|change| change.0 != array.0));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, descr, shape, bytes) in kept.chain(changes) {
        let text = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}\n");
        zip.start_file(format!("{name}.npy"), zip::write::SimpleFileOptions::DEFAULT).unwrap();
        let parts: [&[u8]; 4] =
            [b"\x93NUMPY\x01\0", &[text.len() as u8, 0], text.as_bytes(), bytes];
        zip.write_all(&parts.concat()).unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, zip.finish().unwrap().into_inner()).unwrap();
    read(file.path())
}

fn policy(offsets: [u8; 3], actions: [u8; 3], visits: [u8; 3]) -> Vec<Array> {
    let arrays =
        [("policy_offsets", offsets), ("policy_actions", actions), ("policy_visits", visits)];
    arrays.map(|(name, values)| (name, "|u1", "3,", values.to_vec())).to_vec()
}

#[test]
fn a_folder_gives_back_its_rows_in_order() {
    let (dir, rows) = (tempfile::tempdir().unwrap(), sample(20));
    let inner = dir.path().join("positions");
    fs::create_dir(&inner).unwrap();
    assert!(read(dir.path()).unwrap_err().contains("holds no .npz"));
    write(&inner.join("c.npz"), &rows[50..]);
    write(&inner.join("b.npz"), &[]);
    write(&inner.join("a.npz"), &rows[..50]);
    fs::write(inner.join("._a.npz"), "a resource fork").unwrap();
    assert_eq!(read(dir.path()).unwrap(), rows);
    assert_eq!(read(&inner).unwrap(), rows);
}

#[test]
fn marks_and_probabilities_read_back_unless_a_row_lacks_its_marks() {
    let (dir, mut rows) = (tempfile::tempdir().unwrap(), sample(5));
    let (path, mut rng) = (dir.path().join("a.npz"), ChaCha8Rng::seed_from_u64(3));
    for row in &mut rows {
        let moves = row.position.moves();
        let marks = row.marks.insert(Marks::new(*moves.choose(&mut rng).unwrap()));
        [marks.is_random, marks.is_sampled, marks.is_proven, marks.is_stale] = rng.random();
        marks.points = rng.random::<bool>().then(|| rng.random_range(-30_000..30_000));
        row.is_forfeit = row.game == 2;
        let likely = moves.iter().take(rng.random_range(0..3));
        row.probabilities = likely.map(|&mv| (mv, rng.random_range(0.1..1.0))).collect();
    }
    write(&path, &rows);
    assert_eq!(read(&path).unwrap(), rows);

    rows[7].marks = None;
    write(&path, &rows);
    rows.iter_mut().for_each(|row| row.marks = None);
    assert_eq!(read(&path).unwrap(), rows);
}

#[test]
fn the_policy_is_the_probabilities_or_the_visits_or_the_choice() {
    let moves = Position::start().moves();
    let mut row = PositionRow::new(Position::start(), 0, 0, moves[0]);
    assert_eq!(row.policy_target(), [(moves[0], 1.0)]);
    row.marks = Some(Marks::new(moves[1]));
    assert_eq!(row.policy_target(), [(moves[1], 1.0)]);
    row.visits = vec![(moves[2], 7)];
    assert_eq!(row.policy_target(), [(moves[2], 7.0)]);
    row.probabilities = vec![(moves[3], 0.5)];
    assert_eq!(row.policy_target(), [(moves[3], 0.5)]);
    row.marks.as_mut().unwrap().is_proven = true;
    assert_eq!(row.policy_target(), [(moves[1], 1.0)]);
}

#[test]
fn the_bytes_depend_on_the_rows_alone() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("a.npz");
    write(&path, &sample(5));
    assert_eq!(
        loa_files::sha256(fs::File::open(path).unwrap()).unwrap(),
        "1a2f610b97a2d840ced95a967726434b67cdc29928f557622f7531cd28e2773f"
    );
}

#[test]
fn other_types_and_missing_arrays_are_read() {
    let bare = read_with(&[]).unwrap();
    assert_eq!(bare.iter().map(|row| row.game).collect::<Vec<_>>(), [0, 1]);
    assert_eq!((bare[1].position, bare[1].played, bare[1].result), (Position::start(), None, None));

    let mut arrays = policy([1, 1, 3], [99, 0, 8], [5, 0, 7]);
    arrays.push(("score", "<f2", "2,", vec![0x00, 0x3a, 0x00, 0x7e]));
    arrays.push(("ply", "<f8", "2,", [4_f64.to_le_bytes(), 5_f64.to_le_bytes()].concat()));
    let rows = read_with(&arrays).unwrap();
    assert_eq!((rows[0].score, rows[1].score), (Some(0.75), None));
    assert_eq!((rows[1].game, rows[1].ply), (0, 5));
    assert_eq!(rows[0].visits, []);
    assert_eq!(rows[1].visits, [(Position::start().parse_move("b1-b3").unwrap(), 7)]);
}

#[test]
fn faults_are_named() {
    let huge = "18446744073709551615,";
    let cases: [(Vec<Array>, &str); 14] = [
        (
            vec![("result", "|i1", "2,", vec![1, 255])],
            "row 1: `result` is -1, but must be from 0 to 1",
        ),
        (vec![("turn", "|u1", "3,", vec![0; 3])], "`turn` has 3 rows, but `black` has 2 rows"),
        (vec![("turn", "|O", "2,", vec![])], "`turn` must hold numbers"),
        (vec![("score", "<f4", "2, 3", vec![0; 24])], "must have one dimension"),
        (vec![("black", "<f8", "2,", vec![0; 16])], "`black` has lost squares"),
        (vec![("size", "|u1", "", vec![6])], "off the board"),
        (vec![("action", "|u1", "2,", vec![8, 12])], "12 (b1 S), which is illegal"),
        (vec![("action", "<u2", "", vec![1, 2])], "`action` is 513"),
        (vec![("black", "|u1", "", vec![2]), ("white", "|u1", "", vec![8])], "no array `size`"),
        (vec![("black", "<u8", huge, vec![]), ("white", "<u8", huge, vec![])], "it ends early"),
        (policy([0, 2, 1], [8, 9, 8], [1; 3]), "`policy_offsets` falls"),
        (policy([0, 2, 4], [8, 9, 8], [1; 3]), "`policy_offsets` is 4"),
        (policy([0, 2, 3], [8, 8, 8], [1; 3]), "has 8 twice"),
        (policy([0; 3], [0; 3], [0; 3])[..2].to_vec(), "no array `policy_visits`"),
    ];
    for (arrays, expected) in cases {
        let error = read_with(&arrays).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn damage_is_refused_or_harmless() {
    let (dir, rows) = (tempfile::tempdir().unwrap(), sample(1));
    let path = dir.path().join("a.npz");
    write(&path, &rows);
    let (bytes, mut rng) = (fs::read(&path).unwrap(), ChaCha8Rng::seed_from_u64(2));
    for _ in 0..1000 {
        let (mut damaged, at) = (bytes.clone(), rng.random_range(0..bytes.len()));
        match rng.random_ratio(1, 10) {
            true => damaged.truncate(at),
            false => damaged[at] ^= rng.random_range(1..=255),
        }
        fs::write(&path, damaged).unwrap();
        assert!(read(&path).ok().is_none_or(|found| found == rows), "byte {at}");
    }
}
