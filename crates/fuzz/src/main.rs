//! Feeds bytes to the reader that `READER` names. A refusal is fine, and a panic is a find.
//!
//! `.ci/fuzz` builds it with libFuzzer. Without that, it reads the files that it is given.
#![cfg_attr(feature = "libfuzzer", no_main)]

mod requests;

use std::{
    env, fs,
    io::{Cursor, Write},
    path::PathBuf,
};

use flate2::{Compression, write::GzEncoder};
use loa_agents::{Registry, Rng, rand::SeedableRng};
use loa_core::{Game, Position, Rules, fast::Portable};
use loa_network::{Activations, Network};
use loa_records::{PositionReader, ReadOptions, RecordReader, read_book};
use loa_runner::Experiment;
use loa_tune::Tune;

#[cfg(feature = "libfuzzer")]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read(bytes));

#[cfg(not(feature = "libfuzzer"))]
fn main() {
    env::args_os().skip(1).for_each(|path| read(&fs::read(path).expect("a file to read")));
}

fn read(bytes: &[u8]) {
    match env::var("READER").as_deref() {
        Ok("records") => records(bytes),
        Ok("experiments") => experiments(bytes),
        Ok("formulas") => formulas(bytes),
        Ok("networks") => networks(bytes),
        Ok("positions") => positions(bytes),
        Ok("proofs") => proofs(bytes),
        Ok("requests") => requests::read(bytes),
        other => panic!("READER names no reader: {other:?}"),
    }
}

fn saved(bytes: &[u8]) -> PathBuf {
    let path = env::temp_dir().join(format!("loa-fuzz-{}", std::process::id()));
    fs::write(&path, bytes).expect("a scratch file");
    path
}

fn records(bytes: &[u8]) {
    let reader = RecordReader::new("input", Cursor::new(bytes.to_vec()), ReadOptions::default());
    for record in reader.into_iter().flatten().flatten() {
        drop((record.warnings(), record.numbered_moves()));
    }
    let path = saved(bytes);
    drop(read_book(&path, Position::start(), Rules::STANDARD, None));
    drop(loa_problems::ProblemSet::read(&path, Rules::STANDARD));
}

fn experiments(bytes: &[u8]) {
    // The kind `ugi` is left out, so that no input can start a program.
    let (path, registry) = (saved(bytes), loa_solver::with_kinds(Registry::builtin()));
    for experiment in Experiment::load(&path, &registry).into_iter().flatten() {
        drop(experiment.manifest());
    }
    drop(Tune::load(&path, &registry));
}

/// A formula that is accepted is also searched by, which may end in an error but not in a panic.
fn formulas(bytes: &[u8]) {
    let keys = "preset=textbook,nodes=40,cutoff=2,memory=1";
    let text = format!("mcts:{keys},select={}", String::from_utf8_lossy(bytes));
    let Ok(spec) = text.parse() else { return };
    let Ok(agent) = Registry::builtin().prepare(&spec, "".as_ref()) else { return };
    let game = Game::new(Position::standard(4).expect("a board size"), Rules::STANDARD);
    let mut player = agent.spawn(Rng::seed_from_u64(0)).expect("a built-in agent");
    drop(player.choose(&game, agent.limits()));
}

/// A whole network is too long to mutate, so the input replaces the start of one: its header and
/// its biases.
fn networks(bytes: &[u8]) {
    let whole = include_bytes!("../../agents/networks/default.safetensors");
    let spliced = [bytes, whole.get(bytes.len()..).unwrap_or_default()].concat();
    for network in [bytes.to_vec(), spliced].into_iter().flat_map(Network::from_bytes) {
        let position = Position::start();
        let moves = position.moves();
        Activations::new(&network).policy(Portable, &position, &moves, &mut vec![0.0; moves.len()]);
    }
}

fn positions(bytes: &[u8]) {
    PositionReader::open(&saved(bytes)).into_iter().flatten().for_each(drop);
}

/// The input is what gzip holds, since a mutation of the packed bytes would only fail to unpack.
fn proofs(bytes: &[u8]) {
    let mut packer = GzEncoder::new(Vec::new(), Compression::none());
    let packed = packer.write_all(bytes).and_then(|()| packer.finish()).expect("memory");
    drop(loa_proof::verify(&packed[..], |_, _, _| {}));
}
