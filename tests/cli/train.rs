//! `loa train`.

use std::{fs, process::Stdio, thread, time::Duration};

use crate::{
    experiments::{assert_says, column, words},
    support::Sandbox,
};

pub(crate) const TRAINING: &str = r#"
seed = 2
layout = "6x6"
[agent]
kind = "alphabeta"
[train]
rounds = 3
games = [60, 80]
nodes = [40, 50]
window = 2
passes = 3
batch = 128
validation = 0.1
round_games = 4
[match]
games = 8
nodes = 50
"#;

fn results(sandbox: &Sandbox, dir: &str) -> [Vec<u8>; 5] {
    ["network.safetensors", "agent.toml", "history.csv", "state.toml", "manifest.toml"]
        .map(|file| fs::read(sandbox.path(dir).join(file)).unwrap())
}

fn train(sandbox: &Sandbox, text: &str, out: &str) -> String {
    sandbox.write("t.toml", text);
    sandbox.ok(&["train", "t.toml", "--out", out])
}

#[test]
fn it_learns_from_random_weights_and_its_agent_plays() {
    let sandbox = Sandbox::new();
    let longer =
        TRAINING.replace("[60, 80]", "[200, 300, 500]").replace("games = 8\n", "games = 100\n");
    let against_blind = longer + "opponent = 'alphabeta:weights=zero,nodes=50,random_ties=true'";
    assert!(train(&sandbox, &against_blind, "t").contains("The result is better than alphabeta:"));
    for chart in ["loss", "policy-loss", "elo-by-round", "closing-matches"] {
        assert!(sandbox.path(&format!("t/charts/{chart}.png")).exists(), "{chart}");
    }
    sandbox.ok(&words("match t/agent.toml:nodes=50 random --games 2 --layout 6x6 --out m"));
    assert!(sandbox.read("m/manifest.toml").contains("network = \"networks/"));
}

