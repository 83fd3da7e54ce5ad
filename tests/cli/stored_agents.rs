//! An agent's file wherever an agent is named, and the files on which an agent depends.

#[cfg(unix)]
use crate::experiments::{snapshot, words};
use crate::{experiments::assert_says, releases::stored, support::Sandbox};

#[test]
fn a_tuned_agent_works_in_every_command() {
    let sandbox = stored("release-1");
    let tuned: toml::Table = sandbox.read("spsa/agent.toml").parse().unwrap();
    let (exploration, spread) =
        (&tuned["agents"][0]["exploration"], &tuned["agents"][0]["weight.spread"]);
    let spelt_out = format!(
        "mcts:nodes=10,weights=concentration,exploration={exploration},weight.spread={spread}"
    );
    let outputs = |agent: &str| {
        let served = sandbox.typed(&["ugi", agent], "position startpos\ngo nodes 1000\n");
        [
            sandbox.ok(&["analyze", "--json", "--agent", agent]),
            sandbox.typed(&["play", agent, "--side", "white", "--seed", "1"], ""),
            served.lines().last().unwrap().to_owned(),
        ]
        .map(|text| text.replace(agent, ""))
    };
    let from_file = outputs("spsa/agent.toml");
    assert_eq!(from_file, outputs(&spelt_out));
    assert_says(&from_file.concat(), &["Black plays", "bestmove"]);
    assert_ne!(outputs("spsa/agent.toml:nodes=200")[0], from_file[0]);
}

#[test]
fn the_kinds_say_whether_they_are_deterministic() {
    let list = Sandbox::new().ok(&["agents"]);
    let rows = list
        .lines()
        .skip(1)
        .take(5)
        .map(|row| row.split_whitespace().take(2).collect::<Vec<_>>().join(" "));
    assert!(rows.eq(["random no", "greedy no", "alphabeta yes", "mcts yes", "ugi no"]), "{list}");
}

#[test]
fn weights_are_relative_to_the_file_that_names_them() {
    let sandbox = Sandbox::new();
    sandbox.write("a/w.toml", "spread = -1");
    sandbox.write("w.toml", "spread = -2");
    sandbox.write("a/agent.toml", "kind = 'greedy'\nweights = 'w.toml'");
    for (agent, out, weight) in
        [("a/agent.toml", "x", "-1.0"), ("a/agent.toml:weights=w.toml", "y", "-2.0")]
    {
        sandbox.ok(&["match", agent, "random", "--games", "2", "--out", out]);
        assert_says(
            &sandbox.read(&format!("{out}/manifest.toml")),
            &[&format!("spread = {weight}")],
        );
    }
}

/// `lab/engine.sh` serves the agent that `lab/brain.txt` names, and notes each start in its log.
#[cfg(unix)]
fn lab() -> Sandbox {
    let sandbox = Sandbox::new();
    let script = format!(
        "echo started >> \"$1\"\nexec '{}' ugi \"$(cat brain.txt)\"\n",
        env!("CARGO_BIN_EXE_loa")
    );
    sandbox.write("lab/engine.sh", script);
    sandbox.write("lab/brain.txt", "mcts");
    sandbox.write("lab/log", "");
    sandbox.write("lab/agent.toml", format!("{ENGINE}options.exploration = 0.5"));
    sandbox
}

#[cfg(unix)]
const ENGINE: &str = "kind = 'ugi'\ncommand = 'sh engine.sh'\nargs = ['log']\nnodes = 5\nfiles = ['brain.txt', '!./log']\n";

#[test]
#[cfg(unix)]
fn an_engine_runs_beside_its_file_and_its_tuned_file_finds_it_from_anywhere() {
    let sandbox = lab();
    sandbox.ok(&words("match lab/agent.toml random --games 2 --layout 5x5 --out m"));
    assert_says(
        &sandbox.ok(&words("reproduce m --allow-external")),
        &["all 2 games are identical"],
    );
    sandbox.write(
        "lab/tunes/t.toml",
        "layout = '5x5'\nagent.file = '../agent.toml'\nmatch.games = 2\nspsa = { pairs = 2, parameters = ['options.exploration'] }",
    );
    sandbox.ok(&words("tune lab/tunes/t.toml --out deep/down/t"));
    sandbox.write(
        "other/e.toml",
        "games = 2\nlayout = '5x5'\nagents = ['../deep/down/t/agent.toml', 'random']",
    );
    sandbox.ok(&words("run other/e.toml"));
    sandbox.ok(&words("analyze --layout 4x4 --agent deep/down/t/agent.toml"));

    // Release 1 wrote a tuned agent's paths as the experiment that names it would have them.
    sandbox.write(
        "lab/results/t/agent.toml",
        "kind = 'ugi'\ncommand = 'sh engine.sh old-log'\nnodes = 5",
    );
    sandbox.write(
        "lab/e.toml",
        "games = 2\nlayout = '5x5'\nagents = ['results/t/agent.toml', 'random']",
    );
    sandbox.ok(&words("run lab/e.toml --out old"));
}

