//! Agents with a network file, and the folders that keep a copy of it.

use std::fs;

use crate::{experiments::words, releases::stored, support::Sandbox, train::TRAINING};

fn with_networks() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t.toml", TRAINING.replace("rounds = 3", "rounds = 2").replace("[60, 80]", "10"));
    sandbox.ok(&words("train t.toml --out t"));
    fs::copy(sandbox.path("t/network.safetensors"), sandbox.path("net.safetensors")).unwrap();
    sandbox
}

#[test]
fn a_folder_keeps_its_networks_and_knows_them_by_content() {
    let sandbox = with_networks();
    let agents = "greedy:network=net.safetensors mcts:network=net.safetensors,policy=true,nodes=9";
    let run = |rest: &str| format!("match {agents} --layout 6x6 --games 4 {rest}");
    let (table, notes) = sandbox.expect(0, &words(&run("--out whole")));
    assert!(table.contains("greedy:network=net.safetensors") && !notes.contains("learnt only"));
    sandbox.write("e.toml", "games = 4\nagents = ['greedy:network=net.safetensors', 'random']");
    for shard in 0..2 {
        sandbox.ok(&words(&format!("run e.toml --out part-{shard} --shard {shard}/2")));
    }
    sandbox.write("s.toml", "layout = '5x5'\n[agent]\nkind = 'mcts'\nnodes = 5\nnetwork = 'net.safetensors'\n[spsa]\npairs = 2\nparameters = ['minimax']\n[match]\ngames = 2");
    let notes = sandbox.expect(0, &words("tune s.toml --out spsa")).1;
    assert!(notes.contains("has learnt only on 6×6, and may be weak on 5×5"), "{notes}");

    fs::copy(sandbox.path("t/round-1.safetensors"), sandbox.path("net.safetensors")).unwrap();
    assert!(sandbox.refused(&words(&run("--out whole"))).contains("params.network: networks/"));
    fs::remove_file(sandbox.path("net.safetensors")).unwrap();
    sandbox.ok(&words("merge part-0 part-1 --out merged"));
    for dir in ["whole", "merged", "spsa"] {
        assert!(sandbox.ok(&["reproduce", dir]).contains("identical"));
    }
    sandbox.ok(&words("match spsa/agent.toml random --games 2 --layout 6x6 --out m"));

    let copy =
        fs::read_dir(sandbox.path("whole/networks")).unwrap().next().unwrap().unwrap().path();
    fs::copy(sandbox.path("t/round-1.safetensors"), &copy).unwrap();
    assert!(
        sandbox
            .expect(1, &words("reproduce whole"))
            .1
            .contains("its SHA-256 is not the one in its name")
    );
    fs::remove_file(&copy).unwrap();
    assert!(sandbox.expect(1, &words("reproduce whole")).1.contains("whole/networks/"));
    sandbox.ok(&words("report whole"));
}

#[test]
fn analysis_shows_the_value_and_the_policy() {
    let sandbox = with_networks();
    let analyze = "analyze b1-b3 --agent alphabeta:network=net.safetensors,depth=1 --top 100";
    let text = sandbox.ok(&words(analyze));
    assert!(text.contains("policy") && text.contains("with no search, by the network"), "{text}");
    let json = sandbox.ok(&words(&format!("{analyze} --json")));
    let json: serde_json::Value = json.parse().unwrap();
    let moves = json["position"]["moves"].as_array().unwrap();
    let total: f64 = moves.iter().map(|mv| mv["policy"].as_f64().unwrap()).sum();
    assert!((total - 1.0).abs() < 1e-4, "{total}");
}

#[test]
fn a_file_that_is_no_network_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("text.safetensors", "hello");
    fs::File::create(sandbox.path("huge.safetensors")).unwrap().set_len(65 << 20).unwrap();
    for (name, cause) in [
        ("text.safetensors", "text.safetensors: it is damaged, or no safetensors file"),
        ("huge.safetensors", "64 MB"),
        ("gone.safetensors", "gone.safetensors"),
        ("nome", "did you mean \"none\""),
    ] {
        let refusal = sandbox.refused(&["match", &format!("greedy:network={name}"), "random"]);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn each_built_in_network_keeps_its_name_and_its_bytes() {
    let released = [
        ("default", "1798a40d923f94effb2ce2c28d8e2aefb37cdf87ff422ceadfe9b064015df440"),
        ("second", "df871926371e651be6cbf51e54cd112cb466cb22d78c4c9a74ee5985105d7c65"),
    ];
    for (name, sha256) in released {
        assert_eq!(loa_agents::Network::load(name, "".as_ref()).unwrap().sha256(), sha256);
    }
}

#[test]
fn every_kind_of_folder_holds_the_networks_that_it_names_and_regains_a_lost_one() {
    let sandbox = stored("release-2");
    let network = "network=train/network.safetensors";
    let bytes = fs::read(sandbox.path("train/network.safetensors")).unwrap();
    let copy = format!("networks/{}.safetensors", loa_files::sha256(&bytes[..]).unwrap());
    for (dir, command) in [
        ("s", format!("solve --layout 4x4 --set {network}")),
        ("p", format!("problems problems.epd greedy:{network} --nodes 1")),
        ("m", format!("match greedy:{network} random --layout 4x4 --games 2")),
    ] {
        for _ in 0..2 {
            sandbox.ok(&words(&format!("{command} --out {dir}")));
            assert!(sandbox.read(&format!("{dir}/manifest.toml")).contains(&copy), "{dir}");
            assert!(fs::read(sandbox.path(dir).join(&copy)).unwrap() == bytes, "{dir}");
            fs::remove_dir_all(sandbox.path(dir).join("networks")).unwrap();
        }
    }
}
