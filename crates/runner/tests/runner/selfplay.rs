//! Self-play through the library.

use std::{fs, path::Path};

use loa_agents::Registry;
use loa_core::Position;
use loa_runner::{Experiment, Format, Merge, Run, RunOptions, Shard, Workers};

#[test]
fn more_shards_than_may_be_open_at_once_merge_into_the_unsharded_bytes() {
    const SHARDS: u64 = 103;
    let (registry, scratch) = (Registry::builtin(), tempfile::tempdir().unwrap());
    let mut options = RunOptions::default();
    options.workers = Workers::new(1);
    let experiment = Experiment::new().with_format(Format::SelfPlay).with_games(2 * SHARDS + 101);
    let experiment = experiment.with_layout(Position::standard(4).unwrap());
    let experiment = experiment.with_agent("mcts:nodes=3", &registry).unwrap();
    let play = |experiment: &Experiment, name: &str| {
        let dir = scratch.path().join(name);
        Run::open(experiment, &dir, &registry, &options).unwrap().play(|_| {}).unwrap();
        dir
    };
    let share = |index| experiment.clone().with_shard(Shard::new(index, SHARDS).unwrap());
    let shards: Vec<_> = (0..SHARDS).map(|index| play(&share(index), &index.to_string())).collect();
    let merged = scratch.path().join("merged");
    Merge::new(&shards, &merged, &registry, &options).unwrap();
    let read = |dir: &Path| fs::read(dir.join("positions/00000.npz")).unwrap();
    assert!(read(&merged) == read(&play(&experiment, "whole")));
}