#[test]
fn the_bytes_are_the_same_on_any_threads_and_path_after_a_kill_and_when_extended() {
    let sandbox = Sandbox::new();
    train(&sandbox, TRAINING, "whole");
    let whole = results(&sandbox, "whole");

    let mut portable = sandbox.command(&words("train t.toml --out portable --threads 3"));
    assert!(portable.env("LOA_PORTABLE", "1").output().unwrap().status.success());
    assert!(results(&sandbox, "portable") == whole);

    let mut command = sandbox.command(&words("train t.toml --out killed --threads 1"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !sandbox.path("killed/round-2-positions.bin").exists()
        && child.try_wait().unwrap().is_none()
    {
        thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    train(&sandbox, TRAINING, "killed");
    assert!(results(&sandbox, "killed") == whole);

    // Positions that have been deleted to save room are played again.
    train(&sandbox, &TRAINING.replace("rounds = 3", "rounds = 2"), "extended");
    fs::remove_file(sandbox.path("extended/round-2-positions.bin")).unwrap();
    train(&sandbox, TRAINING, "extended");
    assert!(results(&sandbox, "extended") == whole);

    for (old, new, cause) in [
        ("[40, 50]", "[40, 51]", "rounds.2.nodes: 50 -> 51"),
        ("rounds = 3", "rounds = 2", "rounds"),
    ] {
        sandbox.write("t.toml", TRAINING.replace(old, new));
        let refusal = sandbox.refused(&words("train t.toml --out whole"));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(results(&sandbox, "whole") == whole);

    assert!(sandbox.ok(&words("reproduce whole")).contains("(steps: 3, closing matches: 1)"));
    fs::copy(sandbox.path("whole/round-2.safetensors"), sandbox.path("whole/network.safetensors"))
        .unwrap();
    assert!(
        sandbox.expect(1, &words("reproduce whole")).1.contains("is not what the training found")
    );
    sandbox.write(
        "whole/manifest.toml",
        sandbox.read("whole/manifest.toml").replace("rate = 0.003", "rate = 0.002"),
    );
    assert!(
        sandbox
            .expect(1, &words("reproduce whole --steps 1"))
            .1
            .contains("at round 1: its network")
    );
}

#[test]
fn it_goes_on_from_a_network_or_from_stored_positions_and_needs_neither_afterwards() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("selfplay mcts:nodes=20,temperature=1 --games 40 --layout 6x6 --out data"));
    let from_data = TRAINING.replace("rounds = 3", "rounds = 2\ndata = 'data'");
    train(&sandbox, &from_data, "first");
    let agent = "kind = 'mcts'\npolicy = true\nnoise = 0.25\nnetwork = 'first/network.safetensors'";
    let from_network = TRAINING
        .replace("kind = \"alphabeta\"", agent)
        .replace("rounds = 3", "rounds = 1\nother_layouts = ['5x5']");
    train(&sandbox, &from_network.replace("seed = 2", "rules = 'tournament'"), "second");
    let header = fs::read(sandbox.path("second/network.safetensors")).unwrap();
    assert!(
        String::from_utf8_lossy(&header[..200])
            .contains(r#""board_size":"6,5","rules":"tournament""#)
    );

    fs::remove_dir_all(sandbox.path("data")).unwrap();
    assert!(sandbox.ok(&words("reproduce first")).contains("(steps: 2, closing matches: 1)"));
    fs::remove_dir_all(sandbox.path("first")).unwrap();
    assert!(sandbox.ok(&words("reproduce second")).contains("(steps: 1, closing matches: 1)"));
}

#[test]
fn the_second_architecture_repeats_on_both_paths_and_stays_with_its_network() {
    let sandbox = Sandbox::new();
    let short = TRAINING.replace("rounds = 3", "rounds = 2");
    let second = short.replace("window = 2", "architecture = 'loa-2'");
    train(&sandbox, &second, "second");
    let mut portable = sandbox.command(&words("train t.toml --out portable --threads 3"));
    assert!(portable.env("LOA_PORTABLE", "1").output().unwrap().status.success());
    assert!(results(&sandbox, "portable") == results(&sandbox, "second"));

    sandbox.write("t.toml", second.replace("loa-2", "loa-1"));
    assert_says(&sandbox.refused(&words("train t.toml --out second")), &["architecture"]);

    let onward = short.replace("[train]", "network = 'second/network.safetensors'\n[train]");
    train(&sandbox, &onward, "onward");
    let file = fs::read(sandbox.path("onward/network.safetensors")).unwrap();
    assert_says(&String::from_utf8_lossy(&file[..200]), &[r#""architecture":"loa-2""#]);
    sandbox.write("t.toml", onward.replace("window = 2", "architecture = 'loa-1'"));
    let refusal = sandbox.refused(&words("train t.toml --out other"));
    assert_says(&refusal, &["the agent's network is loa-2, and stays so"]);
}

#[test]
fn each_round_reaches_the_history_the_agent_and_the_log_while_it_runs() {
    let sandbox = Sandbox::new();
    // The second round is too long ever to end.
    let endless = TRAINING.replace("[40, 50]", "[40, 100_000_000]");
    sandbox.write("t.toml", endless);
    let log = fs::File::create(sandbox.path("log")).unwrap();
    let mut command = sandbox.command(&words("train t.toml --out t --threads 1"));
    let mut child = command.stdout(Stdio::null()).stderr(log).spawn().unwrap();
    while !sandbox.read("log").contains("round 1 of 3") && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_says(&sandbox.read("log"), &["Elo against alphabeta:nodes=50 after round 1"]);
    assert_eq!(column(&sandbox.read("t/history.csv"), "round"), ["0", "1"]);
    sandbox.ok(&words("analyze --layout 6x6 --agent t/agent.toml:nodes=10"));
    assert_says(&sandbox.ok(&words("report t")), &["The training is unfinished"]);
}

#[test]
fn forfeited_games_are_reported_and_not_learnt_from() {
    let sandbox = Sandbox::new();
    // One simulation with a long playout takes more than this clock has.
    let agent = "mcts:tc=0.001+0,cutoff=1000";
    let rest = "games = 10\nrounds = 1\nround_games = 0\n[match]\ngames = 2\nnodes = 2";
    sandbox.write("t.toml", format!("agent = '{agent}'\n[train]\n{rest}"));
    let output = sandbox.command(&words("train t.toml --out t")).output().unwrap();
    // Whether a game survives depends on the machine, and either way the forfeits are named.
    assert_says(&String::from_utf8(output.stderr).unwrap(), &["forfeited", "on its clock"]);
}

#[test]
fn a_missing_or_damaged_file_of_positions_is_named_with_its_cure() {
    let sandbox = Sandbox::new();
    let rules = "--layout 5x5 --rules standard:max_plies=6 --plies 4";
    sandbox.ok(&words(&format!("selfplay random {rules} --games 2001 --shard 0/1 --out data")));
    sandbox.write("t.toml", TRAINING.replace("rounds = 3", "data = 'data'"));
    for name in ["00001.npz", "00002.npz"] {
        let part = format!("data/positions/{name}");
        let bytes = fs::read(sandbox.path(&part)).unwrap();
        fs::remove_file(sandbox.path(&part)).unwrap();
        for command in ["train t.toml --out t", "replay data --out all.npz"] {
            assert_says(&sandbox.refused(&words(command)), &[name, "missing", "self-play again"]);
        }
        sandbox.write(&part, &bytes[..bytes.len() / 2]);
        let refusal = sandbox.refused(&words("train t.toml --out t"));
        assert_says(&refusal, &[name, "cut short", "delete it"]);
        sandbox.write(&part, bytes);
    }
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    let sandbox = Sandbox::new();
    for (old, new, cause) in [
        ("\"alphabeta\"", "'random'", "random takes no `network`"),
        ("\"alphabeta\"", "'greedy'", "greedy has no limit of nodes"),
        ("window = 2", "width = 200", "a multiple of 128"),
        ("window = 2", "architecture = 'loa-3'", "unknown value \"loa-3\""),
        ("window = 2", "rate = [0.01, nan]", "line 10"),
        ("window = 2", "rate = []", "the list is empty"),
        ("window = 2", "lamda = 0.5", "did you mean \"lambda\""),
        ("window = 2", "other_share = 0.5", "no `other_layouts`"),
        ("window = 2", "data = 'none.npz'", "none.npz"),
        ("games = 8\n", "baselines = ['zero']\n", "baselines"),
    ] {
        sandbox.write("t.toml", TRAINING.replace(old, new));
        let refusal = sandbox.refused(&words("train t.toml --out t"));
        assert!(refusal.contains(cause), "{refusal}");
        assert!(!sandbox.path("t").exists());
    }
}
