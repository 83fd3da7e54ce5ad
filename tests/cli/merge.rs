//! `loa run --shard` and `loa merge`.

use crate::{
    experiments::{assert_says, column, experiment, sandbox, words},
    support::Sandbox,
};

fn run_shards(sandbox: &Sandbox, count: u32) {
    for index in 0..count {
        sandbox.ok(&words(&format!("run e.toml --shard {index}/{count}")));
    }
}

#[test]
fn merged_shards_are_the_unsharded_run() {
    let sandbox = sandbox(14);
    sandbox.ok(&words("run e.toml --out whole"));
    run_shards(&sandbox, 3);
    let shards = [2, 0, 1].map(|index| format!("results/e/shard-{index}-of-3"));
    let rows =
        shards.each_ref().map(|dir| sandbox.read(&format!("{dir}/games.csv")).lines().count() - 1);
    assert_eq!(rows, [12, 18, 12]);
    sandbox.ok(&["reproduce", &shards[0]]);
    sandbox.ok(&words(&format!("merge {} --out results/e", shards.join(" "))));
    let both = |file| ["results/e", "whole"].map(|dir| sandbox.read(&format!("{dir}/{file}")));
    for file in ["games.csv", "manifest.toml", "pairings.csv"] {
        assert_eq!(both(file)[0], both(file)[1], "{file}");
    }
    let [merged, whole] = both("standings.csv");
    for heading in whole.lines().next().unwrap().split(',').filter(|&h| h != "seconds_per_move") {
        assert_eq!(column(&merged, heading), column(&whole, heading), "{heading}");
    }
    let [merged, whole] = both("timings.csv").map(|timings| column(&timings, "game"));
    assert_eq!(merged, whole);

    sandbox.write("e.toml", experiment(16) + "[[agents]]\nkind = 'random'\n");
    run_shards(&sandbox, 3);
    sandbox.ok(&words("merge results/e --out results/e"));
    sandbox.ok(&words("run e.toml --out whole"));
    assert_eq!(both("games.csv")[0], both("games.csv")[1]);
}

#[test]
fn shards_beyond_the_last_opening_are_empty_and_merge() {
    let sandbox = sandbox(2);
    run_shards(&sandbox, 3);
    sandbox.ok(&words("merge results/e --out merged"));
    assert_says(&sandbox.ok(&words("reproduce merged")), &["all 6 games"]);
}

#[test]
fn wrong_shards_are_refused_by_name() {
    let sandbox = sandbox(8);
    for line in [
        "0/2 --out a",
        "1/2 --out b",
        "1/2 --out twin",
        "1/3 --out third",
        "1/2 --seed 9 --out alien",
    ] {
        sandbox.ok(&words(&format!("run e.toml --shard {line}")));
    }
    let games = sandbox.read("twin/games.csv");
    sandbox.write("twin/games.csv", &games[..games.len() - 1]);
    sandbox.ok(&words("run e.toml --out whole"));
    for (shards, cause) in [
        ("a", "shard 1/2 is missing"),
        ("a b twin", "shard 1/2 is doubled: b and twin"),
        ("a twin", "shard 1/2 is unfinished: twin holds 10 of 12"),
        ("a third", "third is one of 3 shards"),
        ("a alien", "alien is from another experiment"),
        ("a whole", "whole is a whole run"),
        ("a nowhere", "nowhere"),
    ] {
        assert_says(&sandbox.refused(&words(&format!("merge {shards} --out merged"))), &[cause]);
        assert!(!sandbox.path("merged").exists());
    }
    assert_says(&sandbox.refused(&words("merge a b --out a --fresh")), &["displace"]);
    assert_says(&sandbox.refused(&words("merge a b --out alien")), &["seed: 9 -> 5"]);
}

#[test]
fn a_merge_overwrites_no_game_that_cannot_be_played_again() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", "games = 4\nagents = ['random', 'mcts:movetime=1,preset=textbook']");
    run_shards(&sandbox, 2);
    sandbox.ok(&words("merge results/e --out merged"));
    sandbox.ok(&words("merge results/e --out merged"));
    let games = sandbox.read("merged/games.csv");
    let other = games.replace(&column(&games, "moves")[3], "b1-b3");
    sandbox.write("merged/games.csv", &other);
    assert_says(&sandbox.refused(&words("merge results/e --out merged")), &["game 3"]);
    assert_eq!(sandbox.read("merged/games.csv"), other);
}

#[test]
fn rule_variants_shard_and_merge() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "e.toml",
        "games = 6\nrules = ['standard', 'openspiel']\nagents = ['random', 'random']",
    );
    run_shards(&sandbox, 2);
    sandbox.ok(&words("merge results/e --out results/e"));
    sandbox.ok(&words("run e.toml --out whole"));
    for file in ["comparison.csv", "openspiel/games.csv"] {
        assert_eq!(
            sandbox.read(&format!("results/e/{file}")),
            sandbox.read(&format!("whole/{file}"))
        );
    }
}

#[test]
fn an_sprt_cannot_be_sharded_and_shards_count_from_0() {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", "agents = ['random', 'greedy']\n[sprt]\nelo0 = 0\nelo1 = 10");
    assert_says(&sandbox.refused(&words("run e.toml --shard 0/2")), &["SPRT cannot be sharded"]);
    assert_says(&sandbox.refused(&words("run e.toml --shard 2/2")), &["count from 0"]);
    assert!(!sandbox.path("results").exists());
}
