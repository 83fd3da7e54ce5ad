//! The promises to users of release 3: its sweeps, formulas, presets, networks, flags and keys.

use crate::{
    experiments::{assert_says, snapshot, words},
    releases::{
        assert_extended, assert_json_keeps, assert_kept, assert_reproduced_and_reported_on,
        assert_training_goes_on, run_lines, stored,
    },
};

#[test]
fn every_folder_reproduces_and_is_reported_on() {
    let sandbox = stored("release-3");
    let verdicts = [
        ("sweep", "longer-seed-2: "),
        ("train", "(steps: 1, closing matches: 1)"),
        ("matched", "5x5: all 4 games are identical"),
        ("presets", "all 6 games are identical"),
        ("selfplay", "all 3 games are identical"),
        ("threads", "all 2 games are legal"),
        ("strongest", "all 2 games are identical"),
        ("script", "all 2 games are legal"),
    ];
    assert_reproduced_and_reported_on(&sandbox, &verdicts);
    assert_says(&sandbox.ok(&["report", "problems"]), &["mcts"]);
    assert_says(&sandbox.ok(&["verify", "solve"]), &["Verified"]);
}

#[test]
fn the_commands_that_made_them_change_nothing() {
    let sandbox = stored("release-3");
    let before = snapshot(&sandbox.path(""));
    run_lines(&sandbox, "made-by.txt");
    assert_kept(&sandbox, before);
}

#[test]
fn each_kind_of_folder_goes_on() {
    let sandbox = stored("release-3");
    let extensions =
        [("matched --games 4", 4), ("selfplay --games 5", 2), ("strongest --games 4", 2)];
    assert_extended(&sandbox, &extensions);
    assert_training_goes_on(&sandbox);

    sandbox.write("sweep.toml", sandbox.read("sweep.toml").replace("[1, 2]", "[1, 2, 3]"));
    sandbox.ok(&words("tune sweep.toml --out sweep"));
    assert_eq!(sandbox.read("sweep/sweep.csv").lines().count(), 1 + 6);
}

#[test]
fn json_keeps_its_keys() {
    let command = words("solve b1-d1 --layout 4x4 --all-moves --threads 1 --json");
    assert_json_keeps(&stored("release-3"), &command, "solve");
}

#[test]
fn every_flag_is_still_taken() {
    run_lines(&stored("release-3"), "commands.txt");
}
