//! `loa agents`, `perft`, `bench` and `completions`, and the help of every command.

use loa_agents::{Value, Weights};

use crate::support::Sandbox;

#[test]
fn agents_lists_kinds_and_suggests_the_nearest() {
    let sandbox = Sandbox::new();
    let listing = sandbox.ok(&["agents"]);
    assert!(
        ["random", "greedy", "alphabeta", "mcts", "ugi"].iter().all(|kind| listing.contains(kind))
    );
    assert!(sandbox.ok(&["agents", "alphabeta"]).contains("1 to 64"));
    assert!(sandbox.refused(&["agents", "mtcs"]).contains("did you mean \"mcts\""));
}

#[test]
fn a_script_says_what_to_install() {
    let sandbox = Sandbox::new();
    let script = "script:file=mine.py,object=mine,nodes=[10,40],c=0.7";
    let schedule = sandbox.ok(&["match", script, "--dry-run"]);
    assert!(schedule.contains("script:c=0.7,file=mine.py,nodes=40,object=mine"), "{schedule}");
    assert!(sandbox.refused(&["match", script]).contains("pip install"));
}

fn parameter_reference() -> String {
    let mut page = "# Parameters\n\n\
        This page lists the keys of every kind of agent, and the evaluation's features. Set keys as in\n\
        `alphabeta:depth=4,hash=64`. A limit's default holds only when no limit is given.\n\n\
        `loa agents KIND` and `loa agents --features` print the same tables, and `just parameters` \
        writes this page from the code.\n"
        .to_owned();
    let registry = loa::registry();
    for kind in registry.kinds() {
        page +=
            &format!("\n## {}\n\n{}. Revision {}.\n", kind.name(), kind.summary(), kind.revision());
        let params = registry.params(kind.name()).unwrap();
        if !params.is_empty() {
            page += "\n| Parameter | Default | Textbook | Strongest | Accepts | Meaning |\n|---|---|---|---|---|---|\n";
        }
        for param in &params {
            let shown = |value: Option<&Value>| value.map(Value::to_string).unwrap_or_default();
            let (default, textbook) = (shown(param.default_value()), shown(param.textbook_value()));
            let strongest = shown(param.strongest_value());
            let (name, accepts, doc) = (param.name(), param.accepts(), param.doc());
            page += &format!(
                "| `{name}` | {default} | {textbook} | {strongest} | {accepts} | {doc} |\n"
            );
        }
        for param in params.iter().filter(|param| param.terms().next().is_some()) {
            page += &format!("\n| In `{}` | Means |\n|---|---|\n", param.name());
            page.extend(param.terms().map(|(word, meaning)| format!("| `{word}` | {meaning} |\n")));
        }
    }
    page += "\n## Features\n\n| Feature | Measures, for one side |\n|---|---|\n";
    Weights::features().fold(page, |page, (name, doc)| page + &format!("| `{name}` | {doc} |\n"))
}

#[test]
fn the_parameter_reference_is_in_step_with_the_code() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/parameters.md");
    if std::env::var_os("LOA_WRITE_PARAMETERS").is_some() {
        std::fs::write(path, parameter_reference()).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == parameter_reference(),
        "run `just parameters`"
    );
}

#[test]
fn perft_ends_with_the_bare_count_on_both_cpu_paths() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok(&["perft", "4"]), "1563208\n");
    let portable = sandbox.command(&["perft", "4"]).env("LOA_PORTABLE", "1").output().unwrap();
    assert_eq!(portable.stdout, b"1563208\n");
    let divided = sandbox.ok(&["perft", "2", "--fen", "1LL1/l2l/l2l/1LL1 w", "--divide"]);
    assert_eq!((divided.lines().count(), divided.lines().last()), (13, Some("120")));
    assert_eq!(sandbox.ok(&["perft", "0", "--divide"]), "1\n");
    assert!(sandbox.refused(&["perft", "2", "--rules", "turnament"]).contains("\"tournament\""));
    assert!(sandbox.refused(&["perft", "2", "--fen", "8/8/8/8/8/8/8/8 w"]).contains("no pieces"));
}

#[test]
fn both_cpu_paths_play_the_same_games() {
    let sandbox = Sandbox::new();
    let agents = [
        "random",
        "greedy",
        "alphabeta:nodes=500",
        "mcts:nodes=30",
        "mcts:preset=textbook,nodes=30",
        "mcts:preset=gumbel,nodes=30,leaves=4",
        "mcts:preset=nst,nodes=30,cutoff=6,unvisited=formula,\
         select=max(amaf, q)^1.5 + exp(-variance) * ln(1 + 1 / pn_rank) / sqrt(1 + n)",
    ];
    let games = ["0", "1"].map(|portable| {
        let mut command = sandbox.command(&["match", "--games", "2", "--out", portable]);
        assert!(
            command.args(agents).env("LOA_PORTABLE", portable).output().unwrap().status.success()
        );
        sandbox.read(&format!("{portable}/games.csv"))
    });
    assert_eq!(games[0], games[1]);
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let sandbox = Sandbox::new();
    let (help, script) = (sandbox.ok(&["--help"]), sandbox.ok(&["completions", "bash"]));
    let listing =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|l| !l.is_empty());
    let commands: Vec<_> = listing.filter_map(|line| line.get(2..)?.split(' ').next()).collect();
    assert!(commands.len() > 15, "{help}");
    for command in commands.into_iter().filter(|&command| !command.is_empty() && command != "help")
    {
        assert!(sandbox.ok(&[command, "--help"]).contains("Example"), "{command}");
        assert!(script.contains(command));
    }
    assert_eq!(sandbox.ok(&["--version"]).trim(), concat!("loa ", env!("CARGO_PKG_VERSION")));
}
