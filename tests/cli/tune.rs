//! `loa tune`.

use std::{fs, process::Stdio, thread, time::Duration};

use crate::{experiments::words, support::Sandbox};

const FIT: &str = r#"
seed = 3
layout = "6x6"
[agent]
kind = "greedy"
weights = "zero"
weight.walls = 7
[fit]
rounds = 3
games = 150
only = ["spread", "pieces", "side_to_move"]
freeze = ["pieces_mover"]
round_games = 20
[match]
games = 60
baselines = ["concentration"]
"#;

const SPSA: &str = r#"
layout = "6x6"
[agent]
kind = "greedy"
weights = "zero"
weight.spread = 0.5
weight.quads = 3
[spsa]
pairs = 300
rate = 0.05
parameters = [{ name = "weight.spread", step = 2 }]
[match]
games = 100
"#;

fn results(sandbox: &Sandbox, dir: &str) -> Vec<String> {
    let output =
        if sandbox.path(dir).join("agent.toml").exists() { "agent.toml" } else { "weights.toml" };
    [output, "history.csv", "state.toml", "manifest.toml"]
        .map(|f| sandbox.read(&format!("{dir}/{f}")))
        .into()
}

#[test]
fn a_fit_learns_from_zero_and_its_output_loads() {
    let sandbox = Sandbox::new();
    sandbox.write("fit.toml", FIT);
    assert!(
        sandbox
            .ok(&["tune", "fit.toml"])
            .contains("The result is better than its starting point: +")
    );
    let file: toml::Table = sandbox.read("results/fit/weights.toml").parse().unwrap();
    let weight = |name| file["weights"].get(name).map(|value| value.as_float().unwrap());
    assert!(weight("spread").unwrap() < -5.0);
    assert_eq!((weight("walls"), weight("pieces_mover"), weight("quads")), (Some(7.0), None, None));
    let history = sandbox.read("results/fit/history.csv");
    assert!(
        history.starts_with("round,positions,training_loss,validation_loss,elo,elo_low,elo_high,")
    );
    assert_eq!(history.lines().count(), 5);
    for chart in ["loss", "elo-by-round", "weights"] {
        assert!(sandbox.path(&format!("results/fit/charts/{chart}.png")).exists(), "{chart}");
    }
    sandbox.ok(&["match", "greedy:weights=results/fit/weights.toml", "random", "--games", "2"]);
    assert!(sandbox.ok(&["report", "results/fit"]).contains("concentration"));
}

#[test]
fn spsa_recovers_from_a_bad_setting_and_its_output_loads() {
    let sandbox = Sandbox::new();
    sandbox.write("spsa.toml", SPSA);
    assert!(sandbox.ok(&["tune", "spsa.toml"]).contains("The result is better"));
    let entry = sandbox.read("results/spsa/agent.toml");
    sandbox.write(
        "pasted.toml",
        format!("games = 2\n{entry}\n[[agents]]\nfile = 'results/spsa/agent.toml'"),
    );
    sandbox.ok(&["run", "pasted.toml", "--dry-run"]);
}

