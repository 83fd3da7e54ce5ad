//! A selection rule, from an experiment file to a colleague's reproduction.

use crate::support::Sandbox;

const AGENT: &str = "kind = 'mcts'\npreset = 'textbook'\nnodes = 30\n\
                     select = 'q + C * sqrt(ln(parent_n) / n) + min(amaf, k)'\nconst.k = 0.6\n";

#[test]
fn a_formulas_constants_are_swept_and_its_folder_alone_reproduces() {
    let sandbox = Sandbox::new();
    let file = format!("layout = '5x5'\ngames = 6\n[[agents]]\nname = 'mine'\n{AGENT}");
    sandbox.write("idea.toml", format!("{file}const.C = [0.1, 2]"));
    assert!(sandbox.ok(&["run", "idea.toml", "--threads", "2"]).contains("mine:const.c=0.1"));

    sandbox.write("idea.toml", format!("{}const.C = [0.1, 2]", file.replace("amaf", "grave")));
    assert!(sandbox.refused(&["run", "idea.toml"]).contains("select"));
    sandbox.write("idea.toml", format!("{file}const.c = 1\nconst.z = 1"));
    let error = sandbox.refused(&["run", "idea.toml"]);
    assert!(error.contains("line 11") && error.contains("const.z is unused"), "{error}");

    let again = sandbox.ok(&["reproduce", "results/idea", "--threads", "1"]);
    assert!(again.contains("all 6 games are identical"), "{again}");
}

#[test]
fn spsa_tunes_a_constant_and_the_result_plays() {
    let sandbox = Sandbox::new();
    let file = format!(
        "layout = '5x5'\n[agent]\n{AGENT}const.c = 0.7\n\
         [spsa]\npairs = 16\nparameters = ['const.C']\n[match]\ngames = 4"
    );
    sandbox.write("tune.toml", &file);
    sandbox.ok(&["tune", "tune.toml"]);
    let tuned: toml::Table = sandbox.read("results/tune/agent.toml").parse().unwrap();
    assert_ne!(tuned["agents"][0]["const.c"].as_float().unwrap(), 0.7);
    sandbox.ok(&["match", "results/tune/agent.toml:const.k=1", "random", "--games", "2"]);

    sandbox.write("slip.toml", file.replace("const.C'", "const.cc'"));
    assert!(sandbox.refused(&["tune", "slip.toml"]).contains("did you mean \"const.c\""));
}

#[test]
fn a_nan_stops_the_run() {
    let sandbox = Sandbox::new();
    let agent = "mcts:nodes=100,select=q + sqrt(0.5 - n)";
    let done = sandbox.command(&["match", agent, "random", "--games", "2"]).output().unwrap();
    assert!(!done.status.success() && String::from_utf8_lossy(&done.stderr).contains("gave NaN"));
}
