//! The promises to users of release 2: its folders, networks, proofs, commands, flags and keys.

use loa_records::PositionReader;

use crate::{
    experiments::{assert_says, snapshot, words},
    releases::{
        assert_extended, assert_json_keeps, assert_kept, assert_reproduced_and_reported_on,
        assert_training_goes_on, run_lines, stored,
    },
};

#[test]
fn every_folder_reproduces_and_is_reported_on() {
    let sandbox = stored("release-2");
    let verdicts = [
        ("train", "(steps: 1, closing matches: 1)"),
        ("adaptive", "all 12 games are identical"),
        ("layouts", "5x5: all 4 games are identical"),
        ("selfplay", "all 3 games are identical"),
        ("clocks", "all 2 games are legal"),
        ("proof", "all 2 games are identical"),
        ("strongest", "all 2 games are identical"),
        ("python", "all 2 games are legal"),
    ];
    assert_reproduced_and_reported_on(&sandbox, &verdicts);
    assert_says(&sandbox.ok(&["report", "problems"]), &["solver"]);
    assert_says(&sandbox.ok(&["verify", "solve"]), &["Verified 2 proofs"]);
}

#[test]
fn the_commands_that_made_them_change_nothing() {
    let sandbox = stored("release-2");
    let mut before = snapshot(&sandbox.path(""));
    before.retain(|name, _| !name.starts_with("unfinished"));
    run_lines(&sandbox, "made-by.txt");
    assert_kept(&sandbox, before);
}

#[test]
fn each_kind_of_folder_goes_on() {
    let sandbox = stored("release-2");
    let extensions =
        [("adaptive --games 6", 6), ("layouts --games 6", 2), ("selfplay --games 5", 2)];
    assert_extended(&sandbox, &extensions);
    assert_training_goes_on(&sandbox);
    sandbox.ok(&words("solve --layout 5x5 --out unfinished-solve"));
    assert_says(&sandbox.ok(&["verify", "unfinished-solve"]), &["Black wins"]);
}

#[test]
fn exports_read_and_json_keeps_its_keys() {
    let sandbox = stored("release-2");
    let rows = |name| {
        let reader = PositionReader::open(&sandbox.path(name)).unwrap();
        reader.collect::<Result<Vec<_>, _>>().unwrap()
    };
    assert!(rows("positions.npz").len() > 3 && rows("positions.npz") == rows("selfplay"));
    for (command, expected) in [
        ("solve positions.txt --json", "solve"),
        (
            "analyze c1-a1 --layout=4x4 --agent=mcts:nodes=9,network=default --solve --json",
            "analyze",
        ),
    ] {
        assert_json_keeps(&sandbox, &words(command), expected);
    }
}

#[test]
fn every_command_and_flag_is_still_taken() {
    run_lines(&stored("release-2"), "commands.txt");
}