#[test]
fn threads_and_kills_change_nothing() {
    for text in [FIT, SPSA] {
        let sandbox = Sandbox::new();
        sandbox.write("t.toml", text);
        sandbox.ok(&["tune", "t.toml", "--out", "whole", "--threads", "1"]);
        let args = ["tune", "t.toml", "--out", "killed", "--threads", "3"];
        let mut was_cut_short = false;
        for _ in 0..2 {
            let state = || fs::read(sandbox.path("killed/state.toml")).ok();
            let before = state();
            let mut child =
                sandbox.command(&args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            while state() == before && child.try_wait().unwrap().is_none() {
                thread::sleep(Duration::from_millis(1));
            }
            child.kill().unwrap();
            child.wait().unwrap();
            was_cut_short |= !sandbox.read("killed/state.toml").contains("[[matches]]");
        }
        assert!(was_cut_short);
        sandbox.ok(&args);
        assert_eq!(results(&sandbox, "killed"), results(&sandbox, "whole"));

        assert!(sandbox.ok(&["reproduce", "killed"]).contains("identical"));
        assert!(
            sandbox
                .ok(&["reproduce", "killed", "--steps", "1"])
                .contains("steps: 1, closing matches: 0")
        );

        let refusal = sandbox.refused(&["tune", "t.toml", "--out", "whole", "--seed", "9"]);
        assert!(refusal.contains("-> 9") && refusal.contains("--fresh"), "{refusal}");
        assert_eq!(results(&sandbox, "killed"), results(&sandbox, "whole"));
    }
}

#[test]
fn a_fit_of_records_reproduces_without_them_and_a_change_is_named() {
    let sandbox = Sandbox::new();
    sandbox.ok(&words("match random greedy:weights=concentration --out m"));
    let fit =
        "[fit]\ndata = 'm/games.csv'\nonly = ['spread']\nround_games = 0\n[match]\ngames = 20";
    sandbox.write("t.toml", format!("[agent]\nkind = 'greedy'\nweights = 'zero'\n{fit}"));
    assert!(sandbox.ok(&["tune", "t.toml", "--out", "t"]).contains("is better"));
    fs::remove_dir_all(sandbox.path("m")).unwrap();
    fs::remove_file(sandbox.path("t.toml")).unwrap();
    assert!(sandbox.ok(&["reproduce", "t"]).contains("steps: 1, closing matches: 1"));

    let weights = sandbox.read("t/weights.toml");
    sandbox.write("t/weights.toml", weights.replace("spread = -", "spread = -1"));
    assert!(
        sandbox
            .expect(1, &["reproduce", "t"])
            .1
            .contains("weights.toml is not what the tune found")
    );
    sandbox
        .write("t/state.toml", sandbox.read("t/state.toml").replace("values = [-", "values = [-1"));
    sandbox.write(
        "t/manifest.toml",
        sandbox.read("t/manifest.toml").replace("greedy = ", "greedy = 9"),
    );
    let difference = sandbox.expect(1, &["reproduce", "t"]).1;
    assert!(
        difference.contains("round 1: spread was")
            && difference.contains("greedy has changed from revision 91 to 1")
    );
}

#[test]
fn a_step_too_small_and_a_result_no_better_are_said_plainly() {
    let sandbox = Sandbox::new();
    let spsa =
        "[spsa]\npairs = 8\nparameters = [{ name = 'depth', step = 0.1 }]\n[match]\ngames = 8";
    sandbox.write("t.toml", format!("[agent]\nkind = 'alphabeta'\ndepth = 1\n{spsa}"));
    let (stdout, stderr) = sandbox.expect(0, &["tune", "t.toml"]);
    assert!(stdout.contains("is not shown to be any better"), "{stdout}");
    assert!(
        stderr.contains("depth is a whole number") && stderr.contains("in 8 of 8 pairs"),
        "{stderr}"
    );
}

#[test]
fn reproduce_finds_an_added_step_an_edited_history_and_a_lost_result() {
    let sandbox = Sandbox::new();
    sandbox.write("t.toml", FIT.replace("rounds = 3", "rounds = 1"));
    sandbox.ok(&["tune", "t.toml", "--out", "t"]);
    let [state, history] = ["t/state.toml", "t/history.csv"].map(|file| sandbox.read(file));
    sandbox.write("t/state.toml", format!("{state}[[steps]]\nnumber = 2\nvalues = [1, 2, 3, 4]"));
    assert!(sandbox.refused(&["reproduce", "t"]).contains("do not fit the manifest"));
    sandbox.write("t/state.toml", state);
    sandbox.write("t/history.csv", history.replace("\n1,", "\n1,9"));
    assert!(sandbox.expect(1, &["reproduce", "t"]).1.contains("history.csv is not what"));
    fs::remove_file(sandbox.path("t/weights.toml")).unwrap();
    assert!(sandbox.expect(1, &["reproduce", "t"]).1.contains("weights.toml"));
}

#[test]
fn a_harmful_fit_is_called_worse() {
    let sandbox = Sandbox::new();
    // The winner is the one who cares less about spread, which is what the fit learns.
    sandbox.ok(&words("match greedy:weights=classic greedy:weights=concentration --out m"));
    let fit = "[fit]\ndata = 'm/games.csv'\nonly = ['Spread ']\n[match]\ngames = 20";
    sandbox.write("t.toml", format!("[agent]\nkind = 'greedy'\nweights = 'zero'\n{fit}"));
    assert!(sandbox.ok(&["tune", "t.toml"]).contains("is WORSE than its starting point"));
}

#[test]
fn spsa_turns_an_outside_engines_options() {
    let sandbox = Sandbox::new();
    let engine = toml::Value::from(env!("CARGO_BIN_EXE_loa"));
    let agent = "kind = 'ugi'\nargs = ['ugi', 'mcts']\nnodes = 10\noptions = { sharpness = 1.0, cutoff = 2 }";
    let knobs = "{ name = 'options.sharpness', min = 0.1, max = 9 }, { name = 'options.cutoff', min = 0, max = 9 }";
    let spsa =
        format!("[spsa]\npairs = 16\nrate = 0.2\nparameters = [{knobs}]\n[match]\ngames = 2");
    sandbox
        .write("t.toml", format!("layout = '5x5'\n[agent]\ncommand = {engine}\n{agent}\n{spsa}"));
    assert!(!sandbox.expect(0, &["tune", "t.toml"]).1.contains("forfeit"));
    let entry: toml::Table = sandbox.read("results/t/agent.toml").parse().unwrap();
    let options = &entry["agents"][0]["options"];
    assert!(options["sharpness"].as_float().unwrap() != 1.0 && options["cutoff"].is_integer());
    assert!(sandbox.ok(&["reproduce", "results/t"]).contains("nothing was run again"));
}

#[test]
fn a_report_spares_someone_elses_charts() {
    let sandbox = Sandbox::new();
    sandbox.write("t.toml", FIT.replace("rounds = 3", "rounds = 1"));
    sandbox.ok(&["tune", "t.toml", "--out", "t"]);
    sandbox.write("paper/charts/loss.png", "mine");
    assert!(sandbox.refused(&["report", "t", "--out", "paper"]).contains("loss.png"));
    assert_eq!(sandbox.read("paper/charts/loss.png"), "mine");
}

#[test]
fn a_tunes_files_are_recognised_by_the_wrong_command() {
    let sandbox = Sandbox::new();
    sandbox.write("t.toml", FIT.replace("rounds = 3", "rounds = 1"));
    sandbox.ok(&words("tune t.toml --out t"));
    for (command, advice) in [
        ("run t/weights.toml", "alphabeta:weights=t/weights.toml"),
        ("tune t/weights.toml", "alphabeta:weights=t/weights.toml"),
        ("match t/weights.toml random", "this is a weights file"),
        ("run t/manifest.toml", "`loa reproduce`"),
        ("tune t/manifest.toml", "`loa reproduce`"),
        ("replay t", "keeps no games"),
        ("report t.toml", "its run's folder"),
    ] {
        assert!(sandbox.refused(&words(command)).contains(advice), "{command}");
    }
}

#[test]
fn mistakes_are_named_and_leave_no_files() {
    let sandbox = Sandbox::new();
    for (rest, message) in [
        ("", "one of the tables [fit], [spsa] and [train]"),
        ("[fit]\nronds = 2", "did you mean \"rounds\""),
        ("[fit]\nblend = 2", "from 0 to 1"),
        ("[fit]\nfreeze = ['mobilty']", "did you mean \"mobility\""),
        ("[fit]\ndata = 'gone.csv'", "gone.csv"),
        ("[fit]\n[match]\ngames = 3", "even"),
        ("[fit]\n[match]\nagent = 'random'", "no parameter \"weights\""),
        ("[fit]\n[openings]\nplies = 0", "too few openings"),
        ("[spsa]\nparameters = ['exploraton']", "did you mean \"exploration\""),
        ("[spsa]\nparameters = ['minimax']\n[match]\nagent = 'mcts'", "only a [fit]"),
        ("[spsa]\nparameters = ['solver']", "SPSA tunes numbers"),
        ("[spsa]\nparameters = ['movetime']", "starting value"),
    ] {
        sandbox.write("t.toml", format!("[agent]\nkind = 'mcts'\n{rest}"));
        let refusal = sandbox.refused(&["tune", "t.toml"]);
        assert!(refusal.contains(message), "{rest}: {refusal}");
        assert!(!sandbox.path("results").exists());
    }
}

#[test]
fn a_finished_fit_is_extended_to_the_bytes_of_a_longer_one() {
    let sandbox = Sandbox::new();
    sandbox.write("fit.toml", FIT.replace("rounds = 3", "rounds = 2"));
    sandbox.ok(&words("tune fit.toml --out extended"));
    sandbox.write("fit.toml", FIT);
    for out in ["extended", "whole"] {
        sandbox.ok(&["tune", "fit.toml", "--out", out]);
    }
    assert_eq!(results(&sandbox, "extended"), results(&sandbox, "whole"));
    sandbox.write("fit.toml", FIT.replace("rounds = 3", "rounds = 2"));
    assert!(sandbox.refused(&words("tune fit.toml --out whole")).contains("rounds: 3 -> 2"));
}
