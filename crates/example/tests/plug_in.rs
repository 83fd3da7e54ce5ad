//! The new kinds work in every command that takes an agent.

use std::{fs, process::Command};

#[test]
fn new_kinds_are_listed_swept_tuned_and_served() {
    check_commands("hunter", "", "appetite", "[0.0, 1.0]");
    check_commands("huddle", "depth = 1", "group_cost", "[-50, 50]");
    check_commands("gatherer", "nodes = 10", "pull", "[0.0, 2.0]");
}

#[test]
fn so_are_new_parts_of_the_tree_search() {
    for (settings, key, values) in [
        ("nodes = 10\ncutoff = 4\nplayout = 'sociable'", "sociability", "[0.0, 1.0]"),
        ("nodes = 40\nselect = 'recent_q + 1 / n'", "decay", "[0.5, 1.0]"),
        ("nodes = 20\nroot = 'secure'", "caution", "[0.0, 1.0]"),
    ] {
        check_commands("lab", settings, key, values);
    }
}

/// Lists, sweeps, tunes and serves a kind, with `key` as the parameter that varies.
fn check_commands(kind: &str, settings: &str, key: &str, values: &str) {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    let loa = |args: &[&str], input: &str| {
        write("input", input.to_owned());
        let input = fs::File::open(folder.path().join("input")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_loa-example"));
        let done = command.args(args).current_dir(&folder).stdin(input).output().unwrap();
        assert!(done.status.success(), "{done:?}");
        String::from_utf8(done.stdout).unwrap()
    };

    assert!(loa(&["agents"], "").contains(kind));
    assert!(loa(&["agents", kind], "").contains(key));

    write(
        "sweep.toml",
        format!("games = 10\n[[agents]]\nkind = '{kind}'\n{settings}\n{key} = {values}"),
    );
    assert!(loa(&["run", "sweep.toml"], "").matches(key).count() >= 2);
    assert!(loa(&["reproduce", "results/sweep"], "").contains("all 10 games are identical"));

    let spsa = format!("[spsa]\npairs = 16\nparameters = ['{key}']\n[match]\ngames = 10");
    write("spsa.toml", format!("[agent]\nkind = '{kind}'\n{settings}\n{spsa}"));
    assert!(loa(&["tune", "spsa.toml"], "").contains("its starting point"));
    assert!(
        fs::read_to_string(folder.path().join("results/spsa/agent.toml")).unwrap().contains(key)
    );

    let served = if kind == "lab" { "results/spsa/agent.toml" } else { kind };
    let dialogue = loa(&["ugi", served], "ugi\nposition startpos\ngo nodes 50\nisready\nquit\n");
    assert!(dialogue.contains(&format!("option name {key}")) && dialogue.contains("bestmove "));
}