#[test]
#[cfg(unix)]
fn changed_files_are_refused_unless_allowed_and_are_then_reported() {
    for changed in ["engine.sh", "brain.txt"] {
        let sandbox = lab();
        let command = |games| {
            format!("match lab/agent.toml:name=e random --layout 5x5 --out m --games {games}")
        };
        sandbox.ok(&words(&command(2)));
        sandbox.ok(&words(&command(4)));
        let path = format!("lab/{changed}");
        sandbox.write(&path, sandbox.read(&path) + "\n");

        let before = snapshot(&sandbox.path("m"));
        assert_says(
            &sandbox.refused(&words(&command(6))),
            &[&format!("agent e, {changed}: "), "--allow-changed-files"],
        );
        assert!(snapshot(&sandbox.path("m")) == before);
        assert_says(
            &sandbox.expect(0, &words("reproduce m --allow-external")).1,
            &["a file has changed", changed],
        );
        sandbox.ok(&words(&format!("{} --allow-changed-files", command(6))));
        assert_says(
            &sandbox.expect(0, &words(&command(8))).1,
            &["before and after a file changed", changed],
        );
    }
}

#[test]
#[cfg(unix)]
fn shards_and_tunes_notice_changed_files_too() {
    let sandbox = lab();
    sandbox.write("e.toml", "games = 4\nlayout = '5x5'\nagents = ['lab/agent.toml', 'random']");
    let tune = format!(
        "layout = '5x5'\nmatch.games = 2\nspsa = {{ pairs = 2, parameters = ['nodes'] }}\n[agent]\n{ENGINE}"
    );
    sandbox.write("lab/t.toml", tune);
    sandbox.ok(&words("run e.toml --shard 0/2"));
    sandbox.ok(&words("tune lab/t.toml"));
    sandbox.write("lab/brain.txt", "mcts:exploration=1");
    sandbox.ok(&words("run e.toml --shard 1/2"));
    for command in
        ["merge results/e --out m", "tune lab/t.toml", "submit e.toml --shards 2 --dry-run"]
    {
        assert_says(&sandbox.refused(&words(command)), &["brain.txt: "]);
    }
    for command in ["merge results/e --out m", "tune lab/t.toml"] {
        sandbox.ok(&words(&format!("{command} --allow-changed-files")));
    }
    for command in ["report m", "report results/t"] {
        assert_says(&sandbox.expect(0, &words(command)).1, &["a file changed", "brain.txt"]);
    }
    std::fs::remove_file(sandbox.path("lab/brain.txt")).unwrap();
    assert_says(&sandbox.refused(&words("run e.toml")), &["brain.txt"]);
}

#[test]
#[cfg(unix)]
fn a_program_is_hashed_only_if_it_is_given_by_path() {
    let sandbox = lab();
    sandbox.ok(&words("match lab/agent.toml random --layout 5x5 --games 2 --out by-name"));
    let hashed = |dir: &str| {
        let manifest: toml::Table = sandbox.read(&format!("{dir}/manifest.toml")).parse().unwrap();
        Vec::from_iter(manifest["agents"][0]["files"]["sha256"].as_table().unwrap().keys().cloned())
    };
    assert_eq!(hashed("by-name"), ["brain.txt", "engine.sh"]);
    let by_path =
        "ugi:command=/bin/sh,args=[-c,cd lab; sh engine.sh log,--brain=lab/brain.txt],nodes=5";
    sandbox.ok(&["match", by_path, "random", "--layout=5x5", "--games=2", "--out=by-path"]);
    assert_eq!(hashed("by-path"), ["/bin/sh", "lab/brain.txt"]);
}

#[test]
#[cfg(unix)]
fn a_file_stays_watched_and_a_folder_keeps_its_own_engine() {
    let sandbox = lab();
    let command =
        |games| format!("match lab/agent.toml:name=e random --layout 5x5 --out m --games {games}");
    sandbox.ok(&words(&command(2)));
    sandbox.write("lab/agent.toml", sandbox.read("lab/agent.toml").replace("'brain.txt', ", ""));
    sandbox.write("lab/brain.txt", "mcts:minimax=0");
    assert_says(&sandbox.refused(&words(&command(4))), &["brain.txt: "]);

    // As release 1 left it: no hashes, and the engine ran beside the experiment.
    let manifest = sandbox.read("m/manifest.toml");
    let [start, end] = ["[agents.files]", "[[agents]]\nname = \"random\""]
        .map(|mark| manifest.find(mark).unwrap());
    sandbox.write("m/manifest.toml", [&manifest[..start], &manifest[end..]].concat());
    sandbox.write("engine.sh", sandbox.read("lab/engine.sh"));
    sandbox.write("brain.txt", "mcts");
    for games in [4, 6] {
        sandbox.ok(&words(&command(games)));
    }
    assert!(!sandbox.read("m/manifest.toml").contains("base_dir"));
    assert_says(
        &sandbox.ok(&words("reproduce m --allow-external")),
        &["all 6 games are identical"],
    );
}

#[test]
#[cfg(unix)]
fn a_tune_keeps_the_reason_for_each_forfeit() {
    let sandbox = stored("release-1");
    let agent = "agent = { kind = 'ugi', command = 'sh engine.sh', nodes = 9 }";
    sandbox.write(
        "t.toml",
        format!("{agent}\nmatch.games = 2\nspsa = {{ pairs = 2, parameters = ['nodes'] }}"),
    );
    for _ in 0..2 {
        assert_says(&sandbox.expect(0, &words("tune t.toml")).1, &["reason for each forfeit"]);
        let state: toml::Table = sandbox.read("results/t/state.toml").parse().unwrap();
        let forfeits = state["forfeits"].as_array().unwrap();
        assert_eq!(forfeits.len(), 6);
        assert!(
            forfeits.iter().all(|forfeit| forfeit["reason"].as_str().unwrap().contains("pass"))
        );
    }
}
