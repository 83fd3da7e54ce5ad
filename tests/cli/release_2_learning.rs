//! Folders of release 2 go on learning by its rules, and new folders by the corrected ones.

use std::fs;

use crate::{
    experiments::{assert_says, words},
    releases::{run_lines, stored},
};

#[test]
fn an_old_folder_keeps_the_old_rules_and_a_new_one_does_not() {
    let sandbox = stored("release-2-learning");
    let manifest = sandbox.read("sampled/manifest.toml");
    run_lines(&sandbox, "made-by.txt");
    for name in ["sampled", "stored", "blended"] {
        let expected = sandbox.read(&format!("expected/{name}.toml"));
        assert_eq!(sandbox.read(&format!("{name}/state.toml")), expected, "{name}");
        assert_says(&sandbox.ok(&["reproduce", name]), &["(steps: 2, closing matches: 1)"]);
    }
    assert_eq!(sandbox.read("sampled/manifest.toml"), manifest);

    let with_cut = |cut: bool| {
        let text = sandbox.read("sampled.toml");
        let key = format!("cut_at_sampled_moves = {cut}, rounds");
        sandbox.write("cut.toml", text.replace("rounds", &key));
    };
    let network = |dir: &str| fs::read(sandbox.path(dir).join("network.safetensors")).unwrap();
    with_cut(true);
    sandbox.ok(&words("train cut.toml --out cut"));
    sandbox.ok(&words("train sampled.toml --out new"));
    assert!(network("cut") == network("sampled") && network("new") != network("sampled"));
    with_cut(false);
    assert_says(
        &sandbox.refused(&words("train cut.toml --out sampled")),
        &["a different training", "cut_at_sampled_moves: true -> false"],
    );
}

#[test]
fn old_self_play_is_extended_to_the_bytes_that_its_release_gives() {
    let sandbox = stored("release-2");
    sandbox.ok(&words("extend selfplay --games 5"));
    let file = fs::File::open(sandbox.path("selfplay/positions/00000.npz")).unwrap();
    let expected = include_str!("../fixtures/release-2-learning/expected/selfplay-5.sha256");
    assert_eq!(loa_files::sha256(file).unwrap(), expected.trim());
}
